"""Plays through the logs of a series, and says which of them could not be counted."""

import os
import re
from collections.abc import Sequence

from cadsl.cli import sources
from cadsl.cli.output import say
from cadsl.faults import Fault, InputError, Place
from cadsl.judging.source import Source
from cadsl.league.series import MatchSeries
from cadsl.versions.loader import Choice, Loader


def read_series(
    names: Sequence[str],
    loader: Loader,
    version: Choice | None = None,
    overlays: Sequence[Choice] = (),
    db: str | None = None,
) -> MatchSeries:
    """A log that cannot be read stops everything: all that follows may turn on it."""
    series, faults, seen = MatchSeries(), list[Fault](), set[str]()
    for source in _in_order(names, db):
        try:
            if (real := os.path.realpath(source.name)) in seen:
                cause = "This log is named twice, and would be counted twice."
                faults.append(Fault(Place(source.name), cause, "Name it once."))
            seen.add(real)
            opened = source.open(loader, version, overlays)
            if not faults:
                series.add(*opened)
        except InputError as problem:
            faults += problem.faults
    if faults:
        raise InputError(faults)
    return series


def show_remarks(series: MatchSeries, *, err: bool = False) -> None:
    for verdict, counted in series.matches:
        left_out = "" if counted else " The match is not counted."
        if not verdict.upheld:
            what = f"{verdict.verdict.replace('-', ' ')} [{verdict.rule}]: {verdict.reason}"
            say(f"{verdict.file}:{verdict.line}: {what}{left_out}", colour="red", err=err)
        elif not counted:
            say(f"{verdict.file}: play is not over.{left_out}", colour="yellow", err=err)
        for note in verdict.notes if counted else ():
            say(f"{verdict.file}: {note}", err=err)


def _in_order(names: Sequence[str], db: str | None) -> list[Source]:
    """As given; but within a folder by name, with round-2 before round-10."""

    def natural(source: Source) -> list[tuple[int, str]]:
        parts = re.findall("([0-9]*)([^0-9]*)", source.name.casefold())
        return [(int(digits or 0), rest) for digits, rest in parts]

    found: list[Source] = []
    for name in names:
        logs = sources.expand([name], db=db)
        found += sorted(logs, key=natural) if os.path.isdir(name) else logs
    return found
