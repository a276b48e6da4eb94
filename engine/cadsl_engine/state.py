"""The flat state of a match: one column of values for each field."""

from collections.abc import Iterable

from cadsl_engine.errors import Overrun, Unstated
from cadsl_engine.memory import Memory, Results, forget
from cadsl_engine.values import Cell, Value

MATCH = "match"  # the column of whatever belongs to no piece or side
PHASE = "(phase)"  # its key for the phase in hand; no rule can spell it
AT, SIDE, KIND, NAME = "at", "side", "kind", "name"
PLACED = "(placed)"  # stands for whether pieces are on the board, wherever that is
INDEXED = frozenset((AT, SIDE))

Snapshot = tuple[dict[Value, Value], ...]

# A column, a key and its new value; the table and the old value, or else None and copies of whole
# tables; and the results that were worked out from it.
Change = tuple[str, str, Value, dict[str, Value] | None, Value, dict[int, Results]]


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
        self.trail: list[Change] | None = None  # kept only for whoever will `take_back`
        self._numbers = {name: number for number, name in enumerate(self.columns)}

    def apply(self, name: str, key: str, value: Value) -> None:
        """Apply one `set` event."""
        values, readers = self.columns[name], self.memory.readers[key if name == MATCH else name]
        if self.trail is not None:
            if key in values and name not in INDEXED:
                self.trail.append((name, key, value, values, values[key], readers))
            else:
                copies = [(each, each.copy()) for each in (values, self.occupants, self.squads)]
                self.trail.append((name, key, value, None, copies, readers))
        if name == AT:
            self.place(key, value)
            return
        if name == SIDE:
            self.squads[value] = (*self.squads.get(value, ()), key)
        values[key] = value
        if readers:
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

    def take_back(self, kept: int) -> None:
        """Undo all but so many of the changes on the `trail`."""
        trail = self.trail or []
        for _, key, _, values, old, readers in reversed(trail[kept:]):
            if values is not None:
                values[key] = old
            else:
                for table, saved in old:
                    table.clear()
                    table.update(saved)
                forget(self.memory.readers[PLACED])
            if readers:
                forget(readers)
        del trail[kept:]

    def snapshot_over(self, earlier: Snapshot, columns: set[str]) -> Snapshot:
        """A quicker `snapshot`, for when only these columns have changed since an earlier one."""
        tables, numbers = list(earlier), [*map(self._numbers.__getitem__, columns)]
        for number in numbers if INDEXED.isdisjoint(columns) else [*numbers, -2, -1]:
            tables[number] = self._tables[number].copy()
        return tuple(tables)
