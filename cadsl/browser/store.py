"""Matches in memory, as records that the page keeps in its browser and hands back."""

import json
from collections.abc import Sequence

from cadsl.board.replies import Json
from cadsl.logs import chain
from cadsl.records.memory import KeptMatch, MemoryStore
from cadsl.records.stored import ID_LENGTH, Judgement, NewMatch, StoredMatch
from cadsl.versions.kept_rules import KeptRules, keep
from cadsl.versions.loader import Loader


class BrowserStore(MemoryStore):
    """A record has no rule files and no events. Its match finds its rules again by their hash."""

    def __init__(self, loader: Loader) -> None:
        super().__init__()
        self._loader = loader
        self._changed: set[str] = set()

    def restore(self, record: Json) -> None:
        fields = {name: record["match"][name] for name in StoredMatch._fields}
        match = StoredMatch(**fields)
        match = match._replace(sides=tuple(match.sides), overlays=tuple(match.overlays))
        text, no_rules = record["text"], KeptRules(match.game, ())
        notes = {name: json.dumps(value) for name, value in record["notes"].items()}
        kept = KeptMatch(match, no_rules, len(text.encode()), chain.entries(text), notes=notes)
        self._kept[match.id] = self._by_head[match.head] = kept

    def changed_records(self) -> list[Json]:
        """Since this was last asked."""
        matches = [self.find(id) for id in sorted(self._changed)]
        self._changed.clear()
        return [
            {"match": match._asdict(), "text": self.text(match), "notes": self.notes(match)}
            for match in matches
        ]

    def add(self, new: NewMatch) -> tuple[StoredMatch, bool]:
        """A record does not say which heads its match has had, but its id is the first."""
        id = chain.head(chain.text_of(new.lines))[:ID_LENGTH]
        return (self.find(id), False) if id in self._kept else super().add(new)

    def append(self, id: str, head: str, lines: Sequence[str], judgement: Judgement) -> StoredMatch:
        match = super().append(id, head, lines, judgement)
        self._changed.add(id)
        return match

    def note(self, match: StoredMatch, name: str, value: object) -> None:
        super().note(match, name, value)
        self._changed.add(match.id)

    def rules(self, match: StoredMatch) -> KeptRules:
        if (kept := super().rules(match)).files:
            return kept
        found = self._loader.load(match.game, match.version, match.overlays, pin=match.hash)
        return keep(self._loader, match.game, found.revision)
