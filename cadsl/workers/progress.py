"""A progress bar, on the standard error and only at a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

REDRAW = 0.1  # seconds


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[], None]]:
    """Give a function to call as each item is done."""
    if total == 1 or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TextColumn,
        TimeRemainingColumn,
    )

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,  # no thread, so that workers can be forked safely
        transient=True,
        redirect_stdout=False,
    )
    task, drawn = bar.add_task(label, total=total), 0.0

    def advance() -> None:
        nonlocal drawn
        bar.advance(task)
        if time.monotonic() - drawn > REDRAW:
            bar.refresh()
            drawn = time.monotonic()

    with bar:
        yield advance
