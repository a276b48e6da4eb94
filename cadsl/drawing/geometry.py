"""Where a board's cells fall in a picture. Corners are whole numbers, so edges meet exactly."""

from collections.abc import Iterable, Sequence
from math import cos, radians, sin, sqrt

from cadsl.drawing.scene import HEXES, TABLE, Spot, View, cells_in

Point = tuple[int, int]
Loop = list[Point]

_HEX = ((24, 0), (12, 21), (-12, 21), (-24, 0), (-12, -21), (12, -21))
_SQUARE = ((21, -21), (21, 21), (-21, 21), (-21, -21))
_DOT = ((10, -10), (10, 10), (-10, 10), (-10, -10))
CELL = 42  # between the centres of neighbours
COLUMN = 36  # between columns of hexes
TABLE_SIZE = 900  # the longer side of a table's view
MARGIN = 30


class Frame:
    """Projects one view. The picture's y runs down, and the board's up."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.kind = view["kind"]
        (self._left, bottom), (right, self._top) = view["low"], view["high"]
        across, down = right - self._left, self._top - bottom
        self._span = max(across, down, 1)
        if self.kind == TABLE:
            size = self.length(across), self.length(down)
        elif self.kind == HEXES:
            size = across * COLUMN + 48, down * CELL + 63
        else:
            size = (across + 1) * CELL, (down + 1) * CELL
        self.width, self.height = size[0] + 2 * MARGIN, size[1] + 2 * MARGIN

    def length(self, units: int) -> int:
        return units * TABLE_SIZE // self._span if self.kind == TABLE else units * CELL

    def centre(self, spot: Spot) -> Point:
        x, y = spot[0] - self._left, self._top - spot[1]
        if self.kind == HEXES:
            return MARGIN + 24 + x * COLUMN, MARGIN + (y + 1) * CELL - 21 * (spot[0] & 1)
        inset = MARGIN + (0 if self.kind == TABLE else CELL // 2)
        return inset + self.length(x), inset + self.length(y)

    def corners(self, spot: Spot) -> Loop:
        x, y = self.centre(spot)
        shape = {HEXES: _HEX, TABLE: _DOT}.get(self.kind, _SQUARE)
        return [(x + dx, y + dy) for dx, dy in shape]

    def cover(self, spots: Iterable[Spot]) -> list[Loop]:
        return outline(self.corners(spot) for spot in sorted({(x, y) for x, y in spots}))

    def border(self) -> list[Loop]:
        if self.kind == HEXES:
            return self.cover(cells_in(self.view))
        return [box(MARGIN, MARGIN, self.width - MARGIN, self.height - MARGIN)]

    def rulings(self) -> tuple[range, range]:
        """The x and the y that are numbered round the edge."""
        least = self._span * 60 // TABLE_SIZE if self.kind == TABLE else 1
        (left, bottom), (right, top) = self.view["low"], self.view["high"]
        return ticks(left, right, least), ticks(bottom, top, least)

    def mesh(self) -> tuple[Point, Point, list[Loop]]:
        """A tile that repeats into the lines between cells: its origin, its size and its lines."""
        if self.kind != HEXES:
            return (
                self.centre(self.view["low"]),
                (CELL, CELL),
                [[(21, 0), (21, 42)], [(0, 21), (42, 21)]],
            )
        lines = [[(12, 21), (24, 0), (48, 0), (60, 21), (48, 42), (24, 42), (12, 21), (0, 21)]]
        return self.centre(self.view["low"]), (2 * COLUMN, CELL), [*lines, [(60, 21), (72, 21)]]


def ticks(low: int, high: int, least: int) -> range:
    """Round numbers from low to high, at least so far apart: 1, 2, 5, 10, 20 and so on."""
    step = 1
    while step < least:
        step = step * 5 // 2 if str(step)[0] == "2" else step * 2
    return range(-(-low // step) * step, high + 1, step)


def box(left: int, top: int, right: int, bottom: int) -> Loop:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def outline(tiles: Iterable[Sequence[Point]]) -> list[Loop]:
    """The loops around tiles that all wind one way. An edge that two of them share drops out."""
    edges: dict[tuple[Point, Point], None] = {}
    for tile in tiles:
        for start, end in zip(tile, [*tile[1:], tile[0]], strict=True):
            if (end, start) in edges:
                del edges[end, start]
            else:
                edges[start, end] = None
    onward: dict[Point, list[Point]] = {}
    for start, end in edges:
        onward.setdefault(start, []).append(end)
    loops = []
    for first, ends in onward.items():
        while ends:
            loop = [first]
            while (point := onward[loop[-1]].pop()) != first:
                loop.append(point)
            loops.append(_corners_only(loop))
    return loops


def _corners_only(loop: Loop) -> Loop:
    triples = zip([loop[-1], *loop[:-1]], loop, [*loop[1:], loop[0]], strict=True)
    return [
        b for a, b, c in triples if (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0])
    ]


def towards(start: Point, end: Point, ahead: float, aside: float = 0) -> Point:
    """The point so far from `start` on the way to `end`, and so far to one side."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length = sqrt(dx * dx + dy * dy) or 1
    return (
        start[0] + round((dx * ahead - dy * aside) / length),
        start[1] + round((dy * ahead + dx * aside) / length),
    )


def on_circle(centre: Point, radius: int, angle: float) -> tuple[float, float]:
    return centre[0] + radius * cos(radians(angle)), centre[1] + radius * sin(radians(angle))


def encloses(polygons: Iterable[Sequence[Spot]], spot: Spot) -> bool:
    """By the even-odd rule, so that a loop inside another is a hole."""
    (x, y), inside = spot, False
    for polygon in polygons:
        for (ax, ay), (bx, by) in zip(polygon, [*polygon[1:], polygon[0]], strict=True):
            if (ay > y) != (by > y) and ((x - ax) * (by - ay) < (y - ay) * (bx - ax)) == (by > ay):
                inside = not inside
    return inside
