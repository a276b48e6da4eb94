"""Flat-topped hexes in columns; odd columns sit half a hex higher."""

from functools import lru_cache
from typing import ClassVar

from cadsl_engine.boards.grid import Distances, Grid, Route
from cadsl_engine.values import Cell


class Hexes(Grid):
    directions = ("down", "down-left", "up-left", "up", "up-right", "down-right")
    spacing = 4
    distances: ClassVar[Distances] = {}

    @staticmethod
    @lru_cache(maxsize=2048)
    def neighbours(cell: Cell) -> Route:
        x, y = cell
        up = y + (x & 1)
        return ((x, y - 1), (x - 1, up - 1), (x - 1, up), (x, y + 1), (x + 1, up), (x + 1, up - 1))

    @staticmethod
    def distance(start: Cell, end: Cell) -> int:
        (x, y), (to_x, to_y) = start, end
        across = to_x - x if to_x > x else x - to_x  # quicker than abs(), and this is hot
        half_heights = 2 * (to_y - y) + (to_x & 1) - (x & 1)
        if half_heights > across:
            return (across + half_heights) // 2
        return (across - half_heights) // 2 if half_heights < -across else across

    @staticmethod
    def along(start: Cell, end: Cell, cell: Cell) -> int:
        # Columns are sqrt(3) half-heights apart, hence the 3.
        x, height = start[0], 2 * start[1] + (start[0] & 1)
        end_height = 2 * end[1] + (end[0] & 1) - height
        cell_height = 2 * cell[1] + (cell[0] & 1) - height
        return 3 * (end[0] - x) * (cell[0] - x) + end_height * cell_height
