"""A log in a player's own words gets the verdict of its clean form, and never a kinder one."""

from dataclasses import replace
from pathlib import Path

import pytest

import cadsl
from cadsl import InputError
from cadsl.judging.formatting import format_log
from cadsl.judging.opening import read_as_typed
from cadsl.judging.replay import judge, open_log
from cadsl.logs.lines import read_lines
from cadsl.logs.reader import read_log
from cadsl_engine.inputs import Input
from support import run_cadsl, shipped
from tiny_game import race, write_game

DISPUTES = Path(__file__).with_name("typed_disputes.txt").read_text().split("\n== ")[1:]
DUEL = """\
game: counter-attack
position: partial
player H8 at 0,0 pace 5 dribbling 3
player H9 at 0,5 pace 5
player A4 at 0,1 pace 4 tackling 5
ball: H8
"""
FOUL = (
    DUEL.replace("dribbling 3", "dribbling 3 resilience 4")
    + "referee: leniency 4\nhome movement\nA4 tackle\nA4 rolls 1\nH8 rolls 3\n"
)
CROSS = """\
game: counter-attack
player H7 at 12,10 high-pass 5
player H9 at 15,0 heading 5
player H10 at 14,0 heading 2
player A2 at 15,2 heading 4
player A3 at 13,-6 heading 4
keeper A1 at 18,0 saving 4 handling 4
ball: H7
H7 high-pass H9
H7 rolls 4
"""


def judged(text):
    return judge(*open_log(text, "x", shipped()))


def played(text):
    return [
        replace(entry, line=0) if isinstance(entry, Input) else entry._replace(line=0)
        for entry in open_log(text, "x", shipped())[0].entries
    ]


@pytest.mark.parametrize("dispute", DISPUTES, ids=map(str, range(len(DISPUTES))))
def test_a_dispute_from_a_chat(dispute):
    heading, _, text = dispute.partition("\n")
    wanted, *facts = heading.split()
    if wanted == "refused":
        with pytest.raises(InputError, match=" ".join(facts)):
            judged(text)
        return
    verdict = judged(text)
    assert verdict.verdict == wanted
    assert {*facts} <= {f"{name}={value}" for name, value in verdict.facts.items()}
    assert judged(format_log(text, "x", shipped())).facts == verdict.facts


@pytest.mark.parametrize(
    ("start", "typed", "clean"),
    [
        (DUEL, "A4 tackles H8", "home movement/A4 tackle"),
        (DUEL, "H9 move 0,6", "home movement/H9 move 0,6"),
        (DUEL, "home movement; H9 move 0,6", "home movement/H9 move 0,6"),
        (DUEL, "A4 tackles H8 and gets a 3", "home movement/A4 tackle/A4 rolls 3"),
        (
            DUEL,
            "pass from H8 to H9/H9 runs to 0,6/he runs to 0,7",
            "H8 pass H9/H9 move 0,6 /H9 move 0,7",
        ),
        (CROSS, "H9 heads 19,-2", "home header shot 19,-2/home jump H9"),
        (CROSS, "H9 heads 19,-2/home jump H9 H10", "home header shot 19,-2/home jump H9 H10"),
        (CROSS, "H9 jumps/H10 jumps", "home jump H9 H10"),
        (CROSS, "H9 and A2 go up for the header", "home jump H9/away jump A2"),
        (DUEL, "H8 passes to H9 who plays it first time to 0,7", "H8 pass H9/H9 first-time 0,7"),
        (DUEL, "home take the foul", "home take-foul"),
        (CROSS, "H9 and H10 jump", "home jump H9 H10"),
        (DUEL, "so H8 slips it across to H9", "H8 pass H9"),
        (DUEL, "can H8 pass to H9?/who has the ball?", "H8 pass H9"),
        (DUEL, "A4 tackles/both roll three", "home movement/A4 tackle/H8 rolls 3/A4 rolls 3"),
        (FOUL, "injury roll 2/card 5", "H8 rolls 2/referee rolls 5"),
        (FOUL, "surely that was a foul?", "claim foul"),
        (DUEL, "H3 5,5 pac3, booked/H3 runs to 5,6", "player H3 at 5,5 pace 3/H3 move 5,6"),
        (
            CROSS,
            "home header pass/away jump A2/A2 rolls 5/H9 rolls 3",
            "home header pass/home jump H9/away jump A2/A2 rolls 5/H9 rolls 3",
        ),
    ],
)
def test_it_is_read_as_the_clean_lines(start, typed, clean):
    assert played(start + typed.replace("/", "\n")) == played(start + clean.replace("/", "\n"))


def test_a_note_shows_the_clean_line():
    assert (
        judged(DUEL + "home movement\nA4 tackles H8").notes[0] == "Line 8 was read as 'A4 tackle'."
    )
    (note,) = judged(CROSS + "home header shot 19,-2\nH9 rolls 3\nA2 rolls 5").notes[:1]
    assert "leaves out 'home jump H9' and 'away jump A2' before line 12" in note


