"""What the log reader says when it cannot read, and where its limits lie."""

import pytest

from cadsl import InputError
from cadsl.files import MAX_FILE, decode
from cadsl.judging.replay import open_log
from cadsl.logs import lines, reader
from support import run_cadsl, shipped

HEAD = "game: counter-attack\nplayer H8 at 0,0 pace 5\nball: H8\n"


def faults(text):
    with pytest.raises(InputError) as raised:
        open_log(text, "x", shipped())
    return [str(fault) for fault in raised.value.faults]


@pytest.mark.parametrize(
    ("line", "start", "suggestion"),
    [
        ("H8 mvoe 1,0", "x:4:4: There is no verb 'mvoe'.", "Did you mean 'move'?"),
        ("H9 move 1,0", "x:4:1: H9 is not in the position.", "so far there are: H8."),
        ("H8 move", "x:4:8: This line stops too soon.", "Add a hex"),
        ("3. H8 moves to (1, 0) x", "x:4:23: Cannot read 'x' as the route.", "Write a hex"),
        ("H8 rolls sux", "x:4:10: Cannot read 'sux'", "a whole number"),
        ("H8 movement", "x:4:1: 'movement' is not for H8", "home or away"),
        ("claim scroe 1-0", "x:4:7: There is no fact 'scroe'.", "Did you mean 'score'?"),
        ("scroe: 1-0", "x:4:1: There is no header 'scroe:'.", "Did you mean 'score'?"),
        ("half 2", "x:4:1: A line cannot begin with 'half'.", "A header has a colon"),
        ("ball: H8", "x:4:1: 'ball:' is already on line 3.", "Keep one."),
        ("home: movement", "x:4:7: This may name home", "leave the colon out"),
        ("player H9 at 1,1 pace 7", "x:4:23: There is no pace of 7.", "from 1 to 6"),
        ("player H9 at 1,1 pcae 3", "x:4:18: Did not expect 'pcae'", "Did you mean 'pace'?"),
        ('player H9 "Ada at 1,1', "x:4:11: These quotes are never closed.", "Close them"),
        ("keeper H1 at 1,1 shooting 3", "x:4:18: A keeper has no shooting.", "Leave it out"),
        ("home movement\nclock: 45:00", "x:5:1: This belongs to the position", "colon out"),
        ('ruling stands "x"', "x:4:8: No line of play", "under the illegal line"),
    ],
)
def test_a_fault_names_its_place_its_cause_and_a_way_out(line, start, suggestion):
    (fault,) = faults(HEAD + line)
    assert fault.startswith(start)
    assert suggestion in fault


def test_the_command_reports_every_unreadable_line_and_exits_with_2(tmp_path):
    (tmp_path / "x.match").write_text(HEAD + "H8 mvoe 1,0\nhome movement\nH8 move 1;0\n")
    done = run_cadsl("replay", "x.match", "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert [line.split()[0] for line in done.stderr.splitlines()] == [
        "x.match:4:4:",
        "x.match:6:9:",
    ]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lambda: "#" * MAX_FILE, "over 4 MB"),
        (lambda: "\n" * lines.MAX_LINES + "x", "over 100,000 lines"),
        (lambda: "#" * (lines.MAX_LINE + 1), "over 2,000 characters"),
        (lambda: "player H1\n" * 1_000, "over 1,000 pieces"),
        (lambda: "claim ball 0,0\n" * (reader.MAX_CLAIMS + 1), "over 5,000 claims"),
        (lambda: 'ruling rewind 3 "x"\n' * (reader.MAX_RULINGS + 1), "over 1,000 rulings"),
        (lambda: ("H8 rolls" + " 1" * 900 + "\n") * 230, "over 200,000 choices and dice"),
        (lambda: "H8 x\n" * 300, "Stopped after 200 unreadable lines"),
    ],
)
def test_input_past_a_limit_is_refused(body, words):
    assert words in faults(HEAD + body())[0]


def test_a_log_at_the_limits_is_read():
    text = HEAD + "#" * lines.MAX_LINE + "\n" * (lines.MAX_LINES - 4) + "home movement\n"
    assert open_log(text, "x", shipped())[0].entries[0].line == lines.MAX_LINES


def test_a_file_that_is_not_text():
    with pytest.raises(InputError, match="not a text file"):
        decode(b"PK\x03\x04\x00\x00", "x")
