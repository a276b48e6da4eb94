"""Where one version of the rules stands, as it follows a match that was recorded under another.

Each incident starts from the recorded position. Two things are carried on top of it: state that
only this version has, and differences that no fact shows yet, such as a player who is to miss a
turn. The latter are dropped once an outcome differs, since what follows is then fiction.
"""

from collections.abc import Iterable, Sequence

from cadsl.comparison.recording import Recording, fitted, start_anew
from cadsl.comparison.reruns import Rerun
from cadsl_engine.errors import Refused
from cadsl_engine.events import SET, RawEvent
from cadsl_engine.inputs import Position
from cadsl_engine.match import Checkpoint, Match
from cadsl_engine.state import AT, INDEXED, MATCH, PHASE, SIDE, Snapshot, State
from cadsl_engine.values import Value

_Values = dict[tuple[str, str], Value]  # by column and key


class RecordedState(State):
    """The recorded match after its first `applied` events. No rules run on it."""

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording.columns, ())
        self.restore(recording.start.state)
        self._events, self.applied = recording.events, recording.start.events
        self._taken_up, self._changed = recording.start.state, set[str]()

    def advance(self, events: int) -> None:
        columns, note = self.columns, self._changed.add
        for event in self._events[self.applied : events]:
            if event[0] == SET:
                name, key, value = event[3]
                note(name)
                if name in INDEXED:
                    self.apply(name, key, value)
                else:
                    columns[name][key] = value
        self.applied = events

    @property
    def line(self) -> int:
        return self._events[self.applied - 1][2]

    def shared_snapshot(self) -> Snapshot:
        """Each shares tables with the last, so a match is quick to take them up in turn."""
        if self._changed:
            self._taken_up = super().shared_snapshot()
            self._changed.clear()
        return self._taken_up

    def _written(self) -> set[str]:
        return self._changed


class Follower:
    """`recorded` is moved on by its owner. `refusal` is set if these rules refuse the position.

    They are `foreign` unless their logic is that of the recording.
    """

    def __init__(
        self, match: Match, position: Position, recorded: RecordedState, *, foreign: bool
    ) -> None:
        self.match, self.recorded, self.foreign = match, recorded, foreign
        self.refusal: Refused | None = None
        columns = match.state.columns
        self._like_the_record = [*columns] == [*recorded.columns]
        try:
            if self._like_the_record and not foreign:
                match.state.take_up(recorded.shared_snapshot())
            else:
                start_anew(match, fitted(position, match.program))
        except Refused as refused:
            self.refusal = refused
        self.private: _Values = {}
        unlike = [name for name in columns if columns[name] != recorded.columns.get(name)]
        self.drift = self._compare([(name, key) for name in unlike for key in columns[name]])
        if self.refusal or any(column in (AT, SIDE) for column, _ in self.drift):
            self.drift = {}
        self._lasting = set(self.drift) - {(MATCH, PHASE)}  # as the opening position itself had it

    def stand(self) -> Checkpoint:
        """Take up the recorded position, by the names of its state."""
        program, recorded = self.match.program, self.recorded
        if self._like_the_record and not self.private and not self.drift:
            return Checkpoint(recorded.shared_snapshot(), 0, recorded.line)
        columns: dict[str, dict[Value, Value]] = {}
        for name in self.match.state.columns:
            columns[name] = dict(recorded.columns.get(name, ()))
            if name not in recorded.columns and (field := program.fields.get(name)):
                owners = recorded.columns[SIDE] if field.owner == "piece" else program.roster.sides
                columns[name] = dict.fromkeys(owners, field.default)
        for (name, key), value in (self.private | self.drift).items():
            columns[name][key] = value
        indexes = dict(recorded.occupants), dict(recorded.squads)
        return Checkpoint((*columns.values(), *indexes), 0, recorded.line)

    def follow(self, rerun: Rerun, sure: bool, events: Sequence[RawEvent]) -> None:
        """Keep what must be kept of a rerun. The record now stands after its own `events`."""
        if not self.drift and rerun.events == events:
            return
        self.match.state.take_up(rerun.end.state)
        columns = self.match.state.columns
        written = [data[:2] for kind, _, _, data in (*rerun.events, *events) if kind == SET]
        self.drift = self._compare(
            [(c, k) for c, k in (*self.drift, *written) if k in columns.get(c, ())]
        )
        if self.drift and not (sure and not rerun.refusal and not rerun.waiting and self._unseen()):
            self.realign()

    def realign(self) -> None:
        self.drift = {spot: value for spot, value in self.drift.items() if spot in self._lasting}

    def _compare(self, spots: Iterable[tuple[str, str]]) -> _Values:
        """Give what differs from the record, and put away what the record has no place for."""
        mine, theirs, drift = self.match.state.columns, self.recorded.columns, {}
        for column, key in spots:
            if key in theirs.get(column, ()):
                if theirs[column][key] != mine[column][key]:
                    drift[column, key] = mine[column][key]
            elif column == MATCH or column not in theirs:
                self.private[column, key] = mine[column][key]
        return drift

    def _unseen(self) -> bool:
        """Whether the facts read the same with the drift as without it."""
        columns, recorded = self.match.state.columns, self.recorded.columns
        if any(column == AT for column, _ in self.drift) or columns[SIDE] != recorded[SIDE]:
            return False
        facts = self.match.facts()
        for column, key in self.drift.keys() - self._lasting:
            self.match.state.apply(column, key, recorded[column][key])
        return facts == self.match.facts()
