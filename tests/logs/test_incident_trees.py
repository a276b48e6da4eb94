import pytest

from cadsl.faults import InputError
from cadsl.logs.incidents import read_incidents
from support import run_cadsl
from tiny_game import write_game


def logs(text):
    found = read_incidents(text, "t.incidents", lambda *_: ["runner"])
    return {number: [line.strip() for line in log.splitlines()] for number, log in found}


def test_each_leaf_is_a_log_with_its_position_first():
    tree = """game: race
let go = R1 run 1,1
usual runner speed 4
runner R1 "A; B" at 0,0; $go
    # A comment
    runner B1 at 5,5 speed 2; B1 run 9,9    # illegal
    claim tally 0
"""
    start = ["game: race", 'runner R1 "A; B" at 0,0 speed 4']
    assert logs(tree) == {
        6: [*start, "runner B1 at 5,5 speed 2", "R1 run 1,1", "B1 run 9,9  # illegal"],
        7: [*start, "R1 run 1,1", "claim tally 0"],
    }


@pytest.mark.parametrize(
    ("tree", "said"),
    [
        ("R1 run 1,1", "t.incidents:1:1: The first line has to say which game"),
        ("game: race\nlet go = x\n$goo", "t.incidents:3:1: Nothing is called '.goo'. Did you mean"),
        ("game: race\nlet a = x\n" + "let a = $a $a $a $a\n" * 30, "t.incidents"),
        ("game: race\nlet go\nR1 run 1,1", "t.incidents:2:1: Cannot read this 'let'"),
        ("game: race\nusual runner speed\nR1 run 1,1", "t.incidents:2:1: Cannot read this 'usual'"),
        ("game: race\nrunner R1\n    R1 run 1,1\n    let a = b", "t.incidents:4:1: A 'let' is not"),
        ("game: race\n# nothing yet\n", "t.incidents: There is no incident"),
        ("", "t.incidents: There is no incident"),
    ],
)
def test_a_bad_tree_is_refused_at_its_place(tree, said):
    with pytest.raises(InputError, match=said):
        logs(tree)


def test_no_incident_is_lost_to_a_definition_that_follows_it():
    assert list(logs("game: race\nR1 run 1,1\nlet a = b\nR1 run 2,2\nlet c = d")) == [2, 4]


def test_check_names_each_incident_that_does_not_come_out_as_it_says(tmp_path):
    tree = tmp_path / "race.incidents"
    tree.write_text("""game: race
runner R1 at 0,0
    R1 run 3,3; claim tally 0
    R1 run 4,4    # illegal under track
    runner B1 speed 7    # refused: from 1 to 6
    R1 run 3,3    # illegal
    R1 run 3,3; claim tally 1
    R1 run 3,3    # refused: too far
    runner B1 speed 7    # refused: something else
""")
    done = run_cadsl("check", write_game(tmp_path), tree)
    assert done.returncode == 1
    assert [line.split(":")[1] for line in done.stderr.splitlines()] == ["6", "7", "8", "9"]
    assert "logs run: 7" in done.stdout
