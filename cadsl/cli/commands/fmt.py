"""`cadsl fmt`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.output import complain, say
from cadsl.cli.sources import find_source, is_link
from cadsl.faults import InputError, Place, error
from cadsl.files import MAX_FILE, AssumedText, decode, encoding_notes, read_bytes
from cadsl.versions.library import SUFFIX
from cadsl.versions.loader import Loader
from cadsl.writing import write_whole

_SUFFIXES = (".match", SUFFIX)


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Files, folders (default: this one) or links; - is a log on the input.",
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; name the files that are not clean.")
    ] = False,
    folders: options.Folders = None,
) -> None:
    """Rewrite .match and .cadsl files in their clean form. Comments and line numbers stay.

    Exits with 1 if --check finds a file to change, and 2 if a file cannot be read.

    Example: cadsl fmt dispute.match
    """
    loader, status = options.loader_for(folders), 0
    for name in names or ["."]:
        if is_link(name):
            from cadsl.judging.formatting import format_log

            source = find_source(name)
            say(format_log(source.read(), source.name, loader).rstrip("\n"))
            continue
        given = Path(name)
        files = _files(given)
        if not files:
            complain(error(Place(str(given)), f"This folder has no .match or {SUFFIX} file."))
            status = 2
        for path in files:
            try:
                changed = _format(path, loader, check=check)
            except InputError as problem:
                complain(problem)
                status = 2
            else:
                status = max(status, int(changed and check))
    raise typer.Exit(status)


def _files(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    found = (
        path for path in given.rglob("*") if path.suffix.lower() in _SUFFIXES and path.is_file()
    )
    return sorted(
        p for p in found if not any(s.startswith(".") for s in p.relative_to(given).parts)
    )


def _format(path: Path, loader: Loader, *, check: bool) -> bool:
    from cadsl.judging.formatting import format_log
    from cadsl.language.formatter import format_rules

    name = str(path)
    content = sys.stdin.buffer.read(MAX_FILE + 1) if name == "-" else read_bytes(path)
    text, is_rules = decode(content, name), path.suffix.lower() == SUFFIX
    tidy = format_rules(text, name) if is_rules else format_log(text, name, loader)
    for note in encoding_notes(text, name):
        say(note, err=True)
    if isinstance(text, AssumedText) and _beyond_ascii(tidy) != _beyond_ascii(text):
        cause = "Formatting would change letters whose encoding is only assumed."
        raise error(Place(name), cause, "It is unchanged; give --encoding.")
    clean = tidy.encode(text.encoding if isinstance(text, AssumedText) else "utf-8")
    if check:
        if clean != content:
            say(f"{name} is not in its clean form.")
    elif name == "-":
        if sys.stdout.isatty():
            say(tidy.rstrip("\n"))
        else:
            sys.stdout.buffer.write(clean)
    elif clean != content:
        write_whole(path, clean)
        say(f"Formatted {name}.")
    return clean != content


def _beyond_ascii(text: str) -> list[str]:
    return re.findall(r"[^\x00-\x7f]+", text)
