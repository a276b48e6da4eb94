"""Plays a log once, cutting it into incidents and noting which of them a change could touch.

An incident starts with a phase that opens on a choice, and takes in all that follows until the
next such phase: so an action, with every roll and answer that it set off.
"""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

from cadsl.comparison.footprint import Footprint
from cadsl.logs.reader import Log
from cadsl_engine.dice import Die
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import RawEvent
from cadsl_engine.inputs import DECLINES, Input, Position
from cadsl_engine.log_source import LogSource
from cadsl_engine.match import Checkpoint
from cadsl_engine.play import Play, run
from cadsl_engine.program import Program
from cadsl_engine.questions import Answer, Choice, Roll
from cadsl_engine.rulings import RULING


class Throw(NamedTuple):
    """A roll that was made, or declined if it has no face. `cursor` is just past its input."""

    who: str
    purpose: str
    die: Die
    due: str
    face: str | None
    line: int
    cursor: int


@dataclass(slots=True)
class Scene:
    """An incident as recorded: where it starts among the inputs and the events."""

    cursor: int
    events: int
    touched: bool = False
    pending: tuple[str, str] | None = None
    throws: list[Throw] = field(default_factory=list)
    passed: list[tuple[int, Choice]] = field(default_factory=list)  # options left, by cursor
    lead_in: tuple[int, int, int] | None = None  # the events, throws and options before its phase

    def brief(self) -> "Scene":
        """Without the phases that only lead up to it, where no change could touch those."""
        if self.lead_in is None:
            return self
        events, throws, passed = self.lead_in
        return replace(
            self, events=events, throws=self.throws[throws:], passed=self.passed[passed:]
        )


class Recording(NamedTuple):
    """`scenes` ends with an empty one that marks the end. `refusal` is why the log stops short."""

    start: Checkpoint
    columns: tuple[str, ...]
    inputs: Sequence[Input]
    events: list[RawEvent]
    scenes: list[Scene]
    refusal: Refused | None


def record(log: Log, program: Program, watched: Footprint) -> Recording:
    """Raises what a replay would, if the log cannot be judged at all."""
    inputs = [entry for entry in log.entries if isinstance(entry, Input)]
    position = fitted(log.position, program)
    if not any(entry.word == RULING for entry in inputs):
        with suppress(Refused, Unstated, RuleFault):
            return _Recorder(Play(program, position), inputs, watched).listen(None)
    # Rulings and refusals decide which lines stand, and that takes a replay of its own.
    play = Play(program, position)
    refusal = play.extend(inputs)
    if refusal is not None and refusal.unclear:
        raise refusal
    return _Recorder(play, play.inputs, watched).listen(refusal)


def fitted(position: Position, program: Program) -> Position:
    """Without what only another version knows of."""
    known = {"at", "name", *program.fields, *program.roster.attributes}
    return position._replace(
        entrants=tuple(
            each._replace(values={k: v for k, v in each.values.items() if k in known})
            for each in position.entrants
        ),
        settings=tuple(each for each in position.settings if each.header in program.headers),
        carried=tuple(each for each in position.carried if each[0] in known),
    )


class _Recorder(LogSource):
    def __init__(self, play: Play, inputs: Sequence[Input], watched: Footprint) -> None:
        super().__init__(play.match, inputs, play.start)
        self.start, self.watched = play.start.checkpoint, watched
        # Nothing here is run twice, so a bookmark beyond the end spares the copying of state.
        self.bookmarks = [play.start._replace(cursor=len(inputs))]
        self.scenes = [Scene(0, self.start.events)]
        self.opening: tuple[int, int] | None = None  # of a phase that has asked nothing yet
        self.touched_in_opening = False
        routines = self.match.routines
        for identifier, (key, _) in watched.routines.items():
            if key[0] != "verb":  # those are told by their words
                routines[identifier] = self._watching(routines[identifier])
        routines["roll"] = self._roll

    def listen(self, refusal: Refused | None) -> Recording:
        run(self)
        self._settle_opening()
        match, scenes = self.match, [*self.scenes, Scene(self.cursor, len(self.match.events))]
        if words := self.watched.words:
            for scene, following in pairwise(scenes):
                played = self.inputs[scene.cursor : following.cursor]
                scene.touched |= any(entry.word in words for entry in played)
        columns = tuple(match.state.columns)
        return Recording(self.start, columns, self.inputs, match.events, scenes, refusal)

    def between_phases(self) -> None:
        super().between_phases()
        self._settle_opening()
        self.opening = self.cursor, len(self.match.events)

    def choose(self, choice: Choice) -> Answer | None:
        if self.opening is not None:
            scene, (cursor, events) = self.scenes[-1], self.opening
            if cursor == scene.cursor:
                if not scene.touched:
                    scene.lead_in = events, len(scene.throws), len(scene.passed)
            elif any(entry.word != DECLINES for entry in self.inputs[scene.cursor : cursor]):
                # Other rules might not get as far as this question, and so end that one otherwise.
                scene.touched |= self.touched_in_opening
                self.scenes.append(Scene(cursor, events))
            self._settle_opening()
        answer = super().choose(choice)
        if answer is None:
            self.scenes[-1].passed.append((self.cursor, choice))
        return answer

    def roll(self, roll: Roll) -> str | None:
        self._settle_opening()
        face = super().roll(roll)
        throw = Throw(
            roll.who, roll.purpose, roll.die, roll.due, face, self.match.line, self.cursor
        )
        self.scenes[-1].throws.append(throw)
        return face

    def unrolled(self, roll: Roll) -> str:
        self.scenes[-1].pending = roll.who, roll.purpose
        return super().unrolled(roll)

    def _settle_opening(self) -> None:
        """Only now is it known to which incident the opening of a phase belongs."""
        self.scenes[-1].touched |= self.touched_in_opening
        self.opening, self.touched_in_opening = None, False

    def _touch(self) -> None:
        if self.opening is None:
            self.scenes[-1].touched = True
        else:
            self.touched_in_opening = True

    def _watching(self, routine: Callable[..., Any]) -> Callable[..., Any]:
        def watching(*arguments: Any) -> Any:
            self._touch()
            return routine(*arguments)

        return watching

    def _roll(self, *question: Any) -> Any:
        roll = Roll(*question)
        if self.watched.concerns(roll.rule, roll.die, sys._getframe(1).f_code.co_name):
            self._touch()
        return self.match.roll(*question)
