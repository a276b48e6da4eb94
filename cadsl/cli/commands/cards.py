"""`cadsl cards`."""

import json
from collections import Counter
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.grid import say_table
from cadsl.cli.output import say
from cadsl.faults import InputError
from cadsl.league.cards import CardSet, card_files, find_cards, read_cards, read_teams
from cadsl.league.folder import find_team, league_teams
from cadsl_engine.values import show


def command(
    wanted: Annotated[
        str | None, typer.Argument(metavar="[SET]", help="A set's name, or a CSV file.")
    ] = None,
    game: options.GameName = None,
    rules: options.Version = None,
    overlays: options.Overlays = None,
    folders: options.Folders = None,
    as_json: options.AsJson = False,
) -> None:
    """List a game's sets of cards; or the cards of one set, or of a CSV file as it is read.

    Example: cadsl cards my-team.csv
    """
    loader = options.loader_for(folders)
    game = game or loader.library.default_game()
    files = card_files(loader.library, game)
    program = loader.load(game, *options.choices(rules, overlays)).program
    league = loader.library.league if game == loader.library.default_game() else None
    if wanted is None:
        sets = {name: read_cards(path, program) for name, path in files.items()}
        _show_sets({team.name: team for team in league_teams(league, program)} or sets, as_json)
    elif team := find_team(wanted, league, program):
        _show_cards(team, as_json)
    else:
        path = find_cards(wanted, loader.library, game)
        try:
            _show_cards(read_cards(path, program), as_json)
        except InputError:  # several teams may use one number
            if len(teams := read_teams(path, program)) < 2:
                raise
            _show_sets({team.name: team for team in teams}, as_json)


def _show_sets(sets: dict[str, CardSet], as_json: bool) -> None:
    kinds = {name: Counter(card.kind for card in each.cards) for name, each in sets.items()}
    if as_json:
        found = [{"name": name, "file": sets[name].file, "kinds": kinds[name]} for name in sets]
        typer.echo(json.dumps({"sets": found}))
    elif sets:
        held = {name: [f"{kind} {n}" for kind, n in each.items()] for name, each in kinds.items()}
        say_table(["set", "cards", "file"], [(n, ", ".join(held[n]), sets[n].file) for n in sets])
    else:
        say("This game has no sets of cards.")


def _show_cards(found: CardSet, as_json: bool) -> None:
    for note in found.notes:
        say(note, err=True)
    if as_json:
        typer.echo(json.dumps({"cards": [card._asdict() for card in found.cards]}))
        return
    rated = list(dict.fromkeys(name for card in found.cards for name in card.attributes))
    stated = list(dict.fromkeys(name for card in found.cards for name in card.state))
    rows = [
        (
            *card[:3],
            *(card.attributes.get(name, "") for name in rated),
            *(show(card.state.get(name, "")) for name in stated),
        )
        for card in found.cards
    ]
    say_table(["", "name", "kind", *rated, *stated], rows)
