"""A comparison finds the same when it plays everything in full."""

import pytest

from cadsl.comparison.expectations import _Counter
from cadsl.comparison.positions import Follower
from cadsl.comparison.reruns import Rerunner
from cadsl.judging.source import Source
from cadsl.odds.reckoner import Reckoner
from cadsl_engine.state import State
from comparison_support import TACKLE, bot_log, comparer, log_of

# Without the star it is a tie, whose loose ball nobody rolled for.
STAR_AND_SIX = TACKLE.replace("tackling 1", "tackling 6"), "A4 rolls *\nH8 rolls 6"


@pytest.mark.parametrize("proposal", ["no-jackpot", "carrier-keeps-ties"])
def test_short_cuts_change_nothing(proposal, monkeypatch, always_plain):
    always_plain()
    logs = [Source("a.match", text) for text in (log_of(*STAR_AND_SIX), bot_log(1, lines=400))]
    plays, take_up, follow = [], State.take_up, Follower.__init__

    def compared():
        plays.clear()
        compare = comparer.__wrapped__("season-7", f"season-7+{proposal}", odds=True)
        return [compare(each) for each in logs], len(plays)

    def afresh(state, snapshot):
        state.restore(snapshot)
        take_up(state, snapshot)

    monkeypatch.setattr(Rerunner, "begin", lambda *a, begin=Rerunner.begin: plays.append(begin(*a)))
    quick, few = compared()
    monkeypatch.setattr(Follower, "__init__", lambda *a, foreign: follow(*a, foreign=True))
    monkeypatch.setattr(Rerunner, "marking", lambda _, final: final)
    monkeypatch.setattr(_Counter, "play_on", Reckoner.play_on)
    monkeypatch.setattr(State, "take_up", afresh)
    full, many = compared()
    assert any(each.incidents for each in full)
    assert quick == full
    assert few < many
