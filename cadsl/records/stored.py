"""What goes into a store and what comes out, as plain values, and what every store offers."""

import json
import re
import time
import unicodedata
import zlib
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, Protocol

from cadsl.faults import Fault, Place, error
from cadsl.files import MAX_FILE, SOFT_BREAKS, split_lines
from cadsl.judging.verdict import Verdict
from cadsl.language.rulebook import Rulebook
from cadsl.logs.lines import MAX_LINES
from cadsl.records.errors import Stale
from cadsl.versions.kept_rules import KeptRules
from cadsl_engine.events import Event, RawEvent
from cadsl_engine.values import Value

ID_LENGTH = 16
SEARCHED_LINES = 60  # a search reads so many of each match: its headers and its pieces
TITLE = "title"  # the note that a search reads too

Notes = dict[str, Any]

_NOT_TEXT = re.compile("[\0\r\n\ud800-\udfff]")


class Judgement(NamedTuple):
    """What the rules made of a match after one write.

    A later line can take up an option that was taken as declined, or rewind play, and so undo
    events. The first `standing` of the stored events still hold, and `events` follow them. Any
    count that is not too high will do: a writer that keeps its `Play` gives the one at the
    bookmark from before it extended play, and so never looks at the rest of the match. A ruling
    can reach further back, so after one it gives 0, or compares as `of` does.
    """

    verdict: str
    line: int | None
    rule: str | None
    reason: str | None
    events: Sequence[RawEvent]
    standing: int = 0

    @classmethod
    def of(cls, verdict: Verdict, stored: Sequence[RawEvent] = ()) -> "Judgement":
        pairs = enumerate(zip(stored, verdict.events, strict=False))
        shorter = min(len(stored), len(verdict.events))
        same = next((at for at, (old, new) in pairs if old != new), shorter)
        finding = verdict.verdict, verdict.line, verdict.rule, verdict.reason
        return cls(*finding, verdict.events[same:], same)


class NewMatch(NamedTuple):
    """A log that has been judged, with the `rules` that judged it and the names of its `sides`."""

    name: str
    lines: Sequence[str]
    judgement: Judgement
    rulebook: Rulebook
    rules: KeptRules
    sides: Sequence[str] = ()


class StoredMatch(NamedTuple):
    """A match at one head. `hash` is that of its rules' logic; `time` is its last write, in UTC."""

    id: str
    name: str
    sides: tuple[str, ...]
    game: str
    version: str
    overlays: tuple[str, ...]
    hash: str
    lines: int
    head: str
    time: str
    verdict: str
    line: int | None
    rule: str | None
    reason: str | None
    number: int
    rule_set: str

    def as_json(self) -> dict[str, Any]:
        inner = ("number", "rule_set")
        return {key: value for key, value in self._asdict().items() if key not in inner}


class MatchStore(Protocol):
    """All that judging and the board need of a place where matches are kept."""

    def add(self, new: NewMatch) -> tuple[StoredMatch, bool]:
        """Give the match, and whether it is new. A text that any match has ever had is not."""

    def append(self, id: str, head: str, lines: Sequence[str], judgement: Judgement) -> StoredMatch:
        """Add lines if the match still ends at `head`, or raise `Stale`."""

    def find(self, id: str) -> StoredMatch:
        """Raises an `InputError` if no match has the id."""

    def count(self) -> int: ...

    def latest_played(self, most: int, words: Sequence[str] = ()) -> list[StoredMatch]:
        """Those last written to. Each `mentions` the words in its name, title or first lines."""

    def beginning_with(self, lines: Sequence[str]) -> list[StoredMatch]:
        """Those whose first lines these are, newest first."""

    def notes(self, match: StoredMatch) -> Notes:
        """What is kept beside a match. It is no part of its record, and no hash covers it."""

    def note(self, match: StoredMatch, name: str, value: object) -> None:
        """Keep a value that can be written as JSON, in place of any of that name."""

    def heads(self, ids: Sequence[str]) -> dict[str, tuple[str, Notes]]:
        """The head and the notes of each match that has one of these whole ids."""

    def text(self, match: StoredMatch) -> str:
        """The log up to `match.head`."""

    def events(self, match: StoredMatch) -> list[Event]:
        """Those that stood at `match.head`."""

    def rules(self, match: StoredMatch) -> KeptRules:
        """The rule files that judged it."""


def stale(match: StoredMatch) -> Stale:
    cause = f"This match has moved on: it has {match.lines} lines, and its head is {match.head}."
    return Stale([Fault(Place(match.id), cause, "Nothing was added. Read it again first.")])


def measure(name: str, lines: Sequence[str], before: int = 0, size: int = 0) -> int:
    """A match's size with these lines added. Refuse what could not be exported and read back."""
    if not lines:
        raise error(Place(name), "There are no lines to store.")
    if before + len(lines) > MAX_LINES:
        raise error(Place(name), f"A stored match has at most {MAX_LINES:,} lines.", "Split it.")
    if _NOT_TEXT.search(whole := "".join(lines)):
        at = next(n for n, line in enumerate(lines, before + 1) if _NOT_TEXT.search(line))
        raise error(Place(name, at), "This is not a line of text.", "Write it in UTF-8.")
    if (
        re.search(SOFT_BREAKS, whole)
        and len(split_lines("\n".join(["", *lines, ""]))) > len(lines) + 2
    ):
        raise error(
            Place(name), "One of these lines has a line break inside it.", "Split it there."
        )
    size += len(whole.encode()) + len(lines)
    if size > MAX_FILE:
        raise error(Place(name), f"A stored match has at most {MAX_FILE // 2**20} MB.", "Split it.")
    return size


def as_text(name: str) -> str:
    """A file's name may hold what no database takes."""
    return _NOT_TEXT.sub("\ufffd", name)


def mentions(texts: Sequence[str], words: Sequence[str]) -> bool:
    """Whether each word is in one of the texts, whatever its case and accents."""

    def plain(text: str) -> str:
        return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())

    whole = plain("\n".join(texts))
    return all(plain(word) in whole for word in words)


def now() -> str:
    return datetime.fromtimestamp(time.time(), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def pack(events: Sequence[RawEvent]) -> bytes:
    return zlib.compress(json.dumps(events, separators=(",", ":")).encode(), 1)


def unpack(packed: bytes) -> list[Event]:
    return [Event._make(_frozen(event)) for event in json.loads(zlib.decompress(packed))]


def _frozen(value: Value) -> Value:
    return tuple([_frozen(each) for each in value]) if isinstance(value, list) else value
