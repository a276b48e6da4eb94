"""A `MatchStore` that lasts as long as its process, for where there is no database."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cadsl.faults import Place, error
from cadsl.logs import chain
from cadsl.records.stored import (
    ID_LENGTH,
    Judgement,
    NewMatch,
    StoredMatch,
    as_text,
    measure,
    now,
    stale,
)
from cadsl.versions.kept_rules import KeptRules
from cadsl_engine.events import Event


@dataclass
class _Kept:
    match: StoredMatch
    rules: KeptRules
    size: int = 0
    lines: list[str] = field(default_factory=list)
    judgements: list[tuple[int, Judgement]] = field(default_factory=list)  # by count of lines


class MemoryStore:
    def __init__(self) -> None:
        self._kept: dict[str, _Kept] = {}
        self._by_head: dict[str, _Kept] = {}

    def add(self, new: NewMatch) -> tuple[StoredMatch, bool]:
        name, lines, judgement, rulebook, rules, sides = new
        measure(name, lines)
        head = chain.head(chain.text_of(lines))
        if head in self._by_head:
            return self._by_head[head].match, False
        id = head[:ID_LENGTH]
        match = StoredMatch(
            id=id,
            name=as_text(name),
            sides=tuple(sides),
            game=rulebook.game,
            version=rulebook.version,
            overlays=rulebook.overlays,
            hash=rulebook.hash,
            lines=0,
            head=chain.START,
            time=now(),
            verdict="legal",
            line=None,
            rule=None,
            reason=None,
            number=len(self._kept) + 1,
            rule_set="",
        )
        self._kept[id] = _Kept(match, rules)
        return self.append(id, chain.START, lines, judgement), True

    def append(self, id: str, head: str, lines: Sequence[str], judgement: Judgement) -> StoredMatch:
        match, kept = self.find(id), self._kept[id]
        if match.head != head:
            raise stale(match)
        kept.size = measure(id, lines, match.lines, kept.size)
        kept.lines += lines
        kept.judgements.append((len(kept.lines), judgement))
        *_, head = chain.links(lines, head)
        verdict, line, rule, reason = judgement[:4]
        match = match._replace(lines=len(kept.lines), head=head, time=now())
        kept.match = match._replace(verdict=verdict, line=line, rule=rule, reason=reason)
        self._by_head.setdefault(head, kept)
        return kept.match

    def find(self, id: str) -> StoredMatch:
        if id not in self._kept:
            raise error(Place(id), "No match here has this id.", "Open its file again.")
        return self._kept[id].match

    def count(self) -> int:
        return len(self._kept)

    def newest(self, most: int) -> list[StoredMatch]:
        return [kept.match for kept in reversed(self._kept.values())][:most]

    def text(self, match: StoredMatch) -> str:
        return chain.text_of(self._kept[match.id].lines[: match.lines])

    def events(self, match: StoredMatch) -> list[Event]:
        events: list[Event] = []
        for lines, judgement in self._kept[match.id].judgements:
            if lines <= match.lines:
                events[judgement.standing :] = map(Event._make, judgement.events)
        return events

    def rules(self, match: StoredMatch) -> KeptRules:
        return self._kept[match.id].rules
