"""Respells what a loosely typed line says about a piece: short words, and words run together."""

import re
from collections.abc import Mapping, Sequence

from cadsl.logs.arguments import read_cell
from cadsl.logs.tidy import detail_words
from cadsl_engine.program import Program
from cadsl_engine.state import AT

SHORTEST = 3  # letters of an attribute that can stand for it

_IDLE = ("a", "an", "and", "already", "has", "his", "her", "is", "of", "on", "the", "with", "-")


def details(said: Sequence[str], program: Program, words: Mapping[str, str]) -> list[str]:
    """`said` follows the id, and `words` are the game's other ways to say a detail."""
    known = detail_words(program)
    parts = [part for word in said for part in _parts(word)]
    found: list[str] = []
    for word, following in zip(parts, [*parts[1:], ""], strict=False):
        lower = word.lower()
        meant = words.get(lower, "").split()
        longer = [n for n in program.roster.attributes if n.replace("-", "").startswith(lower)]
        if read_cell(word) and found[-1:] != [AT]:
            found += [AT, word]
        elif meant and meant[0] in known and not (meant[1:] and following.isdigit()):
            found += meant
        elif following.isdigit() and len(lower) >= SHORTEST and len(longer) == 1:
            found += longer
        elif word not in _IDLE:
            found.append(word)
    return found


def _parts(word: str) -> list[str]:
    if word.startswith('"'):
        return [word]
    joined = re.fullmatch(r"([A-Za-z-]{3,}):?(\d)", word := word.strip("()"))
    return [*joined.groups()] if joined else [word] * bool(word)
