"""The hash chain over a log. Each line is an entry, comments and blank lines too.

Stores and players keep these hashes, so the recipe can never change.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from hashlib import sha256

from cadsl.files import split_lines

START = "0" * 64


def entries(text: str) -> list[str]:
    """The lines without their endings, so that the editor that saved them makes no difference."""
    lines = split_lines(text)
    return lines if lines[-1] else lines[:-1]


def text_of(lines: Iterable[str]) -> str:
    return "".join([f"{line}\n" for line in lines])


def link(previous: str, entry: str) -> str:
    return sha256(f"{previous}{entry}".encode(errors="surrogatepass")).hexdigest()


def links(lines: Iterable[str], previous: str = START) -> Iterator[str]:
    for line in lines:
        previous = link(previous, line)
        yield previous


def head(text: str) -> str:
    """The last entry's hash, which depends on every entry and on their order."""
    return reduce(link, entries(text), START)
