"""`cadsl check`."""

from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import options, sources
from cadsl.cli.output import say
from cadsl.faults import Place, error
from cadsl.files import data_folder
from cadsl.language.library import SUFFIX
from cadsl.tools.check import check
from cadsl.tools.report import Coverage


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH] [LOG...]",
            help="A rule file or a folder; by default, every game. With --coverage, logs too.",
        ),
    ] = None,
    coverage: Annotated[
        bool,
        typer.Option(
            "--coverage",
            help="List the rules that no example or log exercises; by default, the sample logs.",
        ),
    ] = False,
    game: options.GameName = None,
    folders: options.Folders = None,
    db: sources.Db = None,
) -> None:
    """Check rule files and run their examples. Exits with 1 if anything is wrong or unexercised.

    Example: cadsl check my-proposal.cadsl
    """
    paths = [Path(name) for name in names or () if not coverage or _holds_rules(Path(name))]
    if len(paths) > 1:
        hint = "Give the folder that holds them. Logs go with --coverage."
        raise error(Place(str(paths[1])), "One rule file or folder is checked at a time.", hint)
    logs = [name for name in names or () if Path(name) not in paths]
    report = check(
        paths[0] if paths else None,
        folders or (),
        game,
        sources.expand(logs or [str(data_folder("replays"))], db=db) if coverage else None,
    )
    for fault in report.faults:
        say(str(fault), err=True)
    for name, measured in report.coverage:
        _show(name, measured)
    ran = f"versions compiled: {len(report.versions)}, examples run: {report.examples}"
    if report.faults:
        say(f"Faults: {len(report.faults)} ({ran}).", colour="red")
    else:
        say(f"No faults ({ran}).", colour="green")
    if report.faults or any(measured.unexercised for _, measured in report.coverage):
        raise typer.Exit(1)


def _holds_rules(path: Path) -> bool:
    return path.suffix == SUFFIX or (path.is_dir() and any(path.rglob(f"*{SUFFIX}")))


def _show(game: str, coverage: Coverage) -> None:
    for gap in coverage.unexercised:
        say(f"{gap.place}: {gap.rule} ({gap.title}) is not exercised: {gap.why}.")
    missed = len({gap.rule for gap in coverage.unexercised})
    prose = (
        f"; {coverage.prose_only} more are only prose or presentation"
        if coverage.prose_only
        else ""
    )
    say(
        f"{game}: {missed or 'none'} of {coverage.rules} rules not exercised{prose}.",
        colour="red" if missed else "green",
    )
