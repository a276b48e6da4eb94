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
    rolls: int
    is_range: bool  # whether they are several, and none between them is left out
    is_all: bool  # whether no other rating rolled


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
    rolls = by_roll(expectations).items()
    found = [stake for roll, accounts in rolls for stake in _stakes(roll, accounts, topics)]

    def order(stake: Stake) -> tuple[bool, int, bool, Fraction]:
        """By the change at one roll, but a roll that is rare beside its rivals comes after them."""
        rivals = (s for s in found if (s.measure, s.gain) == (stake.measure, stake.gain))
        rare = any(abs(s.change) * s.rolls > 4 * abs(stake.change) * stake.rolls for s in rivals)
        return stake.rolls < HANDFUL, topics[stake.measure].rank, rare, -abs(stake.change)

    found = sorted(found, key=order)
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
        ranked = sorted((n for n in sizes if sizes[n] >= VISIBLE), key=lambda n: -sizes[n])
        ratings, together = [], ShiftSums()
        for rating in ranked:
            # Those with half the most, and then the next until there are enough rolls to go by.
            if sizes[rating] * 2 >= sizes[ranked[0]] or together.opportunities < HANDFUL:
                ratings.append(rating)
                together.merge(accounts[rating])
        if ratings:
            whose = roll[0], roll[1], tuple(sorted(ratings))
            spanned = sum(min(ratings) <= rating <= max(ratings) for rating in accounts)
            is_range = spanned == len(ratings) > 2
            what = key[0], key[1] == FOR, per_roll(together, key)
            spread = is_range, len(ratings) == len(accounts)
            found.append(Stake(*(*whose, *what, gain, together.opportunities, *spread)))
    return found
