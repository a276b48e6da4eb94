"""Turns what a command was given for a log into the log and the rules that judge it."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from cadsl.files import MAX_FILE, decode, read_text
from cadsl.language.loader import Choice, Loader
from cadsl.language.rulebook import Rulebook
from cadsl.logs.reader import Log
from cadsl.tools.replay import open_log

Db = Annotated[str | None, typer.Option("--db", metavar="URL", help="The store of matches.")]


def open_source(
    source: str,
    loader: Loader,
    version: Choice | None = None,
    overlays: Sequence[Choice] = (),
    *,
    db: str | None = None,
) -> tuple[Log, Rulebook, tuple[str, ...]]:
    """`source` is a file, or `-` for the standard input."""
    text = (
        decode(sys.stdin.buffer.read(MAX_FILE), "-") if source == "-" else read_text(Path(source))
    )
    return open_log(text, source, loader, version, overlays)
