"""Turns what a command was given for a log into the log and the rules that judge it.

A name is a file, `-` for the standard input, a link, or a stored match's id or its beginning. Where
several logs are wanted it may also be a folder, or `store` for every stored match. A file or folder
of that name comes first, and the store is imported only when a name needs it.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from cadsl.faults import InputError, Place, error
from cadsl.files import MAX_FILE, decode
from cadsl.judging.source import Source
from cadsl.language.rulebook import Rulebook
from cadsl.logs import links
from cadsl.logs.reader import Log
from cadsl.versions.loader import Choice, Loader

WHOLE_STORE = "store"

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="URL",
        help="The store of matches: a file or a postgresql:// URL. May be set in CADSL_DB.",
    ),
]


def open_source(
    source: str,
    loader: Loader,
    version: Choice | None = None,
    overlays: Sequence[Choice] = (),
    *,
    db: str | None = None,
) -> tuple[Log, Rulebook, tuple[str, ...]]:
    return find_source(source, db=db).open(loader, version, overlays)


def find_source(name: str, *, db: str | None = None) -> Source:
    if name == "-":
        return Source(name, decode(sys.stdin.buffer.read(MAX_FILE + 1), name))
    if is_link(name):
        return Source(links.NAME, links.log_in(name))
    if not re.fullmatch("[0-9a-fA-F]{4,16}", name) or os.path.lexists(name):
        return Source(name)
    from cadsl.records.errors import NoStore
    from cadsl.store.matches import Store

    try:
        with Store(db) as store:
            return store.source(store.find(name))
    except NoStore as absent:
        cause = f"There is no such file, and no store at {absent.faults[0].place}."
        raise error(Place(name), cause, "Check the name, and --db.") from None


def is_link(name: str) -> bool:
    return links.is_link(name) and not os.path.lexists(name)


def expand(names: Iterable[str], *, db: str | None = None) -> Iterator[Source]:
    """Every log named, lazily and in a fixed order.

    A bad name does not end the stream: its source raises the fault when it is read.
    """
    for name in names:
        try:
            if os.path.isdir(name):
                yield from _in_folder(name)
            elif is_whole_store(name):
                from cadsl.store.matches import Store

                with Store(db) as store:
                    yield from store.sources()
            else:
                yield find_source(name, db=db)
        except InputError as problem:
            yield Source(links.NAME if is_link(name) else name, faults=problem.faults)


def count(names: Iterable[str], *, db: str | None = None) -> int:
    """How many sources `expand` will give, for a progress bar. It reads no log."""
    total = 0
    for name in names:
        if os.path.isdir(name):
            total += sum(1 for _ in _in_folder(name))
        elif is_whole_store(name):
            from cadsl.store.matches import Store

            with Store(db) as store:
                total += store.count()
        else:
            total += 1
    return total


def is_whole_store(name: str) -> bool:
    return name == WHOLE_STORE and not os.path.lexists(name)


def _in_folder(folder: str) -> Iterator[Source]:
    unread: list[OSError] = []
    found = False
    for parent, folders, files in os.walk(folder, onerror=unread.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if name.lower().endswith(".match") and not name.startswith("."):
                found = True
                yield Source(str(Path(parent, name)))
    causes = {each.filename: f"Cannot read this folder: {each.strerror}." for each in unread}
    if not found and not unread:
        causes[folder] = "This folder has no .match files."
    for name, cause in causes.items():
        yield Source(name, faults=error(Place(name), cause).faults)
