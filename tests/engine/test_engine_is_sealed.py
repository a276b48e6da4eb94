"""Outside the engine, a match is watched through an observer and in no other way."""

import ast
import re

import pytest

from cadsl_engine.match import Match
from support import ROOT

FRAMES = {"_getframe", "currentframe", "settrace", "setprofile", "monitoring", "walk_stack"}
FRAMES |= {"f_back", "f_code", "f_locals", "f_globals", "tb_frame", "__code__", "__globals__"}
A_MATCH = re.compile(r"(\b|_)[Mm]atch$")


def intrusions(source):
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute):
            owner = getattr(node.value, "id", None) or getattr(node.value, "attr", "")
            patched = isinstance(node.ctx, ast.Store) and callable(getattr(Match, node.attr, None))
            bad = (
                node.attr in FRAMES
                or (node.attr == "_routines" and owner != "self")
                or (patched and A_MATCH.search(owner))
                or (owner, node.attr) in (("gc", "collect"), ("inspect", "stack"))
            )
        elif isinstance(node, ast.ClassDef):
            bad = "Match" in map(ast.unparse, node.bases)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("setattr", "vars"):
            bad = node.args and A_MATCH.search(ast.unparse(node.args[0]))
        else:
            bad = isinstance(node, ast.alias) and node.name in FRAMES
        found += [node.lineno] if bad else []
    return found


@pytest.mark.parametrize(
    "source",
    [
        "played._routines['roll'] = overheard",
        "self.match.put = noting",
        "setattr(play.match, 'emit', noting)",
        "class Journalled(Match): ...",
        "sys._getframe(1)",
        "from sys import settrace",
        "gc.collect()",
    ],
)
def test_the_search_finds_each_way_in(source):
    assert intrusions(source) == [1]


def test_nothing_patches_a_match_reads_frames_or_asks_for_a_collection():
    files = [*(ROOT / "cadsl").rglob("*.py")]
    found = {str(file.relative_to(ROOT)): intrusions(file.read_text("utf-8")) for file in files}
    assert len(found) > 50
    assert {file: lines for file, lines in found.items() if lines} == {}
