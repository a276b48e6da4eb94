"""The requests for the start of a match: a fixture, with a league's teams or other cards."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NotRequired, TypedDict

from cadsl.board.arguments import Name, uploaded
from cadsl.board.live_matches import LiveMatches
from cadsl.board.replies import Json
from cadsl.faults import InputError, Place, error, suggest
from cadsl.language.rulebook import Rulebook
from cadsl.league import lineup
from cadsl.league.cards import CardSet, card_files, read_cards
from cadsl.league.folder import RESULTS, add_league_headers, count_league, playable_teams
from cadsl.league.names import name_key
from cadsl.league.season import SeasonCount
from cadsl.versions.library import Library

Overlays = Annotated[Sequence[str], range(9)]


class Upload(TypedDict):
    name: Name
    text: NotRequired[str]
    base64: NotRequired[str]


def check_cards(
    matches: LiveMatches,
    game: str,
    name: Name = "cards.csv",
    text: str | None = None,
    base64: str | None = None,
    rules: str = "",
    with_: Overlays = (),
) -> Json:
    rulebook = matches.loader.load(game, rules or None, with_)
    found = read_cards(Path(name), rulebook.program, uploaded(name, text, base64))
    return {"name": found.name, "cards": _described(found), "notes": found.notes}


def get_fixture(
    matches: LiveMatches,
    game: str,
    index: int,
    rules: str = "",
    with_: Overlays = (),
    team: Sequence[str] = (),
) -> Json:
    return make_fixture(matches, game, index, rules, with_, team)


def make_fixture(
    matches: LiveMatches,
    game: str,
    index: int,
    rules: str = "",
    with_: Overlays = (),
    teams: Sequence[str | Upload] = (),
    deck: str | Upload | None = None,
) -> Json:
    """The start of a log: a fixture of the rules, with any cards in place of its pieces."""
    loader = matches.loader
    rulebook = loader.load(game, rules or None, with_)
    place, sides = Place(game), list(rulebook.program.roster.sides)
    if not 0 <= index < len(rulebook.fixtures):
        cause = f"There is no such fixture: {rulebook.title} has {len(rulebook.fixtures)}."
        raise error(place, cause)
    if teams and len(teams) != len(sides):
        hint = "Choose one for each side, or none."
        raise error(place, f"A match takes {len(sides)} teams.", hint)
    if teams and deck:
        raise error(place, "Teams and a deck do not go together.", "Choose one or the other.")
    sheet = lineup.TeamSheet(rulebook._replace(fixtures=rulebook.fixtures[index:]))
    if deck:
        sheet.blocks.clear()
        sheet.add_deck(_card_set(loader.library, rulebook, deck))
    elif teams:
        sheet.clear()
        plain = loader.load(game, rulebook.reference)
        sets = [_card_set(loader.library, rulebook, team) for team in teams]
        league, count = loader.library.league, SeasonCount(loader, game)
        own = {team.name for team in playable_teams(league, rulebook)}
        if league and (clubs := [each.name for each in sets]) and own.issuperset(clubs):
            if (league.folder / RESULTS).is_file():  # a site's board has none
                count_league(count, league)
            add_league_headers(sheet, league, count, clubs)
        for side, cards in zip(sides, sets, strict=True):
            pattern = lineup.places(plain.fixtures, plain.program, side)
            squad = lineup.arranged(sheet.pieces(cards), pattern, plain.program)
            sheet.add_team(side, cards.name, squad, count.series)
    return {"text": sheet.text()}


def offered_cards(library: Library, rulebook: Rulebook) -> Json:
    """A league's teams first. A set that cannot be read is for `cadsl cards` to report."""
    sets = {team.name: _described(team) for team in playable_teams(library.league, rulebook)}
    taken = set(map(name_key, sets))
    for name, path in card_files(library, rulebook.game).items():
        if name_key(name) not in taken:
            with suppress(InputError):
                sets[name] = _described(read_cards(path, rulebook.program))
    return sets


def _card_set(library: Library, rulebook: Rulebook, wanted: str | Upload) -> CardSet:
    if not isinstance(wanted, str):
        text = uploaded(wanted["name"], wanted.get("text"), wanted.get("base64"))
        return read_cards(Path(wanted["name"]), rulebook.program, text)
    for team in playable_teams(library.league, rulebook):
        if team.name == wanted:
            return team
    files = card_files(library, rulebook.game)
    if wanted not in files:
        cause = f"There is no set of cards called {wanted!r}."
        raise error(Place(rulebook.game), cause, suggest(wanted, files))
    return read_cards(files[wanted], rulebook.program)


def _described(found: CardSet) -> list[Json]:
    keys = ("number", "name", "kind", "attributes")
    return [{key: getattr(card, key) for key in keys} for card in found.cards]
