"""How much room words take, reckoned without a font so that an SVG needs none.

The widths are those of Arial, Helvetica and Arimo, which agree, in classes and rounded up.
"""

# ruff: noqa: RUF001
import unicodedata

# In hundredths of the type's size, of the plain face and of the bold.
_CLASSES = (
    ("ijl'’‘|ιі", 23, 28),
    (" ftI.,:;!/[]·ΙІ", 28, 33),
    ('r()-*"“”', 36, 42),
    ("cksvxyzJ", 50, 56),
    ("mwMæœωφψмжшщюыфљњ", 84, 90),
    ("W@%—…ÆŒЖШЩЮЫФЉЊ", 102, 110),
)
_WIDTHS = {letter: widths for letters, *widths in _CLASSES for letter in letters}


def size_for(width: int) -> int:
    """Of the words under a picture so wide. A wide one is seen smaller."""
    return min(26, max(13, width // 42))


def width_of(text: str, size: int, bold: bool = False) -> int:
    return sum(_width(letter, bold) for letter in unicodedata.normalize("NFD", text)) * size // 100


def _width(letter: str, bold: bool) -> int:
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 110
    usual = (74, 77) if letter.isupper() else (56, 60) if letter.isascii() else (59, 63)
    return _WIDTHS.get(letter, usual)[bold]


def wrap(text: str, size: int, room: int, bold: bool = False) -> list[str]:
    """Lines that fit. A word that is too long for one is broken."""
    lines = [""]
    for word in filter(None, unicodedata.normalize("NFC", text).replace("\n", " ").split(" ")):
        joined = f"{lines[-1]} {word}".lstrip(" ")
        if width_of(joined, size, bold) <= room:
            lines[-1] = joined
            continue
        lines.append("")
        for letter in word:
            if width_of(lines[-1] + letter, size, bold) > room:
                lines.append("")
            lines[-1] += letter
    return list(filter(None, lines))
