"""Verdicts on play in d20 football. Each test is named for a statement in the designer's rules."""

import pytest

from cadsl import InputError
from cadsl_engine.events import ROLLED
from d20_support import LOSE, WIN, facts, judged, refusal

PAIR = "H2 at 3,3; H3 at 5,3"
STRIKER = "H2 at 9,3; A1 at 12,3"
FACE_TO_FACE = "H2 at 11,3; A1 at 12,3"
DUEL = "H2 at 6,3; A2 at 7,3"
CORNER = "H2 at 12,0; H3 at 11,3; H1 at 11,4; A2 at 11,2; A1 at 12,3"
TACKLE = "ball: H2; turn: away; A2 tackle"
SLIDE = "ball: H2; turn: away; A2 slide"
CLASH = f"{TACKLE}; H2 rolls {LOSE}; A2 rolls {LOSE}"
FOUL = f"{CLASH}; referee rolls 2; H2 rolls 1; referee rolls 1"
DIRECT = "ball: H2; restart: direct-free-kick"
INDIRECT = "ball: H2; restart: indirect-free-kick"
CROSSED = "ball: H2; restart: corner; H2 cross H3; H2 rolls 11 11"
CLOSE = "home done; away done; referee ends-round"

# Each action: a position, the play up to its dice, who rolls them, and for which abilities.
ACTIONS = [
    (PAIR, "ball: H2; H2 pass 6,2", "H2", "passing vision"),
    (PAIR, "ball: H2; H2 pass H3", "H2", "passing technique"),
    (PAIR, "ball: H2; H2 lob 6,3", "H2", "crossing vision"),
    (PAIR, "ball: H2; H2 lob H3", "H2", "crossing technique"),
    (STRIKER, "ball: H2; H2 shoot", "H2", "shooting finishing"),
    (STRIKER, "ball: H2; H2 cross 11,2", "H2", "crossing composure"),
    (
        STRIKER,
        "ball: H2; H2 shoot; H2 rolls 11 11",
        "A1",
        "aerial-reach reflexes anticipation concentration",
    ),
    (STRIKER, "ball: A1; A1 kick 5,3", "A1", "kicking vision decision communication"),
    (STRIKER, "ball: A1; A1 throw 9,1", "A1", "throwing vision decision communication"),
    (CORNER, f"{CROSSED}; A2 defends", "A2", "jumping-reach positioning balance composure"),
    (CORNER, CROSSED, "H3", "jumping-reach heading balance anticipation"),
    (
        CORNER,
        f"{CROSSED}; H3 rolls {WIN}",
        "A1",
        "aerial-reach anticipation command-of-area concentration",
    ),
    (CORNER, CROSSED.replace("H3", "H1"), "H1", "jumping-reach kicking balance anticipation"),
    (CORNER, "ball: H2; restart: corner; H2 cross H3", "H2", "corners decision"),
    (STRIKER, f"{DIRECT}; H2 shoot", "H2", "free-kicks shooting"),
    (STRIKER, f"{DIRECT}; H2 pass 9,0", "H2", "free-kicks passing"),
    ("H2 at 7,3", f"{INDIRECT}; H2 shoot", "H2", "free-kicks crossing"),
    (
        FACE_TO_FACE,
        "ball: H2; restart: penalty; H2 shoot",
        "H2",
        "penalties finishing composure decision",
    ),
    (FACE_TO_FACE, "ball: H2; H2 shoot", "A1", "one-on-one rushing-out reflexes composure"),
    (FACE_TO_FACE, "ball: H2; H2 shoot", "H2", "dribbling finishing composure agility"),
    (DUEL, SLIDE, "A2", "tackling aggression decision bravery"),
    (DUEL, TACKLE, "A2", "tackling technique decision determination"),
    (DUEL, SLIDE, "H2", "anticipation composure balance determination"),
    (DUEL, TACKLE, "H2", "anticipation composure technique decision"),
]


@pytest.mark.parametrize(("heroes", "play", "who", "abilities"), ACTIONS)
def test_each_of_the_24_actions_rolls_a_d20_for_each_of_its_abilities(heroes, play, who, abilities):
    wanted = abilities.split()
    verdict = judged(heroes, f"{play}; {who} rolls {' '.join(['20'] * len(wanted))}")
    assert verdict.verdict == "legal", verdict.reason
    rolls = [event.data for event in verdict.events if event.kind == ROLLED]
    assert [roll[1] for roll in rolls if roll[0] == who] == [f"{each} check" for each in wanted]


