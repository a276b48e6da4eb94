"""The flat state of a match: one column of values for each field."""

from collections.abc import Iterable
from itertools import compress, count
from operator import is_not

from cadsl_engine.errors import Overrun, Unstated
from cadsl_engine.events import SET, RawEvent
from cadsl_engine.memory import Memory, Results, forget
from cadsl_engine.values import Cell, Value

MATCH = "match"  # the column of whatever belongs to no piece or side
PHASE = "(phase)"  # its key for the phase in hand; no rule can spell it
AT, SIDE, KIND, NAME = "at", "side", "kind", "name"
PLACED = "(placed)"  # stands for whether pieces are on the board, wherever that is
INDEXED = frozenset((AT, SIDE))
_INDEXES = "(occupants)", "(squads)"
_NO_READERS: dict[int, Results] = {}

Snapshot = tuple[dict[Value, Value], ...]

Spot = tuple[str, str]  # a column and a key

# A spot and its new value; the table, the key and the old value, or else None and copies of whole
# tables; and the results that were worked out from it.
Change = tuple[Spot, Value, dict[str, Value] | None, str, Value, dict[int, Results]]


class Attribute(dict[str, Value]):
    """A column that a position may leave gaps in. A gap is never guessed."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def __missing__(self, piece: str | None) -> Value:
        if piece is None:
            raise Overrun(f"it asked for the {self.name} of none")
        raise Unstated(piece, self.name)


class State:
    """Columns, and two indexes derived from them: who stands where, and who is on which side."""

    def __init__(self, fields: Iterable[str], attributes: Iterable[str]) -> None:
        self.columns: dict[str, dict[str, Value]] = {
            name: {} for name in (MATCH, AT, SIDE, KIND, NAME, *fields)
        }
        self.columns.update({name: Attribute(name) for name in attributes})
        self.memory = Memory()
        self._at, self._at_readers = self.columns[AT], self.memory.readers[AT]
        self.occupants: dict[Cell, str] = {}
        self.squads: dict[str | None, tuple[str, ...]] = {}
        self._tables: list[dict[Value, Value]] = [
            *self.columns.values(),
            self.occupants,
            self.squads,
        ]
        self.trail: list[Change] | None = None  # kept only after `take_up`, or to `take_back`
        self._taken_up: Snapshot = ()
        self._names = *self.columns, *_INDEXES
        self._numbers = {name: number for number, name in enumerate(self._names)}

    def apply(self, name: str, key: str, value: Value) -> None:
        """Apply one `set` event."""
        values = self.columns[name]
        readers = self.memory.readers.get(key if name == MATCH else name, _NO_READERS)
        if self.trail is not None:
            if key in values and name not in INDEXED:
                self.trail.append(((name, key), value, values, key, values[key], readers))
            else:
                copies = [(each, each.copy()) for each in (values, self.occupants, self.squads)]
                self.trail.append(((name, key), value, None, key, copies, readers))
        if name == AT:
            self.place(key, value)
            return
        if name == SIDE:
            self.squads[value] = (*self.squads.get(value, ()), key)
        values[key] = value
        if readers:
            forget(readers)

    def apply_all(self, events: Iterable[RawEvent]) -> None:
        """Apply the `set` events among these."""
        for kind, _, _, data in events:
            if kind == SET:
                self.apply(*data)

    def place(self, piece: str, cell: Cell | None) -> None:
        before, occupants = self._at.get(piece), self.occupants
        if before is not None and occupants.get(before) == piece:
            del occupants[before]
        if cell is not None:
            occupants[cell] = piece
        self._at[piece] = cell
        if self._at_readers:
            forget(self._at_readers)
        if before is None or cell is None:
            forget(self.memory.readers[PLACED])

    def snapshot(self) -> Snapshot:
        return tuple([table.copy() for table in self._tables])

    def column_in(self, snapshot: Snapshot, name: str) -> dict[str, Value]:
        return snapshot[self._numbers[name]]

    def restore(self, snapshot: Snapshot) -> None:
        self.memory.forget_all()
        self.trail = None
        _refill(zip(self._tables, snapshot, strict=True))

    def take_up(self, snapshot: Snapshot) -> None:
        """Restore it, and keep a trail. It is quick if it shares tables with the last taken up."""
        if self.trail is None:
            self.restore(snapshot)
        else:
            stale = self._tables_of(self._written())
            if snapshot is not self._taken_up:
                stale.update(compress(count(), map(is_not, snapshot, self._taken_up)))
            for number in stale:
                self._forget(self._names[number], snapshot[number])
            _refill([(self._tables[number], snapshot[number]) for number in stale])
        self._taken_up, self.trail = snapshot, []

    def take_back(self, kept: int) -> None:
        """Undo all but so many of the changes on the `trail`."""
        trail = self.trail or []
        for _, value, values, key, old, readers in trail[kept:][::-1]:
            if values is not None:
                values[key] = old
            else:
                _refill(old)
                if value is None or self._at.get(key) is None:
                    forget(self.memory.readers[PLACED])
            if readers:
                forget(readers)
        del trail[kept:]

    def shared_snapshot(self) -> Snapshot:
        """A `snapshot` that shares with the one taken up every table that is as it was."""
        tables = list(self._taken_up)
        for number in self._tables_of(self._written()):
            tables[number] = self._tables[number].copy()
        return tuple(tables)

    def _written(self) -> set[str]:
        return {change[0][0] for change in self.trail or ()}

    def _tables_of(self, columns: set[str]) -> set[int]:
        names = columns if INDEXED.isdisjoint(columns) else columns.union(_INDEXES)
        return {*map(self._numbers.__getitem__, names)}

    def _forget(self, name: str, saved: dict[str, Value]) -> None:
        """Drop the results that may not hold once a table is as saved."""
        readers = self.memory.readers
        if name == MATCH:
            facts = self.columns[MATCH]
            for key in compress(readers, readers.values()):
                if facts.get(key) != saved.get(key):
                    forget(readers[key])
        elif readers.get(name):
            forget(readers[name])
        if name == AT and _placed(saved) != _placed(self._at):
            forget(readers[PLACED])


def _placed(at: dict[str, Value]) -> list[str]:
    return [*compress(at, at.values())]


def _refill(tables: Iterable[tuple[dict[Value, Value], dict[Value, Value]]]) -> None:
    """In place, because the compiled rules hold these very dictionaries."""
    for table, saved in tables:
        table.clear()
        table.update(saved)
