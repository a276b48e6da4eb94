"""A report as headings, paragraphs, lists and tables, and its spelling as text or Markdown."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cadsl.judging.chat import inert


class Title(NamedTuple):
    text: str
    level: int = 2


class Paragraph(NamedTuple):
    text: str


class Bullet(NamedTuple):
    """An item of a list. `code` is shown as it is written."""

    text: str
    details: tuple[str, ...] = ()
    code: str = ""


class NumberTable(NamedTuple):
    """All but the first column hold numbers."""

    head: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]

    def lines(self) -> list[list[str]]:
        rows = [self.head, *self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [
            [
                row[0].ljust(widths[0]),
                *(c.rjust(w) for c, w in zip(row[1:], widths[1:], strict=True)),
            ]
            for row in rows
        ]


ReportBlock = Title | Paragraph | Bullet | NumberTable


def markdown(blocks: Iterable[ReportBlock]) -> Iterator[str]:
    previous: ReportBlock | None = None
    for block in blocks:
        if previous is not None and not (
            isinstance(block, Bullet) and isinstance(previous, Bullet)
        ):
            yield ""
        previous = block
        if isinstance(block, Title):
            yield f"{'#' * block.level} {_plain(block.text)}"
        elif isinstance(block, Paragraph):
            yield _plain(block.text)
        elif isinstance(block, Bullet):
            yield f"- {_plain(block.text)}"
            yield from (f"  - {_plain(detail)}" for detail in block.details)
            if block.code:
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.code))])
                yield from (
                    f"  {line}" for line in [f"{fence}diff", *block.code.split("\n"), fence]
                )
        else:
            yield f"| {' | '.join(map(_plain, block.head))} |"
            yield "|---|" + "--:|" * (len(block.head) - 1)
            yield from (f"| {' | '.join([_plain(row[0]), *row[1:]])} |" for row in block.rows)


def _plain(text: str) -> str:
    return inert(text, sys.maxsize)
