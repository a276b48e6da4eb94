"""Workers on a Dask cluster. They need cadsl installed, and none of the user's files."""

import pickle
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from cadsl.faults import Place, error
from cadsl.workers.pool import Pool

PATIENCE = 10  # seconds to wait for the scheduler, and then for its first worker

_held = threading.local()  # a worker's threads must not share a match


@contextmanager
def cluster(work: Callable[[Any], Any], address: str) -> Iterator[Pool]:
    place = Place(address)
    try:
        import distributed
    except ImportError:
        cause = "--scheduler needs Dask, which is not installed."
        raise error(place, cause, "In a clone of cadsl, run: pip install '.[cluster]'") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as problem:
        cause = f"Cannot reach a Dask scheduler here ({problem})."
        raise error(place, cause, "Give the address that 'dask scheduler' printed.") from None

    @lru_cache(maxsize=1)
    def threads(_second: int) -> int:
        """Asked afresh each second, since workers come and go."""
        return max(1, sum(client.nthreads().values()))

    try:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            hint = f"Start one with: dask worker {address}"
            raise error(place, "This scheduler has no workers.", hint) from None
        # A task, not scattered data: the scheduler can make it again if its holder is lost.
        packed = client.submit(bytes, pickle.dumps(work), pure=False)

        def submit(item: Any) -> Callable[[], Any]:
            future = client.submit(_run, packed, pickle.dumps(item), pure=False)
            return lambda: _outcome(*future.result())

        yield Pool(lambda: threads(int(time.monotonic())), submit)
    except (CancelledError, dask.KilledWorker, dask.comm.CommClosedError) as problem:
        cause = f"The cluster did not finish the work ({type(problem).__name__})."
        raise error(place, cause, "Check its scheduler and workers, then run it again.") from None
    finally:
        client.close()


def _run(packed: bytes, item: bytes) -> tuple[Any, Exception | None]:
    """A failure is returned, so that Dask does not log the user's typo as a crash of its own."""
    try:
        if getattr(_held, "packed", None) != packed:
            _held.work, _held.packed = pickle.loads(packed), packed
        return _held.work(pickle.loads(item)), None
    except Exception as failure:
        return None, failure


def _outcome(result: Any, failure: Exception | None) -> Any:
    if failure is not None:
        raise failure
    return result
