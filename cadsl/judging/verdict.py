"""What a replay found, as data. It is rendered elsewhere."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar, cast

from cadsl.language.prose import plain
from cadsl.language.rulebook import Rule
from cadsl_engine.answers import Opening
from cadsl_engine.events import Event, RawEvent

Outcome = Literal["legal", "illegal", "false-claim", "undecided"]
T = TypeVar("T")


class Passage(NamedTuple):
    """One line of the log, and what came of it in plain words."""

    line: int
    text: str
    sentences: tuple[str, ...]
    rests_on: int | None = None  # the last illegal line that the replay went past


class ClaimResult(NamedTuple):
    """`status` is true, false or undecided. A named claim's values are yes and no.

    An undecided one `holds` or not as play stands, and has a `chance` of ending true.
    """

    line: int
    fact: str
    claimed: str
    actual: str
    status: str
    rests_on: int | None = None
    holds: bool = False
    chance: str | None = None


class Breach(NamedTuple):
    """An illegal line. `effect` says what became of it, if the replay went past it."""

    line: int
    rule: str
    reason: str
    text: str
    effect: str | None = None
    rests_on: int | None = None


class Ruling(NamedTuple):
    """`kind` is stands, set or rewind; `reason` is the table's, and `text` says what it did."""

    line: int
    kind: str
    reason: str
    text: str


class Reading(NamedTuple):
    """A point on which the rule texts are silent or disagree, and which this verdict rests on."""

    rule: str
    name: str
    text: str


class Correction(NamedTuple):
    """Something that an earlier revision of the rules misjudged."""

    rule: str
    name: str
    text: str


class OtherRevision(NamedTuple):
    """How the log comes out under the same version in other files, which `rules` names by its pin.

    `revision` is None for today's. `verdict` may also be `unreadable`. `note` says it all in words.
    """

    rules: str
    revision: str | None
    verdict: str
    line: int | None
    rule: str | None
    reason: str | None
    corrections: tuple[Correction, ...]
    note: str

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"corrections": [each._asdict() for each in self.corrections]}


class Otherwise(NamedTuple):
    """How the log comes out with some `switches` the other way.

    They are those of a source's `overlay`, or go against a `reading`, or both. `facts` holds only
    those that would differ. `verdict` may also be `unreadable`. `sentence` says it in words.
    """

    overlay: str | None
    reading: str | None
    switches: tuple[str, ...]
    rule: str
    verdict: str
    line: int | None
    reason: str | None
    facts: dict[str, str]
    sentence: str
    headline: str = ""

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"switches": list(self.switches)}


class Grounds(NamedTuple):
    """All that an `Answer` is worded from, in no language.

    `verdict` may also be `true-claim`, `stands` or `unreadable`. `events` are those of the one
    incident that it is about, and `facts` are as that left them.
    """

    verdict: str = "legal"
    line: int | None = None
    text: str | None = None
    rule: str | None = None
    reason: str | None = None
    events: Sequence[RawEvent] = ()
    facts: Mapping[str, str] = {}
    names: Mapping[str, str] = {}
    pending: Sequence[Opening] = ()
    claim: ClaimResult | None = None
    named: bool = False  # the claim is that something happened, and not about a fact
    doubted: str | None = None  # the piece of whom such a claim cannot be decided
    word: str | None = None  # the verb of a line that was refused
    narrated: Sequence[str] = ()  # the last events as told, where the wording says nothing
    played: bool = True
    notes: Sequence[str] = ()
    relied: Sequence[tuple[str, str]] = ()
    alternatives: Sequence["Alternative"] = ()


class Alternative(NamedTuple):
    """The grounds with some switches, each given with its rule, the other way."""

    overlay: str | None
    switches: tuple[tuple[str, str], ...]
    grounds: Grounds


class Answer(NamedTuple):
    """A verdict in a player's words. Every text is whole sentences, ready to show."""

    verdict: str
    label: str  # such as "Illegal"
    headline: str
    reasons: tuple[str, ...]
    numbers: tuple[str, ...]  # the incident's rolls
    line: int | None
    text: str | None  # that line, as it was written
    rule: str | None
    rule_title: str | None
    rule_text: str | None
    rests_on: tuple[str, ...]  # assumptions and notes
    read_as: tuple[str, ...]  # those of them that only put a loose line into the notation
    readings: tuple[str, ...]
    otherwise: tuple[str, ...]
    next: str | None
    rules: str  # the game and its season
    at_line: str | None  # such as "Line 17: H9 snapshot"
    under_rule: str | None  # such as "Rule: Offside"

    @property
    def tone(self) -> Literal["good", "bad", "open"]:
        if self.verdict in ("illegal", "false-claim"):
            return "bad"
        return "good" if self.verdict in ("legal", "true-claim") else "open"

    @property
    def caveats(self) -> list[str]:
        """What it rests on, for a reader who does not have the log before him."""
        return [each for each in self.rests_on if each not in self.read_as]

    def as_json(self) -> dict[str, Any]:
        parts = self._asdict().items()
        return {k: list(v) if isinstance(v, tuple) else v for k, v in parts} | {"tone": self.tone}


