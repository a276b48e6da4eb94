"""`cadsl league`."""

from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.output import say
from cadsl.faults import Place
from cadsl.league.example import write_example
from cadsl.versions.league_file import LEAGUE_FILE

command = typer.Typer(
    no_args_is_help=True,
    help="Run a league from one folder.\n\nExample: cadsl league new winter",
)


@command.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The league's folder.")],
    game: options.GameName = None,
    folders: options.Folders = None,
) -> None:
    """Write a working league to edit: its settings, teams and results.

    Inside that folder, every command finds them with no flags.

    Example: cadsl league new winter
    """
    loader = options.loader_for([f for f in folders or () if not (f / LEAGUE_FILE).is_file()])
    game = game or loader.library.default_game()
    loader.library.require(game, Place("--game"))
    write_example(folder, loader, game)
    say(f"Wrote an example league in {folder.resolve()}.")
    say("Edit league.toml, teams.csv and results.csv.")
    say("In that folder, 'cadsl table' prints the table and 'cadsl site' builds the site.")
