import pytest

from cadsl.faults import InputError
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from tiny_game import with_rule

VERBS = """
verb reads(minute: Int, second: Int) written "reads {minute}:{second}" anytime:
    tally = 60 * minute + second
verb too-slow(side: Side):
    tally = 0
"""


def compiled(folder, timers):
    return Loader(Library([with_rule(folder, VERBS + timers)])).load("race")


def test_timers_reach_the_program_and_not_the_hash(tmp_path):
    plain, timed = compiled(tmp_path, ""), compiled(tmp_path, "timer reads\ntimer too-slow 30")
    assert timed.program.timers == {"reads": None, "too-slow": 30}
    assert timed.hash == plain.hash


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("timer too-slow", "cannot read a clock"),
        ("timer reads 30", "cannot end a countdown"),
        ("timer too-slow 0", "No timer runs for this long"),
        ("timer raeds", "Did you mean 'reads'"),
    ],
)
def test_a_timer_must_suit_its_verb(tmp_path, line, said):
    with pytest.raises(InputError, match=said):
        compiled(tmp_path, line)
