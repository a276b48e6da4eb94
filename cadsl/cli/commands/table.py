"""`cadsl table`."""

import json
from typing import Annotated, Any

import typer

from cadsl.cli import options
from cadsl.cli.grid import say_table
from cadsl.cli.output import say
from cadsl.cli.series_view import read_series, show_remarks
from cadsl.cli.sources import Db
from cadsl.league.series import MatchSeries


def command(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Logs or folders, in the order they were played."),
    ],
    rules: options.Version = None,
    overlays: options.Overlays = None,
    folders: options.Folders = None,
    db: Db = None,
    as_json: options.AsJson = False,
) -> None:
    """Print the table of a series of matches, and who is unavailable for the next.

    Exits with 1 if a match is illegal or has a false claim, and with 2 if one cannot be read.

    Example: cadsl table round-1.match round-2.match
    """
    loader = options.loader_for(folders)
    series = read_series(files, loader, *options.choices(rules, overlays), db)
    if as_json:
        typer.echo(json.dumps(_as_json(series)))
    else:
        _show(series)
    raise typer.Exit(0 if all(played.verdict.upheld for played in series.matches) else 1)


def _show(series: MatchSeries) -> None:
    table = series.table()
    rows: list[list[str | int]] = [[r.position, r.side, *r.figures.values()] for r in table]
    say_table(["", "side", *table[0].figures], rows)
    say()
    out = series.unavailable()
    say("Unavailable" if out else "Nobody is unavailable.", bold=bool(out))
    for club, member in out:
        say(f"  {club.name}: {member.name}, {member.unavailable}")
    counted = [played.verdict for played in series.matches if played.counted]
    by_bots = sum(verdict.by_bots for verdict in counted)
    bots = f", {by_bots} of them played by bots" if by_bots else ""
    say()
    say(f"Matches counted: {len(counted)} of {len(series.matches)}{bots}.")
    show_remarks(series)


def _as_json(series: MatchSeries) -> dict[str, Any]:
    keys = ("file", "verdict", "line", "rule", "reason", "notes", "by_bots")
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
    }
