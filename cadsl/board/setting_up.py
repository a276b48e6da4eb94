"""The requests that come before a match: games and positions."""

from cadsl.board import pictures
from cadsl.board.declarations import declarations, summary
from cadsl.board.fixtures import Overlays, offered_cards
from cadsl.board.live_matches import LiveMatches
from cadsl.board.replies import Json, describe_faults
from cadsl.drawing.stage import laid_out
from cadsl.faults import InputError
from cadsl.judging.replay import judge, open_log
from cadsl.judging.words import Words
from cadsl.language.rulebook import Rulebook

DRAFT = "the position"


def list_games(matches: LiveMatches) -> Json:
    with matches.lock:
        games = matches.loader.library.games()
        return {"games": [summary(matches.loader.load(game)) for game in games]}


def get_game(matches: LiveMatches, game: str, rules: str = "", with_: Overlays = ()) -> Json:
    with matches.lock:
        rulebook = matches.loader.load(game, rules or None, with_)
        cards = offered_cards(matches.loader.library, rulebook)
        return declarations(rulebook) | {"cards": cards, "words": _words(rulebook)}


def _words(rulebook: Rulebook) -> dict[str, str]:
    """What the game's `word` lines call things, for the forms."""
    words, lines = Words(rulebook), rulebook.program.wording
    return {name: words.name(name) for line in lines if line.kind == "word" for name in line.names}


def check_position(matches: LiveMatches, text: str) -> Json:
    """Its picture, if it can be read, and whatever keeps play from beginning in it."""
    picture = None
    try:
        with matches.lock:
            log, rulebook, _ = open_log(text, DRAFT, matches.loader)
            picture = pictures.standing(laid_out(rulebook.program, log.position))
            judge(log, rulebook)
    except InputError as problem:
        return {"picture": picture, "faults": describe_faults(problem)}
    return {"picture": picture, "faults": []}
