from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cadsl_engine.boards.hexes import Hexes
from cadsl_engine.limits import Budget
from cadsl_engine.match import Match
from cadsl_engine.program import BoardPlan
from support import shipped

cells = st.tuples(st.integers(-6, 6), st.integers(-6, 6))
FIELD = {(x, y): max(abs(x), abs(y)) <= 6 for x in range(-8, 9) for y in range(-8, 9)}


def board(occupants=()):
    plan = BoardPlan("hexes", "Hex", (-19, -13), (19, 12))
    return Hexes(plan, dict.fromkeys(occupants, "A1"), Budget())


def steps_between(start, end, closed=()):
    seen, queue = {start: 0}, deque([start])
    while queue:
        cell = queue.popleft()
        for near in Hexes.neighbours(cell):
            if FIELD[near] and near not in seen and near not in closed:
                seen[near] = seen[cell] + 1
                queue.append(near)
    return seen.get(end)


@pytest.mark.parametrize(
    ("start", "end", "path"),
    [
        ((0, 0), (0, 3), "0,1 0,2 0,3"),
        ((0, 0), (4, 2), "1,0 2,1 3,1 4,2"),
        ((0, 0), (4, 0), "1,-1 1,0 2,0 3,-1 3,0 4,0"),
        ((12, 2), (19, -1), "13,1 14,1 14,2 15,0 15,1 16,0 16,1 17,-1 17,0 18,0 19,-1"),
    ],
)
def test_a_line_has_width(start, end, path):
    assert {f"{x},{y}" for x, y in board().line(start, end, 3, 4)} == set(path.split())


@given(cells, cells)
def test_distance_is_the_number_of_steps(start, end):
    assert Hexes.distance(start, end) == steps_between(start, end)


@given(cells, cells, st.sets(cells, max_size=60))
def test_a_route_is_a_shortest_free_way(start, end, closed):
    way = board(closed).route(start, end, 200, FIELD, "H1")
    assert (None if way is None else len(way)) == steps_between(start, end, closed)
    assert not closed & set(way or ())


@pytest.mark.parametrize(
    ("region", "hexes"),
    [
        ("field", 943),
        ("centre-circle", 37),
        ("final-third", 2 * 280),
        ("area", 2 * 108),
        ("six-yard-box", 2 * 32),
        ("arc", 2 * 7),
        ("goal-mouth", 2 * 8),
        ("difficult-angle", 2 * 36),
    ],
)
def test_the_regions_of_the_pitch_have_their_published_sizes(region, hexes):
    match = Match(shipped().load("counter-attack").program)
    assert sum(match.in_region(region, cell) for cell in match.board.cells()) == hexes