@pytest.mark.parametrize(
    ("start", "typed", "line"),
    [
        (DUEL, "H9 move 0,6/H8 move 0,-1/H9 move 0,7", 9),
        (DUEL, "H9 runs to 0,11", 7),
        (DUEL, "H8 pass 0,-3/A4 move 0,2", 8),
        (DUEL + "after: long-pass\n", "H8 first-time H9/H9 move 0,6/H8 move 1,0", 8),
        (DUEL + "restart: free-kick\n", "H8 dribbles to 0,-1", 8),
        (DUEL, "H9 move 0,20/A4 tackles H9", 7),
        (CROSS, "home header shot 19,-2/H9 rolls 3/A3 rolls 5", 13),
        (CROSS, "H7 heads at goal 19,-2", 11),
        (CROSS, "home header pass/home jump H9/away jump A2/H10 rolls 3", 14),
    ],
)
def test_forbidden_play_stays_illegal(start, typed, line):
    verdict = judged(start + typed.replace("/", "\n"))
    assert (verdict.verdict, verdict.line) == ("illegal", line)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("A4 tackles H9", "H9 does not have the ball"),
        ("H9 dribbles to 0,6", "H9 does not have the ball"),
        ("A4 tackles H8/A4 rolls 3 for the steal", "is for the tackle"),
        ("H8 passes to H9/he runs to 0,6", "cannot begin with 'he'"),
        ("H13 at 5,5 pace 3", "'player H13 ...' or 'keeper H13 ...'"),
        ("H8 shoots at goal", "which hex"),
        ("H9 moves 3 hexes", "which hex"),
        ("A4 tackles H8 at 0,0", "Did not expect"),
        ("H8 passes to H9, and it goes in", "Did not expect"),
        ("H8 was tackled", "Cannot tell what H8 does"),
        ("H8 chips it over A4", "Cannot tell what H8 does"),
        ("H8 fires it to H9", "Cannot tell what H8 does"),
        ("H9 moves to 0,7 through 0,6", "Cannot read 'through'"),
        ("H8 passes to H9/can he shoot?", "cannot begin with 'can'"),
        ("A4 tackles H8/rolls 3", "cannot begin with 'rolls'"),
        ("A4 tackles H8/A4 rolls 3/defender rolls 2", "cannot begin with 'defender'"),
        ("A4 tackles H8/save 3", "No such roll for the save is due"),
        ("A4 tackles H8/A4 was fouled", "who fouled whom"),
    ],
)
def test_a_stray_value_is_checked_and_none_is_guessed(typed, cause):
    with pytest.raises(InputError, match=cause):
        judged(DUEL + typed.replace("/", "\n"))


@pytest.mark.parametrize(
    ("rest", "wanted"),
    [
        ("claim free kick", "legal"),
        ("claim penalty", "false-claim"),
        ("home play-on/claim free kick", "false-claim"),
    ],
)
def test_what_a_foul_earns_can_be_claimed_before_it_is_taken(rest, wanted):
    text = FOUL + f"H8 rolls 2/referee rolls 1/{rest}".replace("/", "\n")
    assert judged(text).verdict == wanted


def test_a_header_may_spell_a_season():
    assert open_log(DUEL + "season: 5", "x", shipped())[1].pinned.startswith("season-5@")


def test_two_ways_to_fill_a_gap_are_both_named():
    text = CROSS.replace("at 18,0", "at 17,0 aerial 1")
    verdict = judged(text + "home header shot 19,-2\nH9 rolls 6\nA2 rolls 1\nA1 rolls 2")
    assert verdict.verdict == "illegal"
    assert "'away jump A2'; or else" in verdict.notes[0]
    assert "'away jump A2 A1'" in verdict.notes[0]


def test_a_pinned_log_keeps_its_verdict_and_is_told_the_missing_line():
    pin = shipped().load("counter-attack").pinned
    verdict = judged(f"{DUEL}rules: {pin}\nH9 move 0,6")
    assert (verdict.verdict, verdict.line) == ("illegal", 8)
    assert "A line is missing before line 8. Write 'home movement'." in verdict.notes


def test_examples_keep_to_the_notation():
    with pytest.raises(InputError):
        read_log(read_lines(DUEL + "A4 tackles H8"), "x", shipped().load("counter-attack").program)


@pytest.mark.parametrize("words", ["pase 3 at 1,1", "boked at 1,1", "at 1,1 Novak", "Stuned"])
def test_a_mistyped_word_is_no_name(words):
    with pytest.raises(InputError, match="Did not expect"):
        judged(f"{DUEL}player H3 {words}")


def test_every_missing_attribute_is_asked_for_at_once():
    text = "game: counter-attack\nplayer H8 at 0,0\nplayer A4 at 0,1\nball: H8\n"
    with pytest.raises(InputError) as raised:
        judged(text + "A4 tackles H8\nA4 rolls 1\nH8 rolls 3\nH8 rolls 2\nreferee rolls 2")
    for needed in ("tackling", "dribbling", "resilience", "leniency"):
        assert needed in str(raised.value)
    assert "shooting" not in str(raised.value)


def test_two_seasons_are_compared_on_what_was_typed(tmp_path):
    (tmp_path / "x.match").write_text(DUEL + "A4 tackles H8 and rolls 6\nH8 rolls *")
    done = run_cadsl("diff", "season-5", "season-7", "x.match", cwd=tmp_path)
    assert (done.stderr, "x.match" in done.stdout) == ("", True)


def test_a_game_declares_its_own_phrases(tmp_path):
    game = write_game(tmp_path)
    heading = 'guide "Talk"\nrule talk "Talk":\n    text: Talk.\n    phrases "Running":\n        '
    (game / "talk.cadsl").write_text(heading + "{who} dash {end} = {who} run {end}\n")
    assert race(game, "R1 dashed to 2,0").facts == race(game, "R1 run 2,0").facts
    (game / "talk.cadsl").write_text(heading + "{who} dash = {who} run {end}\n")
    (fault,) = cadsl.check(game).faults
    assert (fault.place.line, fault.cause) == (5, "There is no value 'end' here.")


def test_no_lines_are_a_log_with_no_play():
    assert read_as_typed([], "x.match", shipped().load("counter-attack")).log.entries == ()
