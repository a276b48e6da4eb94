"""A square grid on which a diagonal is one step."""

from typing import ClassVar

from cadsl_engine.boards.grid import Distances, Grid, Route
from cadsl_engine.values import Cell

_STEPS = {
    "down": (0, -1),
    "down-left": (-1, -1),
    "left": (-1, 0),
    "up-left": (-1, 1),
    "up": (0, 1),
    "up-right": (1, 1),
    "right": (1, 0),
    "down-right": (1, -1),
}


class Squares(Grid):
    directions = tuple(_STEPS)
    spacing = 1
    distances: ClassVar[Distances] = {}

    @staticmethod
    def neighbours(cell: Cell) -> Route:
        return tuple([(cell[0] + dx, cell[1] + dy) for dx, dy in _STEPS.values()])

    @staticmethod
    def distance(start: Cell, end: Cell) -> int:
        return max(abs(end[0] - start[0]), abs(end[1] - start[1]))

    @staticmethod
    def along(start: Cell, end: Cell, cell: Cell) -> int:
        x, y = start
        return (end[0] - x) * (cell[0] - x) + (end[1] - y) * (cell[1] - y)
