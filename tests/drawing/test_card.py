import subprocess
import sys
from xml.etree import ElementTree

import pytest

from cadsl.drawing.lettering import wrap
from cadsl.drawing.png import _font
from cadsl.drawing.scene import in_view
from cadsl.drawing.shapes import Label
from cadsl.judging.card import card_svg, verdict_card
from cadsl.judging.explain import explain
from cadsl.judging.replay import open_log
from support import ROOT, shipped

NAMES = ["Ψαρράς Ωμέγας", "Щербаков Жуљић", "Łukasz Żółć", "Şahin Ğüő Țară", "Þór Ðæ Ħal", "Їжак Ґ"]
JACKPOT = (ROOT / "replays/disputes/jackpot-winner.match").read_text("utf-8")


def explained(text):
    return explain(*open_log(text, "t.match", shipped()))


def lines_of(picture):
    groups = [group for group in picture.groups if group.role == "words"]
    return [shape for group in groups for shape in group.shapes if isinstance(shape, Label)]


@pytest.mark.parametrize("name", [*NAMES, "W" * 40, "<b>&amp;"])
def test_a_card_has_the_whole_answer_within_its_edges(name):
    found = explained(JACKPOT.replace("Ada Novak", name))
    answer, picture = found.answer, verdict_card(found.answer, found.scene)
    lines = lines_of(picture)
    written = "".join(line.text for line in lines).replace(" ", "")
    assert name in answer.headline
    for part in (answer.headline, *answer.numbers, answer.rule_title, "Season 7"):
        assert part.replace(" ", "") in written
    for line in lines:
        assert line.at[0] + _font(line.size, line.bold).getlength(line.text) <= picture.width
        assert line.size * 320 >= 10 * picture.width  # ten pixels in a phone's chat
    assert ElementTree.fromstring(card_svg(answer, found.scene))[0].text == answer.headline


@pytest.mark.parametrize("bold", [False, True])
def test_the_font_has_every_letter_of_european_names(bold):
    font = _font(20, bold)
    missing = bytes(font.getmask("\u4e2d"))
    letters = {*"".join(NAMES).upper(), *"".join(NAMES).lower()} - {" "}
    assert not [letter for letter in letters if bytes(font.getmask(letter)) == missing]


def test_an_accent_typed_apart_is_joined_to_its_letter():
    assert wrap("Zo\u0301l\u0301 b", 10, 100) == ["Z\u00f3\u013a b"]


def test_an_offside_card_shows_the_line_and_the_defenders_who_set_it():
    scene = explained((ROOT / "replays/disputes/level-or-offside.match").read_text("utf-8")).scene
    at = {piece["id"]: piece["at"] for piece in scene["pieces"]}
    areas = {area["name"]: area["cells"] for area in scene["areas"]}
    assert at["H9"] in areas["offside from here on"]
    assert len(areas["the last two defenders"]) == 2
    assert all(in_view(scene["view"], cell) for cell in areas["the last two defenders"])


def test_the_svg_card_loads_neither_pillow_nor_a_font():
    probe = "import sys, cadsl.judging.card; sys.exit(bool({'PIL', 'fontpkg'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
