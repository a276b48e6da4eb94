"""A comparison finds the same when it plays everything in full."""

import pytest

from cadsl.comparison.expectations import _Counter
from cadsl.comparison.positions import Follower
from cadsl.comparison.reruns import Rerunner
from cadsl.judging.source import Source
from cadsl.odds.reckoner import Reckoner
from cadsl_engine.state import State
from comparison_support import TACKLE, bot_log, compare, comparer, log_of

# Without the star it is a tie, whose loose ball nobody rolled for.
STAR_AND_SIX = TACKLE.replace("tackling 1", "tackling 6"), "A4 rolls *\nH8 rolls 6"
# A tie has no winner, so each way of the loose ball is played with this line and without it.
GOES_ROUND = *STAR_AND_SIX, "A4 reposition -1,0"


@pytest.mark.parametrize("proposal", ["no-jackpot", "carrier-keeps-ties"])
def test_short_cuts_change_nothing(proposal, monkeypatch, always_plain):
    always_plain()
    texts = log_of(*STAR_AND_SIX), log_of(*GOES_ROUND), bot_log(1, lines=400)
    logs = [Source("a.match", text) for text in texts]
    plays, take_up, follow, call = [], State.take_up, Follower.__init__, Reckoner.call

    def compared():
        plays.clear()
        compare = comparer.__wrapped__("season-7", f"season-7+{proposal}", odds=True)
        return [compare(each) for each in logs], len(plays)

    def afresh(state, snapshot):
        state.restore(snapshot)
        take_up(state, snapshot)

    def announcing_too(reckoner, routine, run):
        return run if routine in reckoner.match.program.announcing else call(reckoner, routine, run)

    monkeypatch.setattr(Rerunner, "begin", lambda *a, begin=Rerunner.begin: plays.append(begin(*a)))
    quick, few = compared()
    monkeypatch.setattr(Follower, "__init__", lambda *a, foreign: follow(*a, foreign=True))
    monkeypatch.setattr(Rerunner, "marking", lambda _, final: final)
    monkeypatch.setattr(_Counter, "play_on", Reckoner.play_on)
    monkeypatch.setattr(State, "take_up", afresh)
    monkeypatch.setattr(Reckoner, "call", announcing_too)
    full, many = compared()
    assert any(each.incidents for each in full)
    assert quick == full
    assert few < many


def test_a_script_that_is_cut_short_is_taken_up_midway_too(monkeypatch):
    lengths, resume = set(), Rerunner._resume

    def resuming(rerunner, midway):
        lengths.add(rerunner.length)
        resume(rerunner, midway)

    monkeypatch.setattr(Rerunner, "_resume", resuming)
    compare("season-7", "season-7+no-jackpot", log_of(*GOES_ROUND))
    assert lengths == {1, 2}


@pytest.mark.parametrize(
    ("lines", "notes"),
    [
        (["H8 reposition 2,0"], ["It is illegal under season-7;"]),
        (["H8 reposition 2,0", "H8 rolls 1"], ["It is illegal under season-7;", "Line 12 is"]),
        (["H8 move 9,9"], ["Line 11 is illegal (rule loose)"]),
    ],
)
def test_an_illegal_log_is_followed_under_the_first_rules_to_get_furthest(lines, notes):
    log = log_of(STAR_AND_SIX[0], "A4 rolls 6\nH8 rolls 6", *lines)
    found = compare("season-7", "season-7+carrier-keeps-ties", log).notes
    assert [note[: len(start)] for note, start in zip(found, notes, strict=True)] == notes
