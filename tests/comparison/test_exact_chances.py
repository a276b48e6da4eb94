from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from brute_force import both_ways
from cadsl.comparison.script import carried
from cadsl.judging.narration import statistics
from cadsl.judging.replay import open_log, play_through
from cadsl_engine.dice import Die
from comparison_support import bot_log, compare, log_of
from enumeration import enumerated
from support import shipped

PLAIN = [1, 2, 3, 4, 5, 6]
JACKPOT = [*PLAIN, 1, 2, 3, 4, 5, "*"]


def chance_of_a_goal(shooting, saving, faces):
    """From the rule texts alone. A tie runs loose from the goal line: two ways in six go in."""
    goals = Fraction(0)
    for shot, save in product(faces, repeat=2):
        if "*" in (shot, save):
            lead = (shot == "*") - (save == "*")
        else:
            lead = shot + shooting - save - saving
        if shot != 1:
            goals += 1 if lead > 0 else Fraction(2, 6) * (lead == 0)
    return goals / len(faces) ** 2


@pytest.mark.parametrize(("shooting", "saving"), [*product(range(1, 7), repeat=2)])
def test_the_jackpot_on_a_shot_equals_an_independent_calculation(shooting, saving):
    text = log_of(
        f"player H9 at 14,0 shooting {shooting}",
        f"keeper A1 at 18,0 saving {saving} handling 3",
        "ball: H9\nH9 shoot 19,0\nH9 rolls 1",  # the die that fell must make no difference
    )
    expectations = compare("season-7", "no-jackpot", text, odds=True).expectations
    expected = tuple(chance_of_a_goal(shooting, saving, faces) for faces in (JACKPOT, PLAIN))
    assert expectations.total.shifts["Goals", ""] == expected
    assert expectations.by_rating["shot", "shooting", shooting].shifts["Goals", "for"] == expected
    # A shot of 1 is off target, and the keeper does not roll.
    given = tuple(each * Fraction(6, 5) for each in expected)
    assert expectations.by_rating["save", "saving", saving].shifts["Goals", "against"] == given


def by_enumeration(text, overlays):
    """What face-by-face odds expect of the rolls now due."""
    play = play_through(*open_log(text, "test.match", shipped(), None, overlays)[:2]).play

    def totals(match):
        return tuple((title, sum(sides.values())) for title, sides in statistics(match).items())

    so_far, expected = dict(totals(play.match)), Counter()
    for counts, chance in enumerated(play, totals).items():
        for title, count in counts:
            expected[title] += chance * (count - so_far[title])
    return expected


CROWD = """
    referee: leniency 3
    player H8 at 14,1 pace 5 dribbling 4 heading 4 shooting 4 resilience 3
    player H9 at 15,-1 pace 5 dribbling 2 heading 5 shooting 3 resilience 3
    player H2 at 2,0 pace 5 high-pass 6
    player A4 at 13,1 pace 5 tackling 3 heading 3 yellows 1
    player A5 at 16,-3 pace 5 tackling 5 heading 2
    keeper A1 at 18,0 pace 5 saving 4 handling 3 aerial 4
"""
PLAYS = {
    "tackle": "ball: H8\nhome movement\nA4 tackle",
    "nutmeg": "ball: H8\nhome movement\nH8 nutmeg A4",
    "shot": "ball: H8\nH8 shoot 19,2",
    "header": "ball: H2\nH2 high-pass 14,1\nH2 rolls 5\nhome header shot 19,2\nhome jump H8\n"
    "away jump A4",
    "steals": "ball: H9\nhome movement\nH9 move 15,-2 16,-2",
}


@pytest.mark.parametrize(
    ("play", "proposal"),
    [
        *product(["tackle", "nutmeg"], ["no-jackpot", "carrier-keeps-ties"]),
        ("shot", "no-jackpot"),
        ("header", "no-jackpot"),
        ("steals", "steal-on-nine"),
    ],
)
def test_the_short_cuts_agree_with_trying_every_face(play, proposal):
    text = log_of(CROWD, PLAYS[play])
    shifts = compare("season-7", proposal, text, odds=True).expectations.total.shifts
    before, after = by_enumeration(text, []), by_enumeration(text, [proposal])
    assert before != after
    for title in before:
        ours = shifts.get((title, ""), (0, 0))
        # Ours also count what the incident had come to before the roll, such as the shot itself.
        already = ours[0] - before[title]
        assert already in (0, 1), title
        assert ours[1] - after[title] == already, title


@pytest.mark.parametrize(
    ("game", "first", "second", "lines"),
    [
        ("counter-attack", "season-7+no-jackpot", "season-7", 150),
        ("d20-football", "original+roll-under", "original", 500),
    ],
)
def test_the_chances_in_a_match_agree_with_trying_every_face(game, first, second, lines):
    found = list(both_ways(first, second, bot_log(2, game=game, lines=lines), game))
    assert len(found) >= 2
    for line, ours, plain in found:
        assert ours == plain, line


def test_rolls_by_many_pieces_do_not_multiply():
    heroes, kinds = range(2, 7), {2: "keeper"}
    text = "\n".join(
        [
            "game: d20-football",
            *(f"{kinds.get(n, 'hero')} H{n} at {n},1 strength {n} stamina 10" for n in heroes),
            *(f"{kinds.get(n, 'hero')} A{n} at {n},5 strength {n} stamina 10" for n in heroes),
            "ball: H2",
            *(f"H{n} move {n},2" for n in heroes),
            "home done",
            *(f"A{n} move {n},4" for n in heroes),
            "away done\nreferee ends-round",
            *(f"{side}{n} rolls 9 9" for side in "HA" for n in heroes),
        ]
    )
    compared = compare("original", "roll-under", text, odds=True, game="d20-football")
    assert (compared.notes, compared.unreckoned) == ((), 0)
    assert compared.expectations.total.opportunities == 1


def test_every_opportunity_of_a_match_is_reckoned():
    text = bot_log(1, lines=400)
    compared = compare("season-7", "no-jackpot", text, odds=True)
    tackles = sum(line.split()[1:2] == ["tackle"] for line in text.splitlines())
    rolls = sum(
        a.opportunities for k, a in compared.expectations.by_rating.items() if k[1] == "tackling"
    )
    assert compared.unreckoned == 0
    assert rolls >= tackles > 1


def test_a_face_is_carried_so_that_the_new_die_stays_fair():
    def die(**weights):
        return Die("d", "r", {face: 6 if face != "one" else 1 for face in weights}, weights)

    old, new = die(one=4, six=3, star=1), die(one=4, six=1, star=2, moon=1)
    fallen = Counter()
    for face, weight in old.weights.items():
        for becomes, *chance in carried(face, old, new):
            fallen[becomes] += weight * Fraction(*chance)
    assert fallen == new.weights
    assert carried("star", old, new) == [("star", 1, 1)]
    assert carried("six", old, die(one=1, six=2)) is None
