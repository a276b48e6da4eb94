"""Splits a log into lines and tokens. This is by hand, as Lark would be six times slower."""

import re
from typing import NamedTuple

from cadsl.files import split_lines

MAX_LINE = 2_000

_TOKEN = re.compile(r'"[^"]*"?|#.*|[^\s"#]+')
_HEADER = re.compile(r"(\s*)([A-Za-z][\w-]*)\s*:")


class Line(NamedTuple):
    """A line that says something. A header's `key` is apart from its `tokens`."""

    number: int
    text: str
    key: str | None
    tokens: list[str]

    def column(self, index: int) -> int:
        """Where a token begins: -1 is a header's key, and past the last is the line's end."""
        header = _HEADER.match(self.text) if self.key else None
        if header and index < 0:
            return header.end(1) + 1
        end = header.end() if header else 0
        for number, token in enumerate(self.tokens):
            start = self.text.index(token, end)
            if number >= index:
                return start + 1
            end = start + len(token)
        return end + 1

    @property
    def bare(self) -> str:
        """Without its comment."""
        return " ".join([f"{self.key}:", *self.tokens] if self.key else self.tokens)


class Misread(Exception):
    """A line cannot be read, because of the token at `index`."""

    def __init__(self, index: int, cause: str, suggestion: str) -> None:
        super().__init__(cause)
        self.index = index
        self.cause = cause
        self.suggestion = suggestion


def read_lines(text: str) -> list[Line]:
    lines = []
    for number, whole in enumerate(split_lines(text), 1):
        header = _HEADER.match(whole) if ":" in whole else None
        rest = whole[header.end() :] if header else whole
        if '"' in rest:
            tokens = [token for token in _TOKEN.findall(rest) if token[0] != "#"]
        else:
            tokens = rest.partition("#")[0].split()
        if tokens or header:
            lines.append(Line(number, whole, header[2].lower() if header else None, tokens))
    return lines
