"""What a rule file says it is, read without the parser, which a verdict from the cache never loads.

Only choices between files rest on this. The parser still reports whatever is wrong with a heading.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from cadsl.faults import InputError
from cadsl.files import decode
from cadsl.versions.archive import Sources

WRITTEN_FOR = "# written for:"
ADOPTS = "# adopts:"

_ID = r"[A-Za-z][\w.-]*"
_GAP = r"(?:\s|#[^\r\n]*+)*+"
# Left for `re` to compile when they are needed, which a verdict under shipped rules never does.
_HEADING = (
    rf'\ufeff?{_GAP}(version|draft|overlay|proposal){_GAP}({_ID}){_GAP}"[^"\r\n]*"'
    rf"(?:{_GAP}(?:amends|needs){_GAP}({_ID}))?(?:{_GAP}from{_GAP}(\d{{4}}-\d\d(?:-\d\d)?))?"
)
DEFAULT = rf"(?m)^([^\S\n]+default[^\S\n]+)({_ID})(?=[^\S\n]*(?:#|$))"


class Declared(NamedTuple):
    kind: str
    name: str
    after: str | None
    date: str | None


@lru_cache(maxsize=1024)
def declared(content: bytes) -> Declared | None:
    """None for a part of the base text, such as a chapter."""
    found = re.match(_HEADING, _text(content))
    return Declared(*found.groups()) if found else None


def editions(sources: Sources) -> dict[str, str]:
    """The file of each version and overlay."""
    return {found.name: file for file, content in sources.items() if (found := declared(content))}


def lineage(sources: Sources, name: str | None) -> list[str]:
    """The file of a version or overlay, then that of each one that it builds on."""
    files, found = editions(sources), []
    while name in files and files[name] not in found:
        found.append(files[name])
        heading = declared(sources[files[name]])
        name = heading and heading.after
    return found


def default_of(game_file: bytes) -> str | None:
    named = re.findall(DEFAULT, _text(game_file))
    return named[-1][1] if named else None


def remark(content: bytes, opening: str) -> list[str]:
    """The names after `WRITTEN_FOR` or `ADOPTS`, in the comment that begins so."""
    words = r"[^\S\n]*".join(opening.removesuffix(":").split())
    found = re.search(rf"^\ufeff?{words}:(.*)", _text(content), re.MULTILINE | re.IGNORECASE)
    return found[1].replace(",", " ").split() if found else []


def _text(content: bytes) -> str:
    """The words wanted here are ASCII, which only a wide encoding spells in other bytes."""
    try:
        text = decode(content, "") if b"\0" in content else content.decode(errors="replace")
    except InputError:
        return ""
    return text.replace("\ufffd", " ").replace("\r", "\n")
