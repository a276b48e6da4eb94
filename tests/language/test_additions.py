"""Amendments that add to a rule, react to an event, or call what they replace."""

from textwrap import dedent, indent

import pytest

import cadsl
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from tiny_game import race, with_rule

JUMP = """
    param gaits = ["walk", "trot"]
    state Runner.tired: Bool = no given
    state log: Text = ""
    fact log = log
    fact gaits = either(gaits)
    fact rivals(runner: Runner) = "{rivals(runner)}"
    event Jumped(runner: Runner, score: Int)
    event Rested() says "All rest."
    function rivals(runner: Runner) -> [Runner] = all-pieces() - [runner]
    function bonus(runner: Runner) -> Sum = capped({"wind": 1, "tired": -1 if runner.tired})
    function capped(terms: Sum) -> Sum = terms + {"cap": 3 - total(terms) if total(terms) > 3}
    condition fresh(runner: Runner):
        require not runner.tired else "Tired."
    condition may-jump(runner: Runner):
        require fresh(runner)
        if runner.side == "blue":
            return
        require runner.speed > 1 else "Slow."
    verb jump(runner: Runner, height: Int) in moves:
        try height in 1 to 4
        require may-jump(runner)
        half = height
        tally = half + total(bonus(runner))
        emit Jumped(runner, tally)
    verb rest(runner: Runner) in moves:
        emit Rested()
        go to stop()
    procedure stop():
        go to start
"""


@pytest.fixture
def game(tmp_path):
    return with_rule(tmp_path, JUMP)


def amend(game, members, name="idea", rule="extra"):
    head = f'proposal {name} "Idea"\namend {rule} because "Why not.":\n'
    (game / f"{name}.cadsl").write_text(head + indent(dedent(members).strip("\n"), "    "))
    return name


def played(game, members, play, rule="extra"):
    return race(game, play, overlays=[amend(game, members, rule=rule)])


def refusal(game, members):
    with pytest.raises(cadsl.InputError) as raised:
        played(game, members, "")
    return raised.value.faults[0]


@pytest.mark.parametrize(
    ("members", "tally"),
    [
        ('add to bonus: "spikes": 1', "3"),
        ('add to bonus: "spikes": 1 if runner.speed > 4', "2"),
        ('add to bonus:\n    "spikes": 1\n    "crowd": 7', "4"),
        ('drop from bonus: "wind"', "1"),
        ('drop from bonus: "wind" if runner.side == "blue"', "2"),
        ('drop from bonus: "wind"\nadd to bonus: "wind": 2', "3"),
        ('function bonus(runner: Runner) -> Sum = previous(runner) + {"x": 5}', "7"),
    ],
)
def test_terms_join_a_sum_inside_its_cap(game, members, tally):
    assert played(game, members, "R1 jump 1").facts["tally"] == tally


@pytest.mark.parametrize("target", ["may-jump", "jump"])
@pytest.mark.parametrize("runner", ["R1", "B1"])
def test_an_added_clause_cites_the_rule_that_adds_it(game, target, runner):
    members = f'add to {target}: require stride > 3 else "No room for {{runner}}."'
    verdict = played(game, members, f"{runner} jump 1", rule="track")
    assert (verdict.rule, verdict.reason) == ("track", f"No room for {runner}.")


def test_a_clause_is_dropped_by_the_name_of_its_condition(game):
    tire = "on Jumped(runner): runner.tired = yes\n"
    twice = "R1 jump 1\nR1 jump 1"
    assert played(game, tire, twice).reason == "Tired."
    assert played(game, tire + "drop from may-jump: fresh", twice).verdict == "legal"
    assert played(game, tire + "drop from may-jump: fresh if tally > 2", twice).reason == "Tired."


def test_items_join_and_leave_lists(game):
    members = """
        add to Gait: "hop"
        add to gaits: "hop", "gallop"
        drop from extra.gaits: "walk"
        add to rivals: runner if runner.side == "red"
        drop from rivals: pieces("blue")
        on Rested: gait = "hop"
    """
    facts = played(game, members, "R1 rest").facts
    assert (facts["gaits"], facts["R1.rivals"]) == ("trot, hop or gallop", "R1")


def test_state_clears_itself_before_the_reactions(game):
    members = """
        state Runner.high: Bool = no until Rested
        state Side.jumps: Int = 0 until Rested
        state best: Int = 0 until Rested
        on Jumped(runner, score):
            runner.high = yes
            runner.side.jumps += 1
            best = score
            log = "{runner.high} {runner.side.jumps} {best}"
        on Rested():
            runner = first(all-pieces())
            log = "{log}, {runner.high} {runner.side.jumps} {best}"
    """
    verdict = played(game, members, "R1 jump 2\nR1 rest")
    assert verdict.facts["log"] == "yes 1 3, no 0 0"
    assert verdict.notes == ()
    assert [each.sentences for each in verdict.story if each.sentences] == [("All rest.",)]