@pytest.mark.parametrize(
    ("dice", "holder"), [("11 11", "H3"), ("10 20", "none"), ("20 10", "none")]
)
def test_every_die_has_to_be_more_than_its_ability(dice, holder):
    assert facts(PAIR, f"ball: H2; H2 pass H3; H2 rolls {dice}", "holder") == holder


@pytest.mark.parametrize(("overlays", "holder"), [((), "none"), (("roll-under",), "H3")])
def test_a_star_fails_as_written_and_succeeds_under_the_proposal(overlays, holder):
    star = "H2 at 3,3 passing 19 technique 19; H3 at 5,3"
    assert facts(star, "ball: H2; H2 pass H3; H2 rolls 19 5", "holder", overlays=overlays) == holder


def test_abilities_go_up_to_twenty():
    with pytest.raises(InputError, match="no passing of 21"):
        judged("H2 at 3,3 passing 21", "ball: H2")


def test_only_four_outfield_heroes_and_a_keeper_are_on_the_field():
    five = "; ".join(f"H{n} at {n},1" for n in range(2, 7))
    for heroes in (five, "H2 at 2,1; H1 at 1,3; H16 at 1,2"):
        with pytest.raises(InputError, match="only one keeper and 4 outfield"):
            judged(heroes, "ball: H2")
    assert refusal("H1 at 1,3; H2 bench", "ball: H1; home sub H2 for H1") == "substitution"


def test_substitutions_are_unlimited():
    swaps = "; ".join(["home sub H6 for H2; home sub H2 for H6"] * 10)
    assert facts("H2 at 3,3; H6 bench", f"ball: H2; {swaps}", "H2.at", "H6.at") == "3,3 none"


def test_a_substitution_buys_no_second_move():
    play = "ball: H2; H2 move 5,3; home sub H6 for H2; H6 move 7,3"
    assert refusal("H2 at 3,3; H6 bench", play) == "move"


def test_a_manager_may_or_may_not_move():
    assert facts(PAIR, f"ball: H2; {CLOSE}", "round", "turn") == "2 home"
    assert refusal(PAIR, "ball: H2; home done; referee ends-round") == "turn"


def test_a_keeper_cannot_dive_outside_the_d_box():
    shot = "ball: H2; H2 shoot; H2 rolls 11 11"
    assert facts("H2 at 8,3; A1 at 11,4", f"{shot}; A1 rolls {WIN}", "score") == "0-0"
    for square in ("10,3", "12,5", "11,1"):
        assert facts(f"H2 at 8,3; A1 at {square}", shot, "score") == "1-0"
        assert refusal(f"H2 at 8,3; A1 at {square}", f"{shot}; A1 rolls 20") == "save"


def test_the_side_that_concedes_goes_first_and_the_scorers_go_back():
    heroes = "H2 at 9,3; A2 at 8,1"
    play = "ball: H2; H2 shoot; H2 rolls 11 11; referee ends-round; H2 rolls 20 20 20"
    assert refusal(heroes, f"{play}; A2 takes") == "kick-off"
    assert refusal(heroes, f"{play}; H2 place 6,3; H2 takes") == "restart"
    after = facts(heroes, f"{play}; H2 place 6,3; A2 takes", "score", "round", "turn", "ball")
    assert after == "1-0 2 away 7,3"


@pytest.mark.parametrize("square", ["1,0", "1,6", "12,0", "12,6"])
def test_the_defence_cannot_use_a_corner_square(square):
    play = f"ball: 12,0; attacking: home; restart: corner; A2 place {square}"
    assert refusal(DUEL, play) == "corner"


def test_a_penalty_is_taken_only_from_the_spot():
    assert facts("H2 at 12,2; A2 at 12,1", FOUL, "restart", "ball") == "penalty 11,3"
    with pytest.raises(InputError, match="taken from 11,3"):
        judged("H2 at 11,2", "ball: H2; restart: penalty")


