import pytest

from cadsl import InputError, fold
from cadsl.judging.replay import judge, open_log
from support import shipped, verdict_of

# Play begins on line 11.
POSITION = """\
referee: leniency 4
player H8 at 0,0 pace 3 dribbling 4 resilience 4 high-pass 4 heading 3 shooting 4
player H9 at 0,6 pace 4 heading 3
player H7 at -1,0 pace 4
player A4 at 0,2 pace 4 tackling 3
player A5 at 8,8 pace 4 tackling 3
keeper A1 at 18,0 pace 4 saving 4 handling 3
ball: H8

"""
STANDS = 'ruling stands "played on"'
TOO_FAR = "H8 move 0,-1 0,-2 0,-3 0,-4"


def played(*lines, keep_going=False):
    text = "game: counter-attack\n" + POSITION + "\n".join(lines)
    verdict = judge(*open_log(text, "test.match", shipped()), keep_going=keep_going)
    state = fold(verdict.events)
    for piece, cell in state["at"].items():
        assert verdict.facts[f"{piece}.at"] == ("none" if cell is None else f"{cell[0]},{cell[1]}")
    assert (state["match"]["holder"] or "none") == verdict.facts["holder"]
    return verdict


def legal(*lines):
    verdict = played(*lines)
    assert (verdict.verdict, verdict.reason) == ("legal", None)
    return verdict


def test_a_line_that_stands_takes_effect_and_play_goes_on():
    verdict = legal("home movement", TOO_FAR, STANDS, "H9 move 0,7", "A5 move 8,7")
    assert (verdict.facts["ball"], verdict.facts["H9.at"]) == ("0,-4", "0,7")
    (ruling,) = verdict.as_json()["rulings"]
    assert (ruling["line"], ruling["kind"], ruling["reason"]) == (13, "stands", "played on")
    assert "pace of 3" in ruling["text"]
    assert [e.kind for e in verdict.events if e.kind in ("waived", "ruling")] == [
        "waived",
        "ruling",
    ]
    assert verdict.story[2].sentences == ('Ruling: line 12 stands ("played on").',)


def test_a_ruling_covers_only_the_line_before_it():
    assert played("home movement", TOO_FAR, "H9 move 0,7", STANDS).line == 12
    assert played("home movement", TOO_FAR, STANDS, "H9 move 0,12").line == 14


def test_a_ruling_reaches_back_over_dice_and_claims():
    verdict = legal("home movement", "H8 move 0,1 1,0 2,0 3,0", "A4 rolls 2", STANDS)
    assert verdict.facts["ball"] == "3,0"
    verdict = legal("home movement", TOO_FAR, "claim ball 0,-4", STANDS)
    assert verdict.claims[0].status == "true"


def test_a_ruling_on_a_legal_line_says_so():
    assert "legal anyway" in legal("home movement", STANDS).rulings[0].text


def test_a_missed_steal_wins_nothing():
    verdict = legal("home movement", "H8 move 0,1", "H9 move 0,7", STANDS)
    assert (verdict.facts["holder"], verdict.facts["H9.at"]) == ("H8", "0,7")


def test_missed_checks_injure_and_book_nobody():
    verdict = legal("home movement", "H8 move 0,1", "A4 rolls 1", "home play-on", STANDS)
    assert (verdict.facts["H8.injuries"], verdict.facts["A4.yellows"]) == ("0", "0")


def test_a_roll_that_was_not_due_stands_with_no_effect():
    verdict = legal("home movement", "H9 move 0,7", "A4 rolls 6", STANDS, "H7 move -2,0")
    assert verdict.facts["holder"] == "H8"
    assert "no effect" in verdict.rulings[0].text


def test_a_line_out_of_turn_closes_nothing():
    verdict = legal("home movement", "H9 move 0,7", "A1 step 18,1", STANDS, "H7 move -2,0")
    assert (verdict.facts["A1.at"], verdict.facts["H7.at"]) == ("18,1", "-2,0")


