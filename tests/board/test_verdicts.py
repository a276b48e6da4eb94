"""The board's verdicts say all that a replay's do."""

from aged_game import MENDED, AgedGame
from board_support import DISPUTE, InMemory
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from tiny_game import LOG, with_rule

SIDESTEP = """
    switch long-stride:
        yes: A sidestep goes two squares.
    verb sidestep(runner: Runner, target: Square) in moves:
        require distance(runner.at, target) < 2 or long-stride else "Too far."
        runner.at = target
"""


def test_a_verdict_says_where_another_revision_would_differ(tmp_path, monkeypatch):
    game = AgedGame(tmp_path, monkeypatch)
    then = InMemory(loader=Loader(Library()))
    then.open(LOG + "R1 run 3,0\n")
    game.ship(MENDED)
    now = InMemory(then.store, Loader(Library()))
    stored = now.client.get(then.path).json()["verdict"]
    assert stored["verdict"] == "legal"
    assert "a square too far" in stored["notes"][0]
    now.open(LOG)
    refusal = now.post("lines", lines=["R1 run 3,0"])["refusal"]
    assert refusal["notes"] == [game.judge("R1 run 3,0").other_revisions[0].note]


def test_a_verdict_says_where_another_reading_would_differ(tmp_path):
    api = InMemory(loader=Loader(Library([with_rule(tmp_path, SIDESTEP)])))
    (other,) = api.open(LOG + "R1 sidestep 0,2\n")["verdict"]["otherwise"]
    assert (other["verdict"], other["switches"]) == ("legal", ["long-stride"])


def test_a_star_is_no_illegal_roll_under_a_season_that_has_none(api):
    api.open(DISPUTE + "H6 pass H9\nA8 rolls *\n")
    found = api.get("/verdict", rules="season-5", line=9).json()
    assert (found["own_answer"]["verdict"], found["answer"]["verdict"]) == ("legal", "legal")
    assert "Season 5" in found["answer"]["rules"]


def test_the_log_and_the_arrows_call_the_sides_by_name(api):
    api.open(DISPUTE + "home: Leith\nhome movement\n")
    assert api.view["log"]["lines"][-1]["told"] == ["Leith begins a movement phase."]
    assert [way["name"] for way in api.view["picture"]["ways"]] == ["Leith", "Away"]
    assert "Leith attacks" in api.view["picture"]["areas"]


def test_a_true_claim_comes_with_what_happened(api):
    api.open(DISPUTE + "home movement\nH6 move 2,1\nclaim ball 2,1\n")
    assert api.get("/card").json()["reasons"] == ["H6 sets off with the ball from 2,0 for 2,1."]
