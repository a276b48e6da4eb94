"""The requests that come before a match: games, cards, fixtures and positions."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from cadsl.board import pictures
from cadsl.board.declarations import declarations, summary
from cadsl.board.live_matches import LiveMatches
from cadsl.board.replies import Json, describe_faults
from cadsl.faults import InputError, Place, error, suggest
from cadsl.judging.replay import judge, open_log
from cadsl.language.rulebook import Rulebook
from cadsl.league import lineup
from cadsl.league.cards import CardSet, card_files, read_cards
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader

DRAFT = "the position"

Overlays = Annotated[Sequence[str], range(9)]


def list_games(matches: LiveMatches) -> Json:
    with matches.lock:
        games = matches.loader.library.games()
        return {"games": [summary(matches.loader.load(game)) for game in games]}


def get_game(matches: LiveMatches, game: str, rules: str = "", with_: Overlays = ()) -> Json:
    with matches.lock:
        rulebook = matches.loader.load(game, rules or None, with_)
        return declarations(rulebook) | {"cards": _cards(matches.loader.library, rulebook)}


def get_fixture(
    matches: LiveMatches,
    game: str,
    index: int,
    rules: str = "",
    with_: Overlays = (),
    team: Sequence[str] = (),
) -> Json:
    with matches.lock:
        rulebook = matches.loader.load(game, rules or None, with_)
        return {"text": _fixture(matches.loader, rulebook, index, team)}


def check_position(matches: LiveMatches, text: str) -> Json:
    """Its picture, if it can be read, and whatever keeps play from beginning in it."""
    picture = None
    try:
        with matches.lock:
            log, rulebook, _ = open_log(text, DRAFT, matches.loader)
            picture = pictures.standing(pictures.laid_out(rulebook.program, log.position))
            judge(log, rulebook)
    except InputError as problem:
        return {"picture": picture, "faults": describe_faults(problem)}
    return {"picture": picture, "faults": []}


def _card_sets(library: Library, rulebook: Rulebook) -> dict[str, CardSet]:
    """A set that cannot be read is for `cadsl cards` to report."""
    sets = {}
    for name, path in card_files(library, rulebook.game).items():
        with suppress(InputError):
            sets[name] = read_cards(path, rulebook.program)
    return sets


def _cards(library: Library, rulebook: Rulebook) -> Json:
    keys = ("number", "name", "kind", "attributes")
    return {
        name: [{key: getattr(card, key) for key in keys} for card in found.cards]
        for name, found in _card_sets(library, rulebook).items()
    }


def _fixture(loader: Loader, rulebook: Rulebook, index: int, teams: Sequence[str]) -> str:
    """The start of a log: a fixture of the rules, with a set of cards for each side if given."""
    place, sides = Place(rulebook.game), list(rulebook.program.roster.sides)
    if not 0 <= index < len(rulebook.fixtures):
        raise error(
            place, f"There is no such fixture: {rulebook.title} has {len(rulebook.fixtures)}."
        )
    if teams and len(teams) != len(sides):
        raise error(
            place, f"A match takes {len(sides)} teams.", "Choose one for each side, or none."
        )
    sheet = lineup.TeamSheet(rulebook._replace(fixtures=rulebook.fixtures[index:]))
    if teams:
        sheet.clear()
        sets, plain = (
            _card_sets(loader.library, rulebook),
            loader.load(rulebook.game, rulebook.reference),
        )
        for side, team in zip(sides, teams, strict=True):
            if team not in sets:
                raise error(
                    place, f"There is no set of cards called {team!r}.", suggest(team, sets)
                )
            pattern = lineup.places(plain.fixtures, plain.program, side)
            squad = lineup.arranged(sheet.pieces(sets[team]), pattern, plain.program)
            sheet.add_team(side, sets[team].name, squad, None)
    return sheet.text()
