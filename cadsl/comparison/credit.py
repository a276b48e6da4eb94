"""Shares out what comes of an incident among its rolls.

A roll answers for what follows it, until another contest begins. A roll with a target of its own
is a contest alone. Those without one are set against each other, and so share theirs.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from cadsl.comparison.results import Expected, RatedRoller
from cadsl.odds.branches import Sums

Count = tuple[str, str | None]  # a measure, and the side that it counts for


@dataclass(frozen=True, eq=False, slots=True)
class Attempt:
    """A roll that adds an attribute, as it is noted among the counts of a branch."""

    who: str
    purpose: str
    has_target: bool
    ratings: tuple[RatedRoller, ...]


attempt = cache(Attempt)  # makes equal ones one, since they are told apart by identity

Turn = tuple[Attempt, int]  # and how many like it came before
Shares = tuple[tuple[Turn, list[Count]], ...]


def shares(steps: Iterable[Count | Attempt]) -> Shares:
    """What each roll of one branch answers for."""
    found: list[tuple[Turn, list[Count]]] = []
    contest: list[tuple[Attempt, list[Count]]] = []
    made: list[Attempt] = []
    settled = False
    for step in steps:
        if isinstance(step, Attempt):
            if _begins_contest(step, contest, settled):
                contest, settled = [], False
            own: list[Count] = []
            found.append(((step, made.count(step)), own))
            contest.append((step, own))
            made.append(step)
        else:
            settled = True
            for _, own in contest:
                own.append(step)
    return tuple(found)


def credits(branches: Iterable[tuple[Shares, int]]) -> dict[Turn, Expected]:
    """What is to be expected of each roll, given that it is reached. Each branch has a weight."""
    sums: dict[Turn, Expected] = {}
    for rolls, chance in branches:
        for turn, counts in rolls:
            if (own := sums.get(turn)) is None:
                own = sums[turn] = Sums()
                own.under = 0
            own.under += chance
            for count in counts:
                own[count] = own.get(count, 0) + chance
    return sums


def _begins_contest(
    attempt: Attempt, contest: list[tuple[Attempt, list[Count]]], settled: bool
) -> bool:
    return attempt.has_target or any(
        other.has_target
        or (other.purpose == attempt.purpose and (settled or other.who == attempt.who))
        for other, _ in contest
    )
