"""The board with no HTTP and no database, as a browser runs it."""

import json
import subprocess
import sys
from base64 import b64decode

import pytest

from board_support import DISPUTE, Api
from cadsl.board.api import ROUTES, BoardApi
from cadsl.records.judging import add_log, append_lines
from cadsl.records.memory import MemoryStore
from support import shipped, verdict_of

GAME = "/games/counter-attack"
SESSION = [
    ("/games", None),
    (f"{GAME}?rules=season-5&with=core", None),
    (f"{GAME}/fixtures/0?team=leith&team=porto", None),
    ("/positions", {"text": DISPUTE}),
    ("/matches", {"text": DISPUTE, "name": "dispute.match"}),
    ("/matches/{id}", None),
    ("/matches/{id}/game", None),
    ("/matches/{id}/answer", {"verb": "pass", "who": "H6", "values": [["2,4"]], "preview": True}),
    ("/matches/{id}/lines", {"lines": ["H9 pass H6"]}),
    ("/matches/{id}/lines", {"lines": ["H6 pass H9", "A8 rolls 6"]}),
    ("/matches/{id}/lines", {"lines": ["A8 rolls 1"], "head": "old"}),
    ("/matches/{id}/roll", {"who": "H6"}),
    ("/matches/{id}/bot", {"sides": []}),
    ("/matches/{id}/undo", {"line": 8}),
    ("/matches/{id}/lines", {"lines": ["A8 rolls 1"]}),
    ("/matches/{id}/undo", {"line": 8}),
    ("/matches/{id}/redo", {"head": None}),
    ("/matches/{id}/give-up", {"head": None}),
    ("/matches/{id}/name", {"title": "Friday"}),
    ("/matches/{id}/bots", {"sides": ["away"]}),
    ("/matches/{id}/timer", {"side": None}),
    ("/matches/{id}/clock", {"action": "tick"}),
    ("/matches/{id}/head", None),
    ("/matches/{id}/drawing", None),
    ("/matches/{id}/link", None),
    ("/links", {"link": "nothing"}),
    ("/heads?id={id}&id=none", None),
    (f"{GAME}/cards", {"text": "name,kind,leniency\nAda,referee,3"}),
    (f"{GAME}/fixtures/0", {"teams": ["leith", "porto"]}),
    ("/matches/{id}/moments/8", None),
    ("/matches/{id}/positions/8", None),
    ("/matches/{id}/card", None),
    ("/matches/{id}/verdict?rules=season-5&line=8", None),
    ("/matches/{id}/differences?rules=season-5", None),
    ("/matches/{id}/rules/no-such-rule", None),
    ("/matches/{id}/log", None),
    ("/matches/{id}/picture", None),
    ("/matches/{id}/report", None),
    ("/matches?most=1&search=friday", None),
]


def session(ask):
    """Each reply's status and content, less the time of day."""
    match, replies = {"id": ""}, []
    for address, body in SESSION:
        if body and "{id}" in address:
            headless = address.endswith(("name", "bots", "timer", "clock"))
            body = body if headless else body | {"head": body.get("head") or match["head"]}
        status, content = ask("POST" if body else "GET", address.format(id=match["id"]), body)
        if isinstance(content, dict):
            match = content.get("match") or (content if "head" in content else match)
            for each in content.get("matches", [content]):
                each.pop("time", None)
        replies.append((status, content))
    return replies


def test_in_memory_it_answers_every_route_as_the_server_does(tmp_path):
    board = BoardApi(MemoryStore(), shipped())

    def directly(*request):
        body, status, is_file = json.loads(json.dumps(board.ask(*request)))
        return status, b64decode(body["base64"]) if is_file else body

    def over_http(method, address, body):
        reply = api.client.request(method, address, json=body)
        is_file = "content-disposition" in reply.headers
        return reply.status_code, reply.content if is_file else reply.json()

    replies = session(directly)
    with Api.opened(tmp_path / "store.db") as api:
        assert session(over_http) == replies
    assert [status for status, _ in replies if status != 200] == [201, 409, 422, 422, 422]
    assert len({(address.split("?")[0], bool(body)) for address, body in SESSION}) == len(ROUTES)


def test_a_store_in_memory_gives_a_match_as_it_was_at_each_head():
    store, played = MemoryStore(), DISPUTE + "H6 pass H9\nA8 rolls 6\n"
    first, _ = add_log(store, played, "first.match", shipped())
    undone, verdict = append_lines(store, first.id, ['ruling rewind line 8 "undo"', "A8 rolls 1"])
    assert store.text(first) == played
    assert store.events(first) == list(verdict_of(played.partition("\n")[2]).events)
    assert store.events(undone) == list(verdict.events) != store.events(first)


@pytest.mark.parametrize(
    ("method", "address", "body", "status", "cause"),
    [
        ("GET", "/nothing", None, 404, "Not Found"),
        ("GET", "/matches/0123", None, 404, "No match"),
        ("GET", "/positions", None, 405, "Not Allowed"),
        ("GET", "/matches?most=0", None, 400, "'most': it should be from 1 to 10000"),
        ("GET", f"{GAME}/fixtures/one", None, 400, "'index': it should be a whole number"),
        ("GET", f"{GAME}?" + "with=d6&" * 9, None, 400, "its length should be from 0 to 8"),
        ("POST", "/positions", [], 400, "'body': it should be an object"),
        ("POST", "/positions", {}, 400, "'text': it is missing"),
        ("POST", "/positions", {"text": None}, 400, "'text': it should be text"),
        ("POST", "/matches/1/undo", {"head": "", "line": True}, 400, "a whole number"),
        ("POST", "/matches/1/undo", {"head": "", "line": 1, "id": "2"}, 400, "no such value"),
        ("POST", "/matches/1/answer", {"head": "", "values": ["H9"]}, 400, "it should be a list"),
    ],
)
def test_a_request_that_cannot_be_met_is_told_why(method, address, body, status, cause):
    reply = BoardApi(MemoryStore(), shipped()).ask(method, address, body)
    assert reply.status == status
    assert cause in reply.body["faults"][0]["cause"]


PLAY = """
import sys
from cadsl.board.api import BoardApi
from cadsl.records.memory import MemoryStore
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader

ask = BoardApi(MemoryStore(), Loader(Library())).ask
match = ask("POST", "/matches", {"text": sys.argv[1]}).body
path = "/matches/" + match["id"]
assert ask("POST", path + "/lines", {"head": match["head"], "lines": ["H6 pass H9"]}).body["stored"]
assert ask("GET", path + "/game").status == ask("GET", path + "/moments/8").status == 200
print(*sys.modules)
"""


def test_play_under_compiled_rules_loads_nothing_that_a_browser_lacks():
    add_log(MemoryStore(), DISPUTE, "compiled.match", shipped())
    loaded = subprocess.check_output([sys.executable, "-c", PLAY, DISPUTE], text=True).split()
    heavy = "fastapi starlette pydantic sqlalchemy sqlite3 lark PIL jinja2 rich typer networkx"
    assert "cadsl.board.live" in loaded
    assert {*heavy.split(), "multiprocessing"} & {*loaded} == set()
