"""A verdict is compared with a release only past a correction's mark, so each change needs one."""

import pytest

from cadsl.checking import trials
from cadsl.checking.check import examples_of
from cadsl.faults import InputError
from cadsl.judging.playthrough import Playthrough, reporting
from cadsl.judging.source import Source
from support import ROOT, shipped

CASES = ROOT / "tests" / "cases"


def incidents(game):
    files = sorted([*CASES.rglob("*.incidents"), *CASES.rglob("*.match")])
    yield from trials.of_logs((Source(str(path)) for path in files), shipped(), [game], [])
    latest = shipped().load(game)
    for rule, example in examples_of(latest):
        yield latest, trials.example(rule, example)


def outcome(trial, rulebook):
    """The verdict and the facts, and whether a correction's mark was passed on the way."""
    log = trial.read(rulebook)
    with reporting(log, rulebook):
        played = Playthrough(log, rulebook)
        match = played.play.match
        found = {"verdict": played.finding and played.finding[:2], **match.facts()}
    return found, any(name in rulebook.rules[rule].corrections for rule, name, _ in match.passed)


@pytest.mark.parametrize("game", shipped().library.games())
def test_every_difference_from_the_last_release_passes_a_mark(game):
    latest, releases = shipped().load(game), shipped().releases(game)
    changed_since = [each for each in releases if each.hashes.get(latest.label) != latest.hash]
    release = (changed_since or releases)[0]
    compared, unmarked = 0, []
    for rulebook, trial in incidents(game):
        if rulebook.label not in release.hashes:
            continue
        archived = shipped().load(game, f"{rulebook.version}@{release.name}", rulebook.overlays)
        usual = shipped().load(game, rulebook.version, rulebook.overlays).program.switches
        if rulebook.program.switches != usual:
            continue  # a switch that is turned is meant to change the verdict
        try:
            now, marked = outcome(trial, rulebook)
            then = now if marked else outcome(trial, archived)[0]
        except InputError:
            continue  # a log that gets no verdict has none to differ from
        compared += 1
        if changed := [name for name in now if then.get(name, now[name]) != now[name]]:
            unmarked.append(f"{trial.place} under {rulebook.label}: {', '.join(changed)}")
    assert compared > 50
    assert not unmarked, "\n".join(unmarked)
