"""One of many matches, as a job that can be sent to another process."""

from typing import NamedTuple

from cadsl.bots.simulation import Start, play_match
from cadsl.judging.narration import statistics
from cadsl.workers import Parcel


class SeededMatch(NamedTuple):
    seed: int
    text: str
    statistics: dict[str, dict[str, int]]
    stuck: str | None


class Series(NamedTuple):
    """Matches that differ only in their seeds."""

    parcel: Parcel
    game: str
    version: str
    overlays: tuple[str, ...]
    start: Start
    bot: str
    pinned: bool

    def play(self, seed: int) -> SeededMatch:
        rulebook = self.parcel.load(self.game, self.version, self.overlays)
        text, match, stuck = play_match(rulebook, seed, self.start, self.bot, pinned=self.pinned)
        return SeededMatch(seed, text, statistics(match), stuck)
