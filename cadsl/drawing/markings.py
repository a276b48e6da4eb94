"""The lines painted on a board, each worked out from the cells of the region that it marks."""

from math import atan2, degrees, dist

from cadsl.drawing.geometry import CELL, Frame, box
from cadsl.drawing.scene import HEXES, Area, Part
from cadsl.drawing.shapes import Arc, Disc, Shape, Stroke

WIDTH = 3
_HALF = CELL // 2


def marking(area: Area, frame: Frame) -> list[Shape]:
    """A line runs only through cells of its region, and has all the others on its inner side."""
    colour, style = area["colour"], area["style"]
    if style in ("dots", "spots"):
        radius = 4 if style == "dots" else 5
        return [Disc(frame.centre(cell), radius, colour) for cell in area["cells"]]
    draw = {"box": _box, "circle": _circle, "arc": _arc, "corner": _corner}[style]
    return [draw(part, frame, colour) for part in area["parts"]]


def sample(area: Area) -> list[Shape]:
    """The marking in small, about 0,0, for a key."""
    colour = area["colour"]
    shapes: dict[str, Shape] = {
        "dots": Disc((0, 0), 3, colour),
        "spots": Disc((0, 0), 6, colour),
        "box": Stroke([box(-7, -7, 7, 7)], colour, 2, closed=True),
        "circle": Arc((0, 0), 7, 0, 360, colour, 2),
        "arc": Arc((4, 0), 8, 90, 180, colour, 2),
        "corner": Arc((6, -6), 12, 90, 90, colour, 2),
    }
    return [shapes[area["style"]]]


def _span(part: Part, frame: Frame) -> tuple[int, int, int, int]:
    xs, ys = zip(*map(frame.centre, part["cells"]), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _box(part: Part, frame: Frame, colour: str) -> Shape:
    left, top, right, bottom = _span(part, frame)
    if left == right and frame.kind == HEXES:
        return Stroke([[(left, top - _HALF), (left, bottom + _HALF)]], colour, WIDTH)
    # Hexes interlock, so no straight line can pass outside them all without touching the next.
    across, down = (12, 0) if frame.kind == HEXES else (_HALF, _HALF)
    corners = box(left - across, top - down, right + across, bottom + down)
    return Stroke([corners], colour, WIDTH, closed=True)


def _circle(part: Part, frame: Frame, colour: str) -> Shape:
    left, top, right, bottom = _span(part, frame)
    centre = (left + right) // 2, (top + bottom) // 2
    radius = min(dist(centre, corner) for loop in frame.cover(part["cells"]) for corner in loop)
    return Arc(centre, int(min(radius, (bottom - top) / 2 + _HALF)), 0, 360, colour, WIDTH)


def _arc(part: Part, frame: Frame, colour: str) -> Shape:
    """It stands on the part's outer side, and bows towards the middle of the board."""
    left, top, right, bottom = _span(part, frame)
    way = 1 if part["right"] else -1
    reach = 24 if frame.kind == HEXES else _HALF
    apex, rise, half = (
        left if way > 0 else right,
        right - left + reach,
        (bottom - top) // 2 or reach,
    )
    radius = (half * half + rise * rise) // (2 * rise)
    turn = round(degrees(atan2(half, radius - rise)))
    centre = apex + way * radius, (top + bottom) // 2
    return Arc(centre, radius, (180 if way > 0 else 0) - turn, 2 * turn, colour, WIDTH)


def _corner(part: Part, frame: Frame, colour: str) -> Shape:
    x, y = frame.centre(part["cells"][0])
    across, down = 1 if part["right"] else -1, -1 if part["upper"] else 1
    centre = x + across * (12 if frame.kind == HEXES else _HALF), y + down * _HALF
    start = {(1, 1): 180, (1, -1): 90, (-1, -1): 0, (-1, 1): 270}[across, down]
    return Arc(centre, 24, start, 90, colour, WIDTH)
