"""Options that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import completion
from cadsl.versions.league_file import enclosing_league
from cadsl.versions.library import PATH_VARIABLE, Library
from cadsl.versions.loader import Choice, Loader, choice


def _with_league(folders: list[Path] | None) -> list[Path]:
    """Every command takes folders of rules, so this is how each finds the league it is run in."""
    league = enclosing_league()
    return [*filter(None, [league]), *(folders or ())]


Version = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="VERSION",
        help="A version's name, or its .cadsl file.",
        autocompletion=completion.versions,
    ),
]
Overlays = Annotated[
    list[str] | None,
    typer.Option(
        "--with",
        metavar="OVERLAY",
        help="An overlay's name or file; may be repeated.",
        autocompletion=completion.overlays,
    ),
]
Folders = Annotated[
    list[Path] | None,
    typer.Option(
        "--rules-folder",
        metavar="DIR",
        help=f"A folder of your own rule files; may be repeated, or set in {PATH_VARIABLE}.",
        callback=_with_league,
    ),
]
GameName = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="GAME",
        help="Which game; by default, the first that ships.",
        autocompletion=completion.games,
    ),
]
Verbose = Annotated[
    bool, typer.Option("--verbose", help="Add the state and the open options, for rule authors.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def loader_for(folders: Iterable[Path] | None) -> Loader:
    return Loader(Library(folders or ()))


def choices(version: str | None, overlays: list[str] | None) -> tuple[Choice | None, list[Choice]]:
    return choice(version) if version else None, [choice(each) for each in overlays or ()]
