"""A refusal can choose its words and its rule, and a bar can explain several verbs."""

import pytest

import cadsl
from support import shipped, verdict_of
from tiny_game import race, with_verb

CHOSEN = 'require no else "None yet." if tally == 0 else "It is {tally}."'
TACKLE = "player H8 at 0,0 dribbling 6\nplayer A4 at 1,0 tackling 1\nball: H8\nhome movement\n"
SHOT = "player H9 at 14,3 shooting 1\nball: H9\n{keeper}\nH9 shoot 19,3\nH9 rolls 2"


def told(verdict):
    return [(event.kind, event.rule) for event in verdict.events]


@pytest.mark.parametrize(("tally", "reason"), [(0, "None yet."), (3, "It is 3.")])
def test_the_first_message_whose_test_is_met_is_given(tmp_path, tally, reason):
    plain = race(with_verb(tmp_path, f'tally = {tally}\nrequire no else "No."'), "B1 test")
    chosen = race(with_verb(tmp_path, f"tally = {tally}\n{CHOSEN}"), "B1 test")
    assert (chosen.reason, chosen.hash) == (reason, plain.hash)


def test_a_test_that_fails_passes_on_to_the_next_message(tmp_path):
    game = with_verb(tmp_path, 'require no else "One." if 1 / tally > 0 else "Two."')
    assert race(game, "B1 test").reason == "Two."


def test_a_message_cannot_cite_a_rule_that_is_not_there(tmp_path):
    with pytest.raises(cadsl.InputError, match="no rule called 'nowhere'"):
        race(with_verb(tmp_path, 'require no else "No." under nowhere'), "B1 test")


def test_a_bar_covers_a_menu_while_its_test_is_met(tmp_path):
    body = 'bar moves by {} if tally == {} because "{{who}} waits on us."\nask run by runner'
    games = (with_verb(tmp_path, body.format("[opponent(runner.side)]", n)) for n in (0, 1))
    reasons = [race(game, "B1 test\nR1 test").reason for game in games]
    assert [reason.startswith("R1 waits on ") for reason in reasons] == [True, False]


def test_a_paragraph_inside_a_switch_is_refused(tmp_path):
    game = with_verb(tmp_path, "tally = 0", "switch loose:\n    yes: It is loose.\n\n    - a list")
    with pytest.raises(cadsl.InputError, match="inside a switch"):
        race(game, "B1 test")


def test_prose_shows_a_parameter_in_the_games_words():
    text = shipped().load("counter-attack").rules["actions.sequence"].text
    assert "after a first-time pass or a low corner: a movement phase or snapshot;" in text


def test_a_back_pass_is_refused_for_what_it_is():
    position = "player H2 at -10,3\nkeeper H1 at -17,0\nball: H2\nH2 pass H1\n"
    for line in ("H1 pick-up", "H1 throw H2"):
        verdict = verdict_of(position + line)
        assert verdict.rule == "keeper.hands"
        assert verdict.reason.startswith("H1 may never pick up a ball that a teammate has kicked")


@pytest.mark.parametrize(("reply", "event"), [("6", "StarWon"), ("*", "StarsTied")])
def test_the_duel_rule_announces_a_star(reply, event):
    assert (event, "duel") in told(verdict_of(f"{TACKLE}A4 tackle\nA4 rolls *\nH8 rolls {reply}"))


@pytest.mark.parametrize(
    ("keeper", "event"),
    [("keeper A1 at 18,-2", "BeyondDive"), ("keeper A1 at 8,0", "OffHisArea"), ("", "EmptyGoal")],
)
def test_a_goal_with_no_save_says_why(keeper, event):
    assert (event, "save") in told(verdict_of(SHOT.format(keeper=keeper)))


def test_a_header_roll_with_no_jump_is_told_so():
    verdict = verdict_of(
        "player H7 at 12,10 high-pass 5\nplayer H9 at 15,0 heading 5\nplayer A2 at 15,2\n"
        "keeper A1 at 17,0\nball: H7\nH7 high-pass H9\nH7 rolls 4\nhome header pass\n"
        "home jump H9\naway jump A1\nA2 rolls 5"
    )
    assert (verdict.rule, "'away jump A2'" in verdict.reason) == ("header", True)
