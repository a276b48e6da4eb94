"""Paints a picture as PNG. Its font is a dependency, so that no system font is needed."""

from functools import cache
from io import BytesIO

import fontpkg  # type: ignore[import-untyped]
from PIL import Image, ImageChops, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from cadsl.drawing.geometry import Loop, Point
from cadsl.drawing.shapes import Arc, Disc, Label, Picture, Polygon, Shape, Stroke, Weave

MAX_PIXELS = 24_000_000  # while painting

Box = tuple[int, int, int, int]


def to_png(picture: Picture) -> bytes:
    """Pillow leaves edges jagged, so the picture is painted at twice its final size and shrunk."""
    scale = next((s for s in (4, 2) if picture.width * picture.height * s * s <= MAX_PIXELS), 1)
    image = Image.new("RGB", (picture.width * scale, picture.height * scale), picture.background)
    for group in picture.groups:
        if group.at is not None:
            painter = _Painter(image, scale, group.at)
            for shape in group.shapes:
                painter.paint(shape)
    content, about = BytesIO(), PngInfo()
    about.add_text("Software", "cadsl")
    image.reduce(min(scale, 2)).save(content, "PNG", pnginfo=about)
    return content.getvalue()


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    """Arimo has Arial's widths, and the Latin, Greek and Cyrillic scripts."""
    font = ImageFont.truetype(
        str(fontpkg.path("Arimo")), size, layout_engine=ImageFont.Layout.BASIC
    )
    font.set_variation_by_axes([700 if bold else 400])
    return font


class _Painter:
    """Paints a colour through a mask of each shape, so that one never blends with itself."""

    def __init__(self, image: Image.Image, scale: int, origin: Point) -> None:
        self.image = image
        self.scale = scale
        self.origin = origin

    def paint(self, shape: Shape) -> None:
        if isinstance(shape, Label):
            self._label(shape)
            return
        if isinstance(shape, Arc):
            self._arc(shape)
            return
        box = self._bounds(shape)
        if box[0] >= box[2] or box[1] >= box[3]:
            return
        if isinstance(shape, Disc):
            mask = _blank(box)
            _dot(mask, self._place([shape.centre], box)[0], shape.radius * self.scale)
        elif isinstance(shape, Stroke):
            mask = _lines([self._place(line, box) for line in shape.lines], shape, self.scale, box)
        else:
            mask = self._inside(shape.loops, box)
        pen: Disc | Polygon | Stroke = shape.tile if isinstance(shape, Weave) else shape
        if isinstance(shape, Weave):
            mask = ImageChops.darker(mask, self._tiled(shape, box))
        faded = mask.point([level * pen.opacity // 100 for level in range(256)])
        self.image.paste(pen.colour, box, faded)

    def _place(self, points: Loop, box: Box = (0, 0, 0, 0)) -> Loop:
        (dx, dy), scale = self.origin, self.scale
        return [((x + dx) * scale - box[0], (y + dy) * scale - box[1]) for x, y in points]

    def _bounds(self, shape: Disc | Polygon | Stroke | Weave) -> Box:
        if isinstance(shape, Disc):
            points, reach = [shape.centre], shape.radius
        elif isinstance(shape, Stroke):
            points, reach = [point for line in shape.lines for point in line], shape.width
        else:
            points, reach = [point for loop in shape.loops for point in loop], 0
        xs, ys = zip(*self._place(points), strict=True)
        pad, (width, height) = reach * self.scale + 1, self.image.size
        left, top = max(0, min(xs) - pad), max(0, min(ys) - pad)
        return left, top, min(width, max(xs) + pad), min(height, max(ys) + pad)

    def _inside(self, loops: list[Loop], box: Box) -> Image.Image:
        mask = _blank(box, "1")
        for loop in loops:
            one = _blank(box, "1")
            ImageDraw.Draw(one).polygon(self._place(loop, box), fill=1)
            mask = ImageChops.logical_xor(mask, one)
        return mask.convert("L")

    def _tiled(self, weave: Weave, box: Box) -> Image.Image:
        width, height = (length * self.scale for length in weave.size)
        lines = [[(x * self.scale, y * self.scale) for x, y in line] for line in weave.tile.lines]
        tile, mask = _lines(lines, weave.tile, self.scale, (0, 0, width, height)), _blank(box)
        left, top = self._place([weave.origin], box)[0]
        for x in range(left % width - width, mask.width, width):
            for y in range(top % height - height, mask.height, height):
                mask.paste(tile, (x, y))
        return mask

    def _arc(self, arc: Arc) -> None:
        x, y = self._place([arc.centre])[0]
        outer = (2 * arc.radius + arc.width) * self.scale // 2
        ring, end = (x - outer, y - outer, x + outer, y + outer), arc.start + arc.sweep
        ImageDraw.Draw(self.image).arc(ring, arc.start, end, arc.colour, arc.width * self.scale)

    def _label(self, label: Label) -> None:
        x, y = self._place([label.at])[0]
        ImageDraw.Draw(self.image).text(
            (x, y + label.size * self.scale * 36 // 100),
            label.text,
            fill=label.colour,
            font=_font(label.size * self.scale, label.bold),
            anchor="ms" if label.centred else "ls",
        )


def _blank(box: Box, mode: str = "L") -> Image.Image:
    return Image.new(mode, (box[2] - box[0], box[3] - box[1]))


def _dot(mask: Image.Image, centre: Point, radius: int) -> None:
    x, y = centre
    ImageDraw.Draw(mask).ellipse((x - radius, y - radius, x + radius, y + radius), fill=255)


def _lines(lines: list[Loop], pen: Stroke, scale: int, box: Box) -> Image.Image:
    mask, width = _blank(box), pen.width * scale
    for line in lines:
        ImageDraw.Draw(mask).line(line + line[:1] * pen.closed, fill=255, width=width)
        for point in line:
            _dot(mask, point, (width - 1) // 2)
    return mask
