"""A verdict says when a disputed point would change it, and names the readings that it rests on."""

import pytest

import cadsl
from cadsl.judging import otherwise
from tiny_game import race, with_rule, write_game

RULES = """
    reading no-diagonals: A sidestep goes straight.
    switch long-stride:
        no: A sidestep goes one square.
        yes: A sidestep goes two squares.
    switch diagonals against no-diagonals:
        yes: A sidestep may be diagonal.
    switch counted:
        yes: Each sidestep is counted.
    verb sidestep(runner: Runner, target: Square) in moves:
        require distance(runner.at, target) < 2 or long-stride else "Too far."
        if target.x != runner.at.x and target.y != runner.at.y:
            rely on no-diagonals
            require diagonals else "Not straight."
        runner.at = target
        if target.x == 1 and counted:
            tally += 1
"""
SOURCE = """
overlay by-the-book "By the book"
amend extra because "The book says so.":
    switch long-stride = yes
    switch counted = yes
"""


@pytest.fixture
def game(tmp_path):
    with_rule(tmp_path, RULES)
    return write_game(tmp_path, book=SOURCE)


def test_a_source_that_allows_the_line_is_named(game):
    (found,) = race(game, "R1 sidestep 0,2").as_json()["otherwise"]
    assert found["sentence"] == "By the book: This is legal. A sidestep goes two squares."
    assert (found["overlay"], found["switches"]) == ("by-the-book", ["long-stride"])
    assert (found["verdict"], found["line"]) == ("legal", None)


def test_under_that_source_the_usual_rules_are_named(game):
    (found,) = race(game, "R1 sidestep 0,2", overlays=["by-the-book"]).otherwise
    assert found.sentence.startswith("By the usual rules: Line 4 is not allowed.")
    assert found.sentence.endswith("A sidestep goes one square.")


def test_another_outcome_is_told_with_its_facts(game):
    (found,) = race(game, "R1 sidestep 1,0").otherwise
    assert (found.verdict, found.facts) == ("legal", {"tally": "1"})


def test_the_reading_that_makes_a_line_illegal_is_named_with_its_other_side(game):
    verdict = race(game, "R1 run 2,2\nR1 sidestep 3,3")
    assert [each.name for each in verdict.readings] == ["no-diagonals"]
    (found,) = verdict.otherwise
    assert (found.overlay, found.reading, found.verdict) == (None, "no-diagonals", "legal")


def test_a_reading_is_not_named_once_its_other_side_is_taken(game):
    assert race(game, "R1 run 2,2\nR1 sidestep 3,3", overlays=["diagonals"]).readings == ()


def test_a_log_that_touches_no_switch_is_judged_once(game, monkeypatch):
    monkeypatch.setattr(otherwise, "judge_again", None)
    assert race(game, "R1 sidestep 0,1").as_json()["otherwise"] == []


def test_a_long_log_is_judged_again_only_near_its_verdict(game):
    laps = "R1 sidestep 1,0\nR1 sidestep 0,0\n" + "R1 run 0,1\nR1 run 0,0\n" * 60
    assert race(game, laps).otherwise == ()
    (found,) = race(game, laps + "R1 sidestep 0,2").otherwise
    assert (found.verdict, found.facts) == ("legal", {})


def test_check_fails_on_a_reading_that_nothing_relies_on(tmp_path):
    (fault,) = cadsl.check(with_rule(tmp_path, "reading idle: Nothing turns on this.")).faults
    assert "reading 'idle'" in fault.cause
