"""A `MatchStore` that lasts as long as its process, for where there is no database."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from cadsl.faults import Place, error
from cadsl.logs import chain
from cadsl.records.stored import (
    ID_LENGTH,
    SEARCHED_LINES,
    TITLE,
    Judgement,
    NewMatch,
    Notes,
    StoredMatch,
    as_text,
    measure,
    mentions,
    now,
    stale,
)
from cadsl.versions.kept_rules import KeptRules
from cadsl_engine.events import Event


@dataclass
class KeptMatch:
    match: StoredMatch
    rules: KeptRules
    size: int = 0
    lines: list[str] = field(default_factory=list)
    judgements: list[tuple[int, Judgement]] = field(default_factory=list)  # by count of lines
    notes: dict[str, str] = field(default_factory=dict)


class MemoryStore:
    def __init__(self) -> None:
        self._kept: dict[str, KeptMatch] = {}
        self._by_head: dict[str, KeptMatch] = {}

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
        self._kept[id] = KeptMatch(match, rules)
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

    def latest_played(self, most: int, words: Sequence[str] = ()) -> list[StoredMatch]:
        def searched(kept: KeptMatch) -> list[str]:
            title = self.notes(kept.match).get(TITLE, "")
            return [kept.match.name, kept.match.id, title, *kept.lines[:SEARCHED_LINES]]

        found = [kept.match for kept in self._kept.values() if mentions(searched(kept), words)]
        return sorted(found, key=lambda match: (match.time, match.number), reverse=True)[:most]

    def beginning_with(self, lines: Sequence[str]) -> list[StoredMatch]:
        every = reversed(self._kept.values())
        return [kept.match for kept in every if kept.lines[: len(lines)] == [*lines]]

    def notes(self, match: StoredMatch) -> Notes:
        return {name: json.loads(value) for name, value in self._kept[match.id].notes.items()}

    def note(self, match: StoredMatch, name: str, value: object) -> None:
        self._kept[match.id].notes[name] = json.dumps(value)

    def heads(self, ids: Sequence[str]) -> dict[str, tuple[str, Notes]]:
        found = [self._kept[id].match for id in ids if id in self._kept]
        return {match.id: (match.head, self.notes(match)) for match in found}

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
