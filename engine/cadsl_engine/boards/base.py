"""What every board offers."""

from abc import ABC, abstractmethod
from typing import ClassVar

from cadsl_engine.limits import Budget
from cadsl_engine.program import BoardPlan
from cadsl_engine.values import Cell


class Board(ABC):
    # The methods that rules may call: their parameter types, then their result's.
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

    @staticmethod
    @abstractmethod
    def distance(start: Cell, end: Cell) -> int: ...
