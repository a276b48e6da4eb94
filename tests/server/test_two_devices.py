"""A real server: its streams, how it stops, and how another device joins."""

import json
import shutil
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event
from types import SimpleNamespace

import httpx
import pytest
import segno
from starlette.testclient import TestClient

from board_support import DISPUTE, Api, serving
from cadsl.records.judging import append_lines
from cadsl.server import joining, streams
from cadsl.server.app import API, create_app
from cadsl.server.guards import Access, access_for
from cadsl.server.running import BoardServer
from cadsl.store.matches import Store
from support import run_cadsl, shipped

DUEL = """\
game: counter-attack
player H8 at 14,0 shooting 4
keeper A1 at 18,0 saving 5 handling 6
ball: H8
H8 shoot 19,0
"""


def events(response):
    return (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
def test_a_stream_tells_of_each_change_and_a_signal_leaves_one_whole_file(
    empty_store, tmp_path, stop
):
    db = shutil.copy(empty_store, tmp_path)
    with (
        serving(db) as (address, process),
        httpx.Client(base_url=address + API, timeout=120, trust_env=False) as client,
    ):
        api = Api(None, client)
        id = api.open()["id"]
        with client.stream("GET", f"{api.path}/stream") as response:
            assert response.headers["content-type"].startswith("text/event-stream")
            told = events(response)
            assert next(told) == {"head": api.view["head"], "notes": api.view["notes"]}
            assert api.play("H6 pass H9")["head"] == next(told)["head"]
            assert api.note("clock", action="start")["match"]["notes"] == next(told)["notes"]
            with Store(db) as other:
                assert append_lines(other, id, ["A8 rolls 1"])[0].head == next(told)["head"]
            if stop == "SIGTERM":  # once is enough, since it starts another process
                assert api.get("/differences", rules="season-7").json()["incidents"] == []
                assert api.get("/differences", rules="season-0").status_code == 422
            process.send_signal(getattr(signal, stop))
            assert list(told) == []
        assert process.wait(60) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["store.db"]
    with Store(db) as store:
        assert store.text(store.find(id)) == DISPUTE + "H6 pass H9\nA8 rolls 1\n"


def test_the_one_file_is_whole_though_another_program_has_it_open(api, tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.db")) as other:
        other.execute("SELECT * FROM cadsl_match").fetchall()
        api.open()
        api.store.database.checkpoint()
        with Store(shutil.copy(str(tmp_path / "store.db"), f"{tmp_path}/copy.db")) as copy:
            assert copy.count() == 1


def test_a_stream_needs_a_match_and_room(api, monkeypatch):
    api.open()
    assert api.client.get("/matches/ffff/stream").status_code == 404
    monkeypatch.setattr(streams, "MAX_STREAMS", 0)
    assert api.get("/stream").status_code == 503


def test_a_double_click_is_one_roll(api):
    api.open(DUEL)
    with ThreadPoolExecutor(2) as clicks:
        replies = clicks.map(
            lambda who: api.attempt("lines", lines=[f"{who} rolls 6"]), ["H8", "A1"]
        )
    assert sorted(reply.status_code for reply in replies) == [200, 409]
    assert api.stored.count("rolls") == 1


@pytest.mark.parametrize("slow", ["/report", "/differences?rules=season-5"])
def test_a_slow_request_holds_up_no_click_even_in_its_own_match(api, slow):
    begun, clicked = Event(), Event()

    def slowly(work):
        begun.set()
        assert clicked.wait(60)
        return "" if slow == "/report" else {}

    app = create_app(api.store, shipped(), Access(), slowly)
    api.client = TestClient(app, api.client.base_url)
    api.open()
    with ThreadPoolExecutor(1) as other:
        waiting = other.submit(api.client.get, api.path + slow)
        assert begun.wait(60)
        api.play("H6 pass H9")
        clicked.set()
        assert waiting.result().is_success


def test_the_code_to_join_by_holds_an_address_that_the_guards_let_in(api, tmp_path, monkeypatch):
    found = [SimpleNamespace(ip=ip) for ip in ("127.0.0.1", "172.17.0.1", "192.168.1.9")]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [SimpleNamespace(ips=found)])
    listener = SimpleNamespace(getsockname=lambda: ("", 8000))
    monkeypatch.setattr("cadsl.server.running.listen", lambda *_: listener)
    for method in ("run", "stop_at_signals"):
        monkeypatch.setattr(BoardServer, method, lambda *_: None)
    monkeypatch.setenv("CADSL_TOKEN", token := "a-token-for-this-test")
    printed = run_cadsl("serve", "--host", "0.0.0.0", "--db", tmp_path / "store.db").stdout
    address = f"http://192.168.1.9:8000/?token={token}"
    light = {" ": (0, 0), "▀": (1, 0), "▄": (0, 1), "█": (1, 1)}
    rows = [row for row in printed.splitlines() if "█" in row]
    modules = [[1 - light[each][half] for each in row[2:-2]] for row in rows for half in (0, 1)]
    wanted = [list(row) for row in segno.make_qr(address).matrix]
    assert modules[2 : 2 + len(wanted)] == wanted
    phone = TestClient(create_app(api.store, shipped(), access_for("0.0.0.0", (), token)))
    assert phone.get(address).is_success
    assert phone.get(f"http://192.168.1.9:8000{API}/matches").is_success
    assert joining.hosts_for_others("127.0.0.1") == []
