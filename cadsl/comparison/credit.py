"""Shares out what comes of an incident among its rolls.

A roll answers for what follows it, until another contest begins. A roll with a target of its own
is a contest alone. Those without one are set against each other, and so share theirs.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cadsl.comparison.results import Expected, RatedRoller
from cadsl.odds.branches import Sums

Count = tuple[str, str | None]  # a measure, and the side that it counts for


class Attempt(NamedTuple):
    """A roll that adds an attribute, as it is noted among the counts of a branch."""

    who: str
    purpose: str
    has_target: bool
    ratings: tuple[RatedRoller, ...]


Turn = tuple[Attempt, int]  # and how many like it came before


def credits(branches: Iterable[tuple[Sequence[Count | Attempt], int]]) -> dict[Turn, Expected]:
    """What is to be expected of each roll, given that it is reached. Each branch has a weight."""
    sums: dict[Turn, Expected] = {}
    for steps, chance in branches:
        contest: list[tuple[Attempt, Expected]] = []
        made: list[Attempt] = []
        settled = False
        for step in steps:
            if isinstance(step, Attempt):
                if _begins_contest(step, contest, settled):
                    contest, settled = [], False
                if (own := sums.get(turn := (step, made.count(step)))) is None:
                    own = sums[turn] = Sums()
                    own.under = 0
                own.under += chance
                contest.append((step, own))
                made.append(step)
                continue
            settled = True
            for _, own in contest:
                own[step] = own.get(step, 0) + chance
    return sums


def _begins_contest(
    attempt: Attempt, contest: list[tuple[Attempt, Expected]], settled: bool
) -> bool:
    return attempt.has_target or any(
        other.has_target
        or (other.purpose == attempt.purpose and (settled or other.who == attempt.who))
        for other, _ in contest
    )
