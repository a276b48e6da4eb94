"""How far a mean may lie from the one that endless matches would give."""

import math
from dataclasses import dataclass, field
from statistics import NormalDist

CONFIDENCE = 0.95
FEW = 30  # in fewer, the same difference every time may well be luck
UNSEEN = 3
TIGHTEST = 300  # the number of pairs near which a running interval is at its best


@dataclass
class Spread:
    count: int = 0
    total: float = 0
    squares: float = 0

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value

    @property
    def variance(self) -> float:
        spread = self.squares - self.total**2 / self.count if self.count else 0
        return spread / (self.count - 1) if spread > 1e-9 * self.squares else 0

    def margin(self) -> float | None:
        """For a count that was fixed beforehand. With no spread at all, it is the rule of three."""
        if self.variance:
            return student(self.count - 1) * math.sqrt(self.variance / self.count)
        return 3 / self.count if self.count >= FEW else None

    def running_margin(self) -> float | None:
        """It holds at every count at once, so play may stop whenever it likes.

        This is the asymptotic confidence sequence with a normal mixture. The variance allows for
        a few more differences of 1, in case a rare one has yet to be seen.
        """
        if self.count < FEW:
            return None
        doubt = -2 * math.log(1 - CONFIDENCE)
        weight = self.count * (doubt + math.log(doubt + 1)) / TIGHTEST
        width = (1 + 1 / weight) * (doubt + math.log(1 + weight))
        return math.sqrt((self.variance + UNSEEN / self.count) * width / self.count)


@dataclass
class Blend:
    """Differences between paired matches, with as much of their luck put back as narrows them.

    Taking all of it out can widen an interval: a pair shares its dice, so their luck partly cancels
    already, and bad luck with one roll often earns another. The share is fitted to the earlier
    pairs alone. Luck averages 0 whatever they were, so the mean and both margins stay valid.
    """

    blended: Spread = field(default_factory=Spread)
    actual: Spread = field(default_factory=Spread)
    luck: Spread = field(default_factory=Spread)
    products: float = 0  # of each luck and the difference without it

    def add(self, actual: float, evened: float) -> None:
        luck = actual - evened
        self.blended.add(round(evened + self._share() * luck, 9))
        self.actual.add(actual)
        self.luck.add(luck)
        self.products += evened * luck

    def _share(self) -> float:
        """By least squares, leaning to none until some luck has been seen."""
        luck, count = self.luck, self.luck.count or 1
        together = self.products - (self.actual.total - luck.total) * luck.total / count
        return min(max(-together / (luck.variance * (count - 1) + UNSEEN), 0), 1)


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
