"""Changes of state can be taken back, with the indexes that follow from them."""

from cadsl_engine.state import AT, MATCH, SIDE, State

SET_UP = [(SIDE, "R1", "red"), (AT, "R1", (0, 0)), ("fit", "R1", True), (MATCH, "tally", 0)]
CHANGES = [
    (MATCH, "tally", 1),
    (AT, "R1", (1, 0)),
    (SIDE, "R2", "red"),  # a new piece, which is put on the first one's cell
    (AT, "R2", (1, 0)),
    ("fit", "R2", False),
    (AT, "R1", None),
    (MATCH, "tally", 2),
]


def test_the_state_goes_back_through_every_position_that_it_had():
    state, had = State(["fit"], []), []
    for change in SET_UP:
        state.apply(*change)
    state.trail = []
    for change in CHANGES:
        had.append(state.snapshot())
        state.apply(*change)
    for kept in (6, 5, 2, 1, 0):
        assert state.snapshot() != had[kept]
        state.take_back(kept)
        assert state.snapshot() == had[kept]
