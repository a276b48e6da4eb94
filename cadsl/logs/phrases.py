"""A game's `phrases`: what its players say, and the clean lines that they mean by it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from cadsl.faults import Place, error
from cadsl.logs.spellings import inflections
from cadsl.logs.tidy import SMALL_WORDS

PHRASES = "phrases"
START = "start"  # stands for the line before a log's first
WHOEVER = "whoever"  # stands for the one from whom a roll is due
MAX_WORDS = 12  # in a phrase, which also bounds the work of matching it

# Left for `re` to compile on first use, since a clean log needs only one of them.
_WORDS = r"[a-z'-]+(?:\|[a-z'-]+)*"
_FILLER = rf"(filler|spare) ({_WORDS}(?: {_WORDS})*)"
_VERB = rf"verb ({_WORDS}) = ([a-z-]+)"
_SYNONYM = rf"word ({_WORDS}) = ([a-z0-9 -]+)"
_NUMBERED = r"number (\d{1,3})(?: to (\d{1,3}))? = ([a-z-]+)"
_NEED = rf"({_WORDS}) after ({_WORDS})(?: past ({_WORDS}))? needs (.+)"
_PHRASE = r'([^="]+) =(?: "([^"]+)"| ?([^"]*?)(?: ?\bif ([^"]+) else "([^"]+)")?)'
_PART = rf"\{{(\w+)(?:(\.\.\.)| in ([\w-]+))?\}}|\[({_WORDS})\]|({_WORDS})|(\S+)"
_VALUE = r"\{(\w+)(\.side)?\}"


class Phrasing(NamedTuple):
    """With no `lines` and no `check`, it says too little, and `message` tells what to write.

    `within` gives the region or the kind that a value must be in. `check` is a fact and its value.
    """

    pattern: str
    within: dict[str, str]
    lines: tuple[str, ...]
    check: str
    message: str
    place: Place


class Need(NamedTuple):
    """A line that goes without saying between one of the verbs `after` and one of the `verbs`."""

    verbs: frozenset[str]
    after: frozenset[str]
    past: frozenset[str]  # verbs that may come between
    line: str


class Phrasebook(NamedTuple):
    phrases: tuple[Phrasing, ...]
    fillers: frozenset[str]
    spare: frozenset[str]  # left out only where a line cannot be read with them
    synonyms: dict[str, str]
    verbs: dict[str, str]
    kinds: dict[int, str]  # by the number in a piece's id


Declared = tuple[tuple[str, Place], ...]  # the text of each block, and where it stands


@lru_cache(maxsize=16)
def needs_of(blocks: Declared) -> tuple[Need, ...]:
    """Apart from the phrases, which a clean log never needs."""
    return tuple(
        Need(_either(found[1]), _either(found[2]), _either(found[3] or ""), found[4])
        for row, _ in _rows(blocks)
        if " needs " in row and (found := re.fullmatch(_NEED, row))
    )


@lru_cache(maxsize=16)
def phrasebook_of(blocks: Declared, *, checking: bool = False) -> Phrasebook:
    """A faulty row is left out, since it must not block a verdict, unless one is `checking`."""
    phrases, synonyms, verbs = [], dict[str, str](), dict[str, str]()
    idle: dict[str, frozenset[str]] = {"filler": frozenset(), "spare": frozenset()}
    kinds: dict[int, str] = {}
    for row, place in _rows(blocks):
        try:
            if found := re.fullmatch(_FILLER, row):
                idle[found[1]] |= _either(found[2].replace(" ", "|"))
            elif found := re.fullmatch(_VERB, row):
                verbs |= {form: found[2] for w in _either(found[1]) for form in inflections(w)}
            elif found := re.fullmatch(_SYNONYM, row):
                synonyms |= dict.fromkeys(found[1].split("|"), found[2])
            elif found := re.fullmatch(_NUMBERED, row):
                numbers = range(int(found[1]), int(found[2] or found[1]) + 1)
                kinds |= dict.fromkeys(numbers, found[3])
            elif found := re.fullmatch(_NEED, row):
                _check_values(found[4], ("who", "side"))
            else:
                phrases.append(_phrase(row, place))
        except ValueError as problem:
            if checking:
                raise error(place, *problem.args) from None
    return Phrasebook(tuple(phrases), idle["filler"], idle["spare"], synonyms, verbs, kinds)


def filled(text: str, values: Mapping[str, str], sides: Mapping[str, str]) -> str:
    """`sides` gives the side of each piece. Pieces of two sides have none."""

    def value(found: re.Match[str]) -> str:
        given = values.get(found[1], "?")
        theirs = {sides.get(each, "?") for each in given.split()}
        return given if not found[2] else theirs.pop() if len(theirs) == 1 else "?"

    return re.sub(_VALUE, value, text)


def _either(words: str) -> frozenset[str]:
    return frozenset(words.split("|"))


def _rows(blocks: Declared) -> Iterator[tuple[str, Place]]:
    """A deeper line continues the one above it."""
    for text, place in blocks:
        number = place.line
        for row in re.split(r"\n(?! )", text):
            if row and not row.startswith("#"):
                yield " ".join(row.split()), place._replace(line=number)
            number += row.count("\n") + 1


def _phrase(row: str, place: Place) -> Phrasing:
    found = re.fullmatch(_PHRASE, row)
    if found is None or not any(found.groups()[1:]):
        raise ValueError("Cannot read this phrase.", "Write: {who} WORDS = {who} VERB")
    pattern, names, within = "", list[str](), dict[str, str]()
    parts = re.findall(_PART, found[1])
    if len(parts) > MAX_WORDS or sum(bool(part[1]) for part in parts) > 1:
        hint = f"It may have {MAX_WORDS} words, and one value with '...'."
        raise ValueError("This phrase is too long.", hint)
    for name, many, among, optional, words, other in parts:
        if other or name in names or name[:1].isdigit():
            hint = "Write a word, one|another, [optional] or a new {value}."
            raise ValueError(f"Did not expect '{other or name}' in a phrase.", hint)
        if name:
            names.append(name)
            within |= {name: among} if among else {}
            pattern += rf"(?P<{name}>(?:\S+ )+)" if many else rf"(?P<{name}>\S+ )"
        elif words not in SMALL_WORDS:
            forms = {form for word in (optional or words).split("|") for form in inflections(word)}
            pattern += f"(?:(?:{'|'.join(sorted(forms))}) )" + "?" * bool(optional)
    _check_values(row.partition("=")[2], names)
    lines = tuple(filter(None, map(str.strip, (found[3] or "").split(";"))))
    return Phrasing(pattern, within, lines, found[4] or "", found[2] or found[5] or "", place)


def _check_values(text: str, names: Iterable[str]) -> None:
    if unknown := {found[1] for found in re.finditer(_VALUE, text)}.difference(names):
        raise ValueError(f"There is no value '{min(unknown)}' here.", f"Use: {', '.join(names)}.")
