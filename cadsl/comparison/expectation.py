"""Turns the exact endings of an opportunity into what each version leads one to expect."""

from fractions import Fraction
from typing import Any

from cadsl.comparison.chances import Ending, Reckoner, Summary
from cadsl.comparison.ledger import Expected, Roller
from cadsl.comparison.rehearsal import Opportunity
from cadsl.comparison.script import Script
from cadsl.comparison.shadow import Shadow
from cadsl_engine.match import Checkpoint
from cadsl_engine.program import Slot
from cadsl_engine.state import SIDE


class Forecaster:
    """Measures are the game's statistics, and each fact that names a side changing hands."""

    def __init__(
        self, shadows: tuple[Shadow, Shadow], titles: dict[str, list[str]], facts: list[str]
    ) -> None:
        self.shadows, self.titles = shadows, titles
        declared = shadows[0].match.program.facts
        self.facts = tuple(
            name
            for name in facts
            if not declared[name].per_piece
            and [part.kind for part in declared[name].written[0] if isinstance(part, Slot)]
            == ["side"]
        )
        self.reckoners = [
            Reckoner(each.outline, each.watched, frozenset(titles), self.facts) for each in shadows
        ]

    def chances(
        self,
        starts: tuple[Checkpoint, Checkpoint],
        script: Script,
        opportunity: Opportunity,
    ) -> tuple[Expected, Expected, list[Roller]]:
        same_state = self.shadows[0].drift == self.shadows[1].drift
        shared: dict[Any, Summary] = {}
        expected: list[Expected] = []
        rollers: dict[tuple[str, str, str], Roller] = {}
        for reckoner, start in zip(self.reckoners, starts, strict=True):
            endings = reckoner.endings(
                start.state, script, opportunity, shared if same_state else {}
            )
            match = reckoner.match
            held = [match.call(match.program.facts[name].run) for name in self.facts]
            expected.append(self._expected(endings, held))
            columns = match.state.columns
            for (who, purpose), attributes in reckoner.rollers.items():
                for name in attributes:
                    rating = columns[name].get(who, 0)
                    roller = Roller(purpose, name, rating, columns[SIDE].get(who))
                    rollers.setdefault((who, purpose, name), roller)
        return expected[0], expected[1], list(rollers.values())

    def _expected(self, endings: dict[Ending, Fraction], held: list[str | None]) -> Expected:
        expected: Expected = {}
        for (counted, sides), chance in endings.items():
            measures = [(title, side) for kind, side in counted for title in self.titles[kind]]
            for name, was, now in zip(self.facts, held, sides, strict=True):
                if now is not None and now != was:
                    measures.append((f"Changes of {name} side", now))
            for measure in measures:
                expected[measure] = expected[measure] + chance if measure in expected else chance
        return expected
