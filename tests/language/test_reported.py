import pytest

from cadsl.faults import InputError
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl_engine.program import Reported
from tiny_game import with_rule, write_game

DECLARED = """
state leader: Side = none
fact laps = "{tally}-{tally}"
fact leader = leader
fact pace(runner: Runner) = runner.speed
event Lapped(runner: Runner) says "{runner} laps."
event Bell(lap: Int) says "The bell."
"""


def compiled(folder, lines):
    return Loader(Library([with_rule(folder, DECLARED + lines)])).load("race")


def test_report_lines_reach_the_program_and_not_the_hash(tmp_path):
    lines = 'report "Laps" as score from laps\nreport "Lap" as point "#112233" from Lapped, Bell'
    plain, reported = compiled(tmp_path, ""), compiled(tmp_path, lines)
    assert reported.program.reported == (
        Reported("Laps", "score", None, ("laps",)),
        Reported("Lap", "point", "#112233", ("Lapped", "Bell")),
    )
    assert reported.hash == plain.hash


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("as scroe from laps", "Did you mean 'score'"),
        ("as score from lasp", "Did you mean 'laps'"),
        ("as point from Laped", "Did you mean 'Lapped'"),
        ("as score from tally", "'tally' is no score"),
        ("as odds from leader", "'leader' is no score"),
        ("as score from laps, laps", "takes one fact"),
        ("as share from tally", "cannot be shared out"),
        ("as time from pace", "is a fact of a piece"),
        ("as attempt from Bell", "whose attempt it is"),
        ('as highlight "red" from Bell', "This is no colour"),
    ],
)
def test_a_report_line_must_suit_its_role(tmp_path, line, said):
    with pytest.raises(InputError, match=said):
        compiled(tmp_path, f'report "It" {line}')


def test_a_house_rule_may_repeal_an_event_that_reports_show(tmp_path):
    game = write_game(
        tmp_path,
        bell='chapter "Bell"\nrule bell "Bell":\n    text: Ding.\n    event Bell() says "Ding."\n',
        shown='tactics "Shown"\nrule shown "Shown":\n    text: The bell.\n'
        '    report "Bell" as highlight from Bell\n',
        quiet='overlay quiet "Quiet"\nrepeal bell because "Too loud."\n',
    )
    loader = Loader(Library([game]))
    assert len(loader.load("race").program.reported) == 1
    assert loader.load("race", None, ("quiet",)).program.reported == ()
