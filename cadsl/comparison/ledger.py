"""Sums the exact chances of many opportunities, in all and by the rollers' attributes."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

# What one version leads one to expect of an opportunity, by measure and side.
Expected = dict[tuple[str, str | None], Fraction]

FOR, AGAINST = "for", "against"


class Roller(NamedTuple):
    """One who rolls at an opportunity, and an attribute that he adds."""

    purpose: str
    attribute: str
    rating: int
    side: str | None


class Shift(NamedTuple):
    before: Fraction = Fraction(0)
    after: Fraction = Fraction(0)

    @property
    def change(self) -> Fraction:
        return self.after - self.before


@dataclass
class Account:
    """`shifts` is keyed by measure and by whom it is: for the roller's side, against, or both."""

    opportunities: int = 0
    shifts: dict[tuple[str, str], Shift] = field(default_factory=dict)

    def add(self, key: tuple[str, str], shift: Shift) -> None:
        held = self.shifts.get(key)
        self.shifts[key] = Shift(held[0] + shift[0], held[1] + shift[1]) if held else shift

    def merge(self, other: "Account") -> None:
        self.opportunities += other.opportunities
        for key, shift in other.shifts.items():
            self.add(key, shift)


@dataclass
class Ledger:
    """`moved` counts the opportunities at which any chance differs."""

    total: Account = field(default_factory=Account)
    moved: int = 0
    by_rating: dict[tuple[str, str, int], Account] = field(default_factory=dict)

    def enter(self, before: Expected, after: Expected, rollers: list[Roller]) -> None:
        nothing = Fraction(0)
        shifts = {
            key: Shift(before.get(key, nothing), after.get(key, nothing)) for key in before | after
        }
        self.total.opportunities += 1
        self.moved += any(old != new for old, new in shifts.values())
        for (measure, _), shift in shifts.items():
            self.total.add((measure, ""), shift)
        for roller in rollers:
            account = self.by_rating.setdefault(roller[:3], Account())
            account.opportunities += 1
            for (measure, side), shift in shifts.items():
                account.add((measure, FOR if side == roller.side else AGAINST), shift)

    def merge(self, other: "Ledger") -> None:
        self.total.merge(other.total)
        self.moved += other.moved
        for key, account in other.by_rating.items():
            self.by_rating.setdefault(key, Account()).merge(account)
