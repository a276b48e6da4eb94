import json
from contextlib import suppress
from fractions import Fraction
from math import comb

import pytest

from cadsl.faults import InputError
from cadsl.judging.fact_odds import odds
from cadsl.judging.replay import open_log, play_through
from cadsl.odds import reckoner
from cadsl.odds.branches import TooManyOutcomes
from cadsl.odds.due_rolls import chances
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl_engine.inputs import Input
from cadsl_engine.play import Play
from comparison_support import bot_log
from enumeration import enumerated
from support import ROOT, run_cadsl, shipped

SHOT = ROOT / "replays/disputes/shot-still-in-the-air.match"
DUEL = ROOT / "replays/d20-football/tackle.match"

DICE = """chapter "Dice"
rule dice "Dice":
    text:
        Dice are thrown.
    board Square = squares from 0,0 to 3,3
    sides Pawn = red "R", blue "B"
    piece pawn
    die plain = 1 to 6
    state hits: Int = 0
    fact hits = hits
    verb volley(side: Side, dice: Int) in throws:
        go to volley(dice)
    verb heap(side: Side, dice: Int) in throws:
        for number in 1 to dice:
            thrown = roll by side for "heap"
            hits += thrown.die
    verb retry(side: Side) in throws:
        while yes:
            if check by side for "six" needing die == 6:
                break
            hits += 1
    phase volley(left: Int):
        if left == 0:
            go to start
        if check by "red" for "hit" needing die >= 5:
            hits += 1
        go to volley(left - 1)
    phase start:
        ask throws by "red"
"""


@pytest.fixture(scope="module")
def thrown(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules") / "dice"
    folder.mkdir()
    (folder / "game.cadsl").write_text('game dice "Dice":\n    default first\n')
    (folder / "first.cadsl").write_text('version first "First"\n')
    (folder / "dice.cadsl").write_text(DICE)
    loader = Loader(Library([folder]))
    return lambda line: odds(*open_log(f"game: dice\n{line}", "t.match", loader)[:2], "hits")


def opened(path):
    return open_log(path.read_text(encoding="utf-8"), path.name, shipped())[:2]


def test_the_eight_dice_duel():
    def beats(*abilities):  # each die has to come up higher than the ability
        chance = Fraction(1)
        for ability in abilities:
            chance *= Fraction(20 - ability, 20)
        return chance

    attacker, defender = beats(8, 6, 10, 5), beats(4, 7, 9, 6)
    neither = (1 - attacker) * (1 - defender)
    # A second check each settles the other cases, and the attacker keeps the ball on a tie.
    taken = (1 - attacker) * defender
    taken += attacker * defender * beats(11) * (1 - beats(12))
    taken += neither * Fraction(1, 3) * beats(13) * (1 - beats(9))
    foul = neither * Fraction(2, 3)
    assert odds(*opened(DUEL), "holder").chances == {
        "none": foul,
        "A2": taken,
        "H4": 1 - foul - taken,
    }


def test_equal_states_are_followed_once(thrown):
    hit = Fraction(1, 3)
    binomial = {str(k): comb(30, k) * hit**k * (1 - hit) ** (30 - k) for k in range(31)}
    assert thrown("red volley 30").chances == binomial


@pytest.mark.parametrize("path", [SHOT, DUEL])
def test_the_short_cuts_change_no_chance_and_leave_play_as_it_was(path):
    play = play_through(*opened(path)).play
    before = list(play.match.events), play.match.facts(), dict(play.match.relied)

    def read(match):
        return tuple(match.facts().items())

    found = chances(play, read)
    assert (play.match.events, play.match.facts(), play.match.relied) == before
    assert found == enumerated(play, read)


def test_the_odds_before_the_dice_of_a_match_equal_plain_enumeration():
    log, rulebook, _ = open_log(bot_log(1, lines=300), "t.match", shipped())
    play, fed, seen, checked = Play(rulebook.program, log.position), 0, set(), 0
    inputs = [entry for entry in log.entries if isinstance(entry, Input)]

    def read(match):
        return tuple(tuple(column.items()) for column in match.state.columns.values())

    for at, entry in enumerate(inputs):
        kind = inputs[at - 1].word, inputs[at - 2].word
        if entry.word == "rolls" and kind not in seen:
            assert play.extend(inputs[fed:at]) is None
            fed = at
            seen.add(kind)
            with suppress(TooManyOutcomes):
                assert enumerated(play, read, 100) == chances(play, read), entry.line
                checked += 1
    assert checked >= 3


@pytest.mark.parametrize(
    ("line", "limit"), [("red retry", "100 dice"), ("red heap 40", "1,000 steps")]
)
def test_too_much_work_is_refused(thrown, line, limit, monkeypatch):
    if "steps" in limit:
        monkeypatch.setattr(reckoner, "MAX_WORK", 1_000)
    with pytest.raises(InputError, match=f"t.match:2:1: .*more than {limit}"):
        thrown(line)


def test_too_many_outcomes_are_refused():
    with pytest.raises(TooManyOutcomes, match="more than 5 ways"):
        chances(play_through(*opened(SHOT)).play, lambda match: None, most=5)


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        ("scor", "Did you mean 'score'"),
        ("H99.at", "lists no 'H99'"),
        ("yellows", "Say whose"),
        ("H10.score", "a fact of the match"),
    ],
)
def test_a_fact_that_is_not_one(fact, message):
    with pytest.raises(InputError, match=message):
        odds(*opened(SHOT), fact)


def test_the_command_prints_fractions():
    done = run_cadsl("odds", SHOT, "--fact", "SCORE", "--json")
    assert json.loads(done.stdout) == {"odds": {"1-0": "5/9", "0-0": "4/9"}}
    assert "5/9   55.6%" in run_cadsl("odds", SHOT, "--fact", "score").stdout


def test_an_illegal_log_has_no_odds():
    done = run_cadsl("odds", SHOT.with_name("missed-interception.match"), "--fact", "holder")
    assert (done.returncode, done.stdout) == (1, "")
    assert ":17:1: There are no odds" in done.stderr


def test_a_headed_shot_with_two_up_on_each_side_is_within_the_limits():
    log = """game: counter-attack
        player H2 at 14,10 high-pass 6
        player H8 at 14,1 heading 4
        player H9 at 14,0 heading 5
        player A4 at 15,0 heading 4 tackling 3
        player A5 at 15,-1 heading 3 tackling 3
        keeper A1 at 18,0 saving 4 handling 3
        ball: H2
        H2 high-pass H9
        H2 rolls 4
        home header shot 19,1
        home jump H8 H9
        away jump A4 A5"""
    found = odds(*open_log(log, "t.match", shipped())[:2], "score").chances
    assert (set(found), sum(found.values())) == ({"0-0", "1-0"}, 1)
