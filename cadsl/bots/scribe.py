"""Writes a bot's answers down, so that the log is read back exactly as it was played.

A log declines a choice by silence. That goes wrong when a later line happens to answer the earlier
choice too, and only then is `declines` written.
"""

from typing import NamedTuple

from cadsl.logs.arguments import ArgumentReader
from cadsl.logs.lines import Misread, read_lines
from cadsl.logs.play import PlayReader
from cadsl_engine.answers import write
from cadsl_engine.inputs import DECLINES
from cadsl_engine.match import Match
from cadsl_engine.program import Verb
from cadsl_engine.questions import Choice, Option
from cadsl_engine.state import SIDE
from cadsl_engine.values import Value


class Silence(NamedTuple):
    """A choice that was declined without a line, when there were so many events."""

    choice: Choice
    events: int


Spoken = list[tuple[Silence, str]]  # silences to break, each with the one who declines


class Scribe:
    """`lines` holds what has been written, the first of it on line `first`."""

    def __init__(self, match: Match, first: int) -> None:
        self.match = match
        self.first = first
        self.lines: list[str] = []
        self.gap = False  # whether an empty line goes before the next answer
        self.silences: list[Silence] = []
        arguments = ArgumentReader(match.program)
        arguments.recruiting = True  # any id will do: the rules have accepted it
        self._reader = PlayReader(match.program, arguments)

    def pass_over(self, choice: Choice) -> None:
        self.silences.append(tuple.__new__(Silence, (choice, len(self.match.events))))

    def answer(self, options: tuple[Option, ...], taken: int, arguments: tuple[Value, ...]) -> bool:
        """Write an answer, unless no log can say it."""
        verb = options[taken][0]
        who, line = arguments[0] if verb.actor else None, write(verb, arguments)
        if taken and self._taken(options[:taken], who, verb, line):
            return False
        for index in range(len(self.silences) - 1, -1, -1):
            if self._taken(self.silences[index].choice.options, who, verb, line):
                spoken = self._spoken(index)
                if spoken is None:
                    return False
                self._speak(spoken)
                break
        if self.gap:
            self.lines.append("")
        self.add(line)
        return True

    def decline(self, who: str) -> None:
        """Write `who declines` for the question in hand, and for no earlier one."""
        index = self._last_to_take(who, len(self.silences))
        self._speak([] if index is None else self._spoken(index) or [])
        self.add(f"{who} {DECLINES}")

    def add(self, line: str) -> None:
        self.match.begin(self.first + len(self.lines))
        self.lines.append(line)
        self.silences.clear()

    def decliner(self, choice: Choice) -> str | None:
        """Who closes a choice by declining it: the only one asked, or else a whole side."""
        asked = list(dict.fromkeys(actor for _, actors, _ in choice.options for actor in actors))
        if len(asked) == 1:
            return asked[0]
        sides = self.match.state.columns[SIDE]
        return next(filter(None, (sides.get(actor or "", actor) for actor in asked)), None)

    def _taken(self, options: tuple[Option, ...], who: str | None, verb: Verb, line: str) -> bool:
        word = verb.word
        for other, actors, _ in options:
            if (
                other.word == word
                and who in actors
                and (other.shape == verb.shape or other.shape in self._shapes(line))
            ):
                return True
        return False

    def _shapes(self, line: str) -> list[str]:
        try:
            return list(self._reader.inputs(read_lines(line)[0])[0].shapes)
        except Misread:
            return []

    def _spoken(self, last: int) -> Spoken | None:
        """That silence, and every earlier one that would take its `declines` for itself."""
        spoken: Spoken = []
        index: int | None = last
        while index is not None:
            who = self.decliner(self.silences[index].choice)
            if who is None:
                return None
            spoken.insert(0, (self.silences[index], who))
            index = self._last_to_take(who, index)
        return spoken

    def _last_to_take(self, who: str, before: int) -> int | None:
        sides = self.match.state.columns[SIDE]
        for index in range(before - 1, -1, -1):
            for _, actors, _ in self.silences[index].choice.options:
                if who in actors or any(sides.get(actor or "") == who for actor in actors):
                    return index
        return None

    def _speak(self, spoken: Spoken) -> None:
        """The events that followed each silence now belong to its line."""
        events = self.match.events
        for silence, who in spoken:
            self.add(f"{who} {DECLINES}")
            line, since = self.match.line, events[silence.events :]
            events[silence.events :] = [(kind, rule, line, data) for kind, rule, _, data in since]
