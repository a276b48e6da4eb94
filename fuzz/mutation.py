"""Mutates text by words and lines. Random bytes would seldom get past a parser."""

import random
import re

_TOKEN = re.compile(r'"[^"\n{]*"|[A-Za-z][\w-]*|\d+|[=!<>+-]=|->| +|.', re.DOTALL)
_NUMBERS = ("0", "1", "2", "7", "99", "1000", "2001", "65536", "9" * 15, "9" * 16, "9" * 5000)
_ODD = (
    *"\0\x01\t\r\x0b\x0c\x1c\x1b\x85\xa0\xb2\xdf\u0130\u0663\u200b\u2028\u201c\u201d\u2460\ufeff",
    *"\"'#()[]{},:;.-*@\\=|%\u2b50\U0001f600",
    *("", '""', "none", "[]", "{}", "-1", "\n", "\n    "),
)


def _kind(token: str) -> str:
    if token[0] == '"':
        return "text"
    if token[0].isalpha():
        return "title" if token[0].isupper() else "word"
    return "number" if token[0].isdigit() else "sign" if token[0] in "+-*/<>=!" else "other"


class Mutator:
    """Draws its words and lines from the samples, and from the input itself."""

    def __init__(self, samples: list[str], extra_lines: tuple[str, ...] = ()) -> None:
        self.lines = sorted({line for text in samples for line in text.split("\n") if line.strip()})
        self.extra_lines = extra_lines
        self.words: dict[str, list[str]] = {}
        for token in sorted(
            {t for line in (*self.lines, *extra_lines) for t in _TOKEN.findall(line)}
        ):
            self.words.setdefault(_kind(token), []).append(token)

    def mutated(self, text: str, chance: random.Random) -> str:
        lines = text.split("\n")
        for _ in range(chance.choice((1, 1, 1, 2, 3))):
            at = chance.randrange(len(lines))
            if chance.random() < 0.35:
                self._move_lines(lines, at, chance)
            else:
                lines[at] = self._reworded(lines[at], text, chance)
        return "\n".join(lines)

    def _move_lines(self, lines: list[str], at: int, chance: random.Random) -> None:
        indent = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
        match chance.randrange(7):
            case 0 if len(lines) > 1:
                del lines[at]
            case 1:
                lines[at:at] = lines[at : at + chance.randint(1, 4)] * chance.choice((1, 1, 1, 30))
            case 2:
                lines.insert(chance.randrange(len(lines)), lines.pop(at))
            case 3:
                lines.insert(at, indent + chance.choice(lines).lstrip())
            case 4 | 5 if self.extra_lines:
                lines.insert(at + 1, indent + chance.choice(self.extra_lines))
            case _:
                lines.insert(at, indent + chance.choice(self.lines).lstrip())

    def _reworded(self, line: str, text: str, chance: random.Random) -> str:
        tokens = _TOKEN.findall(line) or [" "]
        at = chance.choice([n for n, token in enumerate(tokens) if token.strip()] or [0])
        kind = _kind(tokens[at])
        match chance.randrange(12):
            case 0:
                del tokens[at]
            case 1:
                tokens.insert(at + chance.randrange(2), chance.choice(_ODD))
            case 2:
                tokens[at] = chance.choice(_ODD)
            case 3:
                tokens[at:at] = tokens[at : at + chance.randint(1, 4)] * chance.choice((1, 2, 70))
            case 4:
                other = _TOKEN.findall(chance.choice(self.lines))
                tokens[at:] = other[chance.randrange(len(other)) :]
            case 5 | 6 if kind == "number":
                tokens[at] = chance.choice(_NUMBERS)
            case 5 | 6 | 7:
                tokens[at] = chance.choice(self.words.get(kind, _ODD))
            case _:
                near = [token for token in _TOKEN.findall(text) if _kind(token) == kind]
                tokens[at] = chance.choice(near or _ODD)
        return "".join(tokens)
