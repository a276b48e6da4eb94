import pytest

from support import verdict_of

RESTARTS = [
    ("kick-off", "H7", "0,0", "pass -2,-1"),
    ("goal-kick", "H1", "-17,0", "pass -12,0"),
    ("corner", "H7", "18,12", "first-time 15,10"),
    ("throw-in", "H7", "4,12", "throw 4,9"),
    ("free-kick", "H7", "6,0", "pass 4,0"),
    ("penalty", "H7", "14,0", "shoot 19,0"),
]


def position(restart, **moved):
    cells = {"H1": "-18,0", "H7": "-3,3", "H9": "-2,-4", "A4": "8,-9", "A1": "18,0"} | moved
    pieces = [f"{'keeper' if id[1] == '1' else 'player'} {id} at {at}" for id, at in cells.items()]
    return "\n".join([*pieces, "position: partial", f"restart: {restart}", ""])


@pytest.mark.parametrize(("restart", "taker", "spot", "action"), RESTARTS)
def test_with_the_ball_on_the_taker_the_set_up_is_done(restart, taker, spot, action):
    log = position(restart, **{taker: spot}) + f"ball: {taker}\n"
    assert verdict_of(log + f"{taker} {action}").verdict == "legal"
    assert verdict_of(log + "H9 pass 0,-4").verdict == "illegal"


@pytest.mark.parametrize(("restart", "taker", "spot", "action"), RESTARTS)
def test_with_the_ball_on_its_spot_a_taker_is_named_first(restart, taker, spot, action):
    log = position(restart) + f"ball: {spot}\nattacking: home\n"
    unnamed = "legal" if restart == "goal-kick" else "illegal"  # its kick shows who takes it
    assert verdict_of(log + f"{taker} {action}").verdict == unnamed
    assert verdict_of(log + f"{taker} takes").facts[f"{taker}.at"] == spot


@pytest.mark.parametrize(("listing", "restart"), [("full", "free-kick"), ("partial", "none")])
def test_a_partial_position_calls_no_offside_and_says_so(listing, restart):
    verdict = verdict_of(f"""
        position: {listing}
        player H8 at 4,0
        player H9 at 10,0
        ball: H8
        H8 pass H9
    """)
    assert verdict.facts["restart"] == restart
    assert verdict.notes
