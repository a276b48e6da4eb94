"""`cadsl table`."""

import json
import sys
from typing import Annotated, Any

import typer

from cadsl.cli import options
from cadsl.cli.comparison_view import AsCsv, AsMarkdown, one_format
from cadsl.cli.grid import say_table
from cadsl.cli.output import say
from cadsl.cli.series_view import count_all, league_among, show_remarks
from cadsl.cli.sources import Db
from cadsl.judging.chat import inert, printable
from cadsl.league.season import SeasonCount
from cadsl.league.series import MatchSeries
from cadsl.league.sheet import as_csv

MAX_CELL = 200


def command(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="A results sheet, or logs and folders in the order they were played.",
        ),
    ] = None,
    game: options.GameName = None,
    rules: options.Version = None,
    overlays: options.Overlays = None,
    folders: options.Folders = None,
    db: Db = None,
    as_json: options.AsJson = False,
    as_markdown: AsMarkdown = False,
    as_sheet: AsCsv = False,
) -> None:
    """Print the table of a league or a series of matches, and who is unavailable for the next.

    Exits with 1 if a match is illegal or has a false claim, and with 2 if one cannot be read.

    Example: cadsl table results.csv
    """
    one_format(as_json, as_markdown, as_sheet)
    loader = options.loader_for([*(folders or ()), *league_among(files or ())])
    count = SeasonCount(loader, game, *options.choices(rules, overlays))
    series = count_all(count, files or (), db).series
    if as_json:
        typer.echo(json.dumps(_as_json(count)))
    else:
        if as_sheet:
            _export(series)
        elif as_markdown:
            _post(series, count.decisions())
        else:
            _show(series)
        show_remarks(count, err=as_sheet or as_markdown)
    raise typer.Exit(0 if all(played.verdict.upheld for played in series.matches) else 1)


def _cells(series: MatchSeries, corner: str) -> list[list[str | int]]:
    table = series.table()
    rows: list[list[str | int]] = [[corner, "side", *(table[0].figures if table else ())]]
    return rows + [[row.position, printable(row.side), *row.figures.values()] for row in table]


def _absences(series: MatchSeries) -> list[str]:
    return [f"{club.name}: {each.name}, {each.unavailable}" for club, each in series.unavailable()]


def _tally(series: MatchSeries) -> str:
    counted = [played.verdict for played in series.matches if played.counted]
    by_bots = sum(verdict.by_bots for verdict in counted)
    bots = f", {by_bots} of them played by bots" if by_bots else ""
    return f"Matches counted: {len(counted)} of {len(series.matches)}{bots}."


def _show(series: MatchSeries) -> None:
    headings, *rows = _cells(series, "")
    say_table(list(map(str, headings)), rows)
    say()
    out = _absences(series)
    say("Unavailable" if out else "Nobody is unavailable.", bold=bool(out))
    for line in out:
        say(f"  {line}")
    say()
    say(_tally(series))


def _export(series: MatchSeries) -> None:
    """Without a byte-order mark, Excel garbles accents."""
    text = as_csv(_cells(series, "position"))
    unmarked = sys.stdout.encoding == "utf-8" and not sys.stdout.isatty() and not text.isascii()
    typer.echo("\ufeff" * unmarked + text, nl=False)


def _post(series: MatchSeries, decisions: list[str]) -> None:
    headings, *rows = (
        [str(cell) if isinstance(cell, int) else inert(cell, MAX_CELL) for cell in row]
        for row in _cells(series, "")
    )
    for row in [headings, ["--:", ":--", *["--:"] * (len(headings) - 2)], *rows]:
        say(f"| {' | '.join(row)} |")
    for line in [""] * bool(decisions) + [f"- {inert(each, MAX_CELL)}" for each in decisions]:
        say(line)
    out = [f"- {inert(line, MAX_CELL)}" for line in _absences(series)]
    for line in ["", *(["**Unavailable**", "", *out] if out else ["Nobody is unavailable."]), ""]:
        say(line)
    say(_tally(series))


def _as_json(count: SeasonCount) -> dict[str, Any]:
    keys, series = ("file", "verdict", "line", "rule", "reason", "notes", "by_bots"), count.series
    return {
        "table": [row._asdict() for row in series.table()],
        "unavailable": [
            {"side": club.name, "name": member.name, "why": member.unavailable}
            for club, member in series.unavailable()
        ],
        "matches": [
            {key: getattr(verdict, key) for key in keys} | {"counted": counted}
            for verdict, counted in series.matches
        ],
        "fixtures": [
            {"round": row.round, "date": row.date, "sides": row.clubs, "postponed": row.postponed}
            for row in count.fixtures()
        ],
        "notes": [*count.decisions(), *count.warnings()],
    }
