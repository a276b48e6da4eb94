"""`cadsl adopt`."""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import completion, options
from cadsl.cli.output import say
from cadsl.faults import Place
from cadsl.files import read_text
from cadsl.versions.headings import DEFAULT
from cadsl.versions.league_file import put_in_force
from cadsl.versions.library import GAME_FILE, SUFFIX
from cadsl.versions.loader import choice
from cadsl.writing import create, write_whole
from cadsl_engine.values import listed


def command(
    proposals: Annotated[
        list[str],
        typer.Argument(
            metavar="PROPOSAL...",
            help="Proposals, overlays or switches: their names, or .cadsl files.",
            autocompletion=completion.overlays,
        ),
    ],
    name: Annotated[str, typer.Option("--as", metavar="NAME", help="The new season's name.")],
    begins: Annotated[
        str, typer.Option("--from", metavar="DATE", help="When it begins, such as 2027-01.")
    ],
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="By default, made from its name.")
    ] = None,
    game: options.GameName = None,
    base: options.Version = None,
    folders: options.Folders = None,
) -> None:
    """Write a new season into the league's folder: the latest, or --rules, with these in it.

    Example: cadsl adopt no-jackpot --as season-8 --from 2027-01 --rules-folder league
    """
    from cadsl.checking.adoption import NewSeason, adopt

    loader, chosen = options.loader_for(folders), [choice(each) for each in proposals]
    game = game or loader.game_of(chosen)
    loader.library.require(game, Place("--game"))
    folder, name = loader.library.folder_to_write(game), name.lower()
    title = title or name.replace("-", " ").capitalize()
    new = NewSeason(name, title, begins, folder / f"{name}{SUFFIX}")
    adopted = adopt(loader, game, base and base.lower().partition("@")[0], chosen, new)
    create(new.file, adopted.text.encode())
    say(f"Wrote {new.file}: {adopted.amends} with {listed(adopted.proposals)}, from {begins}.")
    if loader.library.is_game(folder):
        _make_default(folder / GAME_FILE, name)
    if (league := loader.library.league) and league.game == game:
        put_in_force(league, name)
        say(f"It is now the league's rules. Matches dated before {begins} keep the earlier ones.")
    if adopted.dropped:
        say("These are no longer true, so the season drops them:")
    for rule, (kind, dropped) in adopted.dropped:
        say(f'  {rule}: {kind} "{dropped}"')
    say("When it is final, run:")
    named = shlex.quote(str(league.folder if league else loader.library.named[-1]))
    say(f"  cadsl release {name}" + f" --rules-folder {named}" * (named != "." or not league))


def _make_default(game_file: Path, version: str) -> None:
    """A game's makers say for themselves which version is the latest."""
    text = read_text(game_file).replace("\r\n", "\n")
    write_whole(game_file, re.sub(DEFAULT, rf"\g<1>{version}", text).encode())
    say(f"It is now the default version in {game_file}.")
