"""A player's own words find the rule, in the same order on the site as in Python."""

from pathlib import Path

import pytest

import cadsl
from cadsl.search.index import index_of
from cadsl.search.ranking import ranked
from support import run_cadsl, shipped

FIRST = {
    "GK dive": "keeper.dive",
    "penality": "penalty",
    "offside?": "offside",
    "freekick": "free-kick",
    "back pass": "keeper.hands",
    "injury time": "clock.added",
    "foul in the box": "foul.spot",
    "how far can I pass": "pass.standard",
    "pass range": "pass.standard",
    "can I shoot after a tackle": "actions.sequence",
    "keeper\u2019s step": "keeper.step",
    "jackpot": "duel",
    "NÜTMEGGING": "nutmeg",
}


def questions(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split(" | ") for line in lines if not line.startswith("#")]


@pytest.fixture(scope="module")
def index():
    return index_of(shipped().load("counter-attack"))


@pytest.mark.parametrize(("words", "rule"), FIRST.items())
def test_the_right_rule_is_first(index, words, rule):
    assert ranked(index, words)[0][0] == rule


@pytest.mark.parametrize("name", ["questions.txt", "questions-kept-aside.txt"])
def test_the_right_rule_is_among_the_first_three_for_nine_in_ten(index, name):
    asked = questions(name)
    missed = [q for q, right in asked if not {*right.split()} & dict(ranked(index, q)[:3]).keys()]
    assert len(missed) <= len(asked) / 10, missed


def test_the_command_begins_with_the_sentence_that_answers():
    first = " ".join(run_cadsl("rule", "shoot after a tackle").stdout.split("\n\n")[1].split())
    assert "winning a tackle" in first
    assert "snapshot" in first


def test_words_that_fit_nothing_are_refused():
    with pytest.raises(cadsl.InputError, match="No rule"):
        cadsl.find_rules("qwertyuiop")


@pytest.mark.parametrize(
    ("game", "words", "rule"),
    [("d20-football", "tired goalie", "fatigue"), ("counterstrike", "mortars", "indirect")],
)
def test_each_game_has_its_own_words(game, words, rule):
    assert rule in [each.id for each in cadsl.find_rules(words, game=game)[:3]]


def test_a_browser_gives_the_same_order_and_sentences(page, index, tmp_path):
    done = run_cadsl(
        "site",
        "--out",
        tmp_path,
        "--game",
        "counter-attack",
        "--edition",
        "season-7",
        "--lang",
        "en",
    )
    assert done.returncode == 0, done.stderr
    page.goto((tmp_path / "counter-attack/season-7/search.html").as_uri())
    asked = [*FIRST, *(words for words, _ in questions("questions.txt")), "sno", "", "4-5-2 ½ 球"]
    script = "asked => asked.map(ranker(searchIndex).ranked).map(r => r.map(([d, s]) => [d.id, s]))"
    assert page.evaluate(script, asked) == [[[*each] for each in ranked(index, q)] for q in asked]
