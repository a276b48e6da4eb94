"""One version of the rules, following a match that was recorded under another.

Each incident starts from the recorded position. Two things are carried on top of it: state that
only this version has, and differences that no fact shows yet, such as a player who is to miss a
turn. The latter are dropped once an outcome differs, since what follows is then fiction.
"""

from collections.abc import Iterable

from cadsl.comparison.amendments import rules_of
from cadsl.comparison.footprint import footprint
from cadsl.comparison.outline import Outline
from cadsl.comparison.recording import fitted
from cadsl.comparison.rehearsal import Rehearsal, Run
from cadsl.comparison.results import Columns
from cadsl_engine.errors import Refused
from cadsl_engine.events import SET, RawEvent
from cadsl_engine.inputs import Position
from cadsl_engine.match import Checkpoint, Match
from cadsl_engine.state import AT, MATCH, PHASE, SIDE, State
from cadsl_engine.values import Value

Spot = tuple[str, str]  # a column and a key

_UNSET = object()


class Shadow:
    def __init__(self, own: Outline, other: Outline) -> None:
        self.outline, self.rules = own, rules_of(own.rulebook)
        self.watched = footprint(own, other)
        self.match = Match(own.rulebook.program)
        phases = own.rulebook.program.phases.items()
        self.arities = {name: self.match.routines[run].__code__.co_argcount for name, run in phases}
        self.rehearsal = Rehearsal(self.match, self.watched)
        self._empty = self.match.checkpoint()
        self.private: dict[Spot, Value] = {}
        self.drift: dict[Spot, Value] = {}
        self._lasting: set[Spot] = set()  # drift that the opening position itself had

    def open(self, position: Position, recorded: State) -> Refused | None:
        """Lay out a new log's position, and say so if these rules refuse it."""
        match, refusal = self.match, None
        match.restore(self._empty)
        try:
            match.set_up(fitted(position, match.program))
        except Refused as refused:
            refusal = refused
        self.private = {}
        columns = match.state.columns
        self.drift = self._compare([(c, key) for c in columns for key in columns[c]], recorded)
        if refusal is not None or any(column in (AT, SIDE) for column, _ in self.drift):
            self.drift = {}
        self._lasting = set(self.drift) - {(MATCH, PHASE)}
        return refusal

    def stand(self, recorded: State) -> Checkpoint:
        """Take up the recorded position, by the names of its state."""
        match = self.match
        state = match.state
        for name, column in state.columns.items():
            column.clear()
            if name in recorded.columns:
                column.update(recorded.columns[name])
            elif field := match.program.fields.get(name):
                owners = (
                    recorded.columns[SIDE] if field.owner == "piece" else match.program.roster.sides
                )
                column.update(dict.fromkeys(owners, field.default))
        state.occupants.clear()
        state.occupants.update(recorded.occupants)
        state.squads.clear()
        state.squads.update(recorded.squads)
        for (name, key), value in (self.private | self.drift).items():
            state.columns[name][key] = value
        match.events.clear()
        return match.checkpoint()

    def follow(self, run: Run, sure: bool, events: list[RawEvent], recorded: State) -> None:
        """Keep what must be kept of a run. `recorded` now stands after the recorded `events`."""
        match = self.match
        match.state.restore(run.end.state)
        columns = match.state.columns
        written = [data[:2] for kind, _, _, data in (*run.events, *events) if kind == SET]
        drift = self._compare(
            [(c, key) for c, key in (*self.drift, *written) if key in columns.get(c, ())], recorded
        )
        smooth = sure and run.refusal is None and not run.waiting
        self.drift = drift
        if drift and not (smooth and self._unseen(recorded)):
            self.realign()

    def realign(self) -> None:
        self.drift = {spot: value for spot, value in self.drift.items() if spot in self._lasting}

    def columns(self) -> Columns:
        return {name: dict(column) for name, column in self.match.state.columns.items()}

    def _compare(self, spots: Iterable[Spot], recorded: State) -> dict[Spot, Value]:
        """Give what differs from the record, and put away what the record has no place for."""
        columns, drift = self.match.state.columns, {}
        for column, key in spots:
            theirs = recorded.columns.get(column, {}).get(key, _UNSET)
            if theirs is not _UNSET:
                if theirs != columns[column][key]:
                    drift[column, key] = columns[column][key]
            elif column == MATCH or column not in recorded.columns:
                self.private[column, key] = columns[column][key]
        return drift

    def _unseen(self, recorded: State) -> bool:
        """Whether the facts read the same with the drift as without it."""
        columns = self.match.state.columns
        if any(column == AT for column, _ in self.drift) or columns[SIDE] != recorded.columns[SIDE]:
            return False
        facts = self.match.facts()
        for column, key in self.drift.keys() - self._lasting:
            columns[column][key] = recorded.columns[column][key]
        return facts == self.match.facts()
