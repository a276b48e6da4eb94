"""A judged log cut into steps, one for each line of play, that can be wound through."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

from cadsl.judging.verdict import Verdict
from cadsl.language.rulebook import Rulebook
from cadsl.logs.reader import Log
from cadsl_engine.errors import Unstated
from cadsl_engine.events import SET, Event
from cadsl_engine.inputs import Input
from cadsl_engine.match import Match
from cadsl_engine.program import Reported, Slot
from cadsl_engine.rulings import standing
from cadsl_engine.values import Value

WHOLE = 60  # steps, beyond which a log is shown as a match and not as an incident


class Record:
    """Step 0 is the position. `lines` gives each step's line, and `events` what came of it."""

    def __init__(self, log: Log, rulebook: Rulebook, verdict: Verdict) -> None:
        self.log, self.rulebook, self.verdict = log, rulebook, verdict
        self.program = rulebook.program
        self.sides = list(self.program.roster.sides)
        self.lines = [log.position.line, *sorted({entry.line for entry in log.entries})]
        self.entries = {e.line: e for e in reversed(log.entries) if isinstance(e, Input)}
        self.told = {passage.line for passage in verdict.story}
        played = [e for e in log.entries if isinstance(e, Input) and e.line in self.told]
        self.inputs, withdrawn = standing(played)
        self.withdrawn = {entry.line for entry in withdrawn}
        self.events: list[list[Event]] = [[] for _ in self.lines]
        # State is folded in the order of the events, so none may go to an earlier step.
        latest = accumulate((event.line for event in verdict.events), max)
        for event, line in zip(verdict.events, latest, strict=True):
            self.events[self.step_of(line if event.kind == SET else event.line)].append(event)
        self.misses = {name for each in self.declared("miss") for name in each.names}
        self.end = self.blank()
        fold(self.end, verdict.events)

    @property
    def whole(self) -> bool:
        return len(self.lines) > WHOLE

    def step_of(self, line: int) -> int:
        return min(bisect_left(self.lines, line), len(self.lines) - 1)

    def blank(self) -> Match:
        """A match to fold the events into."""
        return Match(self.program)

    def declared(self, *roles: str) -> list[Reported]:
        return [each for each in self.program.reported if each.role in roles]

    def name(self, who: str) -> str:
        return self.verdict.names.get(who) or (who.capitalize() if who in self.sides else who)


def fold(match: Match, events: Iterable[Event]) -> bool:
    """Says whether the state changed."""
    changes = [event.data for event in events if event.kind == SET]
    for change in changes:
        match.state.apply(*change)
    return bool(changes)


def read(match: Match, declared: Reported) -> str | None:
    """A `report` line's fact, unless it turns on something that the position left out."""
    try:
        return match.fact(declared.names[0])
    except Unstated:
        return None


def tally(match: Match, declared: Reported) -> tuple[int, ...]:
    """The number for each side in a fact that is a score."""

    def pattern(word: Iterable[Value]) -> str:
        return "".join(r"(-?\d+)" if isinstance(p, Slot) else re.escape(p) for p in word)

    written = match.program.facts[declared.names[0]].written
    found = re.fullmatch(" ".join(map(pattern, written)), read(match, declared) or "")
    return tuple(map(int, found.groups())) if found else (0,) * len(match.program.roster.sides)
