"""A verdict is compared with a release only past a correction's mark, so each change needs one."""

import pytest

from cadsl.checking import trials
from cadsl.checking.check import examples_of
from cadsl.faults import InputError
from cadsl.judging.rejudging import UNREADABLE, judge_again
from cadsl.judging.source import Source
from support import ROOT, shipped

CASES = ROOT / "tests" / "cases"


def incidents(game):
    files = sorted([*CASES.rglob("*.incidents"), *CASES.rglob("*.match")])
    yield from trials.of_logs((Source(str(path)) for path in files), shipped(), [game], [])
    latest = shipped().load(game)
    for rule, example in examples_of(latest):
        yield latest, trials.example(rule, example)


@pytest.mark.parametrize("game", shipped().library.games())
def test_every_difference_from_the_last_release_passes_a_mark(game):
    release = shipped().releases(game)[0]
    compared, unmarked = 0, []
    for rulebook, trial in incidents(game):
        # The latest version holds nearly all of the text, and each other costs a compilation.
        if rulebook.version != shipped().load(game).version or rulebook.overlays:
            continue
        try:
            log = trial.read(rulebook)
        except InputError:
            continue
        now = judge_again(log, rulebook)
        compared += 1
        if any(name in rulebook.rules[rule].corrections for rule, name, _ in now.passed):
            continue
        then = judge_again(log, shipped().load(game, f"{rulebook.version}@{release.name}"))
        if UNREADABLE not in (now.verdict, then.verdict) and now.differences(then):
            unmarked.append(f"{trial.place}: {', '.join(now.differences(then))}")
    assert compared > 50
    assert unmarked == []
