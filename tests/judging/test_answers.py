"""The one worded answer: headlines, claims by name, other seasons and other languages."""

import json

import pytest

from cadsl.faults import InputError
from cadsl.judging import phrases
from cadsl.judging.answer import answer
from cadsl.judging.chat import to_markdown
from cadsl.judging.other_season import two_answers
from cadsl.judging.words import Words
from support import ROOT, run_cadsl, shipped, verdict_of

JACKPOT = ROOT / "replays/disputes/jackpot-winner.match"
THROUGH_BALL = """
    home: Owls
    away: Rovers
    player H8 "Brightman" at 6,0
    player H9 "Brightwell" at 13,3
    player A2 at 12,-3
    keeper A1 at 18,0
    ball: H8
    H8 pass H9
"""
TIED_HEADER = """
    player H7 at 12,10 high-pass 5
    player H9 at 15,0 heading 5
    player A2 at 15,2 heading 4
    keeper A1 at 18,0 saving 4 handling 4
    ball: H7
    H7 high-pass H9
    H7 rolls 4
    home header shot 19,-2
    home jump H9
    away jump A2
    H9 rolls 3
    A2 rolls 5
"""
SHOT = """
    player H9 at 12,0 shooting 5
    player A3 at 14,0 tackling 4
    keeper A1 at 18,0 saving 4 handling 4
    ball: H9
    H9 shoot 19,0
"""


def then(log, *lines, **options):
    return verdict_of(log + "".join(f"    {line}\n" for line in lines), **options)


@pytest.mark.parametrize("rules", [None, "season-7@0.1"])
def test_an_offside_pass_is_headed_by_the_offside(rules):
    verdict = then(THROUGH_BALL, rules=rules)
    assert verdict.headline.startswith("Offside: Brightwell was")
    assert verdict.headline.endswith("Free kick to Rovers.")
    assert (verdict.verdict, verdict.rule, verdict.answer.rule) == ("legal", None, "offside")
    assert verdict.as_json()["headline"] == verdict.headline


def test_a_line_after_the_whistle_cites_the_whistle():
    verdict = then(THROUGH_BALL, "H9 tackle")
    assert verdict.headline.startswith("Not allowed.")
    assert verdict.rule == verdict.answer.rule == "offside"


def test_a_star_that_decides_is_said_and_cited():
    done = run_cadsl("explain", JACKPOT, "--json")
    found = json.loads(done.stdout)["answer"]
    assert found["headline"].startswith("Goal for Leith")
    assert found["rule"] == "duel"
    assert "Ada Novak rolled the star" in found["reasons"][0]


def test_a_goal_with_no_save_says_why():
    log = "player H9 at 15,-3 shooting 2\nkeeper A1 at 18,4\nball: H9\nH9 shoot 19,-3\nH9 rolls 2"
    found = verdict_of(log).answer
    assert found.headline.startswith("Goal")
    assert found.rule == "save"
    assert "no save" in found.reasons[0]


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("offside", "true"),
        ("Brightwell was offside", "true"),
        ("H8 offside", "false"),
        ("onside", "false"),
        ("not onside", "true"),
        ("no goal", "true"),
        ("free kick to Rovers", "true"),
        ("free kick to Owls", "false"),
    ],
)
def test_a_claim_of_what_happened(claim, status):
    assert then(THROUGH_BALL, f"claim {claim}").claims[0].status == status


def test_a_false_claim_cites_the_rule_of_what_happened():
    assert then(THROUGH_BALL, "claim holder H9").rule == "offside"


def test_a_fact_is_not_taken_for_a_named_claim():
    claim = then(THROUGH_BALL, "claim H9.sent-off no").claims[0]
    assert (claim.fact, claim.status) == ("H9.sent-off", "true")


def test_a_claim_is_about_the_last_occasion_for_it():
    blocked = then(SHOT, "A3 rolls 6", "ball rolls 2", "ball rolls 1", "claim blocked")
    assert blocked.verdict == "legal"
    assert then(SHOT, "A3 rolls 1", "claim blocked").verdict == "false-claim"


@pytest.mark.parametrize(
    ("log", "claim", "chance"),
    [
        (TIED_HEADER, "score 0-0", "17/18"),
        (TIED_HEADER, "goal", "1/18"),
        (TIED_HEADER, "no goal", "17/18"),
        (SHOT, "blocked", "1/3"),
    ],
)
def test_dice_still_due_leave_a_claim_undecided_with_its_odds(log, claim, chance):
    verdict = then(log, f"claim {claim}")
    assert (verdict.verdict, verdict.claims[0].chance) == ("undecided", chance)
    assert f"1 time in {chance.partition('/')[2]}" in verdict.headline


def test_a_claim_that_no_dice_can_touch_is_settled():
    assert then(TIED_HEADER, "claim H7.yellows 0").verdict == "legal"


def test_offside_cannot_be_called_in_a_partial_position():
    verdict = then("\n    position: partial" + THROUGH_BALL, "claim offside")
    assert (verdict.verdict, verdict.rule) == ("undecided", "offside")
    assert "cannot be called" in verdict.headline
    assert "Add the two defenders" in verdict.headline


def test_nor_is_it_denied_while_a_roll_is_due():
    log = "\n    position: partial\n    player A5 at 9,2 tackling 3" + THROUGH_BALL
    verdict = then(log, "claim offside")
    assert verdict.pending[-1].verb == "rolls"
    assert verdict.verdict == "undecided"


def test_another_season_reads_a_star_as_a_six():
    own, other = two_answers(JACKPOT.read_text("utf-8"), "a.match", shipped(), "season-5")
    assert own.headline.startswith("Goal for Leith")
    assert (other.verdict, other.headline) == ("legal", "Tomas Ferro saves, 12 against 7.")


