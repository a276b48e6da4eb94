"""A slip can be taken back, and what was taken back can be brought back."""

import pytest

from board_support import DISPUTE, InMemory
from support import verdict_of

UNRATED = DISPUTE.replace(" tackling 4", "") + "H6 pass H9\n"


def replayed(api):
    return verdict_of(api.stored.partition("\n")[2])


def tackling(api):
    return api.view["pieces"]["A8"]["attributes"]["tackling"]


@pytest.mark.parametrize("then", [[], ["A8 rolls 4"]])
def test_undo_takes_back_a_given_attribute_with_the_line_that_it_was_given_for(api, then):
    api.open(UNRATED)
    api.play("given A8 tackling 6", *then)
    assert api.post("undo")["lines"] == ['ruling rewind line 8 fully "undo"']
    assert (tackling(api), api.offers) == (None, {("A8", "rolls")})
    assert api.view["log"]["lines"][8]["withdrawn"]
    api.post("redo")
    assert tackling(api) == 6
    api.post("undo", line=api.view["undo"])
    api.play("given A8 tackling 3")
    assert api.play("A8 rolls 4")["facts"]["holder"] == replayed(api).facts["holder"] == "H9"
    api.post("undo")
    api.post("undo")
    assert (tackling(api), api.view["facts"]["holder"], api.view["undo"]) == (None, "H6", None)


def test_a_value_goes_back_with_the_line_above_that_cannot_do_without_it(api):
    api.open(UNRATED + "A8 rolls 4\ngiven A8 tackling 6\n")
    api.post("undo")
    assert (tackling(api), api.offers) == (None, {("A8", "rolls")})


def test_a_plain_rewind_keeps_what_was_given(api):
    api.open(UNRATED + 'given A8 tackling 6\nA8 rolls 1\nruling rewind 8 "cocked"\nA8 rolls 4\n')
    assert api.view["facts"]["holder"] == "A8"


def test_undo_takes_back_a_claim_and_not_the_move(api):
    api.open(DISPUTE + "H6 pass 2,4\n")
    view = api.play("claim score 1-0")
    assert (view["verdict"]["verdict"], view["undoes"]) == ("false-claim", "claim score 1-0")
    view = api.post("undo")["match"]
    assert (view["verdict"]["verdict"], view["facts"]["ball"]) == ("legal", "2,4")
    assert api.post("undo")["match"]["facts"]["ball"] == "2,0"
    assert replayed(api).verdict == "legal"
    api.post("redo")
    assert api.post("redo")["match"]["verdict"]["verdict"] == "false-claim"


def test_looking_changes_nothing_and_rewinds_are_redone_in_turn(api):
    before = api.open(DISPUTE + "H6 pass H9\nA8 rolls 6\n")
    for route in ("/moments/8", "/picture", "/log"):
        assert api.get(route).is_success
    assert api.get().json() == before
    assert api.attempt("redo").status_code == 422
    api.post("undo")
    api.post("undo")
    assert api.post("redo")["match"]["redo"]
    assert api.offers == {("A8", "rolls")}
    view = api.post("redo")["match"]
    assert (view["facts"], view["redo"]) == (before["facts"], False)
    api.post("undo", line=7)
    assert not api.play("H6 pass 2,4")["redo"]


def test_a_route_one_hex_too_long_is_judged_and_kept(api):
    api.open(DISPUTE + "home movement\n")
    route = [f"2,{y}" for y in range(1, 6)]
    lines = api.post("answer", verb="move", who="H6", values=[route])["lines"]
    assert api.post("lines", lines=lines)["refusal"]["rule"] == "movement.pace"
    assert api.get("/log", then=lines).text == f"{api.stored}H6 move {' '.join(route)}\n"
    assert "movement.pace" in api.get("/report", then=lines).text
    api.play(*lines, keep_illegal=True)
    assert api.post("undo")["match"]["verdict"]["verdict"] == "legal"
    assert api.post("redo")["match"]["verdict"]["rule"] == "movement.pace"


def test_a_page_that_is_behind_gets_only_what_has_changed(api):
    api.open(DISPUTE + "H6 pass 2,4\nhome movement\nH6 move 2,1\n")
    log, head = api.view["log"]["lines"], api.view["head"]
    api.post("undo")
    api.play("H6 move 2,-1")
    news = api.get(since=head).json()["log"]
    log[news["from"] - 1 :] = news["lines"]
    assert news["from"] > 1
    assert log == InMemory(api.store).client.get(api.path).json()["log"]["lines"]
