"""`cadsl log`. The store is imported inside each command, so that `cadsl --help` need not wait."""

import json
import re
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from cadsl.cli import options
from cadsl.cli.output import complain, say, wrapped
from cadsl.cli.sources import Db, expand, find_source
from cadsl.faults import InputError, Place, error
from cadsl.logs import chain
from cadsl.records.errors import NoStore, StoreError, damaged

if TYPE_CHECKING:
    from cadsl.records.stored import StoredMatch
    from cadsl.store.matches import Store
    from cadsl.store.verify import Checked

MIN_HEAD = 16  # characters

command = typer.Typer(
    no_args_is_help=True,
    help="Keep matches in an append-only store.\n\nExample: cadsl log add final.match",
)

Id = Annotated[str, typer.Argument(metavar="ID", help="A stored match's id, or its beginning.")]


@command.command()
def add(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Logs or folders; - is the input.")
    ],
    folders: options.Folders = None,
    db: Db = None,
    as_json: options.AsJson = False,
) -> None:
    """Store logs, legal or not, with their events and the rule files that judged them.

    A file that cannot be read is named, the rest go in, and the exit status is 2.

    Example: cadsl log add final.match round-3/
    """
    from cadsl.records.judging import add_log

    loader, status = options.loader_for(folders), 0
    with _store(db, create=True) as store:
        for source in expand(files, db=db):
            try:
                match, new = add_log(store, text := source.read(), source.name, loader)
            except StoreError:
                say(f"Stopped at {source.name}.", err=True)
                raise
            except InputError as problem:
                complain(problem)
                if all(fault.place.file != source.name for fault in problem.faults):
                    say(f"{source.name}: Not stored, because of that.", err=True)
                status = 2
                continue
            if as_json:
                typer.echo(json.dumps({**match.as_json(), "file": source.name, "new": new}))
            else:
                grown = match.lines > len(chain.entries(text))
                known = "already stored, and it has grown since" if grown else "already stored"
                _acknowledge(match, f"{'added' if new else known}: {source.name}")
    raise typer.Exit(status)


@command.command("list")
def list_(db: Db = None, as_json: options.AsJson = False) -> None:
    """List the stored matches, oldest first.

    Example: cadsl log list --db league.db
    """
    try:
        store = _store(db)
    except NoStore as absent:
        complain(absent)
        return
    with store:
        for match in store.matches():
            if as_json:
                typer.echo(json.dumps(match.as_json()))
                continue
            rules = ", ".join([match.game, match.version, *match.overlays])
            about = f"{' v '.join(match.sides)}  {match.name} ({rules})".strip()
            size = f"{match.lines:>5} lines"
            say(f"{match.id}  {match.time[:10]} {size}  {match.verdict:<11}  {about}")


@command.command()
def append(
    id: Id,
    lines: Annotated[
        list[str], typer.Argument(metavar="LINE...", help="Each in quotes; - reads the input.")
    ],
    head: Annotated[
        str | None,
        typer.Option("--head", metavar="HASH", help="Refuse unless the match still has this head."),
    ] = None,
    keep_illegal: Annotated[
        bool, typer.Option("--keep-illegal", help="Store the lines even if play is then illegal.")
    ] = False,
    db: Db = None,
    as_json: options.AsJson = False,
) -> None:
    """Add lines to a stored match, all or none, judged under the rules stored with it.

    Exits with 0 once they are stored, 1 if they are refused as illegal, and 2 for any other fault.

    Example: cadsl log append 3f2a9c "H8 move 11,0" "A4 rolls 3"
    """
    from cadsl.records.judging import append_lines

    texts = [find_source(line).read() if line == "-" else f"{line}\n" for line in lines]
    entries = [entry for text in texts for entry in chain.entries(text)]
    with _store(db) as store:
        match, verdict = append_lines(
            store, id, entries, head=_hash(head), keep_illegal=keep_illegal
        )
    if as_json:
        told = match.as_json() if match else verdict.as_json()
        typer.echo(json.dumps({**told, "stored": match is not None}))
    elif match:
        _acknowledge(match, f"appended: {_several(len(entries), 'line')}")
    else:
        say(
            f"{verdict.answer.label.upper()} at line {verdict.line}: {verdict.text}",
            colour="red",
            bold=True,
        )
        say(wrapped(f"{verdict.reason} (rule {verdict.rule})", "  "))
        say("Nothing was stored. Follow that line with a ruling, or pass --keep-illegal.")
    raise typer.Exit(0 if match else 1)