def test_a_ball_over_the_sideline_is_passed_in_by_the_other_side_from_that_square():
    out = "ball: H2; H2 pass 5,6; H2 rolls 1 1; referee rolls 5"
    assert facts(DUEL, f"{out}; A2 takes", "restart", "attacking", "A2.at") == "touchline away 5,6"
    assert facts(DUEL, f"{out}; A2 takes; A2 pass 5,4; A2 rolls 11 11", "ball") == "5,4"
    assert refusal(DUEL, f"{out}; H2 takes") == "restart"
    assert refusal(DUEL, f"{out}; A2 takes; A2 shoot") == "touchline"


@pytest.mark.parametrize(
    ("square", "beside", "restart"),
    [
        ("10,3", "10,2", "direct-free-kick"),
        ("9,0", "9,1", "direct-free-kick"),
        ("12,5", "12,4", "direct-free-kick"),
        ("8,3", "9,3", "indirect-free-kick"),
        ("7,3", "8,3", "indirect-free-kick"),
        ("2,3", "3,3", "indirect-free-kick"),
    ],
)
def test_a_free_kick_is_direct_from_less_than_four_squares(square, beside, restart):
    verdict = judged(f"H2 at {square}; A2 at {beside}", FOUL)
    assert (verdict.facts["restart"], verdict.facts["ball"]) == (restart, square)
    assert ("exactly-four" in [each.name for each in verdict.readings]) == (square == "8,3")


@pytest.mark.parametrize(("attacker", "defender", "holder"), [(LOSE, WIN, "A2"), (WIN, LOSE, "H2")])
def test_the_one_who_wins_his_roll_has_the_ball(attacker, defender, holder):
    play = f"{TACKLE}; A2 rolls {defender}; H2 rolls {attacker}"
    assert facts(DUEL, play, "holder") == holder
    assert refusal(DUEL, f"{play}; referee rolls 2") == "turn"


TIE_BREAKS = [(11, 10, "H2"), (10, 11, "A2"), (11, 20, "H2"), (1, 10, "H2")]


@pytest.mark.parametrize(("attacker", "defender", "holder"), TIE_BREAKS)
def test_when_both_win_strength_meets_positioning(attacker, defender, holder):
    heroes = "H2 at 6,3 positioning 1 agility 20; A2 at 7,3 strength 1 agility 20"
    play = f"{SLIDE}; H2 rolls {WIN}; A2 rolls {WIN}; H2 rolls {attacker}; A2 rolls {defender}"
    assert facts(heroes, play, "holder") == holder


@pytest.mark.parametrize(("attacker", "defender", "holder"), TIE_BREAKS)
def test_when_both_fail_a_one_is_no_foul_and_agility_decides(attacker, defender, holder):
    heroes = "H2 at 6,3 strength 20; A2 at 7,3 positioning 20"
    play = f"{CLASH}; referee rolls 1; H2 rolls {attacker}; A2 rolls {defender}"
    assert facts(heroes, play, "holder", "restart") == f"{holder} none"


@pytest.mark.parametrize("call", [2, 3])
@pytest.mark.parametrize(("die", "card"), [(1, "0 no"), (2, "1 no"), (3, "0 yes")])
def test_a_foul_costs_the_attacker_a_d5_and_the_game_master_rolls_for_a_card(call, die, card):
    play = f"{CLASH}; referee rolls {call}; H2 rolls 5; referee rolls {die}"
    assert facts(DUEL, play, "H2.fatigue", "A2.yellows", "A2.sent-off") == f"5 {card}"


def test_a_d3_has_no_four_and_a_d5_no_six():
    assert refusal(DUEL, f"{CLASH}; referee rolls 4") == "dice"
    assert refusal(DUEL, f"{CLASH}; referee rolls 2; H2 rolls 6") == "dice"


def test_a_hero_who_is_sent_off_does_not_come_back():
    play = f"{CLASH}; referee rolls 2; H2 rolls 1; referee rolls 3; away sub A2 for A3"
    assert refusal(f"{DUEL}; A3 at 9,3", play) == "substitution"


def one_on_one(attacker, keeper):
    return f"ball: H2; H2 shoot; H2 rolls {attacker}; A1 rolls {keeper}"


