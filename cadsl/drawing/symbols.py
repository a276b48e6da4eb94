"""How each thing on the board looks. Pieces and markers are drawn about 0,0."""

from cadsl.drawing.geometry import Loop, Point, box, towards
from cadsl.drawing.scene import Badge, Piece
from cadsl.drawing.shapes import Disc, Label, Polygon, Shape, Stroke, Weave

INK, WHITE = "#10161c", "#ffffff"
# A picture brings its own background, so it reads the same on a light page and on a dark one.
BACKGROUND, LETTERING = "#1c242d", "#c6d0da"
RADIUS = 17  # of a piece

_HATCH = [[(-1, 9), (9, -1)], [(-1, 1), (1, -1)], [(7, 9), (9, 7)]]
# Polygons take these in turn, so that their colours need not be told apart.
_TEXTURES: tuple[list[Loop], ...] = (
    [[(0, 4), (8, 4)]],
    [[(2, 4), (6, 4)], [(4, 2), (4, 6)]],
    [],
    [[(3, 4), (4, 4)]],
    _HATCH,
)
# The first kind of piece is round, and the others take these in turn.
_FORMS = (
    box(-14, -14, 14, 14),
    [(0, -19), (19, 0), (0, 19), (-19, 0)],
    [(0, -17), (16, -5), (10, 14), (-10, 14), (-16, -5)],
    [(-17, -10), (17, -10), (17, 10), (-17, 10)],
)


def contrast(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return INK if 299 * red + 587 * green + 114 * blue > 100_000 else WHITE


def blend(colour: str, other: str, share: int) -> str:
    """So many hundredths of the first."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes((a * share + b * (100 - share)) // 100 for a, b in pairs).hex()


def area(loops: list[Loop], style: str, colour: str, texture: int = 0) -> list[Shape]:
    if style == "fill":
        return [Polygon(loops, colour)]
    if style == "outline":
        return [Stroke(loops, colour, 2, closed=True)]
    edge = Stroke(loops, colour, 2, 70, closed=True)
    if style == "hatch":
        return [Weave(loops, (0, 0), (8, 8), Stroke(_HATCH, colour, 1, 45)), edge]
    if style == "tint":
        return [Polygon(loops, colour, 35), edge]
    lines = _TEXTURES[texture % len(_TEXTURES)]
    woven = [Weave(loops, (0, 0), (8, 8), Stroke(lines, INK, 1, 25))] if lines else []
    return [Polygon(loops, colour, 85), *woven, Stroke(loops, INK, 1, 60, closed=True)]


def disc(centre: Point, radius: int, colour: str) -> list[Shape]:
    return [Disc(centre, radius + 1, INK, 35), Disc(centre, radius, colour, 75)]


def highlight(loops: list[Loop]) -> list[Shape]:
    return [Stroke(loops, INK, 5, 70, closed=True), Stroke(loops, WHITE, 3, closed=True)]


def arrow(points: list[Point], colour: str, short_by: int) -> list[Shape]:
    """Edged in its opposite, so that it shows on any ground."""
    *body, before, end = points
    tip = towards(end, before, short_by)
    head = [tip, towards(end, before, short_by + 11, 6), towards(end, before, short_by + 11, -6)]
    shaft = [*body, before, towards(end, before, short_by + 9)]
    edge = contrast(colour)
    return [
        Stroke([shaft], edge, 5),
        Stroke([head], edge, 2, closed=True),
        Stroke([shaft], colour, 3),
        Polygon([head], colour),
    ]


def dot(at: Point, radius: int, colour: str, edge: int = 1) -> list[Shape]:
    return [Disc(at, radius, contrast(colour)), Disc(at, radius - edge, colour)]


def marker(colour: str) -> list[Shape]:
    return dot((0, 0), 8, colour, 2)


def badge(at: Point, shown: Badge) -> list[Shape]:
    colour = shown["colour"]
    initial = Label(at, shown["name"][:1].upper(), 9, contrast(colour), bold=True)
    return [*dot(at, 7, colour), initial]


def piece(shown: Piece, facing: Point | None) -> list[Shape]:
    colour, origin = shown["colour"], (0, 0)
    edge = contrast(colour)
    shapes: list[Shape] = []
    if facing:
        nose = [towards(origin, facing, *where) for where in ((28, 0), (12, 10), (12, -10))]
        shapes += [Stroke([nose], WHITE, 2, closed=True), Polygon([nose], INK)]
    if shown["form"]:
        form = [_FORMS[(shown["form"] - 1) % len(_FORMS)]]
        shapes += [Stroke(form, edge, 4, closed=True), Polygon(form, colour)]
    else:
        shapes += dot(origin, RADIUS, colour, 2)
    size = min(14, max(6, 37 // len(shown["id"])))
    shapes.append(Label(origin, shown["id"], size, edge, bold=True))
    for number, each in enumerate(shown["badges"]):
        shapes += badge((14 - 13 * number, -15), each)
    return shapes
