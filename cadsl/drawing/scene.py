"""A scene: what there is to see, in the board's own coordinates, as plain data fit for JSON."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypedDict

Spot = Sequence[int]  # x and y: a tuple, or a list once it has been through JSON
HEXES, TABLE = "hexes", "table"
LINES = ("box", "circle", "arc", "corner")
MARKINGS = (*LINES, "dots", "spots")


class View(TypedDict):
    """The part of a board that is shown, from its lowest x and y to its highest."""

    kind: str
    low: Spot
    high: Spot


class Part(TypedDict):
    """Cells that hang together, even beyond the view, and their quarter of the board."""

    cells: list[Spot]
    right: bool
    upper: bool


class Area(TypedDict):
    """Cells, polygons, discs (x, y and radius) or parts, in the style of a `draw` line."""

    name: str
    style: str
    colour: str
    cells: list[Spot]
    polygons: list[list[Spot]]
    discs: list[Sequence[int]]
    parts: list[Part]


class Bearing(TypedDict):
    """An arrow or a compass: the directions from `start` to each of the `ways`."""

    name: str
    side: str | None
    side_name: str
    style: str
    colour: str
    start: Spot
    ways: list[Spot]
    labels: list[str]


class Badge(TypedDict):
    name: str
    colour: str


class Piece(TypedDict):
    """`form` numbers its kind, so that kinds can differ in outline. Off the board, `at` is None."""

    id: str
    name: str
    side: str | None
    kind: str
    form: int
    colour: str
    at: Spot | None
    facing: Spot | None
    badges: list[Badge]


class Marker(TypedDict):
    name: str
    colour: str
    at: Spot | None


class Path(TypedDict):
    """An arrow through `points`, over the `cells` that it touches. `of` is whatever moved.

    With one point it is only a dot.
    """

    name: str
    of: str | None
    colour: str
    points: list[Spot]
    cells: list[Spot]


class Scene(TypedDict):
    """The `view` and the `ground` stay the same throughout a match."""

    view: View
    ground: list[Area]
    areas: list[Area]
    paths: list[Path]
    highlights: list[Spot]
    pieces: list[Piece]
    markers: list[Marker]
    bearings: list[Bearing]


def named_sides(scene: Scene, names: Mapping[str, str]) -> Scene:
    """With the sides' own names on their arrows."""
    named = [
        b | {"side_name": names.get(b["side"] or "", b["side_name"])} for b in scene["bearings"]
    ]
    return scene | {"bearings": named}


def in_view(view: View, spot: Spot | None) -> bool:
    low, high = view["low"], view["high"]
    return spot is not None and low[0] <= spot[0] <= high[0] and low[1] <= spot[1] <= high[1]


def cells_in(view: View, step: int = 1) -> list[tuple[int, int]]:
    (left, bottom), (right, top) = view["low"], view["high"]
    return [(x, y) for x in range(left, right + 1, step) for y in range(bottom, top + 1, step)]


def around(whole: View, spots: Iterable[Spot], margin: int, least: Spot, most: Spot) -> View:
    """A crop that holds as many of the spots, first ones first, as its `most` size allows."""
    low, high = [], []
    shown = [spot for spot in spots if in_view(whole, spot)]
    for axis in (0, 1):
        first, last = whole["low"][axis], whole["high"][axis]
        start = end = shown[0][axis] if shown else (first + last) // 2
        for spot in shown:
            room = most[axis] - 1 - (end - start)
            start = max(min(start, spot[axis]), start - room)
            end = min(max(end, spot[axis]), end + room)
        size = min(max(end - start + 1 + 2 * margin, least[axis]), most[axis], last - first + 1)
        start = min(max(first, (start + end + 1 - size + 1) // 2), last - size + 1)
        low.append(start)
        high.append(start + size - 1)
    return View(kind=whole["kind"], low=tuple(low), high=tuple(high))
