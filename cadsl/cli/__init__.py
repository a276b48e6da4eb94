"""The command line."""

import atexit
import gc
import os
import sys

# Imports and replays make many objects and few cycles, so frequent collections are wasted.
COLLECT_AFTER = 100_000


def main() -> None:
    """The whole of a process, which it ends. To run a command inside another, call `app.run`."""
    gc.set_threshold(COLLECT_AFTER)
    status: list[int] = []
    atexit.register(_leave, status)  # first, so that it comes after threads and other handlers
    from cadsl.cli.app import run

    try:
        run()
    except SystemExit as end:
        status += [end.code] if isinstance(end.code, int) else []
        raise


def _leave(status: list[int]) -> None:
    """Spares Python taking every object apart, which is a tenth of a verdict's time."""
    if status:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status[0])
