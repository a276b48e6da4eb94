"""A house rule changes a verdict with no Python touched."""

from textwrap import dedent

import pytest

import cadsl

STEAL = """
game: counter-attack
player H8 at 0,0 pace 5
player H9 at 0,-2
player A4 at 0,2 tackling 5
ball: H8
home movement
H8 move 0,1
A4 rolls 4
"""


def proposal(folder, text):
    path = folder / "house.cadsl"
    path.write_text('proposal house "House rule"\n' + dedent(text))
    return [path]


def test_a_new_number_reaches_the_verdict_and_the_prose(tmp_path):
    house = proposal(tmp_path, 'amend steal because "Too safe.":\n    param target = 9')
    assert cadsl.replay_text(STEAL).facts["holder"] == "H8"
    assert cadsl.replay_text(STEAL, overlays=house).facts["holder"] == "A4"
    assert "total of 9" in cadsl.find_rules("steal", overlays=house)[0].text


def test_a_changed_procedure(tmp_path):
    house = proposal(
        tmp_path,
        """
        amend steal because "A steal should be a duel.":
            procedure steal(defender: Player, dribbler: Player):
                defender.tried-steal = yes
                entries = [Entry(defender, "tackling", {}), Entry(dribbler, "pace", {})]
                rolls = duel("steal", entries)
                if margin(rolls[1], rolls[2]) > 0:
                    collect(defender)
        """,
    )
    log = STEAL + "H8 rolls 3\n"
    assert cadsl.replay_text(log).verdict == "illegal"
    amended = cadsl.replay_text(log, overlays=house)
    assert (amended.verdict, amended.facts["holder"]) == ("legal", "A4")


def test_a_new_verb(tmp_path):
    house = proposal(
        tmp_path,
        """
        rule pass.backheel "The backheel":
            text: A backheel goes {range} hexes and cannot be intercepted.
            param range = 3
            verb backheel(passer: Player, target: Hex) in actions:
                require may-play(passer, "pass")
                require in-range(target, range)
                play-ball(passer, "kick")
                arrive(target, "pass")
        """,
    )
    with pytest.raises(cadsl.InputError, match="no verb 'backheel'"):
        cadsl.replay_text(STEAL + "H8 backheel H9")
    assert cadsl.replay_text(STEAL + "H8 backheel H9", overlays=house).facts["holder"] == "H9"
    too_far = cadsl.replay_text(STEAL + "H8 backheel 0,-3", overlays=house)
    assert (too_far.verdict, too_far.rule) == ("illegal", "pass.backheel")
    assert "goes 3 hexes" in too_far.citation.text
