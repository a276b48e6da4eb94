"""Two versions, ready to judge one incident after another."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from cadsl.comparison import outcomes
from cadsl.comparison.expectation import Forecaster
from cadsl.comparison.outcomes import Take
from cadsl.comparison.outline import Outline
from cadsl.comparison.rehearsal import MAX_RUNS, Run
from cadsl.comparison.results import Kind, Outcome
from cadsl.comparison.script import Script
from cadsl.comparison.shadow import Shadow
from cadsl_engine.match import Checkpoint
from cadsl_engine.odds import TooManyOutcomes
from cadsl_engine.state import SIDE

Starts = tuple[Checkpoint, Checkpoint]
Runs = list[tuple[Run, Run]]


class Finding(NamedTuple):
    """`line` is the one that a version refuses. `stakes` is how far each statistic moves."""

    kind: Kind
    note: str = ""
    line: int | None = None
    chance: Fraction = Fraction(0)
    before: Outcome | None = None
    after: Outcome | None = None
    stakes: tuple[tuple[str, Fraction], ...] = ()


class _Pair(NamedTuple):
    before: Take
    after: Take
    chance: Fraction
    kind: Kind | None


class Bench:
    def __init__(self, before: Outline, after: Outline) -> None:
        self.shadows = Shadow(before, after), Shadow(after, before)
        self.books = before.rulebook, after.rulebook
        statistics = before.rulebook.program.statistics | after.rulebook.program.statistics
        self.titles: dict[str, list[str]] = {}
        for title, kinds in statistics.items():
            for kind in kinds:
                self.titles.setdefault(kind, []).append(title)
        theirs = after.declarations
        self.facts = [
            key[1]
            for key, each in before.declarations.items()
            if key[0] == "fact" and key in theirs and theirs[key].logic == each.logic
        ]

    @cached_property
    def forecaster(self) -> Forecaster:
        return Forecaster(self.shadows, self.titles, self.facts)

    @property
    def apart(self) -> bool:
        """Whether the two stand in different states, though the record shows one."""
        return self.shadows[0].drift != self.shadows[1].drift

    def runs(self, starts: Starts, script: Script) -> Iterator[tuple[Run, Run]]:
        """Both versions' runs on the same dice, for each way that the open dice can fall."""
        before, after = (shadow.rehearsal for shadow in self.shadows)
        pairs = (
            (old, new)
            for old in before.runs(starts[0], script, None)
            for new in after.runs(starts[1], script, old.guesses)
        )
        for number, pair in enumerate(pairs):
            if number == MAX_RUNS:
                raise TooManyOutcomes
            yield pair

    def judge(self, runs: Runs, starts: Starts) -> tuple[Finding | None, tuple[str, ...]]:
        """What differs, if anything does; and the changed rules that acted differently."""
        if all(outcomes.alike(old, new) for old, new in runs):
            return None, ()
        pairs = self._pairs(runs, starts)
        apart = [pair for pair in pairs if pair.kind]
        shown = max(apart or pairs, key=lambda pair: pair.chance)
        old, new = shown.before.run, shown.after.run
        rules = outcomes.blame(old, new)
        if not apart:
            return None, rules
        chance = sum((pair.chance for pair in apart), Fraction(0))
        kinds, line, note = {pair.kind for pair in pairs}, None, _open_dice(runs, unrolled=True)
        kind: Kind = "needs-roll" if note else "different"
        if kinds in ({"illegal"}, {"legal"}):
            kind, note = "illegal" if "illegal" in kinds else "legal", ""
            line = min(run.refusal.line or 0 for run in (old, new) if run.refusal)
        elif chance < 1 and not note:
            kind, note = "may-differ", _open_dice(runs, unrolled=False)
        varied = {name for pair in apart for name in outcomes.differing(pair.before, pair.after)}
        ways = [(p.before, p.chance) for p in pairs], [(p.after, p.chance) for p in pairs]
        before = outcomes.outcome(self.shadows[0], shown.before, shown.after, ways[0], varied)
        after = outcomes.outcome(self.shadows[1], shown.after, shown.before, ways[1], varied)
        return Finding(kind, note, line, chance, before, after, _stakes(apart)), rules

    def _pairs(self, runs: Runs, starts: Starts) -> list[_Pair]:
        keys = {key for shadow in self.shadows for _, key in shadow.drift}
        for old, new in runs:
            one, other = outcomes.written(old), outcomes.written(new)
            keys |= {spot[1] for spot, _ in one.items() ^ other.items()}
        pieces = [piece for piece in self.shadows[0].match.state.columns[SIDE] if piece in keys]

        def take(side: int, run: Run) -> Take:
            return outcomes.take(self.shadows[side], run, self.facts, pieces, self.titles)

        ignored: set[str] = set()
        if self.apart:
            old, new = (run._replace(end=at) for run, at in zip(runs[0], starts, strict=True))
            ignored = outcomes.differing(take(0, old), take(1, new))
        pairs: list[_Pair] = []
        for old, new in runs:
            before = pairs[-1].before if pairs and pairs[-1].before.run is old else take(0, old)
            after = take(1, new)
            kind = outcomes.verdict(before, after, ignored)
            pairs.append(_Pair(before, after, old.chance * new.chance, kind))
        return pairs


def _stakes(pairs: list[_Pair]) -> tuple[tuple[str, Fraction], ...]:
    stakes: dict[str, Fraction] = {}
    for before, after, chance, _ in pairs:
        moved: Counter[tuple[str, str]] = before.counts - after.counts
        for (title, _), count in (moved + (after.counts - before.counts)).items():
            stakes[title] = stakes.get(title, 0) + chance * count
    return tuple(stakes.items())


def _open_dice(runs: Runs, *, unrolled: bool) -> str:
    """Tell of the rolls that nobody made, or of those whose face the record leaves open."""
    faces: dict[str, dict[str, None]] = {}
    for run in (run for pair in runs for run in pair):
        for (who, purpose, _), guess in run.guesses.items():
            if guess.unrolled == unrolled:
                faces.setdefault(f"{purpose} ({who})", {})[guess.face] = None
    if unrolled:
        return f"Nobody rolled for: {', '.join(faces)}." if faces else ""
    return " ".join(
        f"The die for the {k} could have been {' or '.join(v)}." for k, v in faces.items()
    )
