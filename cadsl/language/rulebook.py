"""A compiled version of a game: the program that judges, and the text that it came from."""

from collections.abc import Mapping
from typing import NamedTuple

from cadsl.faults import Fault, Place
from cadsl_engine.program import Program
from cadsl_engine.values import Value

# Members that only a published rulebook or the board reads.
SEARCH_AIDS = ("asked", "synonyms")
AIDS: tuple[str, ...] = ("define", "quick", "sequence", "odds", "lesson", "picture", "part")
AIDS += (*SEARCH_AIDS, "situation", "question", "seldom")


class Example(NamedTuple):
    """An incident in the match notation. `version` is the one whose file holds it."""

    title: str
    log: str
    place: Place
    version: str


class Block(NamedTuple):
    """Prose or an aid as it was written, with no parameter filled in."""

    rule: str
    kind: str
    name: str
    text: str
    place: Place
    version: str


class Change(NamedTuple):
    """`kind` is added, amended or repealed; `logic` is false if only the wording changed."""

    rule: str
    version: str
    kind: str
    reason: str
    logic: bool


class Switch(NamedTuple):
    """A disputed point: what holds with it off and on, and any reading that it goes against."""

    no: str
    yes: str
    against: str


class Rule(NamedTuple):
    """A rule as of one version. Its prose is Markdown with the parameters filled in.

    A link's target is a rule's id. `uses` lists the rules whose logic this one's calls on.
    """

    id: str
    title: str
    chapter: str
    text: str
    readings: dict[str, str]
    examples: tuple[Example, ...]
    logic: str
    uses: tuple[str, ...]
    changes: tuple[Change, ...]
    place: Place
    switches: dict[str, Switch] = {}  # noqa: RUF012
    corrections: dict[str, str] = {}  # noqa: RUF012
    notation: str = ""  # what concerns only those who write logs


class Edition(NamedTuple):
    """A version, draft, overlay or proposal, as its heading describes it."""

    kind: str
    name: str
    title: str
    after: str | None
    date: str | None
    text: str
    switches: tuple[tuple[str, bool], ...] = ()  # an overlay's settings, if it has no other logic


class Fit(NamedTuple):
    """How a league's files sit on today's rules, if they may have been `written_for` a release.

    `misfits` say why they do not fit. If they seem to but are `doubtful`, a log is judged by both.
    """

    written_for: str = ""
    doubtful: bool = False
    misfits: tuple[Fault, ...] = ()
    outdated: tuple[Fault, ...] = ()  # replacements of what has been corrected since


class Rulebook(NamedTuple):
    """`editions` lists all that the game has; `hash` covers this one's logic and nothing else."""

    game: str
    title: str
    text: str
    version: str
    overlays: tuple[str, ...]
    hash: str
    chapters: dict[str, str]
    rules: dict[str, Rule]
    repealed: tuple[Change, ...]
    editions: dict[str, Edition]
    fixtures: tuple[Example, ...]  # where bots start; the first is the usual one
    lapsed: tuple[str, ...]  # inherited tactics that no longer fit the rules, and were left out
    blocks: tuple[Block, ...]
    params: dict[str, Value]
    program: Program
    revision: str = ""  # the release whose files these are; none for today's
    fit: Fit = Fit()
    # In another language: its sentences and titles by their English, and who translated.
    translations: Mapping[str, str] = {}
    translators: tuple[str, ...] = ()

    def titled(self, english: str) -> str:
        """A short title in this rulebook's language."""
        return self.translations.get(english, english)

    @property
    def reference(self) -> str:
        """The name under which a loader gives this version again, of this same revision."""
        return f"{self.version}@{self.revision}" if self.revision else self.version

    @property
    def pinned(self) -> str:
        """What a log writes after `rules:` to be judged by this very logic for good."""
        return f"{self.version}@{self.hash}"

    @property
    def label(self) -> str:
        """Such as `season-7 with d6`, or `season-7@0.1`."""
        return self.reference + (f" with {', '.join(self.overlays)}" if self.overlays else "")
