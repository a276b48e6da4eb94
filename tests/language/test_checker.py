import pytest

import cadsl
from tiny_game import with_rule, with_verb, write_game


def only_fault(game):
    (fault,) = cadsl.check(game).faults
    return fault


@pytest.mark.parametrize(
    ("statement", "column", "cause", "suggestion"),
    [
        ("tally = taly + 1", 17, "Nothing is called 'taly'", "Did you mean 'tally'?"),
        ("tally = tally-1", 17, "Nothing is called 'tally-1'", "leave spaces"),
        ("tally = runner.sped", 24, "no field of a Runner called 'sped'", "'speed'"),
        ("tally = runner", 17, "of type Runner, where Int", "Int"),
        ("tally = distance(runner, runner.at)", 26, "where Square is wanted", "'.at'"),
        ("tally = min(1)", 17, "takes 2 value(s), not 1", "min(Int, Int)"),
        ("tally = track.strid", 23, "no parameter 'strid'", "track.stride"),
        ('gait = "trott"', 16, "'trott' is no Gait", "'trot'"),
        ("if tally: finish", 12, "where Bool is wanted", "Compare it"),
        ("if tally = 1: finish", 18, "Did not expect '='", "'=='"),
        ("require tally > 0", 9, "no message", "else"),
        ("go to strat", 15, "no phase called 'strat'", "'start'"),
        ("ask rum by runner", 13, "no verb or menu called 'rum'", "'run'"),
        ("break", 9, "no loop", "return"),
        ("tally = random(3)", 17, "Only tactics", "roll dice"),
        ("rely on nothing", 17, "no reading called", "reading nothing:"),
        ("tally = (1 + 2", 17, "never closed", "Close it"),
        ('case gait:\n    "walk": finish', 9, 'no case for "trot", "gallop"', "else:"),
    ],
)
def test_a_fault_has_a_place_a_cause_and_a_suggestion(
    tmp_path, statement, column, cause, suggestion
):
    fault = only_fault(with_verb(tmp_path, statement))
    assert fault.place.file.endswith("more.cadsl")
    assert (fault.place.line, fault.place.column) == (5, column)
    assert cause in fault.cause
    assert suggestion in fault.suggestion


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ("also: It goes {strid}.", "which is no parameter"),
        ("also: See [there](trak).", "which is no rule"),
        ("state tally: Int = 0", "already declared at"),
        ("function f() -> Int:\n    if tally > 0:\n        return 1", "can end without giving"),
        ("function f() -> Int:\n    tally = 1\n    return 1", "A function cannot change state"),
        ("region hot(square) = tally > 0", "reads state"),
        ('example "Idle":\n    runner R1 at 0,0', "it tests nothing"),
        ('example "Wrong":\n    runner R1 at 0,0\n    claim tally 1', "The tally is 0."),
        ('example "Fine":\n    runner R1 at 0,0\n    R1 run 1,1  # illegal', "line is legal"),
        ('example "Far":\n    runner R1 at 0,0\n    R1 run 9,9  # illegal', "under 'track'"),
    ],
)
def test_faults_of_a_whole_member(tmp_path, members, cause):
    assert cause in only_fault(with_rule(tmp_path, members)).cause


def test_all_faults_are_reported_at_once(tmp_path):
    faults = cadsl.check(with_verb(tmp_path, "tally = a\ntally = b\ntally = yes")).faults
    assert [fault.place.line for fault in faults] == [5, 6, 7]


def test_an_amendment_of_a_rule_that_does_not_exist(tmp_path):
    text = 'proposal far "Far"\namend trak because "Why not.":\n    param stride = 4'
    fault = only_fault(write_game(tmp_path, far=text))
    assert (fault.place.line, fault.place.column) == (2, 7)
    assert fault.suggestion == "Did you mean 'track'?"


def test_a_path_drawn_for_an_unknown_verb_is_offered_those_that_are_played(tmp_path):
    members = """
        verb set-tally(count: Int): tally = count
        draw trail(runner: Runner, target: Square) as path "#ffffff" for fly = [target]
    """
    fault = only_fault(with_rule(tmp_path, members))
    assert fault.cause == "No verb is written with the word 'fly'."
    assert fault.suggestion == "Use one of: run."
