"""Each expected chance is worked out here from the rule texts, with no help from the rule files."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from cadsl.judging.fact_odds import odds
from cadsl.judging.replay import open_log
from support import shipped

STAR = "*"
PLAIN = [1, 2, 3, 4, 5, 6]
JACKPOT = [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, STAR]
EDITIONS = {
    "season-3": PLAIN,
    "season-4": PLAIN,
    "season-5": PLAIN,
    "season-6": JACKPOT,
    "season-7": JACKPOT,
    "season-6 d6": PLAIN,
    "season-7 d6": PLAIN,
}

pytestmark = pytest.mark.parametrize("edition", EDITIONS)


def chances(edition, fact, *lines):
    version, *overlays = edition.split()
    text = "\n".join(["game: counter-attack", "referee: leniency 4", "position: partial", *lines])
    log, rulebook, _ = open_log(text, "test.match", shipped(), version, overlays)
    found = odds(log, rulebook, fact).chances
    assert sum(found.values()) == 1
    return found


def pips(face):
    return 6 if face == STAR else face


def tally(edition, dice, outcome):
    falls = list(product(EDITIONS[edition], repeat=dice))
    counts = Counter(outcome(*faces) for faces in falls)
    return {value: Fraction(count, len(falls)) for value, count in counts.items()}


def duel(ours, our_skill, theirs, their_skill):
    """Above 0 we win, and 0 is a tie."""
    if STAR in (ours, theirs):
        return (ours == STAR) - (theirs == STAR)
    return ours + our_skill - theirs - their_skill


@pytest.mark.parametrize(("tackling", "won"), [(2, "1/6"), (4, "1/6"), (5, "1/3"), (6, "1/2")])
def test_a_steal_takes_a_six_or_a_total_of_ten(edition, tackling, won):
    log = ["player H8 at 0,0 pace 5 resilience 4", f"player A4 at 0,2 tackling {tackling}"]
    log += ["ball: H8", "home movement", "H8 move 0,1"]
    assert chances(edition, "attacking", *log)["away"] == Fraction(won)
    # A 1 is a foul; then half the dice reach the referee's 4, and half his resilience.
    assert chances(edition, "A4.yellows", *log)["1"] == Fraction(1, 12)
    assert chances(edition, "H8.injuries", *log)["1"] == Fraction(1, 12)


@pytest.mark.parametrize(("tackling", "dribbling"), [(3, 3), (6, 1), (1, 6)])
def test_a_tackle(edition, tackling, dribbling):
    def winner(defender, attacker):
        margin = duel(defender, tackling, attacker, dribbling)
        return "H8" if defender == 1 or margin < 0 else "A4" if margin else "tie"

    expected = tally(edition, 2, winner)
    # After a tie, one direction in six runs into the attacker. The defender is beside the six
    # hexes at distance 1, and from season 6 may draw the ball in from the five that are free.
    tie = expected.pop("tie", Fraction(0))
    draws_in = Fraction(max(1, tackling - 3), 6) if edition >= "season-6" else 0
    found = chances(
        edition,
        "holder",
        f"player H8 at 0,0 dribbling {dribbling} resilience 4",
        f"player A4 at 1,0 tackling {tackling}",
        *["ball: H8", "home movement", "A4 tackle"],
    )
    assert found["H8"] == expected["H8"] + tie / 6
    assert found.get("A4", 0) == expected.get("A4", 0) + tie * Fraction(5, 36) * draws_in


def test_interceptions_come_in_the_order_that_the_ball_meets_them(edition):
    log = ["player H2 at 0,0", "player H3 at 0,8", "player A4 at 1,2 tackling 5"]
    log += ["player A5 at -1,5 tackling 2", "ball: H2", "H2 pass H3"]
    first, second = Fraction(2, 6), Fraction(1, 6)
    assert chances(edition, "holder", *log) == {
        "A4": first,
        "A5": (1 - first) * second,
        "H3": (1 - first) * (1 - second),
    }


SHOT = ["keeper A1 at 16,0 saving 4 handling 3", "ball: H9", "H9 shoot 19,0"]


@pytest.mark.parametrize(("column", "shooting", "modifier"), [(14, 5, 0), (10, 2, -1)])
def test_a_shot(edition, column, shooting, modifier):
    def result(shot, save):
        margin = duel(shot, shooting + modifier, save, 4)
        return "wide" if shot == 1 else "goal" if margin > 0 else "saved" if margin else "tie"

    expected = tally(edition, 2, result)
    # From 16,0 two directions reach column 19 between the posts, on any distance from 3 up.
    rolls_in = Fraction(2, 6) * Fraction(4, 6)
    found = chances(edition, "score", f"player H9 at {column},0 shooting {shooting}", *SHOT)
    assert found["1-0"] == expected["goal"] + expected["tie"] * rolls_in


def test_a_keeper_holds_a_save_under_his_handling(edition):
    log = ["player H9 at 14,0 shooting 3", *SHOT, "H9 rolls 2", "A1 rolls 5"]
    # From season 6, a 6 draws back a spill that stops one hex in front of him.
    regained = Fraction(2, 6) * Fraction(1, 6) * Fraction(1, 6) if edition >= "season-6" else 0
    assert chances(edition, "in-hands", *log)["yes"] == Fraction(2, 6) + Fraction(4, 6) * regained
    # Of the six ways to spill it, two are to the side and two are behind.
    assert chances(edition, "restart", *log)["corner"] == Fraction(4, 6) * Fraction(4, 6)


def test_a_loose_ball_takes_one_die_for_its_direction_and_one_for_its_distance(edition):
    def rest(direction, distance):
        x = y = 0
        for _ in range(pips(distance)):
            up = x % 2
            steps = [(0, -1), (-1, up - 1), (-1, up), (0, 1), (1, up), (1, up - 1)]
            dx, dy = steps[pips(direction) - 1]
            x, y = x + dx, y + dy
            if (x, y) == (0, 3):  # it stops at the first player that it hits
                break
        return f"{x},{y}"

    log = ["player H2 at 0,-10 high-pass 3", "player H3 at 0,3", "player H8 at 0,0 dribbling 3"]
    log += ["ball: H2", "H2 high-pass H8", "H2 rolls 6", "H8 control", "H8 rolls 1"]
    assert chances(edition, "ball", *log) == tally(edition, 2, rest)