@command.command()
def export(
    id: Id,
    db: Db = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print its events instead, as JSON Lines.")
    ] = False,
) -> None:
    """Print a stored match as its .match file, comments included.

    Example: cadsl log export 3f2a9c --out final.match
    """
    with _store(db) as store:
        match = store.find(id)
        if as_json:
            sys.stdout.writelines(f"{json.dumps(each._asdict())}\n" for each in store.events(match))
            return
        text = store.text(match, checked=False)  # what is left of a damaged match is worth having
    if sys.stdout.isatty():
        say(text.removesuffix("\n"))
    else:
        typer.echo(text.encode(), nl=False)
    if chain.head(text) != match.head:
        raise damaged(match.id, "lines")


@command.command()
def verify(
    id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="One match; by default, all of them.")
    ] = None,
    head: Annotated[
        str | None,
        typer.Option("--head", metavar="HASH", help="A head you kept: the match must have it."),
    ] = None,
    replay: Annotated[
        bool, typer.Option("--replay", help="Also judge each match again under its stored rules.")
    ] = False,
    db: Db = None,
    as_json: options.AsJson = False,
) -> None:
    """Name the first entry of each match that was altered, removed or reordered.

    Exits with 1 if there is any. Only a head kept elsewhere can show that the end was cut off.

    Example: cadsl log verify 3f2a9c --head 9d41c07be2a6f583
    """
    from cadsl.store.verify import Verifier

    if head is not None and id is None:
        raise error(Place("--head"), "A head belongs to one match.", "Give that match's id too.")
    sound = unsound = 0
    with _store(db) as store:
        verifier = Verifier(store, replay=replay)
        for checked in verifier.everything() if id is None else [verifier.one(id, _hash(head))]:
            sound, unsound = sound + (not checked.problem), unsound + bool(checked.problem)
            if as_json:
                problem = checked.problem and checked.problem._asdict()
                typer.echo(json.dumps({**checked._asdict(), "problem": problem}))
            elif checked.problem or id:
                _show_checked(checked)
    if id is None and not as_json:
        say(f"Matches intact: {sound}. Problems: {unsound}.", colour="red" if unsound else "green")
    raise typer.Exit(1 if unsound else 0)


@command.command()
def copy(
    to: Annotated[str, typer.Argument(metavar="TO", help="A file or a postgresql:// URL.")],
    db: Db = None,
) -> None:
    """Copy the store, with its ids, rule files and hashes, and verify the copy.

    To bring a backup up to date, run it again. Exits with 1 if the copy has a damaged match.

    Example: cadsl log copy backup.db --db league.db
    """
    from cadsl.store.copying import copy_store

    with _store(db) as source, _store(to, create=True) as target:
        copy_store(source.database, target.database)
        say(f"Copied {source.database.name} to {target.database.name}.")
    verify(db=to)


def _store(db: str | None, *, create: bool = False) -> "Store":
    from cadsl.store.matches import Store

    return Store(db, create=create)


def _hash(given: str | None) -> str | None:
    if given is not None and not re.fullmatch(f"[0-9a-fA-F]{{{MIN_HEAD},64}}", given):
        hint = f"Give at least the first {MIN_HEAD} of its 64 letters and digits."
        raise error(Place("--head"), "This is not a head hash.", hint)
    return given and given.lower()


def _several(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _acknowledge(match: "StoredMatch", what: str) -> None:
    where = f" at line {match.line}" if match.line else ""
    say(f"{match.id}  {what} ({match.verdict}{where})")
    say(f"  head at line {match.lines}: {match.head}")


def _show_checked(checked: "Checked") -> None:
    if checked.problem:
        say(f"{checked.id or 'The store'}: {checked.problem.reason}", colour="red")
        return
    say(f"{checked.id}: Intact.", colour="green")
    say(f"  head at line {checked.lines}: {checked.head}")
    if checked.head_line:
        later = checked.lines - checked.head_line
        since = f"; it does not cover the {_several(later, 'line')} since" if later else ""
        say(f"  The head given is that of line {checked.head_line}{since}.")
