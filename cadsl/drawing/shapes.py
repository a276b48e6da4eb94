"""The few shapes of which every picture is made, and which each painter knows."""

from typing import NamedTuple

from cadsl.drawing.geometry import Loop, Point


class Polygon(NamedTuple):
    """Loops filled by the even-odd rule. `opacity` is in hundredths."""

    loops: list[Loop]
    colour: str
    opacity: int = 100


class Stroke(NamedTuple):
    lines: list[Loop]
    colour: str
    width: int
    opacity: int = 100
    closed: bool = False


class Weave(NamedTuple):
    """Loops filled with a tile of lines, repeated from `origin`."""

    loops: list[Loop]
    origin: Point
    size: Point
    tile: Stroke


class Disc(NamedTuple):
    centre: Point
    radius: int
    colour: str
    opacity: int = 100


class Arc(NamedTuple):
    """Part of a ring. Degrees run clockwise from the right."""

    centre: Point
    radius: int
    start: int
    sweep: int
    colour: str
    width: int


class Label(NamedTuple):
    """`at` is the middle of its height, and of its width too if it is `centred`."""

    at: Point
    text: str
    size: int
    colour: str
    centred: bool = True
    bold: bool = False


Shape = Polygon | Stroke | Weave | Disc | Arc | Label


class Group(NamedTuple):
    """Shapes measured from `at`, so that one number pair moves them all. None hides them."""

    role: str
    shapes: list[Shape]
    id: str = ""
    title: str = ""
    at: Point | None = (0, 0)


class Picture(NamedTuple):
    width: int
    height: int
    background: str
    groups: list[Group]
