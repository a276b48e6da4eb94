"""`cadsl replay`."""

import json
from itertools import starmap
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.language_option import Language, translator_for
from cadsl.cli.output import complain, say
from cadsl.cli.sources import Db, expand
from cadsl.cli.verdict_view import show_verdict
from cadsl.faults import InputError
from cadsl.judging.replay import judge
from cadsl.judging.source import Source
from cadsl.judging.words import Words


def command(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Logs, folders or stored ids; - is the input."),
    ],
    rules: options.Version = None,
    overlays: options.Overlays = None,
    folders: options.Folders = None,
    db: Db = None,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="Go past illegal lines, and list every one.")
    ] = False,
    as_json: options.AsJson = False,
    language: Language = None,
    verbose: options.Verbose = False,
) -> None:
    """Judge .match files: what it came to, why, and what comes next.

    Exits with 0 if legal, 1 if a line is illegal or a claim false, 2 if a file cannot be read.

    Example: cadsl replay dispute.match --rules season-5
    """
    loader = options.loader_for(folders)
    translator = translator_for(loader.library, language)

    def status_of(number: int, source: Source) -> int:
        """A function, so that each match is freed before the next is made."""
        try:
            log, english, notes = source.open(loader, *options.choices(rules, overlays))
            rulebook = translator.rulebook(english) if translator else english
            verdict = judge(log, rulebook, notes, keep_going=keep_going, records_state=False)
            verdict = translator.verdict(verdict, english) if translator else verdict
        except InputError as problem:
            complain(problem)
            return 2
        if as_json:
            typer.echo(json.dumps(verdict.as_json()))
        else:
            if number:
                say()
            show_verdict(verdict, Words(rulebook, verdict.names), verbose=verbose)
        return 0 if verdict.upheld else 1

    raise typer.Exit(max(starmap(status_of, enumerate(expand(files, db=db))), default=0))