@dataclass(frozen=True)
class Verdict:
    """`line`, `rule`, `reason`, `text` and `citation` are None when the log is legal.

    After an illegal line, everything else describes play as it stood just before that line;
    or, if the replay `kept_going`, as it stood at the end.
    """

    verdict: Outcome
    line: int | None
    rule: str | None
    reason: str | None
    facts: dict[str, str]
    changed: dict[str, str]  # the facts that differ from those of the position
    text: str | None
    citation: Rule | None = field(repr=False)
    file: str
    game: str
    version: str
    overlays: tuple[str, ...]
    hash: str
    names: dict[str, str] = field(repr=False)
    numbers: tuple[str, ...]
    pending: tuple[Opening, ...] = field(repr=False)
    claims: tuple[ClaimResult, ...]
    readings: tuple[Reading, ...] = field(repr=False)
    notes: tuple[str, ...]
    statistics: dict[str, dict[str, int]] = field(repr=False)
    story: tuple[Passage, ...] = field(repr=False)
    events: tuple[Event, ...] = field(repr=False)
    about: dict[str, str] = field(repr=False)  # `title:`, `date:` and the like
    by_bots: bool
    breaches: tuple[Breach, ...]
    rulings: tuple[Ruling, ...]
    suggestions: tuple[str, ...]  # legal lines that the illegal one may have been meant for
    kept_going: bool = False
    revision: str | None = None  # the release whose rule files judged it, unless today's did
    other_revisions: tuple[OtherRevision, ...] = ()  # only those that judge it differently
    otherwise: tuple[Otherwise, ...] = ()
    grounds: Grounds = field(default=Grounds(), repr=False, compare=False)
    answer: Answer = field(default=cast(Answer, None), repr=False)

    @property
    def headline(self) -> str:
        """What the last incident came to, or what was not allowed."""
        return self.answer.headline

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in [*vars(self)]}

    @property
    def upheld(self) -> bool:
        """No line is illegal and no claim is false."""
        return self.verdict in ("legal", "undecided")

    def as_json(self) -> dict[str, Any]:
        """What `cadsl replay --json` prints."""
        cited = self.citation
        return {
            "verdict": self.verdict,
            "headline": self.headline,
            "line": self.line,
            "rule": self.rule,
            "reason": self.reason,
            "facts": self.facts,
            "file": self.file,
            "game": self.game,
            "version": self.version,
            "overlays": list(self.overlays),
            "hash": self.hash,
            "rule_title": cited and cited.title,
            "rule_text": cited and plain(cited.text),
            "numbers": list(self.numbers),
            "pending": [each._asdict() for each in self.pending],
            "claims": [each._asdict() for each in self.claims],
            "readings": [each._asdict() for each in self.readings],
            "notes": list(self.notes),
            "statistics": self.statistics,
            "about": self.about,
            "by_bots": self.by_bots,
            "breaches": [each._asdict() for each in self.breaches],
            "rulings": [each._asdict() for each in self.rulings],
            "suggestions": list(self.suggestions),
            "kept_going": self.kept_going,
            "revision": self.revision,
            "other_revisions": [each.as_json() for each in self.other_revisions],
            "otherwise": [each.as_json() for each in self.otherwise],
            "answer": self.answer.as_json(),
        }


def when_read(work: Callable[[], T]) -> T:
    """Stands for one of a verdict's costly parts, listed below, until it is read."""
    return cast(T, work)


def amended(verdict: Verdict, /, **changes: Any) -> Verdict:
    """As `dataclasses.replace`, but it reads nothing."""
    return Verdict(**vars(verdict) | changes)


def _worked_out_when_read(name: str) -> property:
    def read(verdict: Verdict) -> Any:
        if callable(value := vars(verdict)[name]):
            value = vars(verdict)[name] = value()
        return value

    return property(read, lambda verdict, value: vars(verdict).update({name: value}))


for _name in ("changed", "story", "events", "otherwise", "grounds", "answer"):
    setattr(Verdict, _name, _worked_out_when_read(_name))
