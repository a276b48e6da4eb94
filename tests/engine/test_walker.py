"""Verdicts, bots and the board agree on what is open, because one walker tells them all."""

import pytest

from cadsl.judging.replay import open_log, play_through
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl_engine.walker import is_able, legal_answers, next_items
from tiny_game import LOG, race, with_rule

VERBS = """
verb pair(runner: Runner, others: [Runner]) in moves:
    require count(others) == 2 else "Name two."
verb hop(runner: Runner, length: Int, target: Square) in moves:
    require runner.side == "red" else "Only red hops."
    require length <= 1 else "Too long."
    require target == Square(length * 20, 1) else "Not there."
verb fly(runner: Runner, target: Square) in moves:
    require target == Square(20, 20) else "Not there."
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return with_rule(tmp_path_factory.mktemp("walk"), VERBS)


@pytest.fixture
def match(game):
    return play_through(*open_log(LOG, "a.match", Loader(Library([game])))[:2]).play.match


def option(match, verb):
    return match.program.verbs[verb], ("R1", "B1"), ()


def test_a_verdict_and_the_board_name_the_same_verbs_and_actors(game, match):
    able = {
        verb: tuple(who for who in ("R1", "B1") if is_able(match, option(match, verb), who))
        for verb in match.program.verbs
    }
    assert able == {"run": ("R1", "B1"), "pair": ("R1", "B1"), "hop": ("R1",), "fly": ()}
    assert {each.verb: each.who for each in race(game, "").pending} | {"fly": ()} == able


def test_a_value_is_offered_only_if_a_whole_answer_follows_it(match):
    hop = option(match, "hop")
    assert [*legal_answers(match, hop)] == [("R1", 0, (0, 1))]
    assert next_items(match, hop, ("R1",)) == [(0,)]


def test_a_list_that_is_too_short_can_be_added_to(match):
    pair = option(match, "pair")
    assert next_items(match, pair, ("R1",)) == [("R1",), ("B1",)]
    assert [*legal_answers(match, pair)] == []