def test_running_through_a_player_leaves_him_on_his_hex():
    verdict = played("home movement", "H8 move -1,0 -2,0", STANDS, "H9 move 0,7", "A4 move -1,0")
    assert (verdict.line, verdict.reason) == (15, "H7 is standing on -1,0.")


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        (["home movement", "H8 move -1,0"], "H8 and H7 would both be on -1,0"),
        (["home movement", "H9 move 0,30"], "0,30 is not on the board"),
        (["home movement", "H8 move 0,1", "A4 rolls 7"], "cannot show 7"),
        (["home movement", "H9 move 0,7", "A4 move 0,1", "A4 tackle", "A5 move 8,7"], "the number"),
        (["away movement"], "no way to play it"),
    ],
)
def test_a_line_that_cannot_stand_says_why_and_leaves_nothing(lines, why):
    verdict = played(*lines, STANDS)
    assert (verdict.verdict, verdict.line) == ("illegal", 10 + len(lines))
    assert "cannot make it stand" in verdict.reason
    assert why in verdict.reason
    assert verdict.facts == legal(*lines[:-1]).facts


@pytest.mark.parametrize(
    ("setting", "then", "facts"),
    [
        ("H8.at 3,0", "H9 move 0,7", {"H8.at": "3,0", "ball": "3,0"}),
        ("score 2-1", "H9 move 0,7", {"score": "2-1"}),
        ("A4.yellows 1", "A4 move 0,3", {"A4.yellows": "1"}),
        ("A4.sent-off yes", "H8 move 1,0 0,1", {"A4.at": "none", "ball": "0,1"}),
        ("holder A5", "away movement", {"attacking": "away", "ball": "8,8"}),
        ("ball H9", "H9 move 0,7", {"holder": "H9", "ball": "0,7"}),
        ("ball 4,4", "H9 move 0,7", {"holder": "none", "ball": "4,4"}),
        ("restart free-kick", "H9 takes", {"restart": "free-kick", "holder": "H9"}),
        ("H8.moved no", "H8 move 2,0", {"ball": "2,0"}),
    ],
)
def test_set_corrects_a_fact_and_play_goes_on_from_it(setting, then, facts):
    verdict = legal("home movement", "H8 move 1,-1", f'ruling set {setting} "agreed"', then)
    assert facts.items() <= verdict.facts.items()


def test_set_waits_for_the_route_before_it_to_end():
    lines = ["home movement", "H8 move 0,1 1,0 2,0", "A4 rolls 2", 'ruling set H8.at 5,0 "agreed"']
    assert legal(*lines).facts["H8.at"] == "5,0"


@pytest.mark.parametrize(
    "setting",
    ["H8.at 0,2", "H8.at 0,40", "attacking away", "A4.yellows 2", "status over", "H9.bench yes"],
)
def test_set_refuses_what_cannot_be(setting):
    verdict = played(f'ruling set {setting} "agreed"')
    assert (verdict.verdict, verdict.line, verdict.changed) == ("illegal", 11, {})


def test_a_refused_ruling_comes_before_a_fault_in_the_next_line():
    lines = ["home movement", "H8 move 0,1", 'ruling set H9.at 8,8 "agreed"', "H9 move 0,7"]
    assert played(*lines).line == 13


def test_rewind_reopens_what_was_open_and_keeps_the_record():
    lines = ["home movement", "H9 move 0,7", "A5 move 8,7", 'ruling rewind 12 "too soon"']
    verdict = legal(*lines, "H8 move 0,-1 0,-2 0,-3")
    assert (verdict.facts["A5.at"], verdict.facts["ball"]) == ("8,8", "0,-3")
    assert verdict.story[2].sentences == ("'A5 move 8,7' was taken back on line 14.",)


def test_rewind_takes_back_an_illegal_line_noticed_later():
    lines = ["home movement", TOO_FAR, "claim ball 0,-4", "H9 move 0,7", 'ruling rewind 11 "again"']
    assert legal(*lines).changed == {}
    assert played(*lines[:-1], 'ruling rewind 12 "not far enough"').line == 12


