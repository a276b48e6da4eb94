import json
import re
from textwrap import dedent

import pytest

from cadsl.faults import InputError
from cadsl.judging.chat import to_markdown
from cadsl.judging.explain import explain
from cadsl.judging.replay import judge, open_log
from support import ROOT, run_cadsl, shipped

DISPUTES = ROOT / "replays/disputes"

SHOT = """
    player H8 at 10,0 shooting 5
    player A4 at 12,0 tackling 2
    player A5 at 14,1 tackling 5
    keeper A1 at 18,0 saving 4 handling 3
    ball: H8
    H8 shoot 19,0
    A4 rolls 4
    A5 declines
    H8 rolls 4
    A1 rolls 2
    claim score 1-0
"""


def explained(log, line=None, **options):
    """The first line of an indented log is line 2."""
    text = "game: counter-attack\n" + dedent(log).lstrip("\n")
    return explain(*open_log(text, "test.match", shipped()), line=line, **options)


def opened(name):
    return open_log((DISPUTES / name).read_text(encoding="utf-8"), name, shipped())


@pytest.mark.parametrize(
    ("line", "rule"), [(7, "shot"), (8, "shot.block"), (9, "shot.block"), (11, "save")]
)
def test_any_line_of_an_incident_shows_all_of_it_under_its_own_rule(line, rule):
    found = explained(SHOT, line)
    assert (found.verdict, found.rules[0].id) == ("legal", rule)
    assert [passage.line for passage in found.story] == [7, 8, 9, 10, 11]
    assert [(roll.who, roll.purpose, roll.status) for roll in found.rolls] == [
        ("A4", "block", "rolled"),
        ("A5", "block", "declined"),
        ("H8", "shot", "rolled"),
        ("A1", "save", "rolled"),
    ]
    assert (found.sums[1].terms, found.sums[1].total) == (
        (("shooting", 5), ("outside the area", -1)),
        8,
    )
    assert (("A1",), "step") in [(each.who, each.verb) for each in found.declined]


def test_the_board_is_as_the_line_found_it_with_the_path_and_the_zones():
    found = explained(SHOT, 8)
    assert found.scene["markers"][0]["at"] == (10, 0)
    path = found.scene["paths"][0]
    assert (path["points"], path["cells"][-1]) == ([(10, 0), (19, 0)], (19, 0))
    assert {(12, 1), (11, 0), (17, 0)} <= set(found.scene["areas"][0]["cells"])
    assert any(re.match(r" 0 .*\(H8\) +A4 ", row) for row in found.board)


def test_a_missed_roll_names_who_was_owed_it():
    found = explain(*opened("missed-interception.match"))
    assert (found.line, found.verdict, found.rules[0].id) == (17, "illegal", "pass.interception")
    assert [(roll.who, roll.status) for roll in found.rolls] == [("A8", "missed")]


def test_an_illegal_line_moves_nothing_and_its_cells_are_marked():
    log = "player H8 at 0,0 pace 2\nball: H8\nhome movement\nH8 move 0,1 0,2 0,3"
    found = explained(log)
    assert (found.verdict, found.story[-1].sentences) == ("illegal", ())
    assert found.scene["highlights"] == [(0, 1), (0, 2), (0, 3)]
    assert (found.scene["paths"], found.scene["pieces"][0]["at"]) == ([], (0, 0))


def test_a_target_far_off_the_board_is_still_explained():
    found = explained("player H8 at 0,0\nball: H8\nH8 pass 900,900")
    assert (found.verdict, found.scene["paths"]) == ("illegal", [])


def test_a_claim_is_explained_where_it_was_settled():
    log = SHOT.replace("claim score 1-0", "claim score 0-0")
    found = explained(log)
    assert (found.line, found.verdict, found.board_line) == (12, "false-claim", 11)
    assert explained(SHOT).verdict == "true-claim"


def test_an_undecided_claim_gets_its_chance():
    found = explain(*opened("shot-still-in-the-air.match"))
    assert "5 times in 9" in found.reason
    assert [reading.rule for reading in found.readings] == ["keeper.step"]


def test_an_assumption_is_shown_only_from_when_it_was_made():
    log = opened("injured-sprinter.match")
    assert "assumed not to be the last man" in explain(*log).notes[0]
    assert explain(*log, line=log[0].entries[0].line).notes == ()


def test_a_position_is_explained_by_what_is_open():
    found = explained(SHOT, 2)
    assert (found.story, found.scene["markers"][0]["at"]) == ((), (10, 0))
    assert "shoot" in [each.verb for each in found.pending]


