"""Boards: hexes, squares and the measured table. All their geometry is done in integers."""

from cadsl_engine.boards.base import Board
from cadsl_engine.boards.hexes import Hexes
from cadsl_engine.boards.squares import Squares
from cadsl_engine.boards.table import Table

BOARDS: dict[str, type[Board]] = {"hexes": Hexes, "squares": Squares, "table": Table}

__all__ = ["BOARDS", "Board"]
