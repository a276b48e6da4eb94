"""What a match is made of: a starting position, then inputs."""

from dataclasses import dataclass
from typing import NamedTuple

from cadsl_engine.values import Value

ROLLS = "rolls"
DECLINES = "declines"


class Entrant(NamedTuple):
    """A piece as the position lists it."""

    line: int
    id: str
    side: str | None
    kind: str
    values: dict[str, Value]


class Setting(NamedTuple):
    """A header line of the position."""

    line: int
    header: str
    arguments: tuple[Value, ...]


class Position(NamedTuple):
    """`line` is the position's last line, on which a fault of the whole is reported."""

    line: int
    names: dict[str, str]
    entrants: tuple[Entrant, ...]
    settings: tuple[Setting, ...]
    carried: tuple[tuple[str, str, Value], ...] = ()  # column, key, value: from earlier matches


@dataclass(slots=True)  # slots are read far faster than a named tuple
class Input:
    """One choice or one die.

    Several verbs may share a word, so `shapes` holds the arguments under each verb shape that the
    line fits. A die's face is under `rolls`.
    """

    line: int
    who: str | None
    word: str
    shapes: dict[str, tuple[Value, ...]]