def test_additions_combine_in_one_order_however_they_are_listed(game):
    names = [amend(game, f'on Rested: log = "{{log}}{name}"\nalso: {name}.', name) for name in "ab"]
    one, other = (race(game, "R1 rest", overlays=each) for each in (names, names[::-1]))
    assert one.facts["log"] == other.facts["log"] == "ab"
    assert one.hash == other.hash != race(game, "").hash


def test_a_new_text_keeps_the_paragraph_of_an_unrelated_overlay(game):
    names = [amend(game, "also: Extra.", "a"), amend(game, "text: New.", "b")]
    (rule,) = cadsl.find_rules("extra", game="race", overlays=names, folders=[game])
    assert rule.text == "New.\n\nExtra."


def test_previous_reaches_down_through_the_seasons(game):
    for number, earlier in ((2, "first"), (3, "v2")):
        (game / f"v{number}.cadsl").write_text(
            f'version v{number} "V" amends {earlier} from 202{number}-01\n'
            'amend extra because "More.":\n'
            "    verb jump(runner: Runner, height: Int) in moves:\n"
            f'        require height != {number} else "Not {number}."\n'
            "        previous(runner, height)\n"
            f"        tally = tally * 10 + {number}\n"
            "    procedure stop():\n"
            f'        log = "{{log}}{number}"\n'
            "        go to previous()\n"
        )
    facts = race(game, "R1 jump 4\nR1 rest", rules="v3").facts
    assert (facts["tally"], facts["log"]) == ("523", "32")
    assert race(game, "R1 jump 2", rules="v3").reason == "Not 2."
    verb = Loader(Library([game])).load("race", "v3").program.verbs["jump"]
    assert list(verb.candidates) == ["height"]


def test_new_state_does_not_take_over_a_name_inside_an_older_routine(game):
    members = "state half: Int = 9\nstate height: Int = 9\nfact half = half"
    assert played(game, members, "R1 jump 2").facts["half"] == "9"


def test_a_new_title_alone(game):
    (game / "idea.cadsl").write_text('proposal idea "I"\namend extra "Jumps" because "Clearer."\n')
    (rule,) = cadsl.find_rules("extra", game="race", overlays=["idea"], folders=[game])
    assert (rule.title, rule.changes[-1].logic) == ("Jumps", False)


def test_one_season_cannot_replace_a_member_twice(game):
    change = 'amend track because "Why not.":\n    param stride = {}\n'
    head = 'version v2 "V" amends first from 2027-01\n'
    (game / "v2.cadsl").write_text(head + change.format(4) + change.format(5))
    with pytest.raises(cadsl.InputError, match=r"v2.cadsl:5(.|\n)*twice.*v2.cadsl:3"):
        race(game, "", rules="v2")


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ('add to bonsu: "x": 1', "bonus"),
        ('add to bonus: "x"', "Write a term"),
        ('add to may-jump: "x": 1', "Write a clause"),
        ('add to stop: "x": 1', "previous"),
        ('add to gaits: "x" if yes', "fixed"),
        ('drop from gaits: "crawl"', "no such item"),
        ('drop from bonus: "wnid"', "wind"),
        ("drop from may-jump: frsh", "fresh"),
        ("on Jumpd: tally = 1", "Jumped"),
        ("on Rested(a): tally = 1", "0 value"),
        ("function new() -> Int = previous()", "replaces"),
        ("procedure stop():\n    tally = 1", "can come back"),
        ('setup early():\n    emit Rested()\non Rested: check by "red" for "luck"', "position"),
        ("switch absent = yes", "no switch"),
    ],
)
def test_a_slip_is_named(game, members, said):
    fault = refusal(game, members)
    assert said in fault.cause + fault.suggestion


def test_the_new_keywords_are_still_names_inside_a_routine(game):
    members = """
        function add(on: Int) -> Int:
            if on > 1: on = 1
            switch = on
            if on > 1: on = 1
            correction = switch
            return correction
        on Rested: tally = add(5)
    """
    assert played(game, members, "R1 rest").facts["tally"] == "1"


SWITCHED = """
    also: First. {lenient} Last.
    reading strict: Jumps are low.
    switch lenient against strict:
        no: At most {track.stride}.
        yes: Any height.
    add to jump: require height <= track.stride or lenient else "Too high."
"""


def test_a_switch_is_set_alone_or_by_an_overlay(tmp_path):
    game = with_rule(tmp_path, JUMP + SWITCHED)
    setters = [amend(game, "switch lenient = yes", name) for name in "ab"]
    off = race(game, "R1 jump 4")
    assert (off.reason, off.citation.text) == ("Too high.", "More.\n\nFirst. At most 3. Last.")
    for overlays in (["lenient"], setters):
        on = race(game, "R1 jump 4", overlays=overlays)
        assert (on.verdict, on.hash != off.hash) == ("legal", True)
        (rule,) = cadsl.find_rules("extra", game="race", overlays=overlays, folders=[game])
        assert rule.text.endswith("First. Any height. Last.")
