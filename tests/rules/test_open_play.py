import pytest

import cadsl
from support import ROOT, verdict_of


@pytest.mark.parametrize("play", ["after: pass\nH2 first-time H3", "H2 high-pass H3"])
def test_a_substitute_is_not_offered_the_move_during_a_pass(play):
    position = "player H2 at 0,0\nplayer H3 at 0,4\nplayer H12 bench\nball: H2\n"
    moves = [each for each in verdict_of(position + play).pending if each.verb == "move"]
    assert "H3" in moves[0].who
    assert "H12" not in moves[0].who


def test_a_claim_to_a_ball_that_nobody_has_cites_what_stopped_play():
    verdict = cadsl.replay(ROOT / "replays" / "disputes" / "level-or-offside.match")
    assert (verdict.verdict, verdict.rule) == ("false-claim", "offside")
