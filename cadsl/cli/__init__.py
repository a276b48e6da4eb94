"""The command line."""

import atexit
import gc
import os
import sys

# Imports and replays make many objects and few cycles, so frequent collections are wasted.
COLLECT_AFTER = 100_000


def main() -> None:
    gc.set_threshold(COLLECT_AFTER)
    from cadsl.cli.app import run

    run()


def main_then_exit() -> None:
    """As the whole of a process. Taking every object apart would be a tenth of a verdict's time."""
    status: list[int] = []
    atexit.register(_exit_at_once, status)  # first, so that it comes after threads and handlers
    try:
        main()
    except SystemExit as end:
        status += [end.code] if isinstance(end.code, int) else []
        raise


def _exit_at_once(status: list[int]) -> None:
    if status:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status[0])
