"""One of many matches, as a job that can be sent to another process."""

from dataclasses import dataclass, field
from types import CodeType
from typing import NamedTuple

from cadsl.bots.simulation import Opened, Start, open_start, play_match
from cadsl.judging.narration import statistics
from cadsl.workers import Parcel
from cadsl_engine import builds


class SeededMatch(NamedTuple):
    seed: int
    text: str
    statistics: dict[str, dict[str, int]]
    stuck: str | None


@dataclass
class BotMatches:
    """Matches that differ only in their seeds."""

    parcel: Parcel
    game: str
    version: str
    overlays: tuple[str, ...]
    start: Start
    bot: str
    pinned: bool
    _spare: list[tuple[CodeType, Opened]] = field(default_factory=list)  # threads take one each

    def play(self, seed: int) -> SeededMatch:
        rulebook = self.parcel.load(self.game, self.version, self.overlays)
        build = builds.module(rulebook.program, observed=False)
        try:
            made_from, opened = self._spare.pop()
        except IndexError:
            made_from = None
        if made_from is not build:  # a faster one is made once enough has been played
            opened = open_start(rulebook, self.start)
            opened[1].match.records_state = bool(opened[1].inputs)  # one may be a ruling
            opened[1].match.notes_readings = False
        text, match, stuck = play_match(
            rulebook, seed, self.start, self.bot, pinned=self.pinned, opened=opened
        )
        played = SeededMatch(seed, text, statistics(match), stuck)
        self._spare.append((build, opened))
        return played
