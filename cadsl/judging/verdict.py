"""What a replay found, as data. It is rendered elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar, cast

from cadsl.language.prose import plain
from cadsl.language.rulebook import Rule
from cadsl_engine.answers import Opening
from cadsl_engine.events import Event

Outcome = Literal["legal", "illegal", "false-claim", "undecided"]
T = TypeVar("T")


class Passage(NamedTuple):
    """One line of the log, and what came of it in plain words."""

    line: int
    text: str
    sentences: tuple[str, ...]
    rests_on: int | None = None  # the last illegal line that the replay went past


class ClaimResult(NamedTuple):
    """`status` is true, false or undecided."""

    line: int
    fact: str
    claimed: str
    actual: str
    status: str
    rests_on: int | None = None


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

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"switches": list(self.switches)}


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
        }


def when_read(work: Callable[[], T]) -> T:
    """Stands for a verdict's `changed`, `story`, `events` or `otherwise` until it is read."""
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


for _name in ("changed", "story", "events", "otherwise"):
    setattr(Verdict, _name, _worked_out_when_read(_name))
