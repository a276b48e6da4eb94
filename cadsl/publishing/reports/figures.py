"""A match in numbers and charts. Places in a chart are percentages, so that it fits any width."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import ceil, sqrt
from typing import NamedTuple

from markupsafe import Markup

from cadsl.drawing import stage
from cadsl.drawing.geometry import Frame, Point, ticks
from cadsl.drawing.layout import layout
from cadsl.drawing.scene import Scene, in_view, named_sides
from cadsl.drawing.svg import to_svg
from cadsl.publishing.reports.luck import throws
from cadsl.publishing.reports.moments import Course, Moment
from cadsl.publishing.reports.record import Record, fold

PERIOD_ROOM = 20  # the percentage of a chart's width that a period's name needs


class FigureRow(NamedTuple):
    """A figure for each side, and each one's bar as a percentage of the longest."""

    title: str
    shown: list[str]
    bars: list[int]
    remark: str = ""


class Race(NamedTuple):
    """Each side's running total of chances, as a path in a box of 100 by 100."""

    paths: dict[str, str]
    points: list[tuple[Moment, float, float]]
    levels: list[tuple[int, float]]
    periods: list[tuple[str, float]]


class Map(NamedTuple):
    """The bare board, and each attempt with its centre and its radius. Some may be `turned`."""

    board: Markup
    size: Point
    spots: list[tuple[Moment, Point, int]]
    turned: bool


def rows(record: Record, course: Course) -> list[FigureRow]:
    return [row for row in _rows(record, course) if any(row.bars) or row.remark]


def _rows(record: Record, course: Course) -> Iterator[FigureRow]:
    sides, attempts = record.sides, course.of("attempt", "call")
    if course.odds:
        sums = [sum(m.chance or 0 for m in attempts if m.side == side) for side in sides]
        unknown = sum(moment.chance is None for moment in attempts)
        remark = f"without {unknown} whose chance is unknown" * bool(unknown)
        lost = Counter(moment.kind.title.lower() for moment in course.of("call"))
        remarks = [f"also counts {title} that came to nothing ({n})" for title, n in lost.items()]
        yield _row(course.odds.title, sums, "{:.2f}", "; ".join(filter(None, [*remarks, remark])))
    for share, counts in course.shares.items() if record.whole else ():
        total = sum(counts[side] for side in sides) or 1
        yield _row(share.title, [Fraction(counts[side], total) for side in sides], "{:.0%}")
    leading = {name for each in record.declared("point", "attempt") for name in each.names}
    counted = record.program.statistics
    for title in sorted(counted, key=lambda title: leading.isdisjoint(counted[title])):
        yield _row(title, [record.verdict.statistics[title][side] for side in sides], "{:.0f}")
    for kind in throws(record)[:1] if record.whole else ():
        rolls = [kind.by_side[side] for side in sides]
        if all(rolls):
            numbers = " and ".join(str(len(each)) for each in rolls)
            remark = f"average of {numbers} rolls; par is {float(kind.par):g}"
            yield _row("Dice luck", [Fraction(sum(r), len(r)) for r in rolls], "{:.2f}", remark)


def _row(title: str, values: Sequence[Fraction | int], form: str, remark: str = "") -> FigureRow:
    sizes = [abs(Fraction(value)) for value in values]
    bars = [ceil(100 * size / (max(sizes) or 1)) for size in sizes]
    return FigureRow(title, [form.format(float(value)) for value in values], bars, remark)


def race(record: Record, course: Course) -> Race | None:
    totals, last = dict.fromkeys(record.sides, 0.0), max(len(record.lines) - 1, 1)
    heights = []
    for moment in course.of("attempt", "call", "point"):
        if moment.side:
            totals[moment.side] += float(moment.chance or 0)
            heights.append((moment, totals[moment.side]))
    top = ceil(max(totals.values()))
    if not record.whole or top <= 0:
        return None
    placed = [(m, round(100 * m.step / last, 2), round(100 - 100 * y / top, 2)) for m, y in heights]
    paths = {
        side: "M0 100" + "".join(f"H{x}V{y}" for m, x, y in placed if m.side == side) + "H100"
        for side in record.sides
    }
    periods: list[tuple[str, float]] = []
    for step, (old, new) in enumerate(pairwise([[], *course.times])):
        x, free = round(100 * step / last, 2), periods[-1][1] + PERIOD_ROOM if periods else 0
        if new and new[:1] != old[:1] and free <= x <= 100 - PERIOD_ROOM:
            periods.append((new[0], x))
    return Race(
        paths,
        [each for each in placed if each[0].kind.role == "point"],
        [(level, round(100 - 100 * level / top, 2)) for level in ticks(0, top, ceil(top / 5))],
        periods,
    )


def attempt_map(record: Record, course: Course, scene: Scene) -> Map | None:
    """`scene` is any of this match, for its view and its ground."""
    view, frame = scene["view"], Frame(scene["view"])
    attempts = [(m, m.at) for m in course.of("attempt") if m.side and m.at and in_view(view, m.at)]
    if not record.whole or not attempts:
        return None
    match = record.blank()
    fold(match, record.events[0])
    first = stage.scene(match, view, ground=scene["ground"])
    # Each side plays one way throughout, so what it did from the other end is turned about.
    turned = {m.line for m, _ in attempts if m.way != stage.way_of(match, m.side or "")}
    across, down = _twice_the_middle(first, frame)
    spots = []
    for moment, at in attempts:
        x, y = frame.centre(at)
        centre = (across - x, down - y) if moment.line in turned else (x, y)
        spots.append((moment, centre, _radius(moment.chance, frame.width)))
    arrows = [each for each in named_sides(first, record.verdict.names)["bearings"] if each["side"]]
    terrain = [area for area in first["areas"] if area["style"] == "polygons"]
    bare = first | {"areas": terrain, "pieces": [], "markers": [], "bearings": arrows}
    picture = layout(bare, legend=False)
    # The small and the successful come last, so that they lie on top.
    spots.sort(key=lambda spot: (spot[0].scored, -spot[2]))
    return Map(
        Markup(to_svg(picture, "The bare board")),
        (picture.width, picture.height),
        spots,
        bool(turned),
    )


def _twice_the_middle(scene: Scene, frame: Frame) -> Point:
    """Of the ground that is played on, which on hexes is not quite that of the picture."""
    cells = next((area["cells"] for area in scene["ground"] if area["style"] == "fill"), [])
    xs, ys = zip(*map(frame.centre, cells or [frame.view["low"], frame.view["high"]]), strict=True)
    return min(xs) + max(xs), min(ys) + max(ys)


def _radius(chance: Fraction | None, width: int) -> int:
    share = 0.016 if chance is None else 0.009 + 0.026 * sqrt(min(abs(float(chance)), 1))
    return round(width * share)
