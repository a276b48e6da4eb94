"""Does slow requests in another process, since a busy thread would slow every click in this one."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import CancelledError, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from threading import BoundedSemaphore, Lock
from typing import Any

from cadsl.records.errors import Busy
from cadsl.workers.processes import follow_parent

MAX_WAITING = 8  # each takes up one of the threads that answer requests


class SlowWorker:
    """Its process starts with the first request, and again if it has been killed."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._places, self._lock = BoundedSemaphore(MAX_WAITING), Lock()

    def __call__(self, work: Callable[[], Any]) -> Any:
        if not self._places.acquire(blocking=False):
            raise Busy.because("The server is busy with other reports.")
        try:
            with self._lock:
                context = multiprocessing.get_context("spawn")  # a fork would copy held locks
                pool = self._pool = self._pool or ProcessPoolExecutor(1, context, follow_parent)
            return pool.submit(work).result()
        except (BrokenProcessPool, CancelledError):
            with self._lock:
                self._pool = None if self._pool is pool else self._pool
            raise Busy.because("The work on this was stopped.") from None
        finally:
            self._places.release()

    def stop(self) -> None:
        """Give up whatever is in hand."""
        for child in multiprocessing.active_children():
            child.kill()
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)
