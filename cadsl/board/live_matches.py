"""The store, the rules and the matches in play. One request at a time may use each match."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

from cadsl.board.live import LiveMatch
from cadsl.faults import InputError
from cadsl.judging.playthrough import reporting
from cadsl.records.errors import NoSuchMatch, StoreError
from cadsl.records.stored import MatchStore, StoredMatch, stale
from cadsl.versions.loader import Loader

# What is kept in memory. A match that has had to make room is replayed when it is next asked for.
MAX_LIVE = 128
MAX_WEIGHT = 1_500_000  # events and lines

# Does slow work that can be pickled, and gives its result.
SlowWork = Callable[[Callable[[], Any]], Any]


@dataclass
class _Entry:
    lock: Lock = field(default_factory=Lock)
    live: LiveMatch | None = None
    weight: int = 0


class LiveMatches:
    """`lock` is for requests that come before a match. None that is in play waits for it."""

    def __init__(self, store: MatchStore, loader: Loader, slowly: SlowWork) -> None:
        self.store, self.loader, self.slowly = store, loader, slowly
        self.lock = Lock()
        self._entries: dict[str, _Entry] = {}  # the one used longest ago comes first
        self._weight = 0
        self._entries_lock = Lock()

    @contextmanager
    def open(self, id: str, head: str | None = None) -> Iterator[LiveMatch]:
        """The match as the store has it now. Nobody may have played since any `head` given."""
        stored = self.find(id)
        with self._entries_lock:
            entry = self._entries[stored.id] = self._entries.pop(stored.id, _Entry())
        with entry.lock:
            live = entry.live
            try:
                if live and live.stored.head != stored.head:
                    stored = self.find(id)  # whoever had the lock may have written
                if live is None or live.stored.head != stored.head:
                    live = entry.live = LiveMatch(self.store, stored, self.loader)
                if head is not None and not live.is_at(head):
                    raise stale(stored)
                with reporting(live.log, live.rulebook):
                    yield live
            finally:
                self._make_room(stored.id, entry)

    @contextmanager
    def peek(self, stored: StoredMatch) -> Iterator[LiveMatch]:
        """As `open`, but a match that is not in play pushes none out of memory."""
        if stored.id in self._entries:
            with self.open(stored.id) as live:
                yield live
        else:
            live = LiveMatch(self.store, stored, self.loader)
            with reporting(live.log, live.rulebook):
                yield live

    def find(self, id: str) -> StoredMatch:
        try:
            return self.store.find(id)
        except StoreError:
            raise
        except InputError as problem:
            raise NoSuchMatch(problem.faults) from None

    def _make_room(self, id: str, entry: _Entry) -> None:
        live, entries = entry.live, self._entries
        weight = len(live.play.match.events) + len(live.lines) if live else 0
        with self._entries_lock:
            if entries.get(id) is entry:
                self._weight += weight - entry.weight
                entry.weight = weight
            while len(entries) > MAX_LIVE or (self._weight > MAX_WEIGHT and len(entries) > 1):
                self._weight -= entries.pop(next(iter(entries))).weight
