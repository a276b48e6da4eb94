"""Counts what a command was given into a series, and says what could not be counted."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from cadsl.cli import sources
from cadsl.cli.output import say
from cadsl.faults import Place, error
from cadsl.judging.source import Source
from cadsl.league.folder import RESULTS, count_league, passed_over
from cadsl.league.names import natural
from cadsl.league.season import SeasonCount
from cadsl.versions.league_file import LEAGUE_FILE


def count_all(count: SeasonCount, names: Sequence[str], db: str | None = None) -> SeasonCount:
    """Sheets, logs, folders or the store; with none, the league that the command is run in."""
    league = count.loader.library.league
    if not names and league is None:
        hint = "Name a results sheet or some logs, or run this in a league's folder."
        raise error(Place("cadsl"), "There is nothing to count.", hint)
    own = [league.folder, league.folder / RESULTS] if league else []
    whole = {os.path.realpath(each) for each in own}
    if league and (not names or not whole.isdisjoint(map(os.path.realpath, names))):
        count_league(count, league)
    rest = [name for name in names if os.path.realpath(name) not in whole]
    for are_sheets, group in groupby(rest, key=_is_sheet):
        if are_sheets:
            for name in group:
                count.add_sheet(Path(name))
        else:
            count.add_logs([log for name in group for log in _logs(name, db, count.notes)])
    return count


def league_among(names: Sequence[str]) -> list[Path]:
    """A league's folder may be named from outside it, or its sheet may."""
    folders = [Path(name).parent if _is_sheet(name) else Path(name) for name in names]
    return [folder for folder in folders if os.path.isfile(folder / LEAGUE_FILE)]


def remarks(count: SeasonCount) -> Iterator[tuple[str, str | None]]:
    """Each with its colour."""
    of_rows = {id(match) for row, match, _ in count.rows if not row.log}
    for match in count.series.matches:
        verdict, counted = match
        left_out = "" if counted else " The match is not counted."
        if not verdict.upheld:
            what = f"{verdict.verdict.replace('-', ' ')} [{verdict.rule}]: {verdict.reason}"
            yield f"{verdict.file}:{verdict.line}: {what}{left_out}", "red"
        elif not counted:
            yield f"{verdict.file}: play is not over.{left_out}", "yellow"
        for note in verdict.notes if counted and id(match) not in of_rows else ():
            yield f"{verdict.file}: {note}", None
    for row, _, notes in count.rows:
        yield from ((f"{row.place}: {note}", None) for note in notes)
    yield from ((warning, "yellow") for warning in count.warnings())


def show_remarks(count: SeasonCount, *, err: bool = False) -> None:
    for text, colour in remarks(count):
        say(text, colour=colour, err=err)


def _is_sheet(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".xlsx", ".xls", ".ods"))


def _logs(name: str, db: str | None, notes: list[str]) -> list[Source]:
    """A folder's logs go by their names, and the store's by the names that their files had."""
    logs = list(sources.expand([name], db=db))
    if os.path.isdir(name):
        notes += passed_over(Path(name))
        return sorted(logs, key=lambda log: natural(log.name))
    if not sources.is_whole_store(name) or any(log.faults for log in logs):
        return logs
    from cadsl.store.matches import Store

    with Store(db) as store:
        files = {m.id: m.name for m in store.matches() if m.name.lower().endswith(".match")}
    in_order = sorted(logs, key=lambda s: (s.name not in files, natural(files.get(s.name, ""))))
    if in_order != logs:
        notes.append("Stored matches are taken in the order of their files' names.")
    return in_order
