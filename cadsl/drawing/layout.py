"""Lays a scene out as shapes. No two things differ by hue alone."""

from cadsl.drawing import bearings, markings, symbols
from cadsl.drawing.geometry import MARGIN, Frame, Point, box
from cadsl.drawing.lettering import size_for, width_of
from cadsl.drawing.scene import (
    HEXES,
    LINES,
    MARKINGS,
    TABLE,
    Area,
    Path,
    Piece,
    Scene,
    Spot,
    View,
    cells_in,
    in_view,
)
from cadsl.drawing.shapes import Group, Label, Picture, Polygon, Shape, Stroke, Weave
from cadsl.drawing.symbols import BACKGROUND, INK, LETTERING, WHITE

BARE_GRID, BARE_TABLE = "#2b3642", "#e6e0c6"
MAX_NUMBERED = 450  # cells in a picture that has each one's name written in it
_PLAIN_GRID = "#7d8b99"
_KEY_ROW = 30
_FAR = 20_000  # a radius that covers any picture


def layout(scene: Scene, *, numbers: bool = False, legend: bool = True) -> Picture:
    """A close-up has each cell's name written in it, and with `numbers` any picture has."""
    frame, spots = Frame(scene["view"]), positions(scene)
    board = _board(scene, frame) + _numbers(scene, frame, numbers)
    groups = [Group("board", board), Group("overlay", overlay(scene))]
    groups.append(Group("rim", _rim(scene, frame)))
    groups += [piece_group(each, frame)._replace(at=spots[each["id"]]) for each in scene["pieces"]]
    for marker in scene["markers"]:
        name = marker["name"]
        groups.append(Group("marker", symbols.marker(marker["colour"]), name, name, spots[name]))
    keys, height = key_rows(
        key_to(scene) if legend else {}, frame.width, bearings.band(scene, frame)[1]
    )
    return Picture(frame.width, height, BACKGROUND, groups + keys)


def piece_group(piece: Piece, frame: Frame) -> Group:
    """How a piece looks, wherever it stands."""
    facing = None
    if piece["at"] and piece["facing"]:
        (x, y), (to_x, to_y) = frame.centre(piece["at"]), frame.centre(piece["facing"])
        facing = (to_x - x, to_y - y)
    named = f"{piece['id']} {piece['name']}" if piece["name"] != piece["id"] else piece["id"]
    title = ", ".join([named, *(badge["name"] for badge in piece["badges"])])
    return Group("piece", symbols.piece(piece, facing), piece["id"], title)


def positions(scene: Scene) -> dict[str, Point | None]:
    """Where in the picture each piece and marker goes; None if it is not to be seen."""
    view, frame = scene["view"], Frame(scene["view"])
    spots: dict[str, Point | None] = {}
    for piece in scene["pieces"]:
        at = piece["at"]
        spots[piece["id"]] = frame.centre(at) if at and in_view(view, at) else None
    taken = set(spots.values())
    for marker in scene["markers"]:
        at = marker["at"]
        spot = frame.centre(at) if at and in_view(view, at) else None
        spots[marker["name"]] = (spot[0] + 13, spot[1] + 13) if spot and spot in taken else spot
    return spots


def overlay(scene: Scene) -> list[Shape]:
    """What lies between the board and the pieces, and changes as play goes on."""
    view, frame = scene["view"], Frame(scene["view"])
    shapes: list[Shape] = []
    for path in scene["paths"]:
        touched = frame.cover(cell for cell in path["cells"] if in_view(view, cell))
        shapes += [Polygon(touched, path["colour"], 50)] if touched else []
    for number, area in enumerate(scene["areas"]):
        shapes += _area(area, frame, number)
    if marked := [frame.corners(cell) for cell in scene["highlights"] if in_view(view, cell)]:
        shapes += symbols.highlight(marked)
    occupied = {frame.centre(piece["at"]) for piece in scene["pieces"] if piece["at"]}
    for path in scene["paths"]:
        shapes += _arrow(path, frame, occupied)
    return shapes + bearings.shapes(scene, frame)


def _board(scene: Scene, frame: Frame) -> list[Shape]:
    border = frame.border()
    areas = [shape for area in scene["ground"] for shape in _area(area, frame)]
    flat = (Polygon, Weave)
    shapes: list[Shape] = [Polygon(border, _bare(scene))]
    shapes += [shape for shape in areas if isinstance(shape, flat)]
    if frame.kind != TABLE:
        origin, size, lines = frame.mesh()
        shapes.append(Weave(border, origin, size, Stroke(lines, INK, 1, 28)))
    else:
        (xs, ys), (left, bottom), (right, top) = (
            frame.rulings(),
            frame.view["low"],
            frame.view["high"],
        )
        ends = [((x, bottom), (x, top)) for x in xs] + [((left, y), (right, y)) for y in ys]
        shapes += [Stroke([list(map(frame.centre, pair)) for pair in ends], INK, 1, 12)] * bool(
            ends
        )
    return shapes + [shape for shape in areas if not isinstance(shape, flat)]


def _area(area: Area, frame: Frame, texture: int = 0) -> list[Shape]:
    style, colour = area["style"], area["colour"]
    if style in MARKINGS:
        return markings.marking(area, frame)
    if style == "discs":
        discs = [(frame.centre((x, y)), frame.length(radius)) for x, y, radius in area["discs"]]
        return [shape for at, size in discs for shape in symbols.disc(at, min(size, _FAR), colour)]
    loops = [[frame.centre(corner) for corner in polygon] for polygon in area["polygons"]]
    if style == "polygons":
        return [shape for loop in loops for shape in symbols.area([loop], style, colour, texture)]
    loops += frame.cover(area["cells"])
    return symbols.area(loops, style, colour) if loops else []