def test_rewind_to_a_line_that_was_taken_back_restores_it():
    lines = ["home movement", "H9 move 0,7", 'ruling rewind 11 "undo"', "H7 move -2,0"]
    assert legal(*lines, 'ruling rewind 12 "redo"').changed == {"H9.at": "0,7"}


def test_rewind_to_a_line_that_was_ruled_to_stand_keeps_the_ruling():
    verdict = legal("home movement", TOO_FAR, STANDS, "H9 move 0,7", 'ruling rewind 12 "undo"')
    assert verdict.changed == {"ball": "0,-4", "H8.at": "0,-4"}


def test_keep_going_lists_every_breach_and_what_rests_on_each():
    lines = ["home movement", TOO_FAR, "H9 move 0,7", "H7 move 0,7", "claim ball 0,-4"]
    plain, found = played(*lines).as_json(), played(*lines, keep_going=True).as_json()
    for key in ("verdict", "line", "rule", "reason"):
        assert found[key] == plain[key]
    assert [b["line"] for b in plain["breaches"]] == [12]
    assert [(b["line"], b["effect"], b["rests_on"]) for b in found["breaches"]] == [
        (12, "It takes effect as played.", None),
        (14, "It has no effect.", 12),
    ]
    assert [(c["status"], c["rests_on"]) for c in found["claims"]] == [("true", 14)]
    assert (found["facts"]["H9.at"], found["facts"]["H7.at"]) == ("0,7", "-1,0")


def test_keep_going_does_not_list_a_line_that_was_ruled_to_stand():
    verdict = played("home movement", TOO_FAR, STANDS, "H9 move 0,12", keep_going=True)
    assert [breach.line for breach in verdict.breaches] == [14]


def test_keep_going_says_where_it_had_to_stop():
    verdict = played("home movement", TOO_FAR, "H9 move 0,7", "A4 move 0,3", "H7 move -2,0")
    assert verdict.line == 12
    text = "player H8 at 0,0 pace 1\nplayer H9 at 0,5\nball: H8\nhome movement\n"
    log = open_log(f"game: counter-attack\n{text}H8 move 0,1 0,2\nH9 move 0,6", "x", shipped())
    verdict = judge(*log, keep_going=True)
    assert (verdict.line, verdict.facts["ball"]) == (6, "0,2")
    assert "pace of H9" in verdict.notes[0]


@pytest.mark.parametrize(
    ("line", "column", "words"),
    [
        ("ruling stands", 14, "needs a reason"),
        ('ruling stands " "', 15, "needs a reason"),
        ('ruling stnads "x"', 8, "Did you mean 'stands'"),
        ('ruling rewind 12 "x"', 15, "not above"),
        ('ruling rewind 3 "x"', 15, "inside the position"),
        ('ruling set H8.ta 1,0 "x"', 12, "Did you mean 'H8.at'"),
        ('ruling set yellows 1 "x"', 12, "Say whose"),
        ("H8 set-at 1,0", 4, "no verb"),
    ],
)
def test_a_faulty_ruling_is_unreadable(line, column, words):
    with pytest.raises(InputError) as raised:
        played("home movement", line)
    (fault,) = raised.value.faults
    assert fault.place[1:] == (12, column)
    assert words in str(fault)


KEEPER = """
    player H8 at 11,0 pace 5
    keeper A1 at 18,0 pace 4
    ball: H8
"""


def test_move_where_only_step_is_legal_gets_that_suggestion():
    verdict = verdict_of(KEEPER + "    H8 pass 14,3\n    A1 move 17,0")
    assert (verdict.verdict, verdict.suggestions) == ("illegal", ("A1 step 17,0",))
    assert verdict.reason.endswith("Did you mean 'A1 step 17,0'?")


def test_a_move_is_never_taken_for_a_pass():
    assert verdict_of(KEEPER + "    H8 move 10,0").suggestions == ()
