"""What is acknowledged is in the store, with the verdict and events of a replay."""

import random

import pytest

from board_support import DISPUTE, Api, taken_apart
from bot_logs import bot_match
from cadsl.board import live
from cadsl.faults import Fault, Place
from cadsl.records.errors import StoreError
from cadsl.records.judging import append_lines
from cadsl.store.matches import Store
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from store_support import RACE, problems, tamper, write_race
from support import shipped


def test_a_line_is_in_the_store_when_it_is_acknowledged(api, tmp_path):
    api.open()
    view = api.play("H6 pass H9")
    with Store(str(tmp_path / "store.db")) as other:
        stored = other.find(view["id"])
        assert (stored.head, other.text(stored)) == (view["head"], DISPUTE + "H6 pass H9\n")


def test_a_line_that_the_store_fails_to_take_is_neither_acknowledged_nor_played(api, monkeypatch):
    before = api.open()

    def full(*_):
        raise StoreError([Fault(Place("store.db"), "The disk is full.", "")])

    with monkeypatch.context() as patch:
        patch.setattr(api.store, "append", full)
        response = api.attempt("lines", lines=["H6 pass H9"])
    assert response.status_code == 503
    assert response.json()["faults"][0]["cause"] == "The disk is full."
    assert api.get().json() == before
    assert api.play("H6 pass 2,4")["facts"]["ball"] == "2,4"


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("lines", {"lines": ["A8 rolls 1"]}),
        ("roll", {"who": "A8"}),
        ("bot", {"sides": ["away"]}),
        ("undo", {"line": 7}),
    ],
)
def test_a_stale_tab_is_told_so_and_adds_nothing(api, route, body):
    old = api.open()["head"]
    api.play("H6 pass H9")
    response = api.attempt(route, head=old, **body)
    assert response.status_code == 409
    assert "moved on" in response.json()["faults"][0]["cause"]
    assert api.stored == DISPUTE + "H6 pass H9\n"
    assert api.post(route, **body)["stored"]


def test_a_line_added_on_the_command_line_makes_a_tab_stale_too(api):
    append_lines(api.store, api.open()["id"], ["H6 pass H9"])
    assert api.attempt("lines", lines=["H6 pass 2,4"]).status_code == 409
    api.view = api.get().json()
    assert api.play("A8 rolls 6")["facts"]["holder"] == "A8"


def test_several_lines_are_stored_all_or_none(api):
    api.open()
    reply = api.post("lines", lines=["H6 pass H9", "A8 rolls 1", "A8 rolls 1"])
    assert (reply["stored"], reply["refusal"]["line"]) == (False, 10)
    assert api.stored == DISPUTE
    assert api.get().json() == api.view


def test_a_match_keeps_its_own_rules_when_the_files_are_gone(tmp_path):
    (rules := tmp_path / "rules").mkdir()
    with Api.opened(tmp_path / "store.db", loader=Loader(Library([write_race(rules)]))) as api:
        before, path = api.open(RACE), api.path
    with Api.opened(tmp_path / "store.db", loader=shipped()) as api:
        assert api.client.get(path).json() == before


def test_a_damaged_match_does_not_hide_the_others(api, tmp_path):
    ids = [api.open(f"{DISPUTE}# {number}\n")["id"] for number in range(4)]
    tamper(f"sqlite:///{tmp_path}/store.db", "DELETE FROM cadsl_judgement WHERE match = 3")
    listed = api.client.get("/matches", params={"most": 3}).json()
    assert ([each["id"] for each in listed["matches"]], listed["total"]) == (
        [ids[3], *ids[1::-1]],
        4,
    )


def test_undo_stops_short_of_a_log_that_could_not_be_read_back(api, monkeypatch):
    monkeypatch.setattr(live, "MAX_RULINGS", 1)
    monkeypatch.setattr("cadsl.logs.reader.MAX_RULINGS", 1)
    api.open(DISPUTE + "H6 pass H9\nA8 rolls 1\n")
    assert api.post("undo", line=8)["stored"]
    assert api.attempt("undo", line=7).status_code == 422


@pytest.mark.parametrize("seed", range(2))
def test_play_and_undo_in_any_order_leave_what_a_fresh_server_finds(api, tmp_path, seed):
    """The server keeps its place from line to line; a replay starts from nothing."""
    text, chance = bot_match(1).text, random.Random(seed)
    position, inputs, _ = taken_apart(text)
    script = [text.splitlines()[line - 1] for line in sorted({entry.line for entry in inputs})]
    log = api.open(position + "".join(f"{line}\n" for line in script[:40]))["log"]["lines"]
    moments = [(len(log), 40)]  # a line that can be gone back to, and how much it had played
    done = 40
    for _ in range(45):
        if chance.random() < 0.3:
            line, done = chance.choice(moments[-8:])  # among them, lines already taken back
            api.post("undo", line=line)
        else:
            api.play(script[done])
            done += 1
        log[api.view["log"]["from"] - 1 :] = api.view["log"]["lines"]
        moments.append((len(log), done))
    with Api.opened(tmp_path / "store.db") as fresh:
        whole = api.view["log"] | {"from": 1, "lines": log}
        found = fresh.client.get(api.path).json()
        # Like its log, an answer's marks begin at the first line that changed.
        marks = found["turn"]["marks"]
        found["turn"]["marks"] = [m for m in marks if m["line"] >= api.view["log"]["from"]]
        assert found == api.view | {"log": whole}
    assert problems(api.store) == []
