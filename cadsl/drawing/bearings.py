"""The band under a board: which way each side plays, and how directions are numbered."""

from cadsl.drawing import symbols
from cadsl.drawing.geometry import MARGIN, Frame, Point, box, towards
from cadsl.drawing.lettering import size_for, width_of, wrap
from cadsl.drawing.scene import Bearing, Scene
from cadsl.drawing.shapes import Label, Polygon, Shape, Stroke
from cadsl.drawing.symbols import BACKGROUND, LETTERING, WHITE


def band(scene: Scene, frame: Frame) -> tuple[int, int]:
    """Its top and its bottom, which is the picture's too."""
    top = frame.height - MARGIN + 6
    styles = {bearing["style"] for bearing in scene["bearings"]}
    lines = 6 if "compass" in styles else 2 if styles else 0
    return top, max(frame.height, top + lines * size_for(frame.width))


def shapes(scene: Scene, frame: Frame) -> list[Shape]:
    if not scene["bearings"]:
        return []
    (top, bottom), size = band(scene, frame), size_for(frame.width)
    y, found = (top + bottom) // 2, list[Shape]()
    arrows = [each for each in scene["bearings"] if each["style"] == "arrow" and each["ways"]]
    # Each arrow stands at the end from which its side sets out.
    arrows.sort(key=lambda arrow: -_way(arrow, 0, frame)[0])
    for number, arrow in enumerate(arrows[:2]):
        found += _arrow(arrow, frame, y, bool(number))
    roses = [each for each in scene["bearings"] if each["style"] == "compass" and each["ways"]]
    for rose in roses[:1]:
        found += _compass(rose, frame, (frame.width // 2, y - size // 2))
    return [Polygon([box(0, top, frame.width, bottom)], BACKGROUND), *found]


def _way(bearing: Bearing, number: int, frame: Frame) -> Point:
    (x, y), (to_x, to_y) = frame.centre(bearing["start"]), frame.centre(bearing["ways"][number])
    return to_x - x, to_y - y


def _arrow(arrow: Bearing, frame: Frame, y: int, at_right: bool) -> list[Shape]:
    size, way = size_for(frame.width), _way(arrow, 0, frame)
    room = (frame.width - 2 * MARGIN) // 2 - 5 * size
    name, *rest = wrap(f"{arrow['side_name']} {arrow['name']}", size, max(room, 7 * size)) or [""]
    name += "…" * bool(rest and rest != [arrow["name"]])
    words, length = width_of(name, size), 2 * size
    left = frame.width - MARGIN - words - length - size // 2 if at_right else MARGIN
    x = left + length // 2 + (0 if at_right else words + size // 2)
    outline = ((10, 0), (1, 7), (1, 3), (-10, 3), (-10, -3), (1, -3), (1, -7))
    beyond = x + way[0], y + way[1]
    loop = [towards((x, y), beyond, a * size / 10, b * size / 10) for a, b in outline]
    at = left + (length + size // 2) * at_right, y
    return [
        Stroke([loop], WHITE, 2, closed=True),
        Polygon([loop], arrow["colour"]),
        Label(at, name, size, LETTERING, centred=False),
    ]


def _compass(rose: Bearing, frame: Frame, centre: Point) -> list[Shape]:
    size, (x, y), found = size_for(frame.width), centre, list[Shape]()
    for number, label in enumerate(rose["labels"]):
        dx, dy = _way(rose, number, frame)
        beyond = x + dx, y + dy
        tip, foot = towards(centre, beyond, size * 1.2), size * 0.45
        point = [
            tip,
            towards(centre, beyond, foot, size / 4),
            towards(centre, beyond, foot, -size / 4),
        ]
        reach = size * (1.75 + 0.25 * (len(label) - 1) * (abs(dx) > abs(dy)))
        found += [
            Polygon([point], LETTERING),
            Label(towards(centre, beyond, reach), label, size, LETTERING, bold=True),
        ]
    name = Label((x, y + size * 29 // 10), rose["name"], size * 4 // 5, LETTERING)
    return [*found, *symbols.dot(centre, size // 3, rose["colour"]), name]
