"""Whole matches of d20 football played by bots, and the sample logs."""

import pytest

import cadsl
from cadsl.bots import play_match, replays_alike
from d20_support import GAME
from support import ROOT, shipped


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("bot", "overlays"), [("tactical", ()), ("tactical", ("roll-under",)), ("random", ())]
)
def test_bots_play_from_the_auction_to_the_end_and_the_log_replays(bot, overlays, seed):
    rulebook = shipped().load(GAME, None, overlays)
    played = play_match(rulebook, seed, bot=bot)
    assert played.stuck is None
    assert played.match.fact("winner") in ("home", "away")
    assert replays_alike(played, rulebook)


@pytest.mark.parametrize(
    ("name", "verdict", "rule"),
    [
        ("auction", "illegal", "auction.bid"),
        ("tackle", "legal", None),
        ("foul", "legal", None),
        ("one-on-one", "false-claim", "one-on-one"),
        ("corner", "illegal", "corner"),
        ("bots-match", "legal", None),
    ],
)
def test_the_samples(name, verdict, rule):
    found = cadsl.replay(ROOT / "replays" / GAME / f"{name}.match")
    assert (found.verdict, found.rule) == (verdict, rule)
