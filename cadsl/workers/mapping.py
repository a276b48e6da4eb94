"""A parallel map whose results do not depend on how many share the work."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import chain, islice
from typing import Any, TypeVar

from cadsl.workers.pool import Pool
from cadsl.workers.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

AHEAD = 4  # items in hand for each worker: enough that a slow one leaves nobody idle


def ordered_map(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    label: str = "Working",
    total: int | None = None,
) -> Generator[Result, None, None]:
    """Yield `work(item)` for each item, in order, reading only a few items ahead.

    `work` is pickled once for each worker, which keeps it, so it may remember things; what it
    gives must depend on the item alone. An exception of its own is raised here, in its turn.
    Close the generator (`contextlib.closing`) to stop the workers as soon as its reader fails.
    """
    stream = iter(items)
    first = list(islice(stream, min(jobs or cores(), _most_workers())))
    stream = chain(first, stream)
    with progress(label, total) as advance:
        if scheduler is None and len(first) < 2:
            for item in stream:
                yield work(item)
                advance()
            return
        with _pool(work, len(first), scheduler) as pool:
            for result in _in_order(pool, stream):
                yield result
                advance()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _most_workers() -> int:
    return 61 if sys.platform == "win32" else sys.maxsize  # all that Windows can wait on at once


def _pool(
    work: Callable[[Any], Any], jobs: int, scheduler: str | None
) -> AbstractContextManager[Pool]:
    if scheduler is None:
        from cadsl.workers.processes import processes

        return processes(work, jobs)
    from cadsl.workers.cluster import cluster

    return cluster(work, scheduler)


def _in_order(pool: Pool, items: Iterator[Any]) -> Iterator[Any]:
    waiting: deque[Callable[[], Any]] = deque()
    for item in items:
        waiting.append(pool.submit(item))
        while len(waiting) >= AHEAD * pool.size():
            yield waiting.popleft()()
    while waiting:
        yield waiting.popleft()()
