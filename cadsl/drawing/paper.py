"""An empty board to print: pale to spare the ink, with a name in each cell and a key."""

from cadsl.drawing import markings, symbols
from cadsl.drawing.geometry import box
from cadsl.drawing.layout import BARE_GRID, key_rows, layout
from cadsl.drawing.scene import MARKINGS, Area, Scene
from cadsl.drawing.shapes import Label, Picture, Polygon, Shape
from cadsl.drawing.symbols import BACKGROUND, INK, LETTERING, WHITE

_SWATCH = [box(-10, -10, 10, 10)]
_LINE, _GREY = "#7f9c87", "#c4c8cc"  # a line is pale enough for a name to be read across it


def for_paper(empty: Scene) -> Picture:
    fills = [area for area in empty["ground"] if area["style"] == "fill"]
    shades = _shades(fills)
    ground = [
        area
        | {
            "colour": _LINE
            if area["style"] in MARKINGS
            else shades.get(area["colour"], area["colour"])
        }
        for area in empty["ground"]
    ]
    picture = layout(empty | {"ground": ground}, numbers=True, legend=False)
    keys, height = key_rows(_key(ground), picture.width, picture.height)
    groups = [each._replace(shapes=[*map(_inked, each.shapes)]) for each in picture.groups + keys]
    return Picture(picture.width, height, WHITE, groups)


def _shades(fills: list[Area]) -> dict[str, str]:
    """Each is paled alike, and keeps its difference from the first, which paper would lose."""
    shades = {}
    for area in fills:
        own, first = (bytes.fromhex(each["colour"][1:]) for each in (area, fills[0]))
        parts = [170 + b // 3 + a - b for a, b in zip(own, first, strict=True)]
        # What would come out white could not be told from what is out of play.
        shades[area["colour"]] = (
            _GREY if min(parts) > 250 else "#" + bytes(min(255, max(0, p)) for p in parts).hex()
        )
    return shades


def _key(ground: list[Area]) -> dict[str, list[Shape]]:
    """A region that is both filled and marked has one entry."""
    keys: dict[str, list[Shape]] = {}
    for area in ground:
        marked = area["style"] in MARKINGS
        shapes = (
            markings.sample(area)
            if marked
            else symbols.area(_SWATCH, area["style"], area["colour"])
        )
        keys.setdefault(area["name"], []).extend(shapes)
    return keys


def _inked(shape: Shape) -> Shape:
    if isinstance(shape, Label):
        return shape._replace(colour=INK, size=max(shape.size, 11))
    if isinstance(shape, Polygon):
        colours = {BACKGROUND: WHITE, BARE_GRID: WHITE, LETTERING: INK}
        return shape._replace(colour=colours.get(shape.colour, shape.colour))
    return shape
