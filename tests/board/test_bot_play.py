"""A bot plays until it needs the player, whatever the clock writes in between."""

import itertools

import pytest

from board_support import InMemory
from bot_logs import bot_match
from cadsl.board.turn import leading
from cadsl.bots import next_lines
from cadsl.judging.replay import open_log, play_through
from support import shipped

PHASE = """\
game: counter-attack
rules: season-7
position: partial
referee: leniency 2
player H2 at -6,0 pace 4 tackling 3 dribbling 3 heading 3 shooting 3
player A2 at 6,0 pace 4 tackling 3 dribbling 3 heading 3 shooting 3
ball: H2
home movement
"""
EVERYONE = ["home", "away", "referee", "ball"]


def play_of(text):
    return play_through(*open_log(text, "test.match", shipped())[:2]).play


def test_a_reading_of_the_clock_changes_nothing_that_a_bot_does_or_is_asked(api):
    lines = [line for line in bot_match(1).text.splitlines() if line.strip()]
    start = next(at for at, line in enumerate(lines) if line.endswith(" movement"))
    api.open("\n".join(lines[:start]))
    declined = 0
    for seed in range(100):
        if declined and seed >= 15:
            break
        said = next_lines(play_of(api.stored), EVERYONE, seed)
        declined += said[-1].endswith("declines")
        plain = play_of(api.stored + "\n".join(said)).openings()
        reading = f"clock {api.view['facts']['clock']}"
        api.play(reading, *said, reading)
        assert play_of(api.stored).openings() == plain
        # It declines only what is open, so a question that it has closed is not put to it again.
        again = next_lines(play_of(api.stored), EVERYONE, seed)
        assert play_of(api.stored + "\n".join(again)).openings() != plain or "move" in again[-1]
    assert declined


def test_a_bot_declines_once(api):
    api.open(PHASE + "clock 1:00\nhome declines\n")
    assert not api.post("bot", sides=["home"])["stored"]
    assert api.post("bot", sides=["away"])["stored"]


def test_a_bot_rolls_for_added_time_straight_after_the_reading(api):
    api.open(PHASE.replace("home movement\n", "clock 45:00\n"))
    assert api.post("bot", sides=["referee"], play_on=True)["lines"][0].startswith("referee rolls")


def test_a_bot_moves_once_the_player_has_made_his_last_move(api):
    api.open(PHASE + "H2 move -5,0\n")
    assert api.post("bot", sides=["away"], play_on=True)["stored"]


def test_a_bot_takes_its_kick_off_though_the_player_may_place_too(api):
    scored = PHASE.replace("H2 at -6,0", "H2 at 14,0").replace("A2 at 6,0", "A2 at 2,5")
    api.open(scored.replace("home movement", "keeper A1 at 18,0 saving 1 handling 1"))
    api.play("H2 shoot 19,0", "H2 rolls 6", "A1 rolls 1")
    assert api.view["facts"]["score"] == "1-0"
    assert api.post("bot", sides=["away"], play_on=True)["stored"]


def test_a_bot_ends_its_own_placing_though_the_player_may_step_up(api):
    api.open(api.client.get("/games/counter-attack/fixtures/0").json()["text"])
    api.play("referee leniency 3", "home rolls 6", "away rolls 1", "home done")
    while api.post("bot", sides=["away"], play_on=True)["lines"]:
        pass
    assert api.view["questions"][leading(api.view["questions"])]["sides"] == ["home"]


def test_after_an_undo_a_bot_does_not_pass_over_the_players_move(api):
    api.open(PHASE + "H2 move -5,0\n")
    api.post("undo")
    assert not api.post("bot", sides=["away"], play_on=True)["stored"]
    assert not api.post("bot", sides=["away"])["stored"]


@pytest.mark.parametrize("game", ["counter-attack", "d20-football", "counterstrike"])
def test_a_bot_stops_only_where_the_player_has_something_to_decide(game, monkeypatch):
    seeds = itertools.count()
    monkeypatch.setattr("secrets.randbits", lambda _: next(seeds))
    api = InMemory()
    declared = api.client.get(f"/games/{game}").json()
    player, *bots = [*declared["sides"], *declared["officials"]]
    api.open(api.client.get(f"/games/{game}/fixtures/0").json()["text"])
    longest = 0
    for _ in range(12):
        while lines := api.post("bot", sides=bots, play_on=True)["lines"]:
            longest = max(longest, len(lines))
            assert len(lines) < 8 or len({*lines}) > 1
        question = api.view["questions"][leading(api.view["questions"])]
        assert player in question["sides"]
        if not api.post("bot", sides=[player], play_on=True)["stored"]:
            api.play(*question["decline"])
    assert longest > 1
