"""Replays inputs while noting what was asked on the way, which events alone do not tell."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from cadsl_engine.answers import Opening, choice_openings, describe_roll
from cadsl_engine.errors import Refused
from cadsl_engine.inputs import Input
from cadsl_engine.log_source import LogSource
from cadsl_engine.observer import Observer
from cadsl_engine.play import Play, run
from cadsl_engine.questions import Answer, Choice, Face, Roll, Waiting

ROLLED, DECLINED, DUE, MISSED = "rolled", "declined", "due", "missed"


class Taken(NamedTuple):
    """A line that answered a choice, under the rule of its verb."""

    rule: str
    required: bool


class Asked(NamedTuple):
    """A roll that the rules asked for. `line` answered it, or else was the last one played."""

    line: int
    roll: Roll
    wording: str
    status: str


class PassedOver(NamedTuple):
    """An option that came up after line `after`, and that line `before`, if any, left alone."""

    after: int
    before: int | None
    opening: Opening


class Trace(Observer):
    """Listing options is slow, so questions are noted only from line `first` to line `last`."""

    def __init__(self, play: Play, inputs: Sequence[Input], first: int, last: int) -> None:
        self.match, self.source = play.match, LogSource(play.match, inputs, play.start)
        self.first, self.last = first, last
        self.taken: dict[int, Taken] = {}
        self.asked: list[Asked] = []
        self.passed_over: list[PassedOver] = []
        self.readings: list[tuple[int, str, str]] = []
        self.match.relied = {}
        self.match.observe(self)
        try:
            with suppress(Refused):
                run(self.source)
        finally:
            self.match.observe(None)
        self._note_readings()

    def question(self, choice: Choice, ask: Callable[[Choice], Answer | None]) -> Answer | None:
        self._note_readings()
        answer = ask(choice)
        line, coming = self.match.line, self.source.next
        if answer is not None:
            self.taken[line] = Taken(choice.options[answer[0]][0].rule, choice.required)
        elif line <= self.last and (coming is None or coming.line >= self.first):
            before = coming.line if coming else None
            openings = choice_openings(self.match, choice)
            self.passed_over += [PassedOver(line, before, each) for each in openings]
        return answer

    def roll(self, roll: Roll, throw: Callable[[Roll], Face]) -> Face:
        self._note_readings()
        try:
            face = throw(roll)
        except (Waiting, Refused) as stop:
            self._note(roll, DUE if isinstance(stop, Waiting) else MISSED)
            raise
        self._note(roll, DECLINED if face is None else ROLLED)
        return face

    def _note(self, roll: Roll, status: str) -> None:
        if self.first <= self.match.line <= self.last:
            self.asked.append(Asked(self.match.line, roll, describe_roll(roll), status))

    def _note_readings(self) -> None:
        """The match remembers only the first use of each reading."""
        self.readings += [(line, *reading) for reading, line in self.match.relied.items()]
        self.match.relied.clear()
