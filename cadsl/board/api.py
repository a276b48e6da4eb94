"""Everything that the page can ask, whether over HTTP or of a worker in its own browser."""

import re
from collections.abc import Callable
from operator import call
from urllib.parse import parse_qs, unquote

from cadsl.board import (
    bot_play,
    fixtures,
    linking,
    looking_back,
    playing,
    setting_up,
    stepping,
    stored_matches,
    verdict_card,
)
from cadsl.board.arguments import MalformedRequest, arguments
from cadsl.board.live_matches import LiveMatches, SlowWork
from cadsl.board.replies import Json, Reply, describe_faults, refusal
from cadsl.faults import InputError
from cadsl.records.errors import Busy, NoSuchMatch, Stale, StoreError
from cadsl.records.stored import MatchStore
from cadsl.versions.loader import Loader

# Each function takes the `LiveMatches`, and then the request's values by name.
ROUTES: dict[tuple[str, str], Callable[..., Json | Reply]] = {
    ("GET", "/games"): setting_up.list_games,
    ("GET", "/games/{game}"): setting_up.get_game,
    ("GET", "/games/{game}/fixtures/{index}"): fixtures.get_fixture,
    ("POST", "/games/{game}/fixtures/{index}"): fixtures.make_fixture,
    ("POST", "/games/{game}/cards"): fixtures.check_cards,
    ("POST", "/positions"): setting_up.check_position,
    ("POST", "/links"): linking.open_link,
    ("GET", "/matches/{id}/link"): linking.get_link,
    ("GET", "/matches"): stored_matches.list_matches,
    ("POST", "/matches"): stored_matches.add_match,
    ("GET", "/heads"): stored_matches.get_heads,
    ("GET", "/matches/{id}/head"): stored_matches.get_head,
    ("GET", "/matches/{id}"): playing.get_match,
    ("GET", "/matches/{id}/game"): playing.get_declarations,
    ("POST", "/matches/{id}/lines"): playing.add_lines,
    ("POST", "/matches/{id}/undo"): playing.undo,
    ("POST", "/matches/{id}/redo"): playing.redo,
    ("POST", "/matches/{id}/roll"): playing.roll,
    ("POST", "/matches/{id}/bot"): bot_play.play_bot,
    ("POST", "/matches/{id}/bots"): bot_play.choose_bots,
    ("POST", "/matches/{id}/give-up"): bot_play.give_up,
    ("POST", "/matches/{id}/clock"): playing.run_clock,
    ("POST", "/matches/{id}/timer"): playing.run_timer,
    ("POST", "/matches/{id}/name"): playing.name_match,
    ("POST", "/matches/{id}/answer"): playing.build_answer,
    ("GET", "/matches/{id}/moments/{line}"): looking_back.get_moment,
    ("GET", "/matches/{id}/positions/{line}"): stepping.get_position,
    ("GET", "/matches/{id}/card"): verdict_card.get_card,
    ("GET", "/matches/{id}/verdict"): looking_back.get_verdict,
    ("GET", "/matches/{id}/differences"): looking_back.get_differences,
    ("GET", "/matches/{id}/rules/{rule}"): looking_back.get_rule,
    ("GET", "/matches/{id}/log"): looking_back.get_log,
    ("GET", "/matches/{id}/report"): looking_back.get_report,
    ("GET", "/matches/{id}/picture"): looking_back.get_picture,
    ("GET", "/matches/{id}/drawing"): looking_back.get_drawing,
}
_PATTERNS = {route: re.compile(re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", route)) for _, route in ROUTES}
_STATUS = {Stale: 409, NoSuchMatch: 404, StoreError: 503, Busy: 503}


class BoardApi:
    """Threads may share one. Reports and comparisons are handed to `slowly`."""

    def __init__(self, store: MatchStore, loader: Loader, slowly: SlowWork = call) -> None:
        self._matches = LiveMatches(store, loader, slowly)

    def ask(self, method: str, address: str, body: object = None) -> Reply:
        """As in `ask("GET", "/matches?most=5")`. A request that cannot be met gets its faults."""
        path, _, query = address.partition("?")
        for route, pattern in _PATTERNS.items():
            if found := pattern.fullmatch(path):
                answer = ROUTES.get((method, route))
                break
        else:
            return refusal(404, "Not Found.")
        if answer is None:
            return refusal(405, "Method Not Allowed.")
        named = {name: unquote(value) for name, value in found.groupdict().items()}
        asked = (parse_qs(query, keep_blank_values=True), {}) if method == "GET" else ({}, body)
        try:
            given = answer(self._matches, **arguments(answer, named, *asked))
        except MalformedRequest as problem:
            return refusal(400, str(problem))
        except InputError as problem:
            status = next((n for kind, n in _STATUS.items() if isinstance(problem, kind)), 422)
            return Reply({"faults": describe_faults(problem)}, status)
        return given if isinstance(given, Reply) else Reply(given)
