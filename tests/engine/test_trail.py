"""Changes of state can be taken back, with the indexes that follow from them."""

from operator import is_not

import pytest

from cadsl_engine.limits import Budget
from cadsl_engine.memory import Results
from cadsl_engine.state import AT, MATCH, PLACED, SIDE, State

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


def test_positions_that_share_tables_are_taken_up_in_any_order():
    state, had = State(["fit"], []), []
    for change in SET_UP:
        state.apply(*change)
    state.take_up(first := state.snapshot())
    for change in CHANGES:
        state.apply(*change)
        had.append((state.shared_snapshot(), state.snapshot()))
    assert sum(map(is_not, had[0][0], first)) == 1
    for number in (6, 0, 3, 3, 1, 5, 2, 4):
        shared, whole = had[number]
        state.apply("fit", "R1", None)
        state.take_up(shared)
        assert state.snapshot() == whole


@pytest.mark.parametrize(
    ("change", "forgotten"),
    [
        ((MATCH, "tally", 1), {"tally"}),
        (("fit", "R1", False), {"fit"}),
        ((AT, "R1", (1, 0)), {AT}),
        ((AT, "R1", None), {AT, PLACED}),
    ],
)
@pytest.mark.parametrize("how", ["take_up", "take_back"])
def test_going_back_forgets_just_the_results_that_read_what_changes(change, forgotten, how):
    state = State(["fit"], [])
    for each in [*SET_UP, (MATCH, "gait", "walk")]:
        state.apply(*each)
    reads = ["tally", "gait", "fit", AT, PLACED]
    kept = {name: Results(lambda key: key, (name,), state.memory, Budget()) for name in reads}
    state.take_up(first := state.snapshot())
    state.apply(*change)
    state.memory.running = True
    for results in kept.values():
        assert results[1] == (1, 0)
    getattr(state, how)(first if how == "take_up" else 0)
    assert {name for name in reads if not kept[name]} == forgotten


def test_as_many_pieces_on_the_board_are_not_taken_for_the_same_ones():
    one, other = State([], []), State([], [])
    for state, (on, off) in ((one, ("R1", "R2")), (other, ("R2", "R1"))):
        state.apply(AT, on, (0, 0))
        state.apply(AT, off, None)
    one.take_up(one.snapshot())
    one.memory.running = True
    placed = Results(lambda piece: bool(one.columns[AT][piece]), (PLACED,), one.memory, Budget())
    assert placed["R1"] == (True, 0)
    one.take_up(other.snapshot())
    assert placed["R1"] == (False, 0)
