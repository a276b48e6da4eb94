"""Faults in what users wrote: each names the place, the cause and, if it can, a way out."""

from collections.abc import Iterable
from typing import NamedTuple

MAX_FAULTS = 100


class Place(NamedTuple):
    """Lines and columns count from 1; a line of 0 means the whole file."""

    file: str
    line: int = 0
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}" if self.line else self.file


class Fault(NamedTuple):
    place: Place
    cause: str
    suggestion: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.cause} {self.suggestion}".rstrip()


class InputError(Exception):
    """A log or a rule file cannot be used. `faults` holds everything found wrong with it."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(sorted(set(faults)))
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def error(place: Place, cause: str, suggestion: str = "") -> InputError:
    return InputError([Fault(place, cause, suggestion)])


def gather(faults: list[Fault], more: Iterable[Fault]) -> None:
    """Add to `faults`, but stop the work once there are more than anyone would read."""
    for fault in more:
        if len(faults) >= MAX_FAULTS:
            last = max(each.place for each in faults)
            cause = f"Stopped after {MAX_FAULTS} faults."
            raise InputError([*faults, Fault(last, cause, "Mend these, and try again.")])
        faults.append(fault)


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """Offer the nearest known word; failing that `otherwise`, or else the words themselves."""
    from difflib import get_close_matches

    words = list(dict.fromkeys(known))
    by_lower = {each.lower(): each for each in words}
    if close := get_close_matches(word[:100].lower(), by_lower, n=1):
        return f"Did you mean '{by_lower[close[0]]}'?"
    if otherwise or not words:
        return otherwise
    return f"Use one of: {', '.join(words[:24])}{', ...' * (len(words) > 24)}."
