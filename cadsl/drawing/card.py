"""A card to post: a few lines of words above and below a board, sized for a phone's chat."""

from collections.abc import Sequence
from typing import NamedTuple

from cadsl.drawing import symbols
from cadsl.drawing.geometry import box
from cadsl.drawing.layout import layout
from cadsl.drawing.lettering import width_of, wrap
from cadsl.drawing.scene import Piece, Scene, in_view
from cadsl.drawing.shapes import Group, Label, Picture, Polygon, Shape
from cadsl.drawing.symbols import BACKGROUND, INK, WHITE

LEAST_WIDTH = 540
# A chat shows a picture some 320 pixels wide. Sizes are in those pixels, whatever its own width.
CHAT_WIDTH = 320
_PAD, _SMALL, _BODY, _HEADLINE = 12, 10, 12, 17
_MUTED, _FOOT = "#4a5663", "#e9edf1"
_TONES = {"good": "#1b6e3c", "bad": "#b3261e", "open": "#8a5a00"}


class CardWords(NamedTuple):
    """`tone` is good, bad or open. The `details` stand above the board, and the rest below."""

    tone: str
    label: str
    headline: str
    details: Sequence[str]
    numbers: Sequence[str]
    rule: str
    small_print: Sequence[str]


def card(scene: Scene, words: CardWords) -> Picture:
    board = layout(scene)
    width = max(board.width, LEAST_WIDTH)
    head = _Panel(width)
    head.write([words.label], _SMALL, _TONES[words.tone], bold=True)
    head.write([words.headline], _HEADLINE, INK, bold=True, most=7)
    head.write(words.details, _BODY, INK)
    top, left = head.close(WHITE), (width - board.width) // 2
    head.shapes.append(Polygon([box(0, 0, width, head.size(4))], _TONES[words.tone]))
    moved = [g._replace(at=g.at and (g.at[0] + left, g.at[1] + top)) for g in board.groups]
    # What runs off a narrow board is hidden as far as the card's edge.
    sides = [
        box(0, top, left + 1, top + board.height),
        box(left + board.width - 1, top, width, top + board.height),
    ]
    foot = _Panel(width)
    foot.name(_named(scene, words))
    foot.write(words.numbers, _BODY, INK)
    foot.write([words.rule], _BODY, INK, bold=True)
    foot.write(words.small_print, _SMALL, _MUTED)
    height = top + board.height + foot.close(_FOOT)
    panels = [
        Group("rim", [Polygon(sides, BACKGROUND)]),
        Group("words", head.shapes),
        Group("words", foot.shapes, at=(0, top + board.height)),
    ]
    return Picture(width, height, BACKGROUND, moved + panels)


def _named(scene: Scene, words: CardWords) -> list[Piece]:
    """The board shows ids and the words use names, so the two are put side by side."""
    said = " ".join([words.headline, *words.details, *words.numbers])
    shown = [each for each in scene["pieces"] if in_view(scene["view"], each["at"])]
    named = [each for each in shown if each["name"] != each["id"] and each["name"] in said]
    return sorted(named, key=lambda piece: said.index(piece["name"]))[:6]


class _Panel:
    """Paragraphs, one under another."""

    def __init__(self, width: int) -> None:
        self.width, self.shapes = width, list[Shape]()
        self.pad = self.y = self.size(_PAD)

    def size(self, pixels: int) -> int:
        return -(-pixels * self.width // CHAT_WIDTH)

    def write(
        self, paragraphs: Sequence[str], pixels: int, colour: str, bold: bool = False, most: int = 8
    ) -> None:
        size = self.size(pixels)
        for paragraph in filter(None, paragraphs):
            lines = wrap(paragraph, size, self.width - 2 * self.pad, bold)
            if len(lines) > most:
                lines[most - 1 :] = [lines[most - 1][:-2] + "…"]
            for line in lines:
                self.shapes.append(
                    Label((self.pad, self.y + size * 5 // 8), line, size, colour, False, bold)
                )
                self.y += size * 5 // 4
            self.y += size // 4

    def name(self, pieces: Sequence[Piece]) -> None:
        size, x = self.size(_SMALL), self.pad
        for piece in pieces:
            tag = width_of(piece["id"], size, bold=True) + size
            name, *rest = wrap(piece["name"], size, self.width - 2 * self.pad - tag - 2 * size) or [
                ""
            ]
            name += "…" * bool(rest)
            room = tag + size // 2 + width_of(name, size)
            if x > self.pad and x + room > self.width - self.pad:
                x, self.y = self.pad, self.y + 2 * size
            middle, ink = self.y + size * 3 // 4, symbols.contrast(piece["colour"])
            self.shapes += [
                Polygon([box(x, self.y, x + tag, self.y + size * 3 // 2)], piece["colour"]),
                Label((x + tag // 2, middle), piece["id"], size, ink, bold=True),
                Label((x + tag + size // 2, middle), name, size, INK, centred=False),
            ]
            x += room + size
        self.y += 2 * size * bool(pieces)

    def close(self, colour: str) -> int:
        """Puts its background behind it, and gives its height."""
        height = self.y + self.pad * 2 // 3
        self.shapes.insert(0, Polygon([box(0, 0, self.width, height)], colour))
        return height
