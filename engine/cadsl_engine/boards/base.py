"""What every board offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from cadsl_engine.limits import Budget
from cadsl_engine.program import BoardPlan
from cadsl_engine.values import Cell


class Board(ABC):
    # The methods that rules may call, each one word: its parameter types, then its result's.
    functions: ClassVar[dict[str, tuple[str, ...]]] = {"distance": ("Cell", "Cell", "Int")}
    directions: ClassVar[tuple[str, ...]] = ()

    def __init__(self, plan: BoardPlan, occupants: dict[Cell, str], budget: Budget) -> None:
        self.plan = plan
        self.occupants = occupants
        self.budget = budget

    def cells(self) -> list[Cell]:
        """Every cell that an input could name."""
        (left, bottom), (right, top) = self.plan.low, self.plan.high
        return [(x, y) for x in range(left, right + 1) for y in range(bottom, top + 1)]

    def cells_around(self, centre: Cell) -> Iterator[Cell]:
        """The same cells, in widening squares around one."""
        (left, bottom), (right, top), (x, y) = self.plan.low, self.plan.high, centre
        for ring in range(max(x - left, right - x, y - bottom, top - y) + 1):
            for column in range(max(left, x - ring), min(right, x + ring) + 1):
                whole = abs(column - x) == ring
                rows = range(y - ring, y + ring + 1) if whole else (y - ring, y + ring)
                yield from ((column, row) for row in rows if bottom <= row <= top)

    @staticmethod
    @abstractmethod
    def distance(start: Cell, end: Cell) -> int: ...
