"""The shipped pitches, as painted, against the regions that judge."""

from functools import cache
from io import BytesIO
from math import dist

import pytest
from PIL import Image

from cadsl.board.pictures import board, standing
from cadsl.drawing import stage
from cadsl.drawing.geometry import Frame, encloses, on_circle
from cadsl.drawing.layout import layout
from cadsl.drawing.markings import marking
from cadsl.drawing.paper import for_paper
from cadsl.drawing.png import to_png
from cadsl.drawing.scene import LINES, View, cells_in
from cadsl.drawing.shapes import Arc, Label
from cadsl.judging.replay import open_log, play_through
from cadsl.publishing.figures import empty_board
from cadsl_engine.inputs import Position
from support import shipped

PITCHES = ("counter-attack", "d20-football")


@cache
def pitch(game):
    match = stage.laid_out(shipped().load(game).program, Position(1, {}, (), ()))
    scene = stage.scene(match)
    drawn = [d for d in match.program.drawing if not d.run and not d.rules]
    regions = [d.name for d in drawn if d.style not in ("marker", "side")]
    return match, scene, list(zip(regions, scene["ground"], strict=True))


def words_of(picture):
    return [s.text for group in picture.groups for s in group.shapes if isinstance(s, Label)]


@pytest.mark.parametrize("game", PITCHES)
def test_a_box_holds_the_centres_of_just_the_cells_of_its_region(game):
    match, scene, ground = pitch(game)
    frame = Frame(scene["view"])
    boxes = [(region, area) for region, area in ground if area["style"] == "box"]
    assert len(boxes) >= 3
    for region, area in boxes:
        spans = [[*zip(*shape.lines[0], strict=True)] for shape in marking(area, frame)]
        for cell in cells_in(scene["view"]):
            x, y = frame.centre(cell)
            held = any(min(xs) <= x <= max(xs) and min(ys) <= y <= max(ys) for xs, ys in spans)
            assert held == match.in_region(region, cell), (region, cell)


@pytest.mark.parametrize("game", PITCHES)
def test_a_curve_runs_only_through_its_region(game):
    _, scene, ground = pitch(game)
    frame = Frame(scene["view"])
    curves = [(region, area) for region, area in ground if area["style"] in LINES[1:]]
    assert curves
    for region, area in curves:
        for part, arc in zip(area["parts"], marking(area, frame), strict=True):
            assert isinstance(arc, Arc)
            loops = frame.cover(part["cells"])
            for step in range(1, 20):  # on the inner edge of the line
                point = on_circle(arc.centre, arc.radius - 2, arc.start + arc.sweep * step / 20)
                assert encloses(loops, point), (region, step)


def test_the_printed_area_is_the_one_in_which_a_foul_is_a_penalty():
    match, scene, _ = pitch("counter-attack")
    picture, frame = for_paper(empty_board(shipped().load("counter-attack"))), Frame(scene["view"])
    image = Image.open(BytesIO(to_png(picture)))
    scale = image.width // picture.width

    def shade(cell):  # clear of the name, the dot and the lines
        x, y = frame.centre(cell)
        return image.getpixel(((x - 7) * scale, (y + 11) * scale))

    inside = {shade((13, 4)), shade((17, 0))}
    ends = [c for c in cells_in(scene["view"]) if abs(c[0]) >= 12 and abs(c[1]) < 12]
    assert {c for c in ends if shade(c) in inside} == {
        c for c in ends if match.in_region("area", c)
    }
    assert shade((18, 6)) == shade((18, 7)) == shade((13, 4)) != shade((18, 8))
    key = words_of(picture)
    assert {"penalty area", "difficult angle", "final third", "loose ball", "18,7"} <= set(key)


def test_the_dots_and_the_compass_are_those_of_the_printed_board():
    _, scene, ground = pitch("counter-attack")
    dots = dict(ground)["difficult-angle"]
    assert (dots["style"], len(dots["cells"])) == ("dots", 2 * 36)
    compass = scene["bearings"][-1]
    assert dict(zip(compass["labels"], compass["ways"], strict=True)) == {
        "1": (0, -1), "2": (-1, -1), "3": (-1, 0), "4": (0, 1), "5": (1, 0), "6": (1, -1),
    }  # fmt: skip


@pytest.mark.parametrize(("header", "way"), [("", 1), ("home-attacks: left\n", -1)])
def test_the_arrows_follow_the_ends(header, way):
    log = f"game: counter-attack\n{header}player H2 at 0,0\nball: H2\n"
    match = play_through(*open_log(log, "t.match", shipped())[:2]).play.match
    assert (stage.way_of(match, "home"), stage.way_of(match, "away")) == (way, -way)
    areas = standing(match)["areas"]
    assert (areas.index("Home attacks") < areas.index("Away attacks")) == (way == 1)


def test_a_close_up_keeps_its_lines_where_the_whole_pitch_has_them():
    match, _, _ = pitch("counter-attack")
    scene = stage.scene(match, View(kind="hexes", low=(1, 1), high=(9, 5)))
    frame = Frame(scene["view"])
    [[circle]] = [marking(a, frame) for a in scene["ground"] if a["style"] == "circle"]
    assert dist(circle.centre, frame.centre((0, 0))) == 0


def test_no_row_of_hexes_is_numbered_in_the_margin():
    match, whole, _ = pitch("counter-attack")
    close = stage.scene(match, View(kind="hexes", low=(-15, 3), high=(-7, 7)))
    named = {f"{x},{y}" for x, y in cells_in(close["view"])}
    assert named <= set(words_of(layout(close)))
    assert not {"3", "7"} & set(words_of(layout(close)))
    assert {"18,7", "19,7", "-18,-12"} <= set(words_of(layout(whole)))


def test_the_board_s_page_has_room_for_the_arrows():
    match, scene, _ = pitch("counter-attack")
    assert board(match.program)["size"][1] == layout(scene, legend=False).height


@pytest.mark.parametrize("game", [*PITCHES, "counterstrike"])
def test_no_version_loses_a_marking(game):
    usual = shipped().load(game)
    for name in [n for n, each in usual.editions.items() if each.kind == "version"]:
        assert not [each for each in shipped().load(game, name).lapsed if each.startswith("draw")]
