"""The ways in which people spell a word or a name."""

import re
import unicodedata
from collections.abc import Iterable

# Endings of English verbs whose past is not made with -ed.
_PAST = {
    "ake": "ook",
    "and": "ood",
    "aw": "ew",
    "eep": "ept",
    "ive": "ove",
    "old": "eld",
    "oot": "ot",
    "ow": "ew",
    "un": "an",
}


def folded(name: str) -> str:
    """Without case, accents or the marks between its words: `O'Néill-Ross` is `oneill ross`."""
    letters = unicodedata.normalize("NFKD", name.strip('"').casefold().replace("-", " "))
    return " ".join("".join(c for c in letters if c.isalnum() or c.isspace()).split())


def short_names(name: str) -> list[str]:
    """A name in full, and each of its endings: `van Dijk` and `Dijk` as well."""
    words = name.split()
    return [short for n in range(len(words)) if (short := folded(" ".join(words[n:])))]


def verb_spellings(words: Iterable[str]) -> dict[str, str]:
    """Maps each spelling, with its hyphens taken out, to the one verb that it can mean."""
    words = list(words)
    heads = {word.rpartition("-")[2] for word in words if "-" in word} & set(words)
    meanings: dict[str, set[str]] = {}
    for word in words:
        parts = word.split("-")
        forms = [
            "".join([*parts[:n], form, *parts[n + 1 :]])
            for n, part in enumerate(parts)
            for form in inflections(part)
        ]
        if len(parts) > 1 and parts[-1] not in heads:
            # Where `long-x` and `x` are verbs, `very-quick` may be said as `very quick x`.
            forms += ["".join(parts) + form for head in heads for form in inflections(head)]
        for form in forms:
            meanings.setdefault(form, set()).add(word)
    single = {form: next(iter(meant)) for form, meant in meanings.items() if len(meant) == 1}
    return single | {word.replace("-", ""): word for word in words} | {w: w for w in words}


def inflections(word: str) -> set[str]:
    forms = {word}
    for stem in {word, re.sub("(?<=[^s])s$", "", word)}:
        forms |= {stem, f"{stem}s", f"{stem}es"}
        forms |= {f"{root}ed" for root in (stem, stem.removesuffix("e"), stem + stem[-1:])}
        if stem.endswith("y"):
            forms |= {f"{stem[:-1]}ies", f"{stem[:-1]}ied"}
        forms |= {
            stem.removesuffix(now) + past for now, past in _PAST.items() if stem.endswith(now)
        }
    return forms
