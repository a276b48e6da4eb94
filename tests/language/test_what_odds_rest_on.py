"""What the compiler tells those who work out chances about phases and procedures."""

import pytest

from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from tiny_game import with_rule

ASK = "ask moves by all-pieces()"
HELPERS = f"""
procedure explain():
    bar moves by all-pieces() because "Not now."
procedure bump() -> Bool:
    tally += 1
    return yes
procedure wait():
    {ASK}
"""


def program(folder, members):
    return Loader(Library([with_rule(folder, members)])).load("race").program


@pytest.mark.parametrize(
    ("lines", "asks"),
    [
        ([ASK], True),
        (["explain()", "wait()", "tally = 1"], True),
        (["if tally > 0:", f"    {ASK}", "else:", "    wait()"], True),
        (["if tally > 0:", f"    {ASK}", "go to start"], False),
        (["if bump():", f"    {ASK}", "else:", "    wait()"], False),
        (["tally = 1", ASK], False),
        (["bump()", ASK], False),
    ],
)
def test_a_phase_is_asking_only_if_nothing_can_happen_before_its_question(tmp_path, lines, asks):
    phase = "\n    ".join(["phase other:", *lines])
    assert ("other" in program(tmp_path, HELPERS + phase).asking) == asks


def test_procedures_that_roll_are_listed_unless_one_check_is_all(tmp_path):
    found = program(
        tmp_path,
        """
        procedure once(runner: Runner):
            if check plain by runner for "luck" needing die > 3:
                tally += 1
        procedure often(runner: Runner):
            for each in 1 to 3:
                once(runner)
        procedure away(runner: Runner):
            thrown = roll plain by runner for "dash"
            tally = thrown.die
            go to start
        """,
    )
    assert [*found.rolling.values()] == ["often", "away"]
    assert [found.rolling[each] for each in found.final] == ["away"]


TELL = """
event Dashed(runner: Actor)
procedure count-up():
    tally += 1
procedure tell(thrown: Roll):
    if thrown.die < 6:
        return
    else if thrown.total > tally:
        emit Dashed(thrown.by)
"""


@pytest.mark.parametrize(
    ("more", "announces"),
    [
        ("", True),
        ("    tally = 1", False),
        ("    else:\n        tally = 1", False),
        ("    count-up()", False),
        ("    go to start", False),
        ('    require tally > 0 else "No."', False),
        ('    if check plain by thrown.by for "luck" needing die > 3:\n        return', False),
        ("on Dashed(): tally = 1", False),
        ("state fresh: Bool = no until Dashed", False),
    ],
)
def test_a_procedure_only_announces_a_roll_if_nothing_else_comes_of_it(tmp_path, more, announces):
    found = program(tmp_path, TELL + more).announcing
    assert [*found.values()] == [("Dashed",)] * announces
