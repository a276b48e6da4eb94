"""Helpers for the tests of `diff` and `propose`."""

from functools import cache
from textwrap import dedent

from cadsl.bots import play_match
from cadsl.comparison.logs import LogComparer
from cadsl.comparison.request import Comparison, Editions, choices_in
from cadsl.judging.source import Source
from support import shipped

GAME = "counter-attack"

TACKLE = """
    referee: leniency 4
    player H8 at 0,0 pace 5 dribbling 6 resilience 4
    player A4 at 1,0 pace 5 tackling 1
    ball: H8
    home movement
    A4 tackle
"""


@cache
def comparer(first, second, odds=False, thorough=False, game=GAME):
    one, other = choices_in(first), choices_in(second)
    comparison = Comparison.of_versions(Editions(shipped(), game, [*one, *other]), one, other)
    return LogComparer(comparison.parcel, game, comparison.terms, odds, thorough)


@cache
def comparison_of(proposal, game=GAME):
    return Comparison.of_proposals(Editions(shipped(), game, []), [proposal], [])


def log_of(*parts, rules="season-7"):
    """Its first line of text is line 3."""
    body = "".join(dedent(part).strip("\n") + "\n" for part in parts)
    return f"game: {GAME}\nrules: {rules}\n{body}"


def compare(first, second, text, **options):
    compared = comparer(first, second, **options)(Source("test.match", text))
    assert not compared.faults, compared.faults
    return compared


def found(compared):
    return [(each.line, each.kind, each.rule) for each in compared.incidents]


@cache
def _played(seed, game):
    return play_match(shipped().load(game), seed, pinned=False).text


def bot_log(seed, game=GAME, lines=None):
    """A match by bots, or its first lines."""
    return "".join(_played(seed, game).splitlines(keepends=True)[:lines])
