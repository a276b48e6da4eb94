"""What a comparison finds, as plain data. The views and reports only lay it out."""

from fractions import Fraction
from typing import Literal, NamedTuple

from cadsl.comparison.ledger import Ledger
from cadsl.faults import Fault
from cadsl_engine.events import RawEvent
from cadsl_engine.inputs import Input
from cadsl_engine.values import Value

Kind = Literal["different", "illegal", "legal", "may-differ", "needs-roll", "not-comparable"]

# `columns[column][key]`, as `cadsl.fold` gives them.
Columns = dict[str, dict[str, Value]]


class Rules(NamedTuple):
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


class Outcome(NamedTuple):
    """How an incident ends under one version; where dice are open, one likely way.

    `story` tells all of it, and `summary` the part that sets it apart. `facts` and `statistics`
    hold what differs from the other version. `odds` covers all ways, for the facts that vary.
    """

    rules: Rules
    summary: str
    story: tuple[str, ...]
    facts: dict[str, str]
    statistics: dict[str, dict[str, int]]
    odds: dict[str, dict[str, Fraction]]
    refusal: Refusal | None
    state: Columns


class Incident(NamedTuple):
    """One that is not judged the same. `chance` is that its outcome differs.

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
    before: Outcome | None
    after: Outcome | None
    note: str
    weight: Fraction
    position: Columns
    inputs: tuple[Input, ...] = ()  # as recorded, like the events that came of them
    events: tuple[RawEvent, ...] = ()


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
    incidents: tuple[Incident, ...] = ()
    ledger: Ledger | None = None
    unreckoned: int = 0
    notes: tuple[str, ...] = ()
    baseline: str = ""
