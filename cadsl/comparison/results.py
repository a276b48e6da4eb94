"""What a comparison finds, as plain data. The views and reports only lay it out."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from cadsl.faults import Fault
from cadsl.judging.verdict import Grounds
from cadsl.odds.branches import Sums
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
    """`reaches` lists the other rules that use the very declarations that differ."""

    rule: str
    title: str
    kind: Literal["added", "amended", "repealed"]
    logic: bool
    amendments: tuple[Amendment, ...]
    text_before: str
    text_after: str
    logic_before: str  # only the declarations that differ
    logic_after: str
    reaches: tuple[str, ...] = ()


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
    """What an incident comes to under the version with this `title`. `grounds` can word it anew.

    `state` is the position of which it speaks, before any side is handed play.
    """

    title: str
    text: str
    grounds: Grounds
    state: Columns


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
    role: str = ""  # of the side whose line only one version allows, if it can be told


# What one version leads one to expect of an opportunity, by measure and side.
Expected = Sums[tuple[str, str | None]]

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
    """`sums` is keyed by measure, by whom it is, and by version: 0 before, and 1 after."""

    opportunities: int = 0
    sums: Sums[tuple[str, str, int]] = field(default_factory=Sums)

    @property
    def shifts(self) -> dict[tuple[str, str], Shift]:
        """By measure and by whom it is: for the roller's side, against, or both."""
        sums, under = self.sums, self.sums.under
        return {
            key: Shift(*(Fraction(sums.get((*key, version), 0), under) for version in (0, 1)))
            for key in dict.fromkeys(each[:2] for each in sums)
        }

    def add(self, both: tuple[Expected, Expected], whose: Callable[[str | None], str]) -> None:
        self.opportunities += 1
        for version, expected in enumerate(both):
            found = [((name, whose(side), version), n) for (name, side), n in expected.items()]
            self.sums.add(found, 1, expected.under)

    def merge(self, other: "ShiftSums") -> None:
        self.opportunities += other.opportunities
        self.sums.add(other.sums.items(), 1, other.sums.under)


@dataclass
class Expectations:
    """`moved` counts the opportunities at which any chance differs, and `cases` by measure.

    `by_rating` counts rolls, each with what is expected of it given that it is reached.
    """

    total: ShiftSums = field(default_factory=ShiftSums)
    moved: int = 0
    cases: Counter[str] = field(default_factory=Counter)
    by_rating: dict[tuple[str, str, int], ShiftSums] = field(default_factory=dict)

    def enter(self, before: Expected, after: Expected) -> None:
        moved = {
            key[0]
            for key in before | after
            if before.get(key, 0) * after.under != after.get(key, 0) * before.under
        }
        self.moved += bool(moved)
        self.cases.update(moved)
        self.total.add((before, after), lambda _: "")

    def credit(self, roller: RatedRoller, before: Expected, after: Expected) -> None:
        account = self.by_rating.setdefault(roller[:3], ShiftSums())
        account.add((before, after), lambda side: FOR if side == roller.side else AGAINST)

    def merge(self, other: "Expectations") -> None:
        self.total.merge(other.total)
        self.moved += other.moved
        self.cases += other.cases
        for key, account in other.by_rating.items():
            self.by_rating.setdefault(key, ShiftSums()).merge(account)


class Compared(NamedTuple):
    """One log. If it has `faults` it could not be used, and all else is empty.

    Changed logic ran in the incidents `reached`, and could make a difference in those `in_play`.
    The chances of the `unreckoned` could not be worked out. `share` is the part that was compared
    of its `length` in inputs. `words` are the verbs and the pieces' values that it uses. A log that
    is pinned to a `release` names it, if it was measured on today's rules.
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
    reached: int = 0
    length: int = 0
    share: Fraction = Fraction(1)
    words: frozenset[str] = frozenset()
    release: str = ""