@pytest.mark.parametrize(
    ("line", "message"), [(0, "Line 0 is blank"), (99, "is line 5"), (5, "line 4 is illegal")]
)
def test_a_line_that_cannot_be_explained(line, message):
    with pytest.raises(InputError, match=message):
        explained("player H8 at 0,0\nball: H8\nH8 pass 0,12\nhome movement", line)


@pytest.mark.parametrize("name", sorted(path.name for path in DISPUTES.glob("*.match")))
def test_it_agrees_with_the_verdict_and_fits_a_message(name):
    verdict, found = judge(*opened(name)), explain(*opened(name))
    if verdict.line:
        assert (found.line, found.verdict, found.rules[0].id) == (
            verdict.line,
            verdict.verdict,
            verdict.rule,
        )
    else:
        assert found.verdict in ("legal", "true-claim", "stands")
    assert len(to_markdown(found.answer)) < 2_000


@pytest.mark.parametrize("filler", ["\U0001f600", "*", "@", "word "])
def test_a_message_fits_however_long_its_parts(filler):
    found, long = explained(SHOT).answer, filler * 3_000
    texts = dict.fromkeys(("headline", "at_line", "under_rule", "rules", "next"), long)
    lists = dict.fromkeys(("reasons", "numbers", "rests_on", "otherwise"), (long,) * 20)
    message = to_markdown(found._replace(verdict="undecided", **texts, **lists))
    assert len(f"{message}\n".encode("utf-16-le")) // 2 <= 2_000


def test_users_text_is_inert_in_a_message():
    words = "# @everyone <@1> **b** ||s|| [a](https://a.example) ```\n> :smile: \x1b[2J"
    reason = to_markdown(explained(SHOT).answer._replace(reasons=(words,))).split("\n")[1]
    unescaped = re.sub(r"\\.", "", reason)
    assert not re.search(r"[#<>*|\[\]`\x1b]|@\w|://|:smile:", unescaped)
    assert "everyone" in reason


def test_the_command_prints_and_draws(tmp_path):
    log, svg, png = DISPUTES / "jackpot-winner.match", tmp_path / "b.svg", tmp_path / "b.png"
    done = run_cadsl("explain", log, "--line", 19, "--svg", svg, "--png", png)
    assert done.returncode == 0
    assert "snapshot -1, the star (counts 6) = 7" in " ".join(done.stdout.split())
    assert "path of the ball" in svg.read_text(encoding="utf-8")
    assert png.read_bytes().startswith(b"\x89PNG")
    data = json.loads(run_cadsl("explain", log, "--line", 19, "--json").stdout)
    assert (data["line"], data["rule"], data["sums"][0]["face"]) == (19, "shot", "*")


@pytest.mark.parametrize(
    ("name", "message"), [("a.match", "must end in .png"), ("no/a.png", "Cannot write")]
)
def test_a_picture_that_cannot_be_written(tmp_path, name, message):
    done = run_cadsl("explain", DISPUTES / "jackpot-winner.match", "--png", tmp_path / name)
    assert (done.returncode, message in done.stderr, [*tmp_path.iterdir()]) == (2, True, [])


def test_an_option_taken_while_the_ball_is_on_its_way_belongs_with_the_shot():
    log = opened("shot-still-in-the-air.match")
    for line in (12, 13, 14):
        assert [passage.line for passage in explain(*log, line=line).story] == [12, 13, 14]


RULED = """
    player H8 at 0,0 pace 2
    player H9 at 0,5 pace 2
    ball: H8
    home movement
    H8 move 0,1 0,2 0,3
    ruling stands "nobody noticed"
    H9 move 0,6
    ruling rewind 7 "wrong man"
    H9 move 1,5
"""


def test_a_line_that_was_ruled_to_stand():
    found = explained(RULED, 6)
    assert (found.verdict, found.rules[0].id) == ("stands", "movement.pace")
    assert "the ruling on line 7 lets it stand" in found.reason
    assert found.scene["paths"][0]["points"][-1] == (0, 3)
    assert "nobody noticed" in " ".join(explained(RULED, 7).story[1].sentences)


def test_a_line_that_was_taken_back_and_one_that_rests_on_rulings():
    assert explained(RULED, 8).notes[0] == "The ruling on line 9 takes this line back."
    found = explained(RULED, 10)
    assert [note[:7] for note in found.notes] == ["Line 7:", "Line 9:"]
    assert found.scene["paths"][0]["points"] == [(0, 5), (1, 5)]
