"""Tells pages of each change to their match, as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from urllib.parse import urlencode

from fastapi.concurrency import run_in_threadpool

from cadsl.board.api import BoardApi
from cadsl.board.replies import Json

MAX_STREAMS = 500
POLL = 0.25  # seconds between looks at the store, to which other programs may write too
HEARTBEAT = 15  # seconds of silence, after which a comment finds out whether the page is there


class Streams:
    """One query serves them all. A page that is slow to read gets only the latest head."""

    def __init__(self, board: BoardApi, stopping: Callable[[], bool]) -> None:
        self._board, self._stopping = board, stopping
        self._watching: dict[asyncio.Event, str] = {}  # each stream's signal, and its match
        self._heads: dict[str, Json] = {}
        self._polling: asyncio.Task[None] | None = None

    @property
    def full(self) -> bool:
        return len(self._watching) >= MAX_STREAMS

    async def events(self, id: str, first: Json) -> AsyncIterator[str]:
        changed, sent = asyncio.Event(), first
        self._watching[changed] = id
        self._heads.pop(id, None)  # it may be older than `first`
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        try:
            yield "retry: 1000\n" + _event(sent)
            while not self._stopping():
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), HEARTBEAT)
                if not changed.is_set():
                    yield ":\n\n"
                changed.clear()
                if (now := self._heads.get(id, sent)) != sent:
                    yield _event(sent := now)
        finally:
            del self._watching[changed]

    async def _poll(self) -> None:
        while self._watching and not self._stopping():
            query = urlencode([("id", id) for id in {*self._watching.values()}])
            reply = await run_in_threadpool(self._board.ask, "GET", f"/heads?{query}")
            before, self._heads = self._heads, reply.body.get("heads", self._heads)
            for changed, id in self._watching.items():
                if self._heads.get(id) != before.get(id):
                    changed.set()
            await asyncio.sleep(POLL)
        for changed in self._watching:
            changed.set()


def _event(data: Json) -> str:
    return f"data: {json.dumps(data)}\n\n"