def _arrow(path: Path, frame: Frame, occupied: set[Point]) -> list[Shape]:
    points = list(map(frame.centre, path["points"]))
    short_by = symbols.RADIUS if points[-1] in occupied else 0
    arrow = symbols.arrow(points, path["colour"], short_by) if len(points) > 1 else []
    return arrow + symbols.dot(points[0], 5, path["colour"])


def _bare(scene: Scene) -> str:
    """The colour of what no region covers, which is out of play if any region is filled."""
    if scene["view"]["kind"] == TABLE:
        return BARE_TABLE
    return BARE_GRID if any(area["style"] == "fill" for area in scene["ground"]) else _PLAIN_GRID


def _numbers(scene: Scene, frame: Frame, everywhere: bool) -> list[Shape]:
    """A row of hexes zigzags, so a number in the margin could mean either of two. They are named.

    A large board has names in its two outer columns on each side, which show how rows run.
    """
    if frame.kind == TABLE:
        return []
    cells, left, right = cells_in(frame.view), frame.view["low"][0], frame.view["high"][0]
    if len(cells) > MAX_NUMBERED and not everywhere:
        cells = [c for c in cells if frame.kind == HEXES and not left + 1 < c[0] < right - 1]
    fills = [area for area in scene["ground"] if area["style"] == "fill"]
    ground = {(x, y): area["colour"] for area in fills for x, y in area["cells"]}
    bare, labels = _bare(scene), []
    for cell in cells:
        (x, y), under = frame.centre(cell), ground.get(cell, bare)
        colour = symbols.blend(symbols.contrast(under), under, 75)
        labels.append(Label((x, y - 12), f"{cell[0]},{cell[1]}", 9, colour))
    return [*sorted(labels, key=lambda label: label.colour)]


def _rim(scene: Scene, frame: Frame) -> list[Shape]:
    """Hides whatever runs off a crop, and numbers the columns, and rows that run straight."""
    top, bottom = bearings.band(scene, frame)
    # The picture is never taller than this with its key.
    below = box(0, bottom - 2 if scene["bearings"] else top, frame.width, bottom + 2000)
    above = box(0, 0, frame.width, top + 1)
    shapes: list[Shape] = [
        Polygon([above, *frame.border()], BACKGROUND),
        Polygon([below], BACKGROUND),
    ]
    (xs, ys), corner = frame.rulings(), frame.view["low"]
    for x in xs:
        at = frame.centre((x, corner[1]))[0], MARGIN // 2 + 2
        shapes.append(Label(at, str(x), 11, LETTERING))
    for y in ys if frame.kind != HEXES else ():
        at = MARGIN // 2, frame.centre((corner[0], y))[1]
        shapes.append(Label(at, str(y), 11, LETTERING))
    return shapes


def key_to(scene: Scene) -> dict[str, list[Shape]]:
    """A small picture, drawn about 0,0, for each thing in view that needs explaining."""
    view = scene["view"]
    pieces = [piece for piece in scene["pieces"] if in_view(view, piece["at"])]
    keys: dict[str, list[Shape]] = {}
    for marker in scene["markers"]:
        if in_view(view, marker["at"]):
            keys[marker["name"]] = symbols.marker(marker["colour"])
    for path in scene["paths"]:
        if path["name"]:
            keys[path["name"]] = symbols.arrow([(-11, 0), (11, 0)], path["colour"], 0)
    swatch = [box(-9, -9, 9, 9)]
    under = next((a["colour"] for a in scene["ground"] if a["style"] == "fill"), _bare(scene))
    for number, area in (*enumerate(scene["ground"]), *enumerate(scene["areas"])):
        style, colour = area["style"], area["colour"]
        if style == "discs" and _seen(area, view):
            keys[area["name"]] = symbols.dot((0, 0), 10, colour)
        elif style == "dots" and _seen(area, view):
            keys[area["name"]] = [Polygon(swatch, under), *markings.sample(area)]
        elif style not in ("fill", "outline", *LINES, "spots") and _seen(area, view):
            keys[area["name"]] = [
                Polygon(swatch, under),
                *symbols.area(swatch, style, colour, number),
            ]
    for badge in (badge for piece in pieces for badge in piece["badges"]):
        keys[badge["name"]] = symbols.badge((0, 0), badge)
    return keys


def key_rows(keys: dict[str, list[Shape]], room: int, top: int) -> tuple[list[Group], int]:
    """A key set out under a picture of this size, and the picture's height with it."""
    groups, x, y, size = [], MARGIN, top + 12, min(20, size_for(room))
    for name, shapes in list(keys.items())[:30]:
        width = 46 + width_of(name, size)
        if x > MARGIN and x + width > room:
            x, y = MARGIN, y + _KEY_ROW
        label = Label((18, 0), name, size, WHITE, centred=False)
        groups.append(Group("key", [*shapes, label], at=(x + 10, y)))
        x += width
    return groups, y + 22 if groups else top


def _seen(area: Area, view: View) -> bool:
    """Whether the box round any part of it reaches into the view."""
    parts: list[list[Spot]] = [[(x - r, y - r), (x + r, y + r)] for x, y, r in area["discs"]]
    parts += area["polygons"]
    return any(in_view(view, cell) for cell in area["cells"]) or any(
        all(
            min(values) <= high and max(values) >= low
            for values, low, high in zip(
                zip(*part, strict=True), view["low"], view["high"], strict=True
            )
        )
        for part in parts
    )
