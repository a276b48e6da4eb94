"""A match that can take its last steps back, for trying many branches from one position."""

from typing import Any, NoReturn

from cadsl.comparison.script import Over
from cadsl.comparison.unknowns import Unknown, decided
from cadsl_engine.errors import Overrun
from cadsl_engine.match import Match
from cadsl_engine.program import Program
from cadsl_engine.state import AT, MATCH, PHASE, SIDE
from cadsl_engine.values import Value

# A change of state as (column, key, value), or a counted event as (None, kind, side).
Step = tuple[str | None, str, Value]

_UNSET = object()


class Journalled(Match):
    """Keeps no events: only changes of state, and the kinds of event that are `counted`."""

    def __init__(self, program: Program, counted: frozenset[str]) -> None:
        self.steps: list[Step] = []
        self.counted = counted
        self._undo: list[tuple[int, dict[Any, Any], Any, Any]] = []
        super().__init__(program)

    def put(self, rule: str, column: str, key: str | None, value: Value) -> None:
        if key is None:
            raise Overrun(f"it set the {column} of none")
        if type(value) in (tuple, Unknown):
            value = decided(value)
        table = self.state.columns[column]
        before = table.get(key, _UNSET)
        if before == value:
            return
        at = len(self.steps)
        self.steps.append((column, key, value))
        self._undo.append((at, table, key, before))
        if column not in (AT, SIDE):
            table[key] = value
            return
        index: dict[Any, Any] = self.state.occupants if column == AT else self.state.squads
        self._undo += [(at, index, each, index.get(each, _UNSET)) for each in (before, value)]
        self.state.apply(column, key, value)

    def emit(self, rule: str, kind: str, data: tuple[Value, ...]) -> None:
        if kind in self.counted:
            self.steps.append((None, kind, self.state.columns[SIDE].get(data[0], data[0])))

    def go(self, rule: str, phase: tuple[str, tuple[Value, ...]] | None) -> NoReturn:
        """Plays on from here, so that whoever is trying this branch sees it to its end."""
        self.put(rule, MATCH, PHASE, phase)
        self.run(self.source)
        raise Over

    def redo(self, steps: tuple[Step, ...]) -> None:
        for step in steps:
            if step[0] is None:
                self.steps.append(step)
            else:
                self.put("", step[0], step[1], step[2])

    def back_to(self, length: int) -> None:
        undo = self._undo
        while undo and undo[-1][0] >= length:
            _, table, key, before = undo.pop()
            if before is _UNSET:
                table.pop(key, None)
            else:
                table[key] = before
        del self.steps[length:]
