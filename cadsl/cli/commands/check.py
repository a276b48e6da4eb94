"""`cadsl check`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cadsl.checking.check import check
from cadsl.checking.report import CheckReport, Coverage
from cadsl.cli import options, sources, work_options
from cadsl.cli.output import say
from cadsl.faults import InputError, Place, error
from cadsl.files import data_folder
from cadsl.judging.source import Source
from cadsl.logs import incidents
from cadsl.versions.library import SUFFIX

if TYPE_CHECKING:
    from cadsl.checking.mutant_survey import Score

ENOUGH = 90  # per cent of mutants caught


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH] [LOG...]",
            help="A rule file or a folder, by default every game; then any logs to test it with.",
        ),
    ] = None,
    coverage: Annotated[
        bool,
        typer.Option(
            "--coverage",
            help="List the rules that no example or log exercises; by default, the sample logs.",
        ),
    ] = False,
    mutants: Annotated[
        bool,
        typer.Option(
            "--mutants", help="Make small wrong changes, and list those that no test notices."
        ),
    ] = False,
    rules: Annotated[
        list[str] | None,
        typer.Option("--rule", metavar="ID", help="Mutate only this rule; may be repeated."),
    ] = None,
    sample: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Try only so many mutants of each game."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Chooses the sample.")] = None,
    enough: Annotated[
        int | None,
        typer.Option(
            "--at-least",
            metavar="PERCENT",
            min=0,
            max=100,
            help=f"The share of mutants that must be caught; by default, {ENOUGH}.",
        ),
    ] = None,
    jobs: work_options.Jobs = None,
    game: options.GameName = None,
    folders: options.Folders = None,
    db: sources.Db = None,
) -> None:
    """Check rule files and run their examples. Exits with 1 if anything is wrong or untested.

    Example: cadsl check my-proposal.cadsl --mutants
    """
    given = {"--rule": rules, "--sample": sample, "--seed": seed, "--at-least": enough}
    for flag in (flag for flag, value in given.items() if value is not None and not mutants):
        raise error(Place(flag), "This goes with --mutants.", "Add that, or leave this out.")
    measuring = coverage or mutants
    files = [Path(name) for name in names or () if not sources.is_link(name)]
    paths = [path for path in files if _holds_rules(path, measuring)]
    if len(paths) > 1:
        hint = "Give the folder that holds them."
        raise error(Place(str(paths[1])), "One rule file or folder is checked at a time.", hint)
    path, named = paths[0] if paths else None, [n for n in names or () if Path(n) not in paths]
    logs = named or [str(data_folder("replays"))]
    measured = _expand(logs, db) if coverage else None
    report = check(path, folders or (), game, measured, () if measuring else _expand(named, db))
    _show(report)
    passed = not report.faults and not any(each.unexercised for _, each in report.coverage)
    if mutants and not report.faults:
        from cadsl.checking.mutant_survey import Survey

        survey = Survey(path, folders or (), game, _expand(logs, db))
        if survey.unread:
            raise InputError(survey.unread)
        for fault in survey.failing if named else ():
            say(f"{fault.place}: {fault.cause} It is left out.", err=True)
        for score in survey.scores(rules or (), sample, seed or 0, jobs):
            passed &= _show_score(score, ENOUGH if enough is None else enough)
    if not passed:
        raise typer.Exit(1)


def _holds_rules(path: Path, measuring: bool) -> bool:
    """What is plainly neither rules nor logs is taken for the likelier, and refused as that."""
    if path.suffix.lower() == SUFFIX or _holds(path, SUFFIX):
        return True
    kinds = (".match", incidents.SUFFIX)
    return not (
        measuring or path.suffix.lower() in kinds or any(_holds(path, kind) for kind in kinds)
    )


def _holds(path: Path, suffix: str) -> list[Path]:
    return sorted(each for each in path.rglob("*") if each.suffix.lower() == suffix)


def _expand(names: list[str], db: str | None) -> Iterator[Source]:
    for name in names:
        trees = [] if sources.is_link(name) else _holds(Path(name), incidents.SUFFIX)
        yield from (Source(str(each)) for each in trees)
        if not trees or _holds(Path(name), ".match"):
            yield from sources.expand([name], db=db)


def _show(report: CheckReport) -> None:
    for fault in report.faults:
        say(str(fault), err=True)
    for warning in report.warnings:
        say(str(warning._replace(cause=f"Warning: {warning.cause}")), err=True)
    for name, measured in report.coverage:
        _show_coverage(name, measured)
    ran = f"versions compiled: {len(report.versions)}, examples run: {report.examples}"
    ran += f", logs run: {report.logs}" if report.logs else ""
    ran += f", warnings: {len(report.warnings)}" if report.warnings else ""
    if report.faults:
        say(f"Faults: {len(report.faults)} ({ran}).", colour="red")
    else:
        say(f"No faults ({ran}).", colour="green")


def _show_coverage(game: str, coverage: Coverage) -> None:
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


def _show_score(score: "Score", enough: int) -> bool:
    for each in score.survivors:
        say(f"{each.place}: {each.rule}: no test fails if {each.change}.")
    if not score.tried:
        say(f"{score.game}: there is no number, comparison or 'require' to mutate here.")
        return True
    tenths = 1000 * score.caught // score.tried  # rounded down, so that 90.0 is never a near miss
    passed = tenths >= 10 * enough
    say(
        f"{score.game}: {score.caught} of {score.tried} mutants caught ({tenths / 10}%).",
        colour="green" if passed else "red",
    )
    return passed
