"""The plain build does just what the observed one does, and compiled rules suit any folder."""

import pytest

from bot_logs import bot_match, rules
from cadsl.judging.replay import judge, open_log, play_through
from cadsl.versions import loader, portable
from cadsl.versions.library import Library
from cadsl_engine import builds
from cadsl_engine.observer import Observer
from support import shipped
from tiny_game import race, with_verb, write_game

SUM = "function f() -> Int = sum(r.at.x + tally + 1 for r in all-pieces())"
FIT = """state Runner.fit: Bool = no
function f() -> Int = count([r for r in all-pieces() if r.at.x > 0 or r.fit])"""
EACH_FIT = "for each in all-pieces():\n    if each.fit:\n        tally += 1\n"


class Calls(Observer):
    def call(self, routine, run):
        return run


def test_both_builds_give_the_same_events_in_a_match_by_bots(always_plain):
    always_plain()
    log, rulebook, _ = open_log(bot_match(1).text, "bots.match", shipped())
    plain, observed = (play_through(log, rulebook, each).play.match for each in (None, Calls()))
    program = rulebook.program
    assert builds.module(program, observed=False) is not builds.module(program, observed=True)
    assert len(plain.events) > 3_000
    assert plain.events == observed.events
    assert (plain.passed, plain.budget.steps) == (observed.passed, observed.budget.steps)


def test_a_second_match_on_the_same_functions_starts_afresh(always_plain):
    always_plain()
    log, rulebook, _ = open_log(bot_match(1).text, "bots.match", shipped())
    first = [*play_through(log, rulebook).play.match.events]
    assert play_through(log, rulebook).play.match.events == first


@pytest.mark.parametrize(
    ("kept", "added", "outcome"),
    [
        (None, [], "legal"),
        (None, ["home movement"], "illegal"),
        (300, [], "legal"),
        (300, ["H1 move 18,0"], "illegal"),
        (300, ["claim score 9-9"], "false-claim"),
        (300, ['ruling set score 9-9 "agreed"'], "legal"),
    ],
)
def test_a_verdict_is_the_same_without_the_events_of_state(always_plain, kept, added, outcome):
    always_plain()
    text = "\n".join([*bot_match(1).text.splitlines()[:kept], *added])
    log, rulebook, _ = open_log(text, "bots.match", shipped())
    whole, lean = (judge(log, rulebook, records_state=each) for each in (True, False))
    assert whole.verdict == outcome
    assert (lean.as_json(), lean.changed, lean.story) == (
        whole.as_json(),
        whole.changed,
        whole.story,
    )
    needed = any(line.startswith(("claim", "ruling")) for line in added)
    assert (lean.events == whole.events) == needed


@pytest.mark.parametrize(
    ("body", "others", "result"),
    [
        ("tally = f()\ntally = f()\nrunner.at = Square(1, 0)\ntally = f()", SUM, "50"),
        ("n = f()\nrunner.fit = yes\ntally = 10 * n + f()", FIT, "12"),
        ("tally = tally + 7 + f() * f()", SUM, "56"),
        (f"{EACH_FIT}runner.fit = yes\n{EACH_FIT}", FIT, "1"),
    ],
)
def test_the_plain_build_sees_each_change(tmp_path, always_plain, body, others, result):
    always_plain()
    assert race(with_verb(tmp_path, body, others), "R1 test").facts["tally"] == result


def test_a_rulebook_comes_back_whole_from_its_portable_form():
    files = [*{rule.place.file: None for rule in rules().rules.values()}]
    text = portable.dumps(rules(), files)
    loaded, program = portable.loads(text, files), rules().program
    assert loaded == rules()
    assert repr([*loaded.program.origins]) == repr([*program.origins])
    program = loaded.program._replace(origins=program.origins)
    assert repr(loaded._replace(program=program)) == repr(rules())
    assert not any(file.encode() in text for file in files)


def test_rules_that_were_moved_are_not_compiled_again(tmp_path, monkeypatch):
    (tmp_path / "old").mkdir()
    loader.Loader(Library([write_game(tmp_path / "old")])).load("race")
    moved = (tmp_path / "old").rename(tmp_path / "new") / "race"
    monkeypatch.delattr("cadsl.language.compiler.compile_version")
    rulebook = loader.Loader(Library([moved])).load("race")
    assert rulebook.rules["track"].place.file == str(moved / "base.cadsl")
