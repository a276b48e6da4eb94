"""Whole games of Counterstrike played by bots, and the sample logs."""

from collections import Counter

import pytest

from cadsl.bots import Start, play_match, replays_alike
from cadsl.judging.narration import statistics
from cadsl.judging.replay import judge, open_log
from support import ROOT, shipped, verdict_of

SAMPLES = sorted((ROOT / "replays" / "counterstrike").glob("*.match"))


def played(bot, seeds):
    rulebook = shipped().load("counterstrike")
    for fixture in rulebook.fixtures:
        for seed in range(seeds):
            game = play_match(rulebook, seed, Start.fixture(rulebook, fixture.title), bot)
            assert (game.stuck, game.match.fact("over")) == (None, "yes")
            assert replays_alike(game, rulebook)
            yield game


def test_tactical_bots_finish_legal_matches_that_use_the_whole_game():
    totals = Counter()
    for game in played("tactical", 6):
        totals.update({title: sum(n.values()) for title, n in statistics(game.match).items()})
    assert [title for title, count in totals.items() if count == 0] == []


def test_the_random_bot_never_gets_stuck():
    assert len(list(played("random", 4))) == 8


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_is_illegal_only_on_the_line_that_it_marks(path):
    text = path.read_text(encoding="utf-8")
    marked = [n for n, line in enumerate(text.splitlines(), 1) if "# illegal" in line]
    verdict = judge(*open_log(text, path.name, shipped()))
    assert (verdict.verdict, verdict.line) == (("illegal", *marked) if marked else ("legal", None))


@pytest.mark.parametrize(
    ("between", "readings"), [("", []), ("calculator clears smoke", ["passes"])]
)
def test_passes_with_only_smoke_clearing_between_end_the_turn_by_our_reading(between, readings):
    log = f"calculator initiative red\nred pass\n{between}\ncalculator initiative blue\nblue pass"
    verdict = verdict_of(log, game="counterstrike")
    assert (verdict.facts["turn"], [each.name for each in verdict.readings]) == ("2", readings)
