"""What the hash leaves out can neither fail nor use up the logic's steps."""

import pytest

import cadsl
from tiny_game import race, with_verb

HEAVY = "count([a for a in 1 to 1500 if count([b for b in 1 to 1500 if a == b]) > 0])"
FAILING = [
    "runner.speed",  # B1 has none stated
    "occupant(Square(9, 9)).at",
    "1 / tally",
    "[1, 2][tally + 5]",
    HEAVY,
]


@pytest.mark.parametrize("value", FAILING)
def test_a_message_that_fails_still_refuses(tmp_path, value):
    plain = race(with_verb(tmp_path, 'require tally > 0 else "No."'), "B1 test")
    worded = with_verb(tmp_path, f'require tally > 0 else "{{runner}} has {{{value}}}."')
    verdict = race(worded, "B1 test")
    assert (verdict.hash, verdict.verdict, verdict.line) == (plain.hash, "illegal", 4)
    assert verdict.reason == "B1 has (unknown)."


@pytest.mark.parametrize("value", FAILING)
def test_a_message_that_fails_leaves_a_tested_condition_its_answer(tmp_path, value):
    condition = f'condition fit(runner: Runner):\n    require tally > 0 else "{{{value}}}"'
    game = with_verb(tmp_path, "if not fit(runner): tally = 7", condition)
    assert race(game, "B1 test\nclaim tally 7").verdict == "legal"


def test_a_message_that_is_too_long_is_cut(tmp_path):
    for value in ("{1 to 1500}", "{tally} " * 1500):
        verdict = race(with_verb(tmp_path, f'require tally > 0 else "{value}"'), "B1 test")
        assert (verdict.verdict, len(verdict.reason)) == ("illegal", 2000)


def test_wording_is_not_charged_to_a_loop(tmp_path):
    loop = "for a in 1 to 300:\n    for b in 1 to 300:\n        require tally == 0 else "
    for message in ('"No."', '"' + "{tally + a * b} " * 60 + '"'):
        assert race(with_verb(tmp_path, loop + message), "B1 test").verdict == "legal"


def test_narration_that_fails_is_still_told(tmp_path):
    game = with_verb(tmp_path, "emit Shared(0)", 'event Shared(n: Int) says "Each gets {6 / n}."')
    assert race(game, "B1 test").story[0].sentences == ("Each gets (unknown).",)


@pytest.mark.parametrize("value", FAILING[:3])
def test_a_bar_that_fails_changes_no_verdict(tmp_path, value):
    for bar in (
        f'bar run by runner because "{{{value}}}"',
        f'bar run by [p for p in all-pieces() if "{{{value}}}" == "x"] because "No."',
    ):
        assert race(with_verb(tmp_path, bar), "B1 test\nB1 run 5,6").verdict == "legal"


def test_a_try_that_fails_changes_no_verdict(tmp_path):
    verb = "verb hop(runner: Runner, n: Int) in moves:\n    try n in [1 / tally]\n    tally = n"
    verdict = race(with_verb(tmp_path, "tally = 0", verb), "B1 test")
    assert verdict.verdict == "legal"
    assert "hop" in [each.verb for each in verdict.pending]


def test_logic_that_fails_is_still_a_fault(tmp_path):
    with pytest.raises(cadsl.InputError, match="speed of B1"):
        race(with_verb(tmp_path, 'require runner.speed > 0 else "No."'), "B1 test")
