"""What expressions come to, and the bounds on what a stranger's rule file can do."""

from types import CodeType

import pytest

import cadsl
from support import shipped
from tiny_game import race, with_rule, with_verb

LOOPING = "function f(n: Int) -> Int = sum(n for each in 1 to 999)"
FORKING = "function f(n: Int) -> Int = if n < 20 then 0 else f(n - 1) + f(n - 1) + f(n - 1)"


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2 + 3 * 4 - 1", 13),
        ("-7 / 2", -4),
        ("-7 mod 3", 2),
        ("[4, 5, 6][1]", 4),
        ("sum(n for n in 1 to 4 if n != 2)", 8),
        ("first(n for n in [1, 3, 2] sorted by -n)", 3),
        ("count([1, 2, 1] - [1] + [7])", 2),
        ('total({"a": 5, "b": -1 if tally > 0, "c": 2})', 7),
        ('if gait in ["walk", "trot"] and not tally > 0 then runner.speed else 0', 4),
        ('runner["speed"] + count(pieces(opponent(runner.side)))', 5),
    ],
)
def test_an_expression(tmp_path, expression, value):
    assert race(with_verb(tmp_path, f"tally = {expression}"), "R1 test").facts["tally"] == str(
        value
    )


@pytest.mark.parametrize(
    ("body", "others", "cause"),
    [
        ("while yes: tally = 1", "", "more than 500,000 steps"),
        ("while yes:\n" + "    tally = tally * 1\n" * 2000, "", "more than 500,000 steps"),
        ("tally = f(40)", FORKING, "more than 500,000 steps"),
        ("n = 2\nwhile yes: n = max(n + n, 1) + 1", "", "a number beyond"),
        ("n = [2]\nwhile yes: n = [n[1] + n[1]]", "", "a number beyond"),
        ("n = 2\nfor turn in 1 to 99: n = (n * 99 to n * 99)[1]", "", "a number beyond"),
        ("n = 2\nfor turn in 1 to 99:\n    for m in n + n to n + n: n = m", "", "a number beyond"),
        ("n = [2]\nwhile yes: n = [m + m for m in n]", "", "a number beyond"),
        ("r = R(2)\nwhile yes: r = R(r.n + r.n)", "record R(n: Int)", "a number beyond"),
        ("while yes: tally = f(1)", LOOPING, "more than 500,000 steps"),
        ("tally = f(0)", "function f(n: Int) -> Int = 1 / n", "divided by zero"),
        ("tally = f(1)", "function f(n: Int) -> Int = f(n + 1)", "called itself"),
        ("n = 2\nwhile yes: n = n * n", "", "a number beyond"),
        ("all = [1]\nwhile yes: all += all", "", "a list of more than"),
        ('t = "ab"\nwhile yes: t = "{t}{t}"', "", "a text of more than"),
        ("tally = count(1 to 999999999999)", "", "a list of more than"),
        ("tally = 1 / tally", "", "divided by zero"),
        ("tally = [1][2]", "", "item 2 of a list of 1"),
        ("tally = occupant(Square(9, 9)).at.x", "", "none"),
    ],
)
def test_a_runaway_rule_is_stopped_and_named(tmp_path, always_plain, body, others, cause):
    game = with_verb(tmp_path, body, others)
    with pytest.raises(cadsl.InputError) as caught:
        race(game, "R1 test")
    always_plain()
    with pytest.raises(cadsl.InputError) as plain:
        race(game, "R1 test")
    assert plain.value.faults == caught.value.faults
    (fault,) = caught.value.faults
    assert fault.place.file.endswith("more.cadsl")
    assert "The rule 'extra' failed" in fault.cause
    assert cause in fault.cause


@pytest.mark.parametrize(
    "expression",
    ['open("x")', "__import__", "runner.__class__", 'eval("1")', "(" * 50 + "1" + ")" * 50],
)
def test_python_is_out_of_reach(tmp_path, expression):
    (fault,) = cadsl.check(with_verb(tmp_path, f"tally = {expression}")).faults
    assert fault.place.line == 5


def test_prose_is_no_template(tmp_path):
    game = with_rule(tmp_path, "also: 100%s $HOME \\1 {track.stride}")
    (rule,) = cadsl.find_rules("extra", game="race", folders=[game])
    assert rule.text.endswith("100%s $HOME \\1 3")


def test_a_list_in_prose_reads_as_alternatives_unless_all_are_meant(tmp_path):
    game = with_rule(tmp_path, "also: {faces}; {all faces}.\nparam faces = [1, 2, 3]")
    (rule,) = cadsl.find_rules("extra", game="race", folders=[game])
    assert rule.text.endswith("1, 2 or 3; 1, 2 and 3.")


def test_no_name_from_a_rule_file_becomes_a_python_name():
    def names(code):
        inner = [each for each in code.co_consts if isinstance(each, CodeType)]
        return {*code.co_names, *code.co_varnames}.union(*map(names, inner))

    used = names(compile(shipped().load("counter-attack").program.code, "rules", "exec"))
    assert len(used) > 300
    assert not used & {"holder", "player", "defender", "steal", "target"}


def test_an_attribute_that_is_left_out_is_never_guessed(tmp_path):
    with pytest.raises(cadsl.InputError, match=r":3:1: Line 4 needs the speed of B1"):
        race(with_verb(tmp_path, "tally = runner.speed"), "B1 test")


def test_a_die_that_decides_nothing_is_still_due(tmp_path):
    game = with_verb(tmp_path, 'check by runner for "form"\ntally = 1')
    assert race(game, "R1 test\nR1 run 1,1").verdict == "illegal"
    assert race(game, "R1 test\nR1 rolls 2").facts["tally"] == "1"
