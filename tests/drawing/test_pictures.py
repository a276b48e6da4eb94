import json
from io import BytesIO
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from cadsl.drawing import stage
from cadsl.drawing.geometry import Frame, encloses
from cadsl.drawing.layout import layout, positions
from cadsl.drawing.png import to_png
from cadsl.drawing.scene import View, around, cells_in, in_view
from cadsl.drawing.svg import to_svg
from cadsl.drawing.text import to_text
from cadsl.faults import InputError
from cadsl.judging.explain import explain
from cadsl.judging.replay import open_log, play_through
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader

RULES = """chapter "All"
rule all "All":
    text:
        Pawns look and throw.
    board Spot = KIND from 0,0 to 12,8
    sides Pawn = red "R", blue "B"
    piece pawn
    state flag: Spot = none
    region east(spot) = spot.x >= 8
    verb throw(pawn: Pawn, target: Spot):
        flag = target
    phase start:
        ask throw by "red"
    draw east "#102030"
    draw blue "#00ffff"
    draw flag "#ff00ff"
    draw wood as polygons "#00aa00" = [[Spot(1, 5), Spot(4, 5), Spot(4, 8), Spot(1, 8)]]
    draw smoke as discs "#eeeeee" = [[Spot(6, 6), Spot(7, 6)]]
    draw tired(pawn: Pawn) as badge "#ffd400" = pawn.side == "red"
    draw gaze(pawn: Pawn) as facing "#000000" = Spot(12, 8)
    draw arc(pawn: Pawn, target: Spot) as path "#ffe45c" for throw = [pawn.at]
"""
LOG = 'game: pawns\npawn R1 "<script>&\'" at 2,2\npawn B1 at 10,2\npawn B2 at 5,1\nR1 throw 6,3'
KINDS = ("hexes", "squares", "table")


def game(folder, rules):
    folder /= "pawns"
    folder.mkdir()
    (folder / "game.cadsl").write_text('game pawns "Pawns":\n    default first\n')
    (folder / "first.cadsl").write_text('version first "First"\n')
    (folder / "all.cadsl").write_text(rules)
    return open_log(LOG, "t.match", Loader(Library([folder])))[:2]


@pytest.fixture(scope="module", params=KINDS)
def opened(request, tmp_path_factory):
    return game(tmp_path_factory.mktemp("rules"), RULES.replace("KIND", request.param))


@pytest.fixture
def scene(opened):
    return stage.scene(play_through(*opened).play.match)


def test_a_scene_follows_the_draw_lines(opened):
    scene = explain(*opened, whole_board=True).scene
    red, blue, _ = scene["pieces"]
    assert (red["facing"], [badge["name"] for badge in red["badges"]]) == ((12, 8), ["tired"])
    assert (blue["colour"], blue["badges"]) == ("#00ffff", [])
    assert scene["areas"][1]["discs"] == [(6, 6, 1)]
    assert scene["paths"][0]["points"] == [(2, 2), (6, 3)]


def test_a_scene_that_has_been_through_json_paints_the_same(scene):
    copy = json.loads(json.dumps(scene))
    assert to_svg(layout(copy, numbers=True)) == to_svg(layout(scene, numbers=True))
    assert to_text(copy) == to_text(scene)


def test_the_png_has_each_thing_where_the_scene_says(scene):
    picture = layout(scene)
    image = Image.open(BytesIO(to_png(picture)))
    scale, frame = image.width // picture.width, Frame(scene["view"])

    def colour(spot, below=2):  # off centre, where a table has a ruled line
        x, y = frame.centre(spot)
        return "#" + bytes(image.getpixel(((x + 2) * scale, (y + below) * scale))).hex()

    assert (colour((10, 5)), colour((6, 3)), colour((10, 2), 11)) == (
        "#102030",
        "#ff00ff",
        "#00ffff",
    )
    assert colour((6, 1)) != "#102030"


def test_the_svg_places_pieces_by_id_and_keeps_names_as_text(scene):
    scene["pieces"][1]["name"] = "bell\x07"
    scene["pieces"][2]["at"] = None
    root = ElementTree.fromstring(to_svg(layout(scene), "</title><script>"))
    groups = {group.get("data-id"): group for group in root if group.get("data-id")}
    assert groups["R1"].get("transform") == "translate({} {})".format(*positions(scene)["R1"])
    assert groups["R1"][0].text == "R1 <script>&', tired"
    assert groups["B2"].get("display") == "none"
    assert not [element for element in root.iter() if "script" in element.tag]


def test_the_text_has_every_piece_and_a_key(scene):
    rows = to_text(scene)
    assert all(name in "".join(rows) for name in ("R1", "B1", "B2"))
    assert rows[-1] == "( ) flag, : wood, % smoke"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('draw x as hatched "#000000" = []', "Did you mean 'hatch'"),
        ('draw x as badge "#000000" = yes', "does not suit its style"),
        ('draw x as tint "#000000" = 3', r"where \[Spot\] is wanted"),
        ('draw x(p: Pawn, s: Spot) as path "#000000" for thro = []', "Did you mean 'throw'"),
        ('draw x(p: Pawn, s: Spot) as path "#000000" = []', "A path is drawn for some verbs"),
        ('draw red as tint "#000000"', "needs a formula"),
        ('draw red "url(#a)"', "no colour"),
        ('draw x as tint "#000000" in al = []', "Did you mean 'all'"),
        ('draw x as box "#000000" = []', "style"),
    ],
)
def test_a_faulty_draw_line(tmp_path, line, message):
    with pytest.raises(InputError, match=message):
        game(tmp_path, RULES.replace("KIND", "hexes") + f"    {line}\n")


def test_drawing_is_outside_the_hash(opened, tmp_path):
    bare = RULES.replace("KIND", opened[1].program.board.kind).partition("    draw")[0]
    assert game(tmp_path, bare)[1].hash == opened[1].hash


spots = st.tuples(st.integers(-3, 3), st.integers(-2, 2))


@given(st.sampled_from(KINDS[:2]), st.sets(spots))
def test_an_outline_encloses_exactly_its_cells(kind, cells):
    view = View(kind=kind, low=(-3, -2), high=(3, 2))
    frame = Frame(view)
    loops = frame.cover(cells)
    assert {cell for cell in cells_in(view) if encloses(loops, frame.centre(cell))} == cells


@given(st.lists(spots, min_size=1), st.integers(0, 2), st.integers(1, 9))
def test_a_crop_stays_on_the_board_and_holds_what_it_can(cells, margin, most):
    whole = View(kind="hexes", low=(-3, -2), high=(3, 2))
    view = around(whole, cells, margin, (2, 2), (most, most))
    assert all(in_view(whole, corner) for corner in (view["low"], view["high"]))
    assert len(cells_in(view)) <= most**2
    assert all(in_view(view, cell) for cell in (cells if most >= 7 else cells[:1]))
