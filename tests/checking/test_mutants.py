"""`cadsl check --mutants`: what it changes, what catches a change, and what it says."""

import random
from dataclasses import replace

import pytest

from cadsl.checking.mutant_survey import Survey
from cadsl.checking.mutant_tests import caught
from cadsl.judging.source import Source
from cadsl.language.compiler import compile_version
from support import ROOT, run_cadsl
from tiny_game import LOG, with_rule, write_game

LEAP = """
    param most = 5
    verb leap(runner: Runner, length: Int) in moves:
        require length <= most else "At most {most + 0}."
        tally += length
"""
WITHIN = """\
    example "Five":
        runner R1 at 0,0
        R1 leap 5
        claim tally 5
"""
BEYOND = """\
    example "Six":
        runner R1 at 0,0
        R1 leap 6    # illegal
"""


def survivors(game, *logs, rule="extra"):
    survey = Survey(game, (), None, [Source(str(log)) for log in logs])
    (score,) = survey.scores([rule], None, 0, 1)
    return [each.change for each in score.survivors]


def test_numbers_comparisons_and_requires_are_changed_but_not_messages(tmp_path):
    assert survivors(with_rule(tmp_path, LEAP)) == [
        "5 becomes 4",
        "5 becomes 6",
        "the 'require' is dropped",
        "'<=' becomes '<'",
        "'<=' becomes '>'",
    ]


def test_each_side_of_a_limit_needs_its_own_example(tmp_path):
    within = survivors(with_rule(tmp_path, LEAP + WITHIN))
    assert within == ["5 becomes 6", "the 'require' is dropped"]
    assert survivors(with_rule(tmp_path, LEAP + BEYOND)) == ["5 becomes 4", "'<=' becomes '<'"]
    assert survivors(with_rule(tmp_path, LEAP + WITHIN + BEYOND)) == []


def test_a_log_catches_mutants_unless_it_fails_already(tmp_path):
    game, log = with_rule(tmp_path, LEAP + WITHIN), tmp_path / "six.match"
    log.write_text(LOG + "R1 leap 6    # illegal\n")
    assert survivors(game, log) == []
    log.write_text(LOG + "R1 leap 6\n")
    assert len(survivors(game, log)) == 2


def test_a_pin_catches_nothing(tmp_path):
    game, log = with_rule(tmp_path, LEAP), tmp_path / "pinned.match"
    log.write_text(LOG.replace("\n", "\nrules: first@00000000\n", 1) + "R1 run 1,1\n")
    assert len(survivors(game, log)) == 5


def test_a_mutant_that_never_stops_is_caught(tmp_path):
    spin = """
    verb spin(runner: Runner) in moves:
        while tally != 3:
            tally += 1
    example "Round and round":
        runner R1 at 0,0
        R1 spin
        claim tally 3
    """
    assert survivors(with_rule(tmp_path, spin)) == []


def test_a_proposal_answers_only_for_what_it_changes(tmp_path):
    game = with_rule(tmp_path, LEAP + WITHIN + BEYOND)
    idea = tmp_path / "idea.cadsl"
    idea.write_text('proposal far "Far"\namend extra because "Why not.":\n    param most = 7\n')
    done = run_cadsl("check", idea, "--mutants", "--rules-folder", game, "--game", "race")
    assert done.returncode == 1
    assert done.stdout.splitlines()[1:] == [
        f"{idea}:3:18: extra: no test fails if 7 becomes 6.",
        f"{idea}:3:18: extra: no test fails if 7 becomes 8.",
        "race: 0 of 2 mutants caught (0.0%).",
    ]


@pytest.mark.parametrize(("least", "status"), [(60, 0), (61, 1)])
def test_the_exit_status_says_whether_enough_were_caught(tmp_path, least, status):
    game = with_rule(tmp_path, LEAP + WITHIN)
    done = run_cadsl("check", game, "--mutants", "--rule", "extra", "--at-least", least)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (
        status,
        "race: 3 of 5 mutants caught (60.0%).",
    )


def test_workers_and_seeds_do_not_change_what_is_found(tmp_path):
    survey = Survey(with_rule(tmp_path, LEAP + WITHIN), (), None, [])
    alone, shared = (next(survey.scores((), 20, 1, jobs)) for jobs in (1, 2))
    assert alone == shared != next(survey.scores((), 20, 2, 1))
    assert alone.tried == 20


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--sample", "5"], "--sample: This goes with --mutants."),
        (["--mutants", "--rule", "trak"], "There is no rule 'trak'. Did you mean 'track'?"),
        (["--mutants", "gone.match"], "gone.match"),
    ],
)
def test_a_bad_request_is_refused(tmp_path, arguments, said):
    done = run_cadsl("check", write_game(tmp_path), *arguments)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


def test_the_short_cuts_agree_with_compiling_everything_and_running_every_test():
    game = "d20-football"
    cases = ROOT / "tests" / "cases" / game / "tackles.incidents"
    survey = Survey(None, (), game, [Source(str(cases))])
    bench = survey.benches(game)[0]
    by_rule = [survey.mutants([rule])[game] for rule in ("foul", "pitch.ends", "dice", "squad")]
    fates = []
    for mutant in map(random.Random(0).choice, by_rule):
        rules = bench.resolution.rules
        rule = rules[mutant.rule]
        member = rule.members[mutant.key]
        changed = {mutant.key: member._replace(node=mutant.applied(member.node))}
        rules[rule.id] = replace(rule, members=rule.members | changed)
        whole = compile_version(bench.resolution)
        rules[rule.id] = rule
        fates.append(any(trial.faults(whole) for trial in bench.trials))
        assert caught([bench], mutant) == fates[-1], mutant
    assert set(fates) == {True, False}


AMENDED = """
    state Runner.tired: Int = 1 until Rested
    event Rested(runner: Runner)
    param lucky = [2]
    switch uphill:
        yes: A leap counts for less.
    function worth(length: Int) -> Sum = {"leap": length}
    condition may-leap(runner: Runner):
        require runner.tired > 0 else "Too tired."
    verb leap(runner: Runner, length: Int) in moves:
        require may-leap(runner)
        tally += total(worth(length))
        runner.tired = 7
        emit Rested(runner)
        tally += runner.tired
    add to lucky: 4
    add to worth: "luck": 10 if length in lucky, "slope": -3 if uphill
    add to leap: require length <= 5 else "Too long."
    on Rested(runner): tally += 100
"""
LEAPS = """\
    example "A lucky leap":
        runner R1 at 0,0
        R1 leap 4
        claim tally 115
"""


def test_additions_reactions_and_switches_are_mutated(tmp_path):
    assert {
        *("the switch 'uphill' is flipped", "4 becomes 5", "10 becomes 9", "100 becomes 99"),
        *("'in' becomes 'not in'", "'<=' becomes '>'", "1 becomes 2"),
    } <= set(survivors(with_rule(tmp_path, AMENDED)))
    left = survivors(with_rule(tmp_path, AMENDED + LEAPS))
    assert sorted(left) == sorted(
        [
            *("2 becomes 1", "2 becomes 3", "7 becomes 6", "7 becomes 8"),
            *("3 becomes 2", "3 becomes 4", "5 becomes 4", "5 becomes 6", "0 becomes -1"),
            *("'>' becomes '>='", "'<=' becomes '<'", *["the 'require' is dropped"] * 3),
        ]
    )
