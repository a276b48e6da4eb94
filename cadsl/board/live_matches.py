"""The store, the rules and the matches in play. One request at a time may use them."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from cadsl.board.live import LiveMatch
from cadsl.faults import InputError
from cadsl.judging.playthrough import reporting
from cadsl.records.errors import NoSuchMatch, StoreError
from cadsl.records.stored import MatchStore, stale
from cadsl.versions.loader import Loader

MAX_LIVE = 16  # matches kept in memory; any other is replayed when it is next asked for


class LiveMatches:
    def __init__(self, store: MatchStore, loader: Loader) -> None:
        self.store = store
        self.loader = loader
        self.lock = Lock()
        self._live: dict[str, LiveMatch] = {}

    @contextmanager
    def open(self, id: str, head: str | None = None) -> Iterator[LiveMatch]:
        """The match as the store has it now, which must be at `head` if that is given."""
        with self.lock:
            try:
                stored = self.store.find(id)
            except StoreError:
                raise
            except InputError as problem:
                raise NoSuchMatch(problem.faults) from None
            if head is not None and head != stored.head:
                raise stale(stored)
            live = self._live.pop(stored.id, None)
            if live is None or live.stored.head != stored.head:
                live = LiveMatch(self.store, stored, self.loader)
            self._live[stored.id] = live
            if len(self._live) > MAX_LIVE:
                del self._live[next(iter(self._live))]
            with reporting(live.log, live.rulebook):
                yield live