def test_what_is_certain_comes_before_a_missing_attribute(tmp_path):
    text = JACKPOT.read_text("utf-8").replace(" handling 3", "")
    (tmp_path / "a.match").write_text(text, "utf-8")
    done = run_cadsl("diff", "season-7", "season-5", tmp_path / "a.match", "--json")
    (incident,) = json.loads(done.stdout)["incidents"]
    assert incident["headlines"][0].startswith("Season 7: Goal for Leith")
    assert incident["headlines"][1].startswith("Season 5: Tomas Ferro saves, 12 against 7.")
    assert "handling" in incident["note"]


def test_a_sentence_is_never_in_two_languages():
    rulebook, names = shipped().load("counter-attack"), {"A1": "Ferro"}
    french = {
        phrases.NEXT_ROLL: "Ensuite, {who} lance {roll}.",
        "for the {purpose}": "pour {purpose}",
    }
    values = {"who": "A1", "roll": "for the save"}
    half = Words(rulebook, names, french).say(phrases.NEXT_ROLL, **values)
    whole = Words(rulebook, names, french | {"save": "l'arrêt"}).say(phrases.NEXT_ROLL, **values)
    assert (half, whole) == (
        "Next, Ferro rolls for the save.",
        "Ensuite, Ferro lance pour l'arrêt.",
    )


def test_a_name_is_not_reworded_and_stays_text_in_a_chat():
    verdict = then(THROUGH_BALL.replace("Brightwell", "@everyone *{who}* H8"))
    assert "Offside: @everyone *{who}* H8 was" in verdict.headline
    message = to_markdown(answer(verdict.grounds, shipped().load("counter-attack")))
    assert "@everyone" not in message
    assert "\\*" in message
    assert len(message.splitlines()) <= 4


def amended_by(tmp_path, line):
    file = tmp_path / "mine.cadsl"
    head = 'proposal mine "Mine"\namend offside because "Shorter.":\n    wording "Mine":\n'
    file.write_text(f"{head}        {line}\n", "utf-8")
    return file


def test_an_amendments_wording_comes_first_and_leaves_the_hash_alone(tmp_path):
    file = amended_by(tmp_path, "headline Offside(player): The flag is up for {player}.")
    verdict = then(THROUGH_BALL, overlays=[file])
    assert verdict.headline.startswith("The flag is up for Brightwell.")
    assert verdict.hash == shipped().load("counter-attack").hash


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("headlin Offside(p): Off.", "begins with 'headlin'"),
        ("headline Offside(p): {q} is off.", "called 'q'"),
        ("headline Offside(p: Off.", "Did not expect"),
        ("headline Ofside(p): Off.", "no event called 'Ofside'"),
    ],
)
def test_a_slip_in_wording_is_reported_at_its_line(tmp_path, line, cause):
    with pytest.raises(InputError) as refused:
        shipped().load("counter-attack", None, [amended_by(tmp_path, line)])
    assert cause in refused.value.faults[0].cause
    assert refused.value.faults[0].place.line == 4


def test_a_ruling_is_told_without_the_name_of_its_fact():
    words = Words(shipped().load("counter-attack"), {"H8": "Novak"})
    told = words.retell('Ruling: H8.at is set to 2,0 ("A hex short. We agreed.").')
    assert told == 'By a ruling ("A hex short. We agreed."): Novak is on 2,0.'


def test_a_tie_settles_a_claim_that_the_ball_is_loose():
    assert then(TIED_HEADER, "claim loose ball").answer.verdict == "true-claim"


def test_a_line_after_full_time_is_told_why_the_match_ended():
    late = "\n    half: 2\n    clock: 90:00\n    actions-left: 1" + SHOT
    found = then(late.replace("H9 shoot 19,0", "H9 pass 10,0"), "home movement").answer
    assert found.headline.startswith("Not allowed.")
    assert found.reasons[0].startswith("Full time")
    assert "no added action is left" in found.reasons[1]


def test_a_restart_that_is_set_up_waits_for_its_taker():
    found = verdict_of("restart: throw-in\nplayer H2 at 4,12\nball: H2\nH2 throw 4,4\n").answer
    assert found.next == "Next, H2 is to take the throw-in."


def test_a_chat_message_keeps_assumptions_and_drops_respellings():
    loose = "\n    position: partial" + THROUGH_BALL.replace("H8 pass H9", "H8 plays it to H9")
    found = then(loose).answer
    assert any("was read as" in each for each in found.rests_on)
    assert "was read as" not in to_markdown(found)
    assert "assumed to be onside" in to_markdown(found)


def test_the_picture_of_a_red_card_still_shows_the_offender(tmp_path):
    log = tmp_path / "red.match"
    log.write_text(
        "game: counter-attack\nreferee: leniency 4\nball: H9\n"
        "player H9 at 4,0 dribbling 4 resilience 4\nplayer A5 at 3,0 tackling 5\n"
        "home movement\nA5 tackle\nA5 rolls 2\nH9 rolls 4 2\nreferee rolls 5\nclaim red card\n"
    )
    found = json.loads(run_cadsl("explain", log, "--json").stdout)
    assert found["verdict"] == "true-claim"
    assert "A5" in "".join(found["board"])


def test_a_pass_that_nobody_rolled_against_cites_the_pass():
    passed = "player H6 at 2,0\nplayer H9 at -4,2\nplayer A8 at 9,9\nball: H6\nH6 pass H9"
    assert verdict_of(passed).answer.rule == "pass.standard"
