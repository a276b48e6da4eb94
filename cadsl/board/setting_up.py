"""The requests that come before a match: games and positions."""

from cadsl.board import pictures
from cadsl.board.declarations import declarations, summary
from cadsl.board.fixtures import Overlays, shipped_cards
from cadsl.board.live_matches import LiveMatches
from cadsl.board.replies import Json, describe_faults
from cadsl.drawing.stage import laid_out
from cadsl.faults import InputError
from cadsl.judging.replay import judge, open_log

DRAFT = "the position"


def list_games(matches: LiveMatches) -> Json:
    with matches.lock:
        games = matches.loader.library.games()
        return {"games": [summary(matches.loader.load(game)) for game in games]}


def get_game(matches: LiveMatches, game: str, rules: str = "", with_: Overlays = ()) -> Json:
    with matches.lock:
        rulebook = matches.loader.load(game, rules or None, with_)
        return declarations(rulebook) | {"cards": shipped_cards(matches.loader.library, rulebook)}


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
