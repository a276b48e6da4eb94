"""A match that can take its last steps back, for trying many branches from one position."""

from typing import Any

from cadsl.comparison.unknowns import BLUR, Opaque, Unknown, decided
from cadsl_engine.errors import Overrun
from cadsl_engine.limits import bounded_int
from cadsl_engine.match import Match
from cadsl_engine.program import Program
from cadsl_engine.state import AT, MATCH, PHASE, SIDE
from cadsl_engine.values import Value

Step = tuple[str, str, Value]  # a column, a key, and its new value

# Each counted event so far: its kind, and the side that it counts for.
Counted = tuple[tuple[str, str | None], ...]

_UNSET = object()
_BLURRED = object()  # in a step, for a value that differs between branches
_INDEXED = frozenset([AT, SIDE])


class Journalled(Match):
    """Keeps no events: only changes of state, and those events whose `kinds` are counted."""

    def __init__(self, program: Program, kinds: frozenset[str]) -> None:
        self.steps: list[Step] = []
        self.counted: Counted = ()
        self._kinds = kinds
        self._undo: list[tuple[dict[str, Value], str, Value, Any]] = []
        super().__init__(program)
        self.routines["bounded_int"] = _bounded

    def put(self, rule: str, column: str, key: str | None, value: Value) -> None:
        if key is None:
            raise Overrun(f"it set the {column} of none")
        try:
            hash(value)  # as `undecided` does, without the cost of a call
        except Opaque:
            value = decided(value)
        table = self.state.columns[column]
        before = table.get(key, _UNSET)
        if before != value:
            # No rule can read the phase, so positions that differ only there are alike.
            self.steps.append((column, key, None if key == PHASE else value))
            if column not in _INDEXED:
                self._undo.append((table, key, before, None))
                table[key] = value
                return
            index: dict[Any, Any] = self.state.occupants if column == AT else self.state.squads
            self._undo.append((table, key, before, (index, index.copy())))
            self.state.apply(column, key, value)

    def retake(self, steps: tuple[Step, ...]) -> None:
        for column, key, value in steps:
            if value is _BLURRED:
                table = self.state.columns[column]
                self.steps.append((column, key, value))
                self._undo.append((table, key, table[key], None))
                table[key] = BLUR
            else:
                self.put("", column, key, value)

    def blurred(self, branches: list[tuple[Step, ...]]) -> tuple[Step, ...] | None:
        """One branch for all, if they differ only in the counts and marks of pieces or sides."""
        ends = [{(column, key): value for column, key, value in steps} for steps in branches]
        merged: list[Step] = []
        for column, key in dict.fromkeys(spot for end in ends for spot in end):
            now = self.state.columns[column].get(key, _UNSET)
            values = {end.get((column, key), _BLURRED if now is BLUR else now) for end in ends}
            if len(values) == 1:
                merged.append((column, key, values.pop()))
            elif column != MATCH and all(isinstance(each, int) for each in values):
                merged.append((column, key, _BLURRED))
            else:
                return None
        return tuple(merged)

    def emit(self, rule: str, kind: str, data: tuple[Value, ...]) -> None:
        if kind in self._kinds:
            self.counted += ((kind, self.state.columns[SIDE].get(data[0], data[0])),)

    def back_to(self, length: int) -> None:
        for table, key, before, indexed in reversed(self._undo[length:]):
            if before is _UNSET:
                del table[key]
            else:
                table[key] = before
            if indexed:
                indexed[0].clear()
                indexed[0].update(indexed[1])
        del self.steps[length:], self._undo[length:]


def _bounded(number: Value) -> Value:
    if type(number) is not Unknown:
        return bounded_int(number)
    return number.combined(_within_bounds, None)


def _within_bounds(number: int, _: None) -> int | None:
    return bounded_int(number)
