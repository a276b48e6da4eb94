"""A table with no grid, measured in whole units of the game's choosing."""

from math import isqrt

from cadsl_engine.boards.base import Board
from cadsl_engine.values import Cell


class Table(Board):
    @staticmethod
    def distance(start: Cell, end: Cell) -> int:
        """Rounded up, so that `distance <= reach` is exact."""
        squared = (end[0] - start[0]) ** 2 + (end[1] - start[1]) ** 2
        return isqrt(squared - 1) + 1 if squared else 0
