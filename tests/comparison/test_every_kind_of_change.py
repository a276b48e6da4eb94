"""On a small game: each way of amending is seen, and a revision is judged only by its play."""

from fractions import Fraction

import pytest

from cadsl.comparison.logs import LogComparer
from cadsl.comparison.request import Comparison, Editions, choices_in
from cadsl.comparison.revisions import compare_revisions
from cadsl.judging.source import Source
from cadsl.logs.lines import read_lines
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from tiny_game import LOG, write_game

JUMPS = """\
chapter "Jumps"
rule jump "Jumping":
    text: A runner jumps.
    param target = 7
    param styles = ["flat", "high"]
    switch generous:
        yes: A jump counts twice.
    state Runner.tired: Bool = no
    event Jumped(runner: Runner) says "{runner} jumps."
    event Cleared(runner: Runner) says "{runner} is over."
    statistic "Clearances" counts Cleared
    function spring(runner: Runner) -> Sum = {"speed": runner.speed, "tired": -1 if runner.tired}
    function worth() -> Int = if generous then 2 else 1
    condition is-fresh(runner: Runner):
        require tally < 9 else "Enough."
    verb jump(runner: Runner) in moves:
        require is-fresh(runner)
        emit Jumped(runner)
        if check by runner for "jump" with spring(runner) needing total >= target:
            emit Cleared(runner)
            tally += worth() * (count(styles) - 1)
        runner.tired = yes
"""
PLAY = LOG + "R1 jump\nR1 rolls 3\nR1 run 1,0\nR1 jump\nR1 rolls 3\nR1 run 2,0\n"
FIRST, SECOND = 4, 7  # the lines of a jump that just clears, and of one that just fails

# What is added to the rule `track`, and what is then reported.
ADDED = {
    "add-term": ('add to spring: "wind": -1', [(FIRST, "different")]),
    "drop-term": ('drop from spring: "tired"', [(SECOND, "different")]),
    "add-clause": ('add to is-fresh: require tally == 0 else "Once."', [(SECOND, "illegal")]),
    "add-to-verb": ('add to jump: require not runner.tired else "No."', [(SECOND, "illegal")]),
    "add-item": ('add to jump.styles: "long"', [(FIRST, "different")]),
    "react": ("on Cleared(runner): tally += 5", [(FIRST, "different")]),
    "react-later": (
        "state Runner.warm: Bool = no\n    on Cleared(runner): runner.warm = yes\n"
        '    add to spring: "warm": 1 if runner.warm',
        [(SECOND, "different")],
    ),
    "cleared-in-time": (
        "state Runner.warm: Bool = no until Jumped\n    on Cleared(runner): runner.warm = yes\n"
        '    add to spring: "warm": 1 if runner.warm',
        [],
    ),
    "silent": (
        "event Landed()\n    state landings: Int = 0\n    on Landed: landings += 1\n"
        "    on Jumped: emit Landed()",
        [],
    ),
}
# Likewise for the rule `jump`.
REPLACED = {
    "until": ("state Runner.tired: Bool = no until Jumped", [(SECOND, "different")]),
    "previous": ("function worth() -> Int = previous() + 1", [(FIRST, "different")]),
    "setting": ("switch generous = yes", [(FIRST, "different")]),
    "previous-same": ("function worth() -> Int = previous()", []),
}


@pytest.fixture(scope="module")
def loader(tmp_path_factory):
    files = {
        name: f'proposal {name} "P"\namend {rule} because "R.":\n    {members}\n'
        for rule, cases in (("track", ADDED), ("jump", REPLACED))
        for name, (members, _) in cases.items()
    }
    files["second"] = (
        'draft second "S" amends first\namend jump because "R.":\n    param target = 8'
    )
    files["third"] = 'draft third "T" amends second\namend jump because "R.":\n    param target = 7'
    return Loader(Library([write_game(tmp_path_factory.mktemp("rules"), jumps=JUMPS, **files)]))


def asked(loader, first, second):
    one, other = choices_in(first), choices_in(second)
    return Comparison.of_versions(Editions(loader, "race", ()), one, other)


def compare(loader, second, **options):
    comparison = asked(loader, "first", second)
    compared = LogComparer(comparison.parcel, "race", comparison.terms, **options)(
        Source("a", PLAY)
    )
    assert not compared.faults
    return compared


@pytest.mark.parametrize("name", [*ADDED, *REPLACED])
def test_a_proposal_of_one_small_member_is_seen_and_blamed(loader, name):
    rule = "track" if name in ADDED else "jump"
    wanted = [(*each, rule) for each in (ADDED | REPLACED)[name][1]]
    for thorough in (False, True):
        found = compare(loader, name, thorough=thorough).incidents
        assert [(each.line, each.kind, each.rule) for each in found] == wanted
    assert [(c.rule, c.logic) for c in asked(loader, "first", name).changes()] == [(rule, True)]


def test_a_switch_is_proposed_by_its_name(loader):
    (found,) = compare(loader, "generous").incidents
    assert (found.before.facts, found.after.facts) == ({"tally": "1"}, {"tally": "2"})


@pytest.mark.parametrize(
    ("name", "sixths"), [("add-term", 5), ("drop-term", 8), ("react-later", 8)]
)
def test_an_added_term_counts_in_the_exact_chances(loader, name, sixths):
    shift = compare(loader, name, odds=True).expectations.total.shifts["Clearances", ""]
    assert shift == (Fraction(4 + 3, 6), Fraction(sixths, 6))


def test_a_change_that_was_undone_is_none(loader):
    assert asked(loader, "first", "third").changes() == []


TIDIED = (
    JUMPS.replace("tired:", "weary:")
    .replace(".tired", ".weary")
    .replace("spring", "lift")
    .replace("Jumped", "Leapt")
    .replace("runner.weary = yes", "emit Landed(runner)\n        go to again")
    + "    event Landed(runner: Runner)\n    on Landed(runner): runner.weary = yes\n"
    + "    phase again:\n        ask moves by all-pieces()\n"
)


@pytest.fixture
def revised(tmp_path, loader):
    def compared(old, new):
        game = write_game(tmp_path, jumps=TIDIED.replace(old, new))
        after = Loader(Library([game])).load("race")
        return compare_revisions(read_lines(PLAY), "a", loader.load("race"), after)

    return compared


def test_a_revision_with_other_names_phases_and_silent_events_plays_the_same(revised):
    compared = revised("", "")
    assert (compared.incidents, compared.notes, compared.examined) == ((), (), 4)


@pytest.mark.parametrize(
    ("old", "new", "wanted", "examined"),
    [
        ("weary = yes", "weary = no", [(SECOND, "different")], 4),
        ("-1 if", "-2 if", [(SECOND, "different")], 4),  # it fails either way
        ("tally < 9", "tally < 1", [(SECOND, "illegal")], 4),
        ("target = 7", "target = 8", [(FIRST, "different")], 2),
    ],
)
def test_a_revision_that_plays_otherwise_is_reported(revised, old, new, wanted, examined):
    compared = revised(old, new)
    assert [(each.line, each.kind) for each in compared.incidents] == wanted
    assert (compared.examined, bool(compared.notes)) == (examined, examined < 4)
