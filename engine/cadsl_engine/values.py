"""Values in play, and how they read.

Every value is plain and immutable: a number, a truth, None, a string (a piece, a side, a word) or
a tuple (a cell, a list, a record). So state copies cheaply and events need no rules to be read.
"""

from collections.abc import Sequence
from typing import Any

Value = Any
Cell = tuple[int, int]
Terms = tuple[tuple[str, int], ...]


def show(value: Value) -> str:
    """Spell a single value as the notation does."""
    if isinstance(value, tuple):
        return f"{value[0]},{value[1]}"
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def listed(words: Sequence[str], joiner: str = "and") -> str:
    """Spell a list as a sentence would: `a, b and c`."""
    if len(words) < 2:
        return words[0] if words else "none"
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}"


def show_list(values: tuple[Value, ...]) -> str:
    return listed([show(value) for value in values])


def show_terms(terms: Terms) -> str:
    return ", ".join(f"{name} {amount}" for name, amount in terms)
