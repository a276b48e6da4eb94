"""The measured table's whole-number geometry, against floating point and exact fractions."""

import math
from fractions import Fraction
from random import Random

import pytest

from cadsl_engine.boards.table import Table
from cadsl_engine.errors import Overrun
from cadsl_engine.limits import Budget
from cadsl_engine.program import BoardPlan


@pytest.fixture
def table():
    return Table(BoardPlan("table", "Point", (0, 0), (99, 99)), {}, Budget())


def points(count, each):
    """Half are crowded together, so that edges, corners and equal points come up often."""
    random = Random(1)
    for number in range(count):
        span = 6 if number % 2 else 300
        yield [(random.randint(-span, span), random.randint(-span, span)) for _ in range(each)]


def squared_gap(start, end, point):
    dx, dy = end[0] - start[0], end[1] - start[1]
    px, py = point[0] - start[0], point[1] - start[1]
    part = min(1, max(0, Fraction(dx * px + dy * py, dx * dx + dy * dy or 1)))
    return (px - part * dx) ** 2 + (py - part * dy) ** 2


def sampled(table, start, end, inside, samples=400):
    """How far along the segment the first and last samples inside a shape are."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    parts = [n / samples for n in range(samples + 1)]
    found = [part for part in parts if inside(start[0] + part * dx, start[1] + part * dy)]
    return [part * table.distance(start, end) for part in found[:1] + found[-1:]]


def test_a_bearing_is_the_nearest_degree_clockwise_from_the_y_axis(table):
    for start, end in points(2000, 2):
        angle = math.degrees(math.atan2(end[0] - start[0], end[1] - start[1]))
        assert table.bearing(start, end) == round(angle) % 360


def test_a_gap_is_rounded_up_and_decides_whether_a_chord_exists(table):
    for start, end, point in points(2000, 3):
        gap = table.gap(start, end, point)
        assert squared_gap(start, end, point) <= gap**2
        assert table.chord(start, end, point, gap)
        if gap:
            assert squared_gap(start, end, point) > (gap - 1) ** 2
            assert table.chord(start, end, point, gap - 1) == ()


def test_a_chord_spans_the_part_inside_the_circle(table):
    for start, end, centre, size in points(300, 4):
        radius = abs(size[0]) + 0.001
        seen = sampled(table, start, end, lambda *p, c=centre, r=radius: math.dist(p, c) <= r)
        chord = table.chord(start, end, centre, abs(size[0]))
        assert list(chord) == pytest.approx(seen, abs=3) if seen else span(chord) <= 3


def test_a_clip_spans_the_part_inside_the_rectangle(table):
    for start, end, one, other in points(300, 4):
        low, high = tuple(map(min, one, other)), tuple(map(max, one, other))

        def inside(x, y, low=low, high=high):
            return low[0] <= x <= high[0] and low[1] <= y <= high[1]

        seen, clip = sampled(table, start, end, inside), table.clip(start, end, low, high)
        assert list(clip) == pytest.approx(seen, abs=3) if seen else span(clip) <= 3


def span(stretch):
    return stretch[1] - stretch[0] if stretch else 0


@pytest.mark.parametrize(
    ("start", "end", "stretch"),
    [
        ((0, 15), (40, 15), (10, 20)),
        ((40, 15), (0, 15), (20, 30)),
        ((0, 20), (20, 0), (15, 15)),
        ((0, 19), (19, 0), ()),
        ((15, 15), (15, 15), (0, 0)),
        ((21, 0), (21, 40), ()),
    ],
)
def test_edges_and_corners_belong_to_a_rectangle(table, start, end, stretch):
    assert table.clip(start, end, (10, 10), (20, 20)) == stretch


@pytest.mark.parametrize(("length", "point"), [(-5, (0, 0)), (25, (15, -20)), (99, (30, -40))])
def test_towards_stays_on_the_segment(table, length, point):
    assert table.towards((0, 0), (30, -40), length) == point


@pytest.mark.parametrize(
    ("name", "rest"),
    [
        ("bearing", ()),
        ("towards", (1,)),
        ("gap", ((1, 1),)),
        ("chord", ((1, 1), 1)),
        ("clip", ((1, 1), (2, 2))),
    ],
)
def test_measuring_is_charged_to_the_step_budget(table, name, rest):
    table.budget.steps = 0
    with pytest.raises(Overrun):
        getattr(table, name)((0, 0), (5, 5), *rest)
