"""Each roll's own change, where a change is in play, and what counts as possession won."""

from fractions import Fraction
from itertools import product

import pytest

from cadsl.comparison.request import Comparison, Editions
from comparison_support import GAME, TACKLE, compare, log_of
from support import shipped

PLAIN = [1, 2, 3, 4, 5, 6]
JACKPOT = [*PLAIN, 1, 2, 3, 4, 5, "*"]
POSSESSION = "Changes of attacking side"


def dribble(first, second):
    return log_of(
        "position: partial\nreferee: leniency 3\nplayer H8 at 0,0 pace 5 resilience 5",
        f"player A4 at 1,1 tackling {first}\nplayer A5 at 1,3 tackling {second}",
        "ball: H8\nhome movement\nH8 move 0,1 0,2 0,3\nA4 rolls 2\nA5 rolls 2",
    )


def steal(tackling, target):
    return Fraction(sum(die > 1 and (die == 6 or die + tackling >= target) for die in PLAIN), 6)


@pytest.mark.parametrize(("first", "second"), [(1, 5), (5, 1), (4, 6), (2, 3)])
def test_each_of_two_defenders_is_credited_with_his_own_roll(first, second):
    compared = compare("season-7", "steal-on-nine", dribble(first, second), odds=True)
    expectations = compared.expectations
    for tackling in (first, second):
        account = expectations.by_rating["steal", "tackling", tackling]
        assert account.opportunities == 1
        assert account.shifts["Steals", "for"] == (steal(tackling, 10), steal(tackling, 9))
    # The second rolls unless the first steals or fouls.
    totals = [
        steal(first, n) + (Fraction(5, 6) - steal(first, n)) * steal(second, n) for n in (10, 9)
    ]
    assert [*expectations.total.shifts["Steals", ""]] == totals
    assert compared.in_play == (max(first, second) > 3)


def test_both_sides_of_a_duel_share_its_change():
    def wins(faces):
        """Tackling 1 against dribbling 6, where only a lone star will do."""
        ways = [ours == "*" != theirs for ours, theirs in product(faces, repeat=2)]
        return Fraction(sum(ways), len(ways))

    rated = compare("season-7", "no-jackpot", log_of(TACKLE), odds=True).expectations.by_rating
    expected = wins(JACKPOT), wins(PLAIN)
    assert rated["tackle", "tackling", 1].shifts["Duels won", "for"] == expected
    assert rated["tackle", "dribbling", 6].shifts["Duels won", "against"] == expected


SHOT = (
    "player H9 at 14,0 shooting 6\nkeeper A1 at 18,0 saving 1 handling 6\nball: H9\nH9 shoot 19,0"
)


def test_the_kick_off_after_a_goal_is_not_possession_won():
    shifts = compare("season-7", "no-jackpot", log_of(SHOT), odds=True).expectations.total.shifts
    for goals, won in zip(shifts["Goals", ""], shifts[POSSESSION, ""], strict=True):
        assert goals > Fraction(2, 3)
        assert 0 < won <= 1 - goals


def test_a_routine_that_merely_runs_is_not_in_play():
    compared = compare("season-7", "poacher", log_of(SHOT), odds=True)
    assert (compared.reached, compared.in_play) == (1, 0)


def test_a_rule_that_acts_otherwise_is_not_called_reworded():
    comparison = Comparison.of_proposals(Editions(shipped(), GAME, []), ["no-jackpot"], [])
    assert [(c.rule, c.logic) for c in comparison.changes()] == [("dice", True), ("duel", True)]
