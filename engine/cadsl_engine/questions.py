"""The one seam between the rules and the world: the rules ask, and a source answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from cadsl_engine.dice import Die
from cadsl_engine.inputs import Input
from cadsl_engine.program import Verb
from cadsl_engine.values import Terms, Value

FORCED, DECLINABLE, OPTIONAL = "forced", "unless declined", "if wanted"

# Answers to a forced roll that was waived: it has an outcome, but no face.
UNROLLED = MADE, FAILED = "(made)", "(failed)"

# A face, or None for a roll that is declined. Whoever works out chances may give a face and its
# number that stand for several: that makes no event, and the engine never looks into them.
Face = str | tuple[Value, Value] | None

# A verb, those who may use it, and the values that the asking rule hands to it.
Option = tuple[Verb, tuple[str | None, ...], tuple[Value, ...]]

# The option taken, and its arguments with the actor first.
Answer = tuple[int, tuple[Value, ...]]


class Choice(NamedTuple):
    rule: str
    required: bool
    options: tuple[Option, ...]


@dataclass(slots=True, eq=False, repr=False)  # slots are read far faster than a named tuple
class Roll:
    """A die that is wanted. A `check` tells the rules only whether it succeeded.

    `terms` and `succeeds` are worked out on demand, so that a roll nobody makes needs no attribute.
    """

    rule: str
    who: str
    purpose: str
    die: Die
    due: str
    check: bool
    terms: Callable[[], Terms] | None
    succeeds: Callable[[int, int], bool] | None
    routine: str  # the one in which it is written

    def needed(self, bonus: int) -> tuple[str, ...] | None:
        """The faces that succeed, or None if the roll has no target."""
        if self.succeeds is None:
            return None
        values = self.die.values.items()
        return tuple([face for face, die in values if self.succeeds(die, die + bonus)])


class Waiting(Exception):
    """The source has no answer yet."""


class AnswerSource(Protocol):
    """A log, a bot, a browser, or the enumeration of every outcome."""

    def between_phases(self) -> None:
        """The call stack is empty: the state alone says where play stands."""

    def choose(self, choice: Choice) -> Answer | None:
        """Answer a choice, or decline it with None."""

    def roll(self, roll: Roll) -> Face:
        """Give the face that came up, or decline the roll with None."""

    def next_up(self, actors: tuple[str, ...]) -> str:
        """Say which of several, who may go in any order, goes next."""

    @property
    def upcoming(self) -> Input | None:
        """The next input, if it is already known."""

    def bar(self, rule: str, reason: str) -> None:
        """Remember why the next input is out of place, in case no question takes it."""