def test_an_attacker_who_alone_wins_the_one_on_one_scores():
    assert facts(FACE_TO_FACE, one_on_one(WIN, LOSE), "score", "attacking") == "1-0 away"


@pytest.mark.parametrize(
    ("attacker", "keeper", "dice", "fatigue"),
    [(LOSE, LOSE, "20", "0"), (LOSE, WIN, "1 1 20", "1"), (WIN, WIN, "1 1 20", "1")],
)
def test_otherwise_the_keeper_starts_the_next_round_with_a_clear_box(
    attacker, keeper, dice, fatigue
):
    """Only when both fail is he spared the two dice for match condition."""
    play = f"{one_on_one(attacker, keeper)}; referee ends-round; H2 rolls 9 9 9; A1 rolls {dice}"
    assert refusal(FACE_TO_FACE, f"{play}; A1 throw 9,3") == "keeper-ball"
    assert refusal(FACE_TO_FACE, f"{play}; H2 place 11,2") == "keeper-ball"
    names = "score", "round", "holder", "restart", "A1.fatigue"
    assert facts(FACE_TO_FACE, f"{play}; H2 place 10,3", *names) == f"0-0 2 A1 none {fatigue}"


def test_a_keeper_can_bring_on_the_one_on_one():
    play = f"ball: H2; turn: away; A1 rush; A1 rolls {LOSE}; H2 rolls {WIN}"
    assert facts(FACE_TO_FACE, play, "score") == "1-0"
    assert refusal(STRIKER, "ball: H2; turn: away; A1 rush") == "one-on-one"


@pytest.mark.parametrize(("dice", "fatigue"), [("9 10", "1"), ("1 19", "0"), ("20 20", "0")])
def test_a_hero_who_moves_tires_if_two_dice_are_under_strength_plus_stamina(dice, fatigue):
    play = f"ball: H2; H2 move 4,3; {CLOSE}; H2 rolls {dice}"
    assert facts(PAIR, play, "H2.fatigue", "round") == f"{fatigue} 2"


def test_the_match_condition_roll_is_for_those_who_took_part_and_cannot_be_skipped():
    assert refusal(PAIR, f"ball: H2; H2 move 4,3; {CLOSE}; H2 move 4,4") == "fatigue.roll"
    assert refusal(PAIR, f"ball: H2; {CLOSE}; H2 rolls 5") == "turn"


@pytest.mark.parametrize(("fatigue", "least"), [(2, 11), (3, 13), (5, 13), (6, 15)])
def test_every_three_units_of_fatigue_cost_two_on_each_roll(fatigue, least):
    heroes, play = f"H2 at 3,3 fatigue {fatigue}; H3 at 5,3", "ball: H2; H2 pass H3; H2 rolls"
    assert facts(heroes, f"{play} {least} {least}", "holder") == "H3"
    assert facts(heroes, f"{play} {least} {least - 1}", "holder") == "none"


def test_a_hero_on_the_bench_gets_one_unit_back_each_round():
    heroes = "H2 at 3,3 fatigue 4; H6 bench fatigue 4; H7 bench fatigue 1"
    names = "H2.fatigue", "H6.fatigue", "H7.fatigue"
    assert facts(heroes, f"ball: H2; {CLOSE}; {CLOSE}", *names) == "4 2 0"


def test_a_hero_who_acted_needs_an_agility_check_to_act_in_the_next_round():
    acted = f"ball: H2; H2 pass 4,3; H2 rolls 11 11; H2 move 4,3; {CLOSE}; H2 rolls 20 20"
    assert facts(PAIR, f"{acted} 11; H2 pass H3; H2 rolls 11 11", "holder") == "H3"
    assert refusal(PAIR, f"{acted} 10; H2 pass H3") == "agility"
    assert facts(PAIR, f"{acted} 10; {CLOSE}; H2 pass H3; H2 rolls 11 11", "holder") == "H3"


def test_a_winded_keeper_makes_no_save():
    heroes, shot = "H2 at 9,3; A1 at 12,3 winded", "ball: H2; H2 shoot; H2 rolls 11 11"
    assert facts(heroes, shot, "score") == "1-0"
    assert refusal(heroes, f"{shot}; A1 rolls 20") == "agility"
