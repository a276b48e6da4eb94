"""Workers on this machine."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from cadsl.faults import Place, error
from cadsl.workers.pool import Pool

_work: Callable[[Any], Any]  # set in each worker


@contextmanager
def processes(work: Callable[[Any], Any], jobs: int) -> Iterator[Pool]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, initializer=_start, initargs=(work,)) as pool:
        try:
            yield Pool(lambda: jobs, lambda item: pool.submit(_run, item).result)
        except BrokenProcessPool:
            cause = "A worker process was stopped from outside, perhaps for want of memory."
            raise error(Place("--jobs"), cause, "Run it again with fewer jobs.") from None
        except BaseException:
            # The pool would first finish all that it has in hand.
            for child in set(multiprocessing.active_children()) - others:
                child.kill()
            raise


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    gc.freeze()  # what was inherited, such as a connection, is the parent's to finalise
    follow_parent()


def follow_parent() -> None:
    """Have this worker end with its parent, and not before."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    return _work(item)
