"""Plain tables for the terminal."""

import unicodedata
from collections.abc import Sequence

from cadsl.cli.output import say


def say_table(headings: Sequence[str], rows: Sequence[Sequence[str | int]]) -> None:
    """A column that has a number in it is set to the right."""
    cells = [[str(cell) for cell in row] for row in [headings, *rows]]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(row[at], int) for row in rows) for at in range(len(headings))]
    for number, row in enumerate(cells):
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        parts = [g + c if right else c + g for c, g, right in zip(row, gaps, numeric, strict=True)]
        say("  ".join(parts).rstrip(), bold=number == 0)


def _width(text: str) -> int:
    shown = (each for each in text if not unicodedata.combining(each))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in shown)
