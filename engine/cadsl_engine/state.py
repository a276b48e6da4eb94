"""The flat state of a match: one column of values for each field."""

from collections.abc import Iterable

from cadsl_engine.errors import Overrun, Unstated
from cadsl_engine.memory import Memory, forget
from cadsl_engine.values import Cell, Value

MATCH = "match"  # the column of whatever belongs to no piece or side
PHASE = "(phase)"  # its key for the phase in hand; no rule can spell it
AT, SIDE, KIND, NAME = "at", "side", "kind", "name"
PLACED = "(placed)"  # stands for whether pieces are on the board, wherever that is
INDEXED = frozenset((AT, SIDE))

Snapshot = tuple[dict[Value, Value], ...]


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
        self._numbers = {name: number for number, name in enumerate(self.columns)}

    def apply(self, name: str, key: str, value: Value) -> None:
        """Apply one `set` event."""
        if name == AT:
            self.place(key, value)
            return
        if name == SIDE:
            self.squads[value] = (*self.squads.get(value, ()), key)
        self.columns[name][key] = value
        if readers := self.memory.readers[key if name == MATCH else name]:
            forget(readers)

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

    def restore(self, snapshot: Snapshot) -> None:
        self.memory.forget_all()
        # In place, because the compiled rules hold these very dictionaries.
        for table, saved in zip(self._tables, snapshot, strict=True):
            table.clear()
            table.update(saved)

    def take_back(self, snapshot: Snapshot, changes: Iterable[tuple[Value, ...]]) -> None:
        """Restore only what the data of these `set` events has written."""
        columns, readers = set(), self.memory.readers
        for name, key, _ in changes:
            saved = snapshot[self._numbers[name]]
            if key in saved and name not in INDEXED:
                self.columns[name][key] = saved[key]
            else:
                columns.add(name)
            if stale := readers[key if name == MATCH else name]:
                forget(stale)
        if not columns:
            return
        if AT in columns:
            forget(readers[PLACED])
        for number in self._tables_of(columns):
            self._tables[number].clear()
            self._tables[number].update(snapshot[number])

    def snapshot_over(self, earlier: Snapshot, columns: set[str]) -> Snapshot:
        """A quicker `snapshot`, for when only these columns have changed since an earlier one."""
        tables = list(earlier)
        for number in self._tables_of(columns):
            tables[number] = self._tables[number].copy()
        return tuple(tables)

    def _tables_of(self, columns: set[str]) -> list[int]:
        numbers = [*map(self._numbers.__getitem__, columns)]
        return numbers if INDEXED.isdisjoint(columns) else [*numbers, -2, -1]
