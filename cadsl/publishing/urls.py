"""Where pages lie, from the top of a site. People link to these, so they must never change.

Every address names a file, since a browser reading from disk does not look for an index.
"""

import re
import unicodedata
import zlib

from cadsl.language.rulebook import Rulebook


def edition_folder(rulebook: Rulebook) -> str:
    """Such as `counter-attack/season-7_d6/`. No name can hold an underscore."""
    return f"{rulebook.game}/{'_'.join((rulebook.version, *rulebook.overlays))}/"


def rulebook_url(rulebook: Rulebook) -> str:
    return f"{edition_folder(rulebook)}index.html"


def rule_url(rulebook: Rulebook, rule: str) -> str:
    """A rule's permanent address in one version."""
    return edition_folder(rulebook) + rule_page(rule)


def rule_page(rule: str) -> str:
    """From the folder of any version."""
    return f"rules/{rule}.html"


def root_from(path: str) -> str:
    """What leads from a page back to the top of its site."""
    return "../" * path.count("/")


def slug(title: str, taken: set[str] | None = None) -> str:
    """A name fit for a file or an anchor. It differs from all those `taken`, and joins them."""
    stem = name = _joined_words(title) or f"page-{zlib.crc32(title.encode('utf-8', 'replace')):x}"
    if taken is not None:
        number = 1
        while name in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name)
    return name


def _joined_words(title: str) -> str:
    """Latin letters lose their accents. A title in any other script keeps its own letters."""
    split = unicodedata.normalize("NFKD", title)
    letters = (unicodedata.name(each, "") for each in split if each.isalpha())
    if all(name.startswith(("LATIN", "MODIFIER")) for name in letters):
        bare = split.encode("ascii", "ignore").decode().lower()
        return "-".join(re.findall(r"[a-z0-9]+", bare))[:80]
    whole = unicodedata.normalize("NFKC", title).lower()
    kept = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in whole)
    return "-".join(kept.split())[:60]  # a file's name has at most 255 bytes
