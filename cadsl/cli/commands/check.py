"""`cadsl check`."""

from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.output import say
from cadsl.tools.check import check


def command(
    path: Annotated[
        Path | None, typer.Argument(help="A rule file or a folder; by default, every game.")
    ] = None,
    game: options.GameName = None,
    folders: options.Folders = None,
) -> None:
    """Check rule files and run their examples. Exits with 1 if anything is wrong.

    Example: cadsl check my-proposal.cadsl
    """
    report = check(path, folders or (), game)
    for fault in report.faults:
        say(str(fault), err=True)
    ran = f"versions compiled: {len(report.versions)}, examples run: {report.examples}"
    if report.faults:
        say(f"Faults: {len(report.faults)} ({ran}).", colour="red")
        raise typer.Exit(1)
    say(f"No faults ({ran}).", colour="green")
