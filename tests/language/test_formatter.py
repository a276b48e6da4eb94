import re

import pytest

from cadsl import InputError
from cadsl.language.formatter import format_rules
from support import ROOT

CLEAN = """\
proposal steal-early "Steal  on nine"

# Why: see below.
amend steal because "Too safe,really = dull.":
    text:
        Two  spaces,and a list:

        - kept
          as it is.
    # A comment of its own.
    param target = 9    # was 10
    function near(a: Int, b: Int) -> Bool =
        a <= b or a == -1
    example "A total of 9":
        player H8 at 0,0 pace 5
        ball: H8   # his
"""


def indented(unit):
    return re.sub(r"(?m)^(    ){1,2}", lambda found: unit * (len(found[0]) // 4), CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        indented("\t"),
        indented("\xa0 " * 2).replace("param target = 9", "param\xa0target\xa0= 9"),
        CLEAN.replace("\n", "  \r\n") + "\r\n\r\n",
        CLEAN.replace("param target = 9", "param  target=9").rstrip(),
        CLEAN.replace("(a: Int, b: Int)", "( a:Int ,b : Int )").replace("a <= b", "a<=b"),
    ],
)
def test_layout_is_mended_and_prose_and_comments_are_kept(text):
    assert format_rules(text, "x.cadsl") == CLEAN


def test_a_continued_line_keeps_its_place_under_the_one_above():
    assert format_rules(indented("  "), "x.cadsl") == CLEAN.replace("    a <= b", "  a <= b")


def test_a_file_that_does_not_parse_is_refused():
    with pytest.raises(InputError, match=r"x\.cadsl:11:"):
        format_rules(CLEAN.replace("= 9", "9"), "x.cadsl")


def test_a_shipped_chapter_survives_being_indented_twice_as_far():
    text = (ROOT / "rules/counter-attack/chapters/03-actions.cadsl").read_text(encoding="utf-8")
    clean = format_rules(re.sub(r"(?m)^ +", lambda found: found[0] * 2, text), "x.cadsl")
    assert clean.split() == text.split()
    assert format_rules(clean, "x.cadsl") == clean
    assert format_rules(text, "x.cadsl") == text
