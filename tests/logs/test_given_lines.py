import pytest

from cadsl.faults import InputError
from cadsl.judging.explain import explain
from cadsl.judging.formatting import format_log
from cadsl.judging.replay import open_log
from support import shipped, verdict_of

POSITION = (
    "player H8 at 0,0 pace 5 resilience 6\nplayer A4 at 0,2\nball: H8\nhome movement\nH8 move 0,1\n"
)


def test_an_attribute_may_be_given_once_play_needs_it():
    with pytest.raises(InputError, match="tackling of A4"):
        verdict_of(POSITION + "A4 rolls 5")
    for tackling, holder in ((5, "A4"), (4, "H8")):
        verdict = verdict_of(POSITION + f"given A4 tackling {tackling}\nA4 rolls 5")
        assert (verdict.verdict, verdict.facts["holder"]) == ("legal", holder)


def test_so_may_state_that_a_header_gives():
    foul = (
        "position: partial\n"
        + POSITION
        + "given A4 tackling 2\nA4 rolls 1\nH8 rolls 1\n{}\nreferee rolls 3"
    )
    with pytest.raises(InputError, match="leniency"):
        verdict_of(foul.format(""))
    cards = [verdict_of(foul.format(f"given leniency {n}")).facts["A4.yellows"] for n in (2, 5)]
    assert cards == ["1", "0"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("given H8 pace 6", "pace of H8 is already given"),
        ("given A4 pace 7", "runs from 1 to 6"),
        ("given A4 saving 3", "A player has no 'saving'"),
        ("given A5 pace 3", "A5 is not in the position"),
        ("given score 1-0", "nothing that a position may leave out"),
        ("given A4", "gives nothing"),
    ],
)
def test_it_only_fills_a_gap(line, said):
    with pytest.raises(InputError, match=f"test.match:7:.*{said}"):
        verdict_of(POSITION + line)


def test_other_tools_read_it():
    text = f"game: counter-attack\n{POSITION}given A4 tackling 5\nA4 rolls 5\n"
    assert format_log(text, "test.match", shipped()) == text
    opened = open_log(text, "test.match", shipped())
    assert explain(*opened, line=7).verdict == explain(*opened).verdict == "legal"
