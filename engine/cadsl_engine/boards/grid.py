"""Boards made of cells that have neighbours: lines across them and routes over them."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import cache, lru_cache
from heapq import heappop, heappush
from typing import ClassVar

from cadsl_engine.boards.base import Board
from cadsl_engine.errors import Overrun
from cadsl_engine.limits import MAX_LIST, bounded_list
from cadsl_engine.values import Cell

Route = tuple[Cell, ...]
Distances = dict[int, dict[int, dict[int, int]]]  # by the two columns, then the rows between
Ground = Mapping[Cell, bool]

MAX_SPAN = 100  # of a line or a radius, in cells


class Grid(Board):
    functions: ClassVar[dict[str, tuple[str, ...]]] = {
        **Board.functions,
        "neighbours": ("Cell", "[Cell]"),
        "step": ("Cell", "Direction", "Cell"),
        "within": ("Cell", "Int", "[Cell]"),
        "line": ("Cell", "Cell", "Int", "Int", "[Cell]"),
        "along": ("Cell", "Cell", "Cell", "Int"),
        "route": ("Cell", "Cell", "Int", "Region", "Piece", "[Cell]"),
        "routes": ("Cell", "Cell", "Int", "Region", "Piece", "[[Cell]]"),
    }
    spacing: ClassVar[int]  # `along` of a step between neighbouring centres with itself
    distances: ClassVar[
        Distances
    ]  # those met so far, which are quicker to look up than to work out

    @staticmethod
    @abstractmethod
    def neighbours(cell: Cell) -> Route:
        """In the order of `directions`."""

    @staticmethod
    @abstractmethod
    def along(start: Cell, end: Cell, cell: Cell) -> int:
        """How far `cell` lies along the way from start to end: a dot product, good for ordering."""

    def note_distance(self, start: Cell, end: Cell) -> int:
        steps, (x, y), (to_x, to_y) = self.distance(start, end), start, end
        if steps <= MAX_SPAN and abs(x) <= MAX_SPAN:
            rows = _rows(type(self), x & 1, to_x - x)
            self.distances.setdefault(x, {})[to_x] = rows
            rows[to_y - y] = steps
        return steps

    @classmethod
    @lru_cache(maxsize=8192)
    def step(cls, cell: Cell, direction: str) -> Cell:
        return cls.neighbours(cell)[cls.directions.index(direction)]

    def within(self, centre: Cell, radius: int) -> Route:
        if radius > MAX_SPAN:
            raise Overrun(f"it asked for a radius of more than {MAX_SPAN}")
        x, y = centre
        span = range(-radius, radius + 1)
        self.budget.tick(len(span) ** 2)
        square = [(x + dx, y + dy) for dx in span for dy in span]
        return bounded_list(tuple([c for c in square if self.distance(centre, c) <= radius]))

    def line(self, start: Cell, end: Cell, over: int, under: int) -> Route:
        """The cells with centres within over/under spacings of the segment, in the order met."""
        length = self.distance(start, end)
        if length > MAX_SPAN or not 0 <= over <= 3 * under:
            raise Overrun(f"it asked for a line longer than {MAX_SPAN} or wider than 3")
        self.budget.tick(1 + length * 10)
        return _placed_line(type(self), start, end, over, under)

    def route(self, start: Cell, end: Cell, most: int, ground: Ground, mover: str) -> Route | None:
        """A shortest way over free cells of `ground`, or None if all are longer than `most`."""
        x, y = start
        steps = _straight(type(self), x & 1, end[0] - x, end[1] - y)
        if steps and len(steps) <= most:
            occupants, cells = self.occupants, []
            for across, up in steps:
                cell = x + across, y + up
                if cell in occupants or not ground[cell]:
                    break
                cells.append(cell)
            else:
                self.budget.tick(len(steps))
                return tuple(cells)
        length = self.distance(start, end)
        if length > most:
            return None
        if length <= MAX_SPAN and (way := self._beeline(start, end, ground, mover)) is not None:
            return way
        frontier: list[tuple[int, int, Route]] = [(length, 0, (start,))]
        seen: set[Cell] = set()
        while frontier and frontier[0][0] <= most:
            way = heappop(frontier)[2]
            if way[-1] == end:
                return way[1:]
            if way[-1] not in seen:
                seen.add(way[-1])
                for cell in self._free_around(way[-1], ground, mover):
                    left = self.distance(cell, end)
                    heappush(frontier, (len(way) + left, left, (*way, cell)))
        return None

    def routes(
        self, start: Cell, end: Cell, most: int, ground: Ground, mover: str
    ) -> tuple[Route, ...]:
        """Every such way of at most `most` steps that visits no cell twice."""
        found: list[Route] = []
        ways: list[Route] = [(start,)]
        while ways and len(found) <= MAX_LIST:
            way = ways.pop()
            if way[-1] == end:
                found.append(way[1:])
                continue
            for cell in self._free_around(way[-1], ground, mover):
                if cell not in way and len(way) + self.distance(cell, end) <= most:
                    ways.append((*way, cell))
        return bounded_list(tuple(found))

    def _beeline(self, start: Cell, end: Cell, ground: Ground, mover: str) -> Route | None:
        """Head straight there, sidestepping what is in the way. This nearly always does."""
        occupant, grid = self.occupants.get, type(self)
        x, y = _corner(end)
        here, there = (start[0] - x, start[1] - y), (end[0] - x, end[1] - y)
        way = []
        while here != there:
            for here in _nearer(grid, here, there):  # noqa: B020
                cell = here[0] + x, here[1] + y
                if ground[cell] and occupant(cell, mover) == mover:
                    way.append(cell)
                    break
            else:
                return None
        self.budget.tick(len(way))
        return tuple(way)

    def _free_around(self, cell: Cell, ground: Ground, mover: str) -> list[Cell]:
        self.budget.tick(10)
        occupant = self.occupants.get
        return [c for c in self.neighbours(cell) if ground[c] and occupant(c, mover) == mover]


def _corner(cell: Cell) -> Cell:
    """A grid looks alike from every second column and any row, so few ways need working out."""
    return cell[0] & ~1, cell[1]


@cache
def _rows(grid: type[Grid], odd: int, across: int) -> dict[int, int]:
    """One table serves all pairs of columns that lie alike."""
    return {}


@lru_cache(maxsize=4096)
def _nearer(grid: type[Grid], cell: Cell, end: Cell) -> Route:
    left = grid.distance(cell, end)
    steps = [near for near in grid.neighbours(cell) if grid.distance(near, end) < left]
    return tuple(sorted(steps, key=lambda near: grid.along(near, end, end)))


@lru_cache(maxsize=4096)
def _straight(grid: type[Grid], odd: int, across: int, up: int) -> Route:
    """The beeline over empty ground, from its start. One that is too long is left empty."""
    x, y = _corner((odd + across, up))
    here, there, way = (odd - x, -y), (odd + across - x, up - y), []
    while 0 < grid.distance(here, there) <= MAX_SPAN:
        here = _nearer(grid, here, there)[0]
        way.append((here[0] + x - odd, here[1] + y))
    return tuple(way)


@lru_cache(maxsize=64)  # rules tend to ask for one line several times running
def _placed_line(grid: type[Grid], start: Cell, end: Cell, over: int, under: int) -> Route:
    x, y = _corner(start)
    cells = _line(grid, (start[0] - x, start[1] - y), (end[0] - x, end[1] - y), over, under)
    return tuple([(across + x, up + y) for across, up in cells])


@lru_cache(maxsize=4096)
def _line(grid: type[Grid], start: Cell, end: Cell, over: int, under: int) -> Route:
    along, length = grid.along, grid.along(start, end, end)
    widest, scale = grid.spacing * over**2, under**2
    seen, frontier, found = {start}, [start], []
    while frontier:
        for cell in grid.neighbours(frontier.pop()):
            if cell in seen:
                continue
            seen.add(cell)
            progress, away = along(start, end, cell), along(start, cell, cell)
            gap = away * length - progress * progress  # squared, times `length`
            if 0 < progress < length:
                on_line = gap * scale <= widest * length
            else:
                on_line = (away if progress <= 0 else along(end, cell, cell)) * scale <= widest
            if on_line:
                found.append((progress, cell))
            # A thin line may skip cells, so the search also walks those that are merely near it.
            if on_line or (0 < progress <= length and gap <= grid.spacing * length):
                frontier.append(cell)
    return tuple([cell for _, cell in sorted(found)])
