"""What a comparison finds, as plain data. The views and reports only lay it out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from cadsl.faults import Fault
from cadsl.judging.verdict import Grounds
from cadsl_engine.events import RawEvent
from cadsl_engine.inputs import Input
from cadsl_engine.values import Value

Kind = Literal["different", "illegal", "legal", "may-differ", "needs-roll", "not-comparable"]

# `columns[column][key]`, as `cadsl.fold` gives them.
Columns = dict[str, dict[str, Value]]


class RulesNamed(NamedTuple):
    """Enough to load a rulebook again."""

    game: str
    version: str
    overlays: tuple[str, ...]
    label: str
    hash: str


class Amendment(NamedTuple):
    """An `undone` amendment is part of the first version and not of the second."""

    rule: str
    version: str
    date: str | None
    reason: str
    undone: bool


class RuleChange(NamedTuple):
    """`reaches` gives each rule that calls on this one, and through how many steps."""

    rule: str
    title: str
    kind: Literal["added", "amended", "repealed"]
    logic: bool
    amendments: tuple[Amendment, ...]
    text_before: str
    text_after: str
    logic_before: str  # only the declarations that differ
    logic_after: str
    reaches: dict[str, int]


class Refusal(NamedTuple):
    line: int
    rule: str
    reason: str


class Ending(NamedTuple):
    """How an incident ends under one version; where dice are open, one likely way.

    `story` tells all of it, and `summary` the part that sets it apart. `facts` and `statistics`
    hold what differs from the other version. `odds` covers all ways, for the facts that vary.
    """

    rules: RulesNamed
    summary: str
    story: tuple[str, ...]
    facts: dict[str, str]
    statistics: dict[str, dict[str, int]]
    odds: dict[str, dict[str, Fraction]]
    refusal: Refusal | None
    state: Columns


class Headline(NamedTuple):
    """What an incident comes to under the version with this `title`. `grounds` can word it anew."""

    title: str
    text: str
    grounds: Grounds


class Difference(NamedTuple):
    """An incident that is not judged the same. `chance` is that its outcome differs.

    `rule` is the changed rule most to blame, if known. `weight` ranks incidents by how telling
    they are, and `position` is where this one began. One that is `not-comparable` has no outcomes.
    """

    file: str
    line: int
    text: str
    lines: tuple[int, int]
    kind: Kind
    rule: str | None
    amendments: tuple[Amendment, ...]
    chance: Fraction
    before: Ending | None
    after: Ending | None
    note: str
    weight: Fraction
    position: Columns
    inputs: tuple[Input, ...] = ()  # as recorded, like the events that came of them
    events: tuple[RawEvent, ...] = ()
    headlines: tuple[Headline, ...] = ()  # before and after; none if nothing is certain


# What one version leads one to expect of an opportunity, by measure and side.
Expected = dict[tuple[str, str | None], Fraction]

FOR, AGAINST = "for", "against"


class RatedRoller(NamedTuple):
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
class ShiftSums:
    """`shifts` is keyed by measure and by whom it is: for the roller's side, against, or both."""

    opportunities: int = 0
    shifts: dict[tuple[str, str], Shift] = field(default_factory=dict)

    def add(self, key: tuple[str, str], shift: Shift) -> None:
        held = self.shifts.get(key)
        self.shifts[key] = Shift(held[0] + shift[0], held[1] + shift[1]) if held else shift

    def merge(self, other: "ShiftSums") -> None:
        self.opportunities += other.opportunities
        for key, shift in other.shifts.items():
            self.add(key, shift)


@dataclass
class Expectations:
    """`moved` counts the opportunities at which any chance differs."""

    total: ShiftSums = field(default_factory=ShiftSums)
    moved: int = 0
    by_rating: dict[tuple[str, str, int], ShiftSums] = field(default_factory=dict)

    def enter(self, before: Expected, after: Expected, rollers: Iterable[RatedRoller]) -> None:
        nothing = Fraction(0)
        shifts = {
            key: Shift(before.get(key, nothing), after.get(key, nothing)) for key in before | after
        }
        self.total.opportunities += 1
        self.moved += any(old != new for old, new in shifts.values())
        for (measure, _), shift in shifts.items():
            self.total.add((measure, ""), shift)
        for roller in rollers:
            account = self.by_rating.setdefault(roller[:3], ShiftSums())
            account.opportunities += 1
            for (measure, side), shift in shifts.items():
                account.add((measure, FOR if side == roller.side else AGAINST), shift)

    def merge(self, other: "Expectations") -> None:
        self.total.merge(other.total)
        self.moved += other.moved
        for key, account in other.by_rating.items():
            self.by_rating.setdefault(key, ShiftSums()).merge(account)


class Compared(NamedTuple):
    """One log. If it has `faults` it could not be used, and all else is empty.

    `in_play` counts the incidents in which changed logic ran, and `unreckoned` those of them whose
    chances could not be worked out.
    """

    file: str
    faults: tuple[Fault, ...] = ()
    by_bots: bool = False
    examined: int = 0
    in_play: int = 0
    incidents: tuple[Difference, ...] = ()
    expectations: Expectations | None = None
    unreckoned: int = 0
    notes: tuple[str, ...] = ()
    baseline: str = ""
