"""A table with no grid, measured in whole units of the game's choosing."""

from bisect import bisect_left
from math import isqrt
from typing import ClassVar

from cadsl_engine.boards.base import Board
from cadsl_engine.values import Cell

Stretch = tuple[int, ...]  # how far along a segment it enters a shape and leaves it; or empty

STEPS = 4  # what one measurement costs


def _half_degrees() -> list[Cell]:
    """Long vectors at 0.5, 1.5, ... 89.5 degrees from the y axis, where a bearing rounds up."""
    scale, sine, cosine = 10**18, 8_726_535_498_373_935, 999_961_923_064_171_289
    x, y, vectors = 0, scale, []
    for _ in range(180):
        x, y = (x * cosine + y * sine) // scale, (y * cosine - x * sine) // scale
        vectors.append((x, y))
    return vectors[::2]


_HALF_DEGREES = _half_degrees()


def _nearest(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


def _root_up(squared: int) -> int:
    return isqrt(squared - 1) + 1 if squared else 0


class Table(Board):
    functions: ClassVar[dict[str, tuple[str, ...]]] = {
        **Board.functions,
        "bearing": ("Cell", "Cell", "Int"),
        "towards": ("Cell", "Cell", "Int", "Cell"),
        "gap": ("Cell", "Cell", "Cell", "Int"),
        "chord": ("Cell", "Cell", "Cell", "Int", "[Int]"),
        "clip": ("Cell", "Cell", "Cell", "Cell", "[Int]"),
    }

    @staticmethod
    def distance(start: Cell, end: Cell) -> int:
        """Rounded up, so that `distance <= reach` is exact."""
        return _root_up((end[0] - start[0]) ** 2 + (end[1] - start[1]) ** 2)

    def bearing(self, start: Cell, end: Cell) -> int:
        """To the nearest degree, 0 to 359: 0 is up the y axis and 90 along the x axis."""
        self.budget.tick(STEPS)
        dx, dy = end[0] - start[0], end[1] - start[1]
        angle = bisect_left(_HALF_DEGREES, 0, key=lambda v: v[0] * abs(dy) - v[1] * abs(dx))
        angle = 180 - angle if dy < 0 else angle
        return -angle % 360 if dx < 0 else angle

    def towards(self, start: Cell, end: Cell, length: int) -> Cell:
        """The point so far along the segment, stopping at its ends."""
        self.budget.tick(STEPS)
        whole = self.distance(start, end)
        if not 0 < length < whole:
            return end if length > 0 else start
        dx, dy = end[0] - start[0], end[1] - start[1]
        return start[0] + _nearest(dx * length, whole), start[1] + _nearest(dy * length, whole)

    def gap(self, start: Cell, end: Cell, point: Cell) -> int:
        """From the point to the nearest part of the segment, rounded up."""
        self.budget.tick(STEPS)
        dx, dy = end[0] - start[0], end[1] - start[1]
        px, py = point[0] - start[0], point[1] - start[1]
        along, squared = dx * px + dy * py, dx * dx + dy * dy
        if not 0 < along < squared:
            return self.distance(end if along > 0 else start, point)
        return _root_up(-(-((dx * py - dy * px) ** 2) // squared))

    def chord(self, start: Cell, end: Cell, centre: Cell, radius: int) -> Stretch:
        """Empty exactly when the segment does not touch the disc."""
        if self.gap(start, end, centre) > radius:
            return ()
        if start == end:
            return 0, 0
        dx, dy = end[0] - start[0], end[1] - start[1]
        px, py = centre[0] - start[0], centre[1] - start[1]
        squared, whole = dx * dx + dy * dy, self.distance(start, end)
        middle = (dx * px + dy * py) * whole
        half = isqrt((squared * radius**2 - (dx * py - dy * px) ** 2) * whole**2)
        return tuple([min(whole, max(0, _nearest(middle + h, squared))) for h in (-half, half)])

    def clip(self, start: Cell, end: Cell, low: Cell, high: Cell) -> Stretch:
        """Empty exactly when the segment does not touch the rectangle with these corners."""
        self.budget.tick(STEPS)
        (x, y), (to_x, to_y) = start, end
        if (x < low[0] > to_x) or (x > high[0] < to_x) or (y < low[1] > to_y):
            return ()
        if (y > high[1] < to_y) or low[0] > high[0] or low[1] > high[1]:
            return ()
        # Fractions of the segment, all over one denominator.
        dx, dy = to_x - x, to_y - y
        scale = abs((dx or 1) * (dy or 1))
        enter, leave = 0, scale
        for origin, change, least, most in ((x, dx, low[0], high[0]), (y, dy, low[1], high[1])):
            if change:
                near, far = (least, most) if change > 0 else (most, least)
                enter = max(enter, (near - origin) * scale // change)
                leave = min(leave, (far - origin) * scale // change)
        if enter > leave:
            return ()
        whole = self.distance(start, end)
        return _nearest(enter * whole, scale), _nearest(leave * whole, scale)
