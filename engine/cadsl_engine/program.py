"""One version of one game, compiled: its code, and what the code declares."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cadsl_engine.dice import Die
from cadsl_engine.values import Value

CODE_FILE = "<rules>"  # the file name under which rule code shows in a traceback
REBIND = "rebind"  # the function of a plain build that ties it to a new match
FIRST_PHASE = "start"
ROLL, SIDE_OF, DUE = "Roll", "side", "due"  # the signs that no rule file declares
SUMMARY_KINDS = ("gain", "loss", "summary", "handover")  # of wording, for a proposal's report


class Slot(NamedTuple):
    """A typed argument. `kind` is int, bool, text, cell, place, piece, side, actor or choice."""

    name: str
    kind: str
    many: bool = False
    words: tuple[str, ...] = ()


# One written word: fixed text and slots in turn, such as ("for",) or (home, "-", away).
Word = tuple[str | Slot, ...]


@dataclass(slots=True)  # slots are read far faster than a named tuple
class Verb:
    """A kind of input. Verbs that are written alike share a `shape`.

    `guards[n]` runs the `require` clauses that the actor and the first n arguments can settle.
    """

    name: str
    rule: str
    word: str
    shape: str
    actor: Slot | None
    slots: tuple[Slot, ...]
    written: tuple[Word, ...]
    run: str
    guards: tuple[str, ...]
    candidates: dict[str, str]  # for an argument, the routine that gives the values worth trying
    anytime: bool


class Header(NamedTuple):
    name: str
    rule: str
    slots: tuple[Slot, ...]
    written: tuple[Word, ...]
    run: str


class Field(NamedTuple):
    """State of the match, of each piece or of each side. A position may state a `given` one."""

    slot: Slot
    rule: str
    owner: str
    default: Value
    given: bool
    missing: str | None
    carried: bool = False  # from one match of a series to the next


class Fact(NamedTuple):
    """Something that can be claimed; `written` is how its value is spelled."""

    name: str
    rule: str
    per_piece: bool
    written: tuple[Word, ...]
    run: str


class Happening(NamedTuple):
    """A declared event. A `note` is not part of the story: it is a `remark`, or else silent."""

    name: str
    arguments: tuple[str, ...]
    narrate: str
    note: bool
    remark: bool = False


class Drawn(NamedTuple):
    """A `draw` line. With no formula to `run`, it names a region, a marker's state or a side."""

    name: str
    style: str
    colour: str
    run: str | None = None
    radius: int = 0
    words: tuple[str, ...] = ()  # of the verbs for which a path is drawn
    title: str = ""  # in a key, if not its name
    rules: tuple[str, ...] = ()  # in whose pictures alone it is drawn


class Reported(NamedTuple):
    """A `report` line: the part that some facts or events play in a match report."""

    title: str
    role: str
    colour: str | None
    names: tuple[str, ...]


class Sign(NamedTuple):
    """One test of a wording line: an event, a fact or a comparison, which may have to be `absent`.

    A value in double quotes is fixed. Any other is a name for whatever stands there.
    """

    name: str
    values: tuple[str, ...]
    absent: bool = False


class WordingLine(NamedTuple):
    """A line of a `wording` block: the `text` for some `names`, or for when its `signs` are met."""

    kind: str
    text: str
    names: tuple[str, ...] = ()
    signs: tuple[Sign, ...] = ()
    rule: str | None = None
    opposites: tuple[str, ...] = ()  # of a claim: the names that deny it
    occasions: tuple[str, ...] = ()  # of a claim: the events of incidents that it can be about


class Origin(NamedTuple):
    """Where a statement of the code was written."""

    rule: str
    file: str
    line: int
    column: int


class BoardPlan(NamedTuple):
    kind: str
    cell_name: str
    low: tuple[int, int]
    high: tuple[int, int]


class Roster(NamedTuple):
    """Who takes part. `sides` maps a side to the letters that begin its pieces' ids."""

    rule: str
    sides: dict[str, str]
    neutral: str | None
    officials: tuple[str, ...]
    kinds: dict[str, tuple[str, ...]]
    attributes: dict[str, tuple[int, int]]


class Program(NamedTuple):
    """Routines are named by their generated names in `code`, the text of a Python module.

    It has one statement on each line, and `origins` says where each was written.
    """

    code: str
    origins: Sequence[Origin]
    board: BoardPlan
    roster: Roster
    dice: dict[str, Die]
    fields: dict[str, Field]
    columns: dict[str, str]
    verbs: dict[str, Verb]
    headers: dict[str, Header]
    setups: tuple[tuple[str, bool], ...]  # the routine, and whether it runs for each piece
    phases: dict[str, str]
    facts: dict[str, Fact]
    happenings: dict[str, Happening]
    regions: dict[str, str]
    simple: tuple[str, ...]  # the routines that are given no list, record or region
    tactics: dict[str, str]
    statistics: dict[str, tuple[str, ...]]
    drawing: tuple[Drawn, ...]
    timers: dict[str, int | None]  # by verb: the seconds that it counts down, or None for a clock
    reported: tuple[Reported, ...]
    switches: dict[str, bool]  # read as the rules run, so one can be flipped with no compiling
    # For working out chances: by routine, the names of the procedures that force more than a lone
    # check and tell their callers at most a yes or a no.
    rolling: dict[str, str]
    final: tuple[str, ...]  # those of them that never come back
    formulas: tuple[str, ...]  # the functions that make a number of rolls alone
    announcing: dict[str, tuple[str, ...]]  # the procedures that only emit these events of a roll
    asking: tuple[str, ...]  # the phases that are sure to ask a question before they do anything
    wording: tuple[WordingLine, ...] = ()
    sentences: tuple[str, ...] = ()  # what the rules can say, such as `{piece} has already moved.`
    flipped: dict[str, int] = {}  # noqa: RUF012 - switches taken the other way from this line on
    patch: str = ""  # definitions that replace those of the same names, as in a mutant
