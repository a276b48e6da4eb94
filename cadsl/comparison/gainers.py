"""Which ratings gain most by a change, and which lose most."""

from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from cadsl.comparison.results import FOR, Expectations, ShiftSums
from cadsl.comparison.topics import Topics

HANDFUL = 5  # a figure that rests on fewer cases is not picked out, if there are better
VISIBLE = Fraction(1, 2_000)  # the least change at one roll that a table shows
SLIGHT = Fraction(1, 10)  # of the largest change at a roll; a lesser one is passed over


class Stake(NamedTuple):
    """What some ratings stand to gain or lose: the `change` in a measure at each of their rolls."""

    purpose: str
    attribute: str
    ratings: tuple[int, ...]
    measure: str
    own: bool  # whether the measure is counted for the roller's side
    change: Fraction
    gain: bool


def by_roll(expectations: Expectations) -> dict[tuple[str, str], dict[int, ShiftSums]]:
    """For each purpose and attribute, the account of each rating."""
    groups = groupby(sorted(expectations.by_rating), key=lambda key: key[:2])
    return {roll: {key[2]: expectations.by_rating[key] for key in keys} for roll, keys in groups}


def per_roll(account: ShiftSums, key: tuple[str, str]) -> Fraction:
    return (account.shifts[key].change if key in account.shifts else Fraction(0)) / (
        account.opportunities
    )


def stakes(expectations: Expectations, topics: Topics) -> tuple[Stake | None, Stake | None]:
    """The weightiest gain, and the weightiest loss."""
    rolls = by_roll(expectations)
    solid = {
        roll: {rating: each for rating, each in accounts.items() if each.opportunities >= HANDFUL}
        for roll, accounts in rolls.items()
    }
    for chosen in (solid, rolls):
        found = [stake for roll, each in chosen.items() for stake in _stakes(roll, each, topics)]
        found.sort(key=lambda each: (topics[each.measure].rank, not each.own, -abs(each.change)))
        if found:
            break
    gains, losses = ([each for each in found if each.gain == gain] for gain in (True, False))
    return next(iter(gains), None), next(iter(losses), None)


def _stakes(roll: tuple[str, str], accounts: dict[int, ShiftSums], topics: Topics) -> list[Stake]:
    moved: dict[tuple[str, str], Fraction] = {}
    for account in accounts.values():
        for key, shift in account.shifts.items():
            moved[key] = moved.get(key, Fraction(0)) + abs(shift.change)
    least = SLIGHT * max(moved.values(), default=0)
    keys = [key for key, size in moved.items() if size and size >= least]
    if not keys:
        return []
    key = min(keys, key=lambda key: (topics[key[0]].rank, -moved[key], key[1] != FOR, key))
    # Where the rules say nothing, more of a thing is taken for a gain.
    sign = (topics[key[0]].sign or 1) * (1 if key[1] == FOR else -1)
    found = []
    for gain in (True, False):
        sizes = {n: per_roll(a, key) * (sign if gain else -sign) for n, a in accounts.items()}
        if (most := max(sizes.values())) >= VISIBLE:
            ratings, together = tuple(n for n in sizes if sizes[n] * 2 >= most), ShiftSums()
            for rating in ratings:
                together.merge(accounts[rating])
            change = per_roll(together, key)
            found.append(Stake(*roll, ratings, key[0], key[1] == FOR, change, gain))
    return found
