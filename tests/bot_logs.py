"""Matches played by bots, made once for all the tests that read them."""

from functools import cache

from cadsl.bots import Start, play_match
from cadsl.judging.replay import open_log, play_through
from support import shipped


def rules(version=None, *overlays):
    return shipped().load("counter-attack", version, overlays)


@cache
def bot_match(seed, bot="tactical", fixture=None, version=None, *overlays):
    rulebook = rules(version, *overlays)
    return play_match(rulebook, seed, Start.fixture(rulebook, fixture), bot)


def replayed(lines):
    log, rulebook, _ = open_log("\n".join(lines), "bots.match", shipped())
    return play_through(log, rulebook)


def lines_of_play(played):
    """The numbers of the lines that are inputs."""
    return [entry.line for entry in replayed([played.text]).play.inputs]
