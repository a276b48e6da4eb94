"""What a verdict on d20 football rolls and relies on. Its incidents are in tests/cases."""

import pytest

from cadsl_engine.events import ROLLED
from d20_support import LOSE, WIN, judged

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


@pytest.mark.parametrize("column", [7, 8, 9])
def test_only_a_foul_exactly_four_squares_out_needs_our_reading(column):
    verdict = judged(f"H2 at {column},3; A2 at {column},2", FOUL)
    assert ("exactly-four" in [each.name for each in verdict.readings]) == (column == 8)
