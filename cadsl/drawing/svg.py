"""Paints a picture as SVG, fit to stand alone or inside a page.

Each piece and marker is a group with a `data-id`, placed by its `transform`.
"""

import re
from collections.abc import Iterable
from html import escape
from itertools import groupby, pairwise
from zlib import crc32

from cadsl.drawing.geometry import Loop, on_circle
from cadsl.drawing.lettering import width_of
from cadsl.drawing.shapes import Arc, Disc, Group, Label, Picture, Polygon, Shape, Stroke, Weave

_NOT_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


def to_svg(picture: Picture, title: str = "The board") -> str:
    width, height = picture.width, picture.height
    # Tiles are found by id, and a page may hold many pictures, some of them hidden.
    salt = f"{crc32(ascii((picture, title)).encode()):x}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        f' height="{height}" role="img" font-family="Arial,Helvetica,Arimo,sans-serif"'
        ' text-anchor="middle" fill-rule="evenodd" stroke-linejoin="round" stroke-linecap="round">'
        f"<title>{_text(title)}</title>"
        f'<rect width="{width}" height="{height}" fill="{_text(picture.background)}"/>\n'
        + "".join(_group(group, salt) for group in picture.groups)
        + "</svg>\n"
    )


def fragment(shapes: Iterable[Shape], salt: str = "") -> str:
    """Shapes alone, such as a new `overlay` for a picture that is already on a page."""
    parts = []
    for style, run in groupby(shapes, key=_lettering):
        body = "".join(_shape(shape, salt) for shape in run)
        parts.append(f"<g{style}>{body}</g>" if style else body)
    return "".join(parts)


def _text(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))


def _group(group: Group, salt: str) -> str:
    attributes = f' class="{group.role}"' + (f' data-id="{_text(group.id)}"' if group.id else "")
    if group.at is None:
        attributes += ' display="none"'
    elif group.at != (0, 0):
        attributes += f' transform="translate({group.at[0]} {group.at[1]})"'
    title = f"<title>{_text(group.title)}</title>" if group.title else ""
    return f"<g{attributes}>{title}{fragment(group.shapes, salt)}</g>\n"


def _lettering(shape: Shape) -> str:
    """What labels that follow one another can share."""
    if not isinstance(shape, Label):
        return ""
    style = f' font-size="{shape.size}"{_paint("fill", shape.colour, 100)}'
    return style + ' font-weight="700"' * shape.bold + ' text-anchor="start"' * (not shape.centred)


def _shape(shape: Shape, salt: str) -> str:
    match shape:
        case Polygon(loops, colour, opacity):
            return f'<path d="{_path(loops, True)}"{_paint("fill", colour, opacity)}/>'
        case Stroke(lines, colour, width, opacity, closed):
            pen = f'{_paint("stroke", colour, opacity)} stroke-width="{width}"'
            return f'<path d="{_path(lines, closed)}" fill="none"{pen}/>'
        case Disc((x, y), radius, colour, opacity):
            centre = f' cx="{x}" cy="{y}"' if x or y else ""
            return f'<circle{centre} r="{radius}"{_paint("fill", colour, opacity)}/>'
        case Arc(centre, radius, start, sweep, colour, width):
            # In two halves, since one arc cannot close a ring.
            stops = [on_circle(centre, radius, start + sweep * half / 2) for half in range(3)]
            way = f"A{radius} {radius} 0 0 1 ".join(f"{x:.1f} {y:.1f}" for x, y in stops)
            pen = f'{_paint("stroke", colour, 100)} stroke-width="{width}"'
            return f'<path d="M{way}" fill="none"{pen}/>'
        case Weave(loops, (x, y), (width, height), tile):
            name = f"tile{salt}-{crc32(ascii(shape).encode()):x}"
            return (
                f'<pattern id="{name}" x="{x}" y="{y}" width="{width}" height="{height}"'
                f' patternUnits="userSpaceOnUse">{_shape(tile, salt)}</pattern>'
                f'<path d="{_path(loops, True)}" fill="url(#{name})"/>'
            )
        case _:
            x, y = shape.at[0], shape.at[1] + (shape.size * 36 + 50) // 100
            # Running text keeps to its room even where the reader has only a wider font.
            room = 0 if shape.centred else width_of(shape.text, shape.size, shape.bold)
            fit = f' textLength="{room}" lengthAdjust="spacingAndGlyphs"' if room else ""
            return f'<text x="{x}" y="{y}"{fit}>{_text(shape.text)}</text>'


def _paint(what: str, colour: str, opacity: int) -> str:
    return f' {what}="{_text(colour)}"' + f' opacity=".{opacity:02}"' * (opacity < 100)


def _path(loops: list[Loop], closed: bool) -> str:
    parts = []
    for loop in loops:
        steps = " ".join(f"{b[0] - a[0]} {b[1] - a[1]}" for a, b in pairwise(loop))
        parts.append(f"M{loop[0][0]} {loop[0][1]}l{steps}{'z' * closed}")
    return "".join(parts).replace(" -", "-")
