"""`cadsl release`."""

from typing import Annotated

import typer

from cadsl.cli import completion, options
from cadsl.cli.output import say
from cadsl.faults import Place, error


def command(
    version: Annotated[
        str | None,
        typer.Argument(
            metavar="[VERSION]",
            help="A version in the league's folder; by default, the latest.",
            autocompletion=completion.versions,
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="A name for the release.")
    ] = None,
    game: options.GameName = None,
    folders: options.Folders = None,
) -> None:
    """Archive the rule files as they stand, so that no later edit changes a verdict in silence.

    Example: cadsl release season-8 --rules-folder league
    """
    from cadsl.checking.releasing import release

    loader, version = options.loader_for(folders), version and version.lower()
    if version and "@" in version:
        raise error(Place(version), "Only today's files can be released.", "Leave out the pin.")
    rulebook = loader.load(game or loader.game_of([version] if version else []), version)
    path, is_new = release(loader, rulebook, name and name.lower())
    say(
        f"Wrote {path}. Keep it, and never edit it."
        if is_new
        else f"{path} already holds these rules."
    )
    say(f"A log is pinned to them by: rules: {rulebook.pinned}")
    if rulebook.overlays:
        say(f"It also needs the line: with: {', '.join(rulebook.overlays)}")
