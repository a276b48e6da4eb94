"""Someone who owns the database edits it; `verify` must say where."""

import pytest

from cadsl.logs import chain
from cadsl.records.judging import add_log, append_lines
from cadsl.records.stored import Judgement
from cadsl.store.verify import Verifier
from store_support import RACE, problems, tamper
from tiny_game import LOG

ENTRY = "UPDATE cadsl_entry SET"
DELETE = "DELETE FROM cadsl_entry WHERE"
REHASHED = chain.head(f"{RACE}R1 run 3,0\nB1 run 5,8\n")
EDITS = {
    "text": ([f"{ENTRY} text = 'B1 run 5,4' WHERE line = 6"], "altered", 6),
    "text to another line's": ([f"{ENTRY} text = 'B1 run 5,7' WHERE line = 6"], "altered", 6),
    "two texts": ([f"{ENTRY} text = '#' WHERE line IN (4, 8)"], "altered", 4),
    "hash": ([f"{ENTRY} hash = 'x' WHERE line = 2"], "altered", 2),
    "text and hash": (
        [f"{ENTRY} text = 'B1 run 5,8', hash = '{REHASHED}' WHERE line = 9"],
        "altered",
        8,
    ),
    "first line": ([f"{DELETE} line = 1"], "removed", 1),
    "middle line": ([f"{DELETE} line = 6"], "removed", 6),
    "line, closing the gap": (
        [f"{DELETE} line = 8", f"{ENTRY} line = 8 WHERE line = 9"],
        "removed",
        8,
    ),
    "last line": ([f"{DELETE} line = 9"], "removed", 9),
    "rows swapped": (
        [f"{ENTRY} line = {new} WHERE line = {old}" for old, new in [(6, 0), (8, 6), (0, 8)]],
        "reordered",
        6,
    ),
    "texts swapped": (
        [
            f"{ENTRY} text = 'R1 run 2,0' WHERE line = 6",
            f"{ENTRY} text = 'B1 run 5,6' WHERE line = 7",
        ],
        "reordered",
        6,
    ),
    "verdict": (["UPDATE cadsl_judgement SET verdict = 'illegal' WHERE lines = 9"], "altered", 9),
    "events": (["UPDATE cadsl_judgement SET events = 'x'"], "altered", 7),
    "last verdict": (["DELETE FROM cadsl_judgement WHERE lines = 9"], "added", 8),
    "all verdicts": (["DELETE FROM cadsl_judgement"], "removed", None),
    "version": (["UPDATE cadsl_match SET version = 'second'"], "altered", 7),
    "match": (["DELETE FROM cadsl_match"], "removed", None),
    "rule file": (["UPDATE cadsl_rule_file SET content = 'x'"], "altered", None),
    "rule set": (["UPDATE cadsl_rule_set SET files = '{}'"], "altered", None),
}


@pytest.fixture
def match(store, loader):
    """Seven lines, then two more."""
    added, _ = add_log(store, RACE, "a", loader)
    return append_lines(store, added.id, ["R1 run 3,0", "B1 run 5,7"])[0]


@pytest.mark.parametrize("edit", EDITS)
def test_the_first_changed_entry_is_named(store, db, match, edit):
    statements, kind, line = EDITS[edit]
    tamper(db, *statements)
    assert [problem[:2] for problem in problems(store)] == [(kind, line)]


def test_only_a_kept_head_shows_that_the_end_was_cut_off(store, db, match):
    verifier = Verifier(store)
    assert verifier.one(match.id, match.head[:16]) == (match.id, None, 9, match.head, 9)
    assert verifier.one(match.id, chain.head(RACE)) == (match.id, None, 9, match.head, 7)
    tamper(db, f"{DELETE} line > 7", "DELETE FROM cadsl_judgement WHERE lines = 9")
    assert problems(store) == []
    assert verifier.one(match.id, match.head).problem.kind == "cut-off"


def test_a_match_removed_whole_leaves_a_gap(store, db, loader, match):
    add_log(store, LOG, "b", loader)
    rows = [f"DELETE FROM cadsl_{table} WHERE match = 1" for table in ("entry", "judgement")]
    tamper(db, *rows, "DELETE FROM cadsl_match WHERE number = 1")
    assert [problem.reason[:19] for problem in problems(store)] == ["Match 1 was removed"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [("R1 run 9,9", "is now illegal at line 10"), ("R1 run 4,0", "other events"), ("?", "cannot")],
)
def test_replaying_finds_a_judgement_that_the_rules_do_not_give(store, match, line, reason):
    standing = len(store.events(match))
    store.append(match.id, match.head, [line], Judgement("legal", None, None, None, [], standing))
    assert problems(store, replay=False) == []
    (problem,) = problems(store)
    assert problem.kind == "judged-differently"
    assert reason in problem.reason
