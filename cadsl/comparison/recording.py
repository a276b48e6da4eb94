"""Plays a log once, cutting it into incidents and noting which of them a change could touch.

An incident starts with a phase that opens on a choice, and takes in all that follows until the
next such phase: so an action, with every roll and answer that it set off.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from cadsl.comparison.changed_logic import BuildUpdater, ChangedLogic, ChangedRoutine, Watcher
from cadsl.comparison.script import Chosen, Script, Throw, fits
from cadsl.logs.reader import Log
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import RawEvent
from cadsl_engine.inputs import DECLINES, ROLLS, Input, Position
from cadsl_engine.log_source import Bookmark, LogSource
from cadsl_engine.match import Checkpoint, Match
from cadsl_engine.observer import Run
from cadsl_engine.play import Play, run
from cadsl_engine.program import Program
from cadsl_engine.questions import Answer, Face, Option, Roll
from cadsl_engine.replay_source import ReplaySource
from cadsl_engine.rulings import RULING
from cadsl_engine.values import Value

_word = attrgetter("word")


@dataclass(slots=True)
class Recorded:
    """An incident: where it starts among the inputs and the events, and what was asked in it."""

    cursor: int
    events: int
    touched: bool = False
    pending: tuple[str, str] | None = None
    throws: list[Throw] = field(default_factory=list)
    passed: list[tuple[int, tuple[Option, ...]]] = field(default_factory=list)  # by cursor
    lead_in: tuple[int, int, int] | None = None  # the events, throws and options before its phase

    def drop_lead_in(self) -> None:
        """Leave out the phases that only lead up to it, where no change could touch those."""
        if self.lead_in is not None:
            self.events, throws, passed = self.lead_in
            del self.throws[:throws], self.passed[:passed]

    def script(self, inputs: Sequence[Input], end: int) -> Script:
        choices, since = [], self.cursor
        for at, entry in enumerate(inputs[self.cursor : end], self.cursor):
            if entry.word not in (ROLLS, DECLINES, RULING):
                waited = sum(since <= n <= at and fits(entry, left) for n, left in self.passed)
                dice = sum(throw.cursor <= at for throw in self.throws)
                deliberate = any(each.word == DECLINES for each in inputs[since:at])
                choices.append(Chosen(entry, dice, waited, deliberate))
                since = at + 1
        return Script(tuple(choices), tuple(self.throws), self.pending)


class Recording(NamedTuple):
    """`incidents` ends with an empty one, to mark the end. `refusal` is why the log stops short."""

    log: Log
    start: Checkpoint
    columns: tuple[str, ...]
    inputs: Sequence[Input]
    events: list[RawEvent]
    incidents: list[Recorded]
    refusal: Refused | None


class Recorder:
    """One match serves log after log, since it runs quicker once it has been used."""

    def __init__(self, program: Program, changed: ChangedLogic) -> None:
        self.program, self.changed = program, changed
        self.touched = False  # since the last question, or the start of a phase
        self._match = Match(program, Watcher(program, changed, self._touching))
        self._match.notes_readings = False
        self._build = BuildUpdater(self._match, changed)

    def record(self, log: Log, beyond: int | None = None) -> Recording | None:
        """None if a line is refused with no more inputs standing than `beyond`.

        Raises what a replay would, if the log cannot be judged at all.
        """
        inputs = [entry for entry in log.entries if isinstance(entry, Input)]
        position = fitted(log.position, self.program)
        if beyond is None and RULING not in map(_word, inputs):
            with suppress(Refused, Unstated, RuleFault):
                self._build.update()
                start_anew(self._match, position)
                start = Bookmark(self._match.checkpoint(), 0)
                return _Cutter(self, self._match, start, inputs).record(log, None)
        # Rulings and refusals decide which lines stand, and that takes a replay of its own.
        play = Play(self.program, position, observer=self._match.observer)
        refusal = play.extend(inputs)
        if refusal is not None and refusal.unclear:
            raise refusal
        if refusal is not None and beyond is not None and len(play.inputs) <= beyond:
            return None
        return _WaivingCutter(self, play.match, play.start, play.inputs).record(log, refusal)

    def _touching(self, routine: Run, changed: ChangedRoutine) -> Run:
        def touching(*arguments: Value) -> Value:
            self.touched = True
            return routine(*arguments)

        return routine if changed.key[0] == "verb" else touching  # those are told by their words


def start_anew(match: Match, position: Position) -> None:
    match.restore(Checkpoint(tuple({} for _ in match.state.snapshot()), 0, 0))
    match.set_up(position)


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


class _Cutter(ReplaySource):
    def __init__(
        self, owner: Recorder, match: Match, start: Bookmark, inputs: Sequence[Input]
    ) -> None:
        super().__init__(match, inputs, start)
        self.owner, self.start = owner, start.checkpoint
        # Nothing here is run twice, so a bookmark beyond the end spares the copying of state.
        self.bookmarks = [start._replace(cursor=len(inputs))]
        self.incidents = [Recorded(0, self.start.events)]
        self.opening: tuple[int, int] | None = None  # of a phase that has asked nothing yet
        owner.touched = False

    def record(self, log: Log, refusal: Refused | None) -> Recording:
        match = self.match
        run(self)
        self._settle()
        incidents = [*self.incidents, Recorded(self.cursor, len(match.events))]
        columns = tuple(match.state.columns)
        return Recording(log, self.start, columns, self.inputs, [*match.events], incidents, refusal)

    def between_phases(self) -> None:
        super().between_phases()
        self._settle()
        self.opening = self.cursor, len(self.match.events)

    def ask(
        self,
        rule: str,
        required: bool,
        options: tuple[Option, ...],
        places: dict[str, int] | None = None,
    ) -> Answer | None:
        if self.opening is not None:
            last, (cursor, events) = self.incidents[-1], self.opening
            if cursor == last.cursor:
                if not last.touched:
                    last.lead_in = events, len(last.throws), len(last.passed)
            elif {*map(_word, self.inputs[last.cursor : cursor])} != {DECLINES}:
                # Other rules might not get as far as this question, and so end that one otherwise.
                last.touched |= self.owner.touched
                self.incidents.append(Recorded(cursor, events))
            self._settle()
        answer = super().ask(rule, required, options, places)
        if answer is None:
            self.incidents[-1].passed.append((self.cursor, options))
        return answer

    def roll(self, roll: Roll) -> Face:
        self.owner.touched |= self.owner.changed.concerns(roll)
        self._settle()
        face = super().roll(roll)
        assert not isinstance(face, tuple)
        throw = Throw(
            roll.who, roll.purpose, roll.die, roll.due, face, self.match.line, self.cursor
        )
        self.incidents[-1].throws.append(throw)
        return face

    def unrolled(self, roll: Roll) -> Face:
        self.incidents[-1].pending = roll.who, roll.purpose
        return super().unrolled(roll)

    def _settle(self) -> None:
        """Only now is it known to which incident the opening of a phase belongs."""
        self.incidents[-1].touched |= self.owner.touched
        self.opening, self.owner.touched = None, False


class _WaivingCutter(_Cutter):
    upcoming = LogSource.upcoming  # a waiver's event tells why its line was out of place
