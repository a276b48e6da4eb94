"""The clock and the sand timer belong to the match, and write nothing that nobody meant."""

import pytest

from board_support import InMemory

PLAY = """\
game: counter-attack
rules: season-7
position: partial
referee: leniency 2
player H2 at -6,0 pace 4
player H3 at -6,4 pace 4
player H4 at -6,-4 pace 4
player H5 at -8,0 pace 4
player H6 at -8,6 pace 4
player A2 at 6,0 pace 4
ball: H2
"""
FOUR_MOVES = ["H2 move -5,0", "H3 move -5,4", "H4 move -5,-4", "H5 move -7,0"]


def started(api, text=PLAY):
    api.open(text)
    api.note("clock", action="start")


def clock(api):
    return api.get().json()["clock"]


def test_the_clock_runs_on_every_device_and_through_the_other_players_move(api, wait):
    started(api)
    other = InMemory(api.store)
    other.path, other.view = api.path, api.view
    wait(30)
    other.play("home movement")
    wait(40)
    assert (clock(api)["shown"], clock(other)["running"]) == (70, True)
    assert api.note("clock", action="tick")["lines"] == ["clock 1:00  # by the clock"]
    assert other.note("clock", action="tick")["lines"] == []
    wait(5)
    assert other.note("clock", action="pause")["lines"] == ["clock 1:15  # by the clock"]
    wait(3600)
    assert (clock(api)["shown"], clock(api)["unattended"]) == (75, None)


def test_a_reading_makes_no_page_stale_but_a_move_does(api, wait):
    started(api)
    head = api.view["head"]
    wait(61)
    api.note("clock", action="tick")
    assert api.post("lines", head=head, lines=["home movement"])["stored"]
    assert api.attempt("lines", head=head, lines=["H2 move -5,0"]).status_code == 409


def test_the_rules_hold_the_clock_for_a_restart(api, wait):
    started(api, PLAY + "restart: free-kick\n")
    wait(100)
    assert (clock(api)["shown"], clock(api)["started"], clock(api)["running"]) == (0, True, False)
    api.play("H2 pass H3")
    wait(20)
    assert clock(api)["shown"] == 20


@pytest.mark.parametrize("page_is_open", [False, True])
def test_a_clock_that_was_left_running_asks(api, wait, page_is_open):
    started(api, PLAY + "clock: 40:00\n")
    wait(30)
    api.play("H2 pass H3")
    for seconds in [60] * 20 * page_is_open + [50_000]:
        wait(seconds)
        api.note("clock", action="tick")
    asked = clock(api)
    assert (asked["running"], asked["unattended"]["from"]) == (False, 40 * 60 + 30)
    assert asked["unattended"]["to"] > 50_000
    assert asked["seconds"] <= 51 * 60
    view = api.note("clock", action="start")["match"]
    assert (view["facts"]["half"], view["facts"]["holder"], view["ending"]) == ("1", "H3", False)
    assert (view["clock"]["shown"], view["clock"]["running"]) == (40 * 60 + 30, True)


def test_a_move_on_the_next_day_does_not_answer_for_the_clock(api, wait):
    started(api)
    wait(50_000)
    api.play("home movement")
    assert api.note("clock", action="tick")["lines"] == []
    assert clock(api)["unattended"]["from"] == 0
    assert api.note("clock", action="set", seconds=300)["lines"] == ["clock 5:00"]
    assert (clock(api)["shown"], clock(api)["running"]) == (300, True)


def test_steady_play_never_makes_it_ask(api, wait):
    started(api)
    for line in ("home movement", *FOUR_MOVES):
        wait(400)
        api.play(line)
    assert (clock(api)["shown"], clock(api)["unattended"]) == (2000, None)


@pytest.mark.parametrize("typed", [False, True])
def test_undo_takes_back_a_mistyped_clock_and_not_the_move(api, wait, typed):
    started(api)
    api.play("home movement", "H2 move -5,0")
    wait(10)
    api.play("clock 30:00") if typed else api.note("clock", action="set", seconds=1800)
    wait(65)
    api.note("clock", action="tick")
    view = api.post("undo")["match"]
    assert (view["facts"]["ball"], view["facts"]["clock"]) == ("-5,0", "0:00")
    assert view["clock"]["shown"] == 75


def test_undoing_a_move_does_not_turn_back_time(api, wait):
    started(api)
    api.play("home movement", "H2 move -5,0")
    wait(130)
    api.note("clock", action="tick")
    view = api.post("undo")["match"]
    assert (view["facts"]["ball"], view["clock"]["shown"]) == ("-6,0", 130)


def test_the_second_half_begins_at_its_own_time(api, wait):
    started(api, PLAY + "clock: 44:30\nadded-time: no\nkicked-off: home\n")
    api.play("home movement")
    wait(40)
    view = api.note("clock", action="tick")["match"]
    assert (view["ending"], view["facts"]["half"], view["facts"]["ball"]) == (True, "1", "-6,0")
    view = api.post("give-up")["match"]
    assert (view["ending"], view["facts"]["half"]) == (False, "2")
    assert (view["clock"]["shown"], view["clock"]["running"]) == (45 * 60, False)


def test_a_match_is_not_over_at_90_minutes_until_it_is(api):
    api.open(PLAY + "half: 2\nhome movement\nH2 move -5,0\n")
    view = api.play("clock 90:00")
    assert (view["over"], view["ending"], view["facts"]["status"]) == (False, True, "playing")
    assert {("H3", "move"), ("referee", "rolls")} <= api.offers
    assert not view["clock"]["stopped"]
    assert not api.play("H3 move -5,4")["over"]
    view = api.post("give-up")["match"]
    assert (view["over"], view["facts"]["status"], view["questions"]) == (True, "over", [])


def test_the_sand_timer_is_for_the_side_to_act_or_the_one_chosen(api, wait):
    api.open(PLAY + "home movement\n")
    assert api.view["timer"]["side"] == "home"
    api.note("timer", side="home")
    wait(20)
    assert api.play(FOUR_MOVES[0])["timer"]["left"] == 40
    timer = api.play(*FOUR_MOVES[1:])["timer"]
    assert (timer["side"], timer["left"]) == ("away", None)
    assert api.note("timer", side="home")["match"]["timer"]["side"] == "home"
    assert api.client.post(f"{api.path}/timer", json={"side": "ball"}).status_code == 422


@pytest.mark.parametrize(
    "body", [{"action": "wind"}, {"action": "set"}, {"action": "start", "seconds": 1}]
)
def test_a_clock_refuses_what_it_cannot_do(api, body):
    api.open(PLAY)
    assert api.client.post(f"{api.path}/clock", json=body).status_code == 422
