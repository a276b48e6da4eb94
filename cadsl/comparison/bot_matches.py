"""Whole matches by bots under two versions, on the same seeds."""

import math
from collections.abc import Iterable
from statistics import NormalDist
from typing import NamedTuple

from cadsl.bots.batch import BotMatches

CONFIDENCE = 0.95
FEW = 30  # pairs; in fewer, the same difference every time may well be luck

# For each statistic, its total in one match under each version; None if either did not finish.
Pair = dict[str, tuple[int, int]] | None


class Effect(NamedTuple):
    """Means for one match. `low` and `high` bound the change, if the pairs show how it varies."""

    measure: str
    before: float
    after: float
    change: float
    low: float | None
    high: float | None

    @property
    def clear(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)


class Simulated(NamedTuple):
    """`pairs` were played to the end under both versions; `unfinished` ones are left out."""

    first_seed: int
    pairs: int
    unfinished: int
    effects: tuple[Effect, ...]


class PairedSeries(NamedTuple):
    before: BotMatches
    after: BotMatches

    def play(self, seed: int) -> Pair:
        old, new = self.before.play(seed), self.after.play(seed)
        if old.stuck or new.stuck:
            return None
        return {
            title: (sum(sides.values()), sum(new.statistics[title].values()))
            for title, sides in old.statistics.items()
            if title in new.statistics
        }


def summarise(pairs: Iterable[Pair], first_seed: int) -> Simulated:
    """Sums stay whole numbers to the last, so the order of the pairs cannot matter."""
    sums: dict[str, tuple[int, int, int]] = {}
    count = unfinished = 0
    for pair in pairs:
        count += pair is not None
        unfinished += pair is None
        for title, (old, new) in (pair or {}).items():
            before, after, squares = sums.get(title, (0, 0, 0))
            sums[title] = before + old, after + new, squares + (new - old) ** 2
    effects = []
    for title, (before, after, squares) in sums.items():
        change = (after - before) / count
        low = high = None
        if (spread := count * squares - (after - before) ** 2) or count >= FEW:
            variance = spread / (count * (count - 1))
            margin = student(count - 1) * math.sqrt(variance / count)
            low, high = change - margin, change + margin
        effects.append(Effect(title, before / count, after / count, change, low, high))
    return Simulated(first_seed, count, unfinished, tuple(effects))


def student(freedom: int) -> float:
    """The two-sided point of Student's t: exact for 1 and 2 degrees, then by Fisher's series."""
    if freedom == 1:
        return math.tan(math.pi * CONFIDENCE / 2)
    if freedom == 2:
        return CONFIDENCE * math.sqrt(2 / (1 - CONFIDENCE**2))
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / float(freedom**power) for power, term in enumerate(terms, 1))
