"""What goes into the store and what comes out, as plain values."""

import json
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from cadsl.judging.verdict import Verdict
from cadsl_engine.events import Event, RawEvent
from cadsl_engine.values import Value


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


def pack(events: Sequence[RawEvent]) -> bytes:
    return zlib.compress(json.dumps(events, separators=(",", ":")).encode(), 1)


def unpack(packed: bytes) -> list[Event]:
    return [Event._make(_frozen(event)) for event in json.loads(zlib.decompress(packed))]


def _frozen(value: Value) -> Value:
    return tuple([_frozen(each) for each in value]) if isinstance(value, list) else value
