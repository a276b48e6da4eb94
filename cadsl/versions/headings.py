"""What a rule file says it is, read without the parser, which a verdict from the cache never loads.

Only choices between files rest on this. The parser still reports whatever is wrong with a heading.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from cadsl.faults import InputError
from cadsl.files import decode

_ID = r"[A-Za-z][\w.-]*"
_HEADING = re.compile(
    rf'(version|draft|overlay|proposal)\s+({_ID})\s*"[^"\r\n]*"'
    rf"(?:\s*(?:amends|needs)\s+({_ID}))?(?:\s+from\s+(\d{{4}}-\d\d(?:-\d\d)?))?"
)
_COMMENT = re.compile(r'("[^"\r\n]*")|#[^\r\n]*')


class Declared(NamedTuple):
    kind: str
    name: str
    after: str | None
    date: str | None


@lru_cache(maxsize=1024)
def declared(content: bytes) -> Declared | None:
    """None for a part of the base text, such as a chapter."""
    try:
        text = decode(content, "")
    except InputError:
        return None
    found = _HEADING.match(_COMMENT.sub(r"\1", text).lstrip("\ufeff").lstrip())
    return Declared(*found.groups()) if found else None


def editions(sources: dict[str, bytes]) -> dict[str, str]:
    """The file of each version and overlay."""
    return {found.name: file for file, content in sources.items() if (found := declared(content))}
