"""The chances of what the rolls now due will bring, up to the next required choice."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import TypeVar

from cadsl.odds.reckoner import MAX_OUTCOMES, Reckoner
from cadsl_engine.errors import Refused
from cadsl_engine.events import RawEvent
from cadsl_engine.log_source import LogSource
from cadsl_engine.match import Match
from cadsl_engine.play import Play
from cadsl_engine.questions import Face, Roll, Waiting

T = TypeVar("T", bound=Hashable)


def chances(
    play: Play,
    read: Callable[[Match], T],
    most: int = MAX_OUTCOMES,
    *,
    dice: int | None = None,
    until: Callable[[RawEvent], bool] | None = None,
) -> dict[T, Fraction]:
    """The chance of each thing that `read` finds in the state, likeliest first.

    Play also stops short of any roll after so many `dice`, and at any event that passes the test
    `until`. Raises `TooManyOutcomes` past the limits. Either way, `play` is left as it was.
    """
    match = play.match
    observer, relied = match.observer, dict(match.relied)
    reckoner = _UntilEvent(match, most)
    reckoner.until, reckoner.line = until, play.inputs[-1].line if play.inputs else 0
    match.observe(reckoner)
    try:
        found = reckoner.chances(_Dealer(play, reckoner, dice), lambda: read(match))
    finally:
        match.observe(observer)
        reckoner.unknowns.forget()
        vars(reckoner).clear()  # it and its dealer hold each other, and so would hold the match
        play.settle()
        match.relied = relied
    ranked = sorted(found.items(), key=lambda pair: (-pair[1], str(pair[0][1])))
    return {value: chance for (_, value), chance in ranked}


class _UntilEvent(Reckoner):
    until: Callable[[RawEvent], bool] | None
    line: int

    def event(self, event: RawEvent) -> None:
        if self.until and event[2] == self.line and self.until(event):
            raise Waiting


class _Dealer(LogSource):
    """The log's last lines, and then every die. It can return only to the start or past the end."""

    def __init__(self, play: Play, reckoner: Reckoner, dice: int | None) -> None:
        super().__init__(play.match, play.inputs, play.bookmark)
        self.reckoner, self.dice, self.left = reckoner, dice, dice

    @property
    def place(self) -> tuple[str | None, int | None, int] | None:
        past_the_end = self.cursor == len(self.inputs)
        return (self.decliner, self.left, self.match.line) if past_the_end else None

    @place.setter
    def place(self, place: tuple[str | None, int | None, int] | None) -> None:
        start = self.bookmarks[0]
        decliner, self.left, self.match.line = place or (start.decliner, self.dice, self.match.line)
        self.seek(len(self.inputs) if place else start.cursor, decliner)

    def unrolled(self, roll: Roll) -> Face:
        if self.left == 0:
            raise Waiting
        face = self.reckoner.cast(roll)
        self.left = self.left and self.left - 1
        return face

    def stopped(self, refusal: Refused | None) -> None:
        if refusal is not None:
            raise refusal
