from fractions import Fraction

import pytest

from cadsl.comparison.request import Workers
from cadsl.comparison.totals import Totals
from cadsl.judging.source import Source
from comparison_support import TACKLE, bot_log, compare, comparer, comparison_of, found, log_of
from support import ROOT, shipped

# Each pair of cases that differ only in their season: the later season, and what is reported.
PAIRS = {
    "any-other-first-time-move": (5, "pass.first-time", ["illegal"]),
    "keeper-cuts-out-a-pass": (5, "keeper.interception", ["different"]),
    "long-shot-inside-the-area": (5, "shot.range", ["legal"]),
    "attract-loose-ball": (6, "loose.attract", ["different"]),
    "attract-after-block": (6, "loose.attract", ["different"]),
    "jackpot-tackle": (6, "duel", ["different"]),
    "keeper-star-in-the-air": (6, "duel", ["different"]),
    "lost-nutmeg-stuns": (6, "nutmeg.stunned", ["different", "illegal"]),
    "play-on-in-area": (6, "foul.advantage", ["legal"]),
}
CASES = sorted((ROOT / "tests" / "cases").glob("*/*-season-?.match"))
REVERSED = {"legal": "illegal", "illegal": "legal", "different": "different"}


def test_every_pair_is_listed():
    assert sorted(case.stem[:-9] for case in CASES) == sorted([*PAIRS, *PAIRS])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_a_pair_is_reported_with_its_amendment(case):
    season, rule, kinds = PAIRS[case.stem[:-9]]
    old, new, text = f"season-{season - 1}", f"season-{season}", case.read_text(encoding="utf-8")
    forward, backward = compare(old, new, text).incidents, compare(new, old, text).incidents
    assert [(each.kind, each.rule) for each in forward] == [(kind, rule) for kind in kinds]
    assert [(each.kind, each.rule) for each in backward] == [(REVERSED[k], rule) for k in kinds]
    assert {(each.amendments[0].version, each.amendments[0].undone) for each in forward} == {
        (new, False)
    }
    assert all(each.amendments[0].undone for each in backward)


def test_the_same_logic_gives_no_incident_even_if_all_are_judged_again():
    compared = compare("season-7", "season-7", bot_log(1), thorough=True)
    assert compared.examined > 300
    assert (compared.incidents, compared.in_play) == ((), 0)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("season-7", "season-3"),
        ("season-7", "carrier-keeps-ties+persistent-fouling+steal-on-nine"),
    ],
)
def test_skipping_untouched_incidents_misses_nothing(first, second):
    text = bot_log(1, lines=400)
    quick, full = (compare(first, second, text, thorough=each) for each in (False, True))
    assert quick.incidents
    # The two start on either side of the phases that only lead up to an incident.
    for one, other in zip(quick.incidents, full.incidents, strict=True):
        assert one._replace(position=one.position["at"]) == other._replace(
            position=other.position["at"]
        )


@pytest.mark.parametrize("game", ["d20-football", "counterstrike"])
def test_the_other_games_are_cut_into_incidents_too(game):
    version = shipped().load(game).version
    same = compare(version, version, bot_log(1, game=game, lines=400), thorough=True, game=game)
    assert same.examined > 20
    assert not same.incidents


def test_a_proposal_for_another_game():
    text = (
        "game: d20-football\nhero H2 at 3,3 passing 12 technique 14\nhero H3 at 5,3\nball: H2\n"
        "H2 pass H3\nH2 rolls 12 8\n"
    )
    compared = compare("original", "roll-under", text, odds=True, game="d20-football")
    assert [each.rule for each in compared.incidents] == ["checks"]
    over, under = Fraction(8 * 6, 400), Fraction(12 * 14, 400)
    assert compared.expectations.total.shifts["Passes completed", ""] == (over, under)
    # Neither ability is added to its die, yet both are what the rolls are tested against.
    assert [key[1:] for key in compared.expectations.by_rating] == [
        ("passing", 12),
        ("technique", 14),
    ]


def test_a_proposal_for_a_game_on_a_table(tmp_path):
    file = tmp_path / "narrow.cadsl"
    file.write_text('proposal narrow "Narrow"\namend fire.arc because "R.":\n    param arc = 5\n')
    text = (
        "game: counterstrike\ntowed R1 at 100,100 weapon at-gun facing 70\n"
        "vehicle B1 at 200,100 armour medium\ninitiative: red\nR1 fire ap B1\n"
    )
    (incident,) = compare("standard", str(file), text, odds=True, game="counterstrike").incidents
    assert (incident.line, incident.kind, incident.rule) == (5, "different", "fire.arc")
    assert (incident.before.facts, incident.after.facts) == (
        {"R1.facing": "70"},
        {"R1.facing": "90"},
    )


def test_a_star_is_a_six_on_a_plain_die():
    lost = log_of(TACKLE, "A4 rolls *\nH8 rolls 2\nA4 reposition -1,0")
    (incident,) = compare("season-7", "no-jackpot", lost).incidents
    assert (incident.line, incident.kind, incident.chance) == (8, "different", 1)
    assert (incident.before.facts["holder"], incident.after.facts["holder"]) == ("A4", "H8")
    assert incident.after.refusal.line == 11  # it lapses, and is not called illegal
    assert incident.position["at"]["A4"] == incident.after.state["at"]["A4"] == (1, 0)
    assert incident.before.state["at"]["A4"] == (-1, 0)
    won_anyway = log_of(TACKLE, "A4 rolls 3\nH8 rolls *")
    assert found(compare("season-7", "no-jackpot", won_anyway)) == []


def test_a_plain_six_was_a_star_half_the_time():
    one_six = log_of(TACKLE, "A4 rolls 6\nH8 rolls 2", rules="season-5")
    (incident,) = compare("season-5", "season-6", one_six).incidents
    assert (incident.kind, incident.chance, incident.rule) == ("may-differ", Fraction(1, 2), "duel")
    assert incident.after.odds["holder"] == {"H8": Fraction(1, 2), "A4": Fraction(1, 2)}
    # The tackler's star wins, or ties with the other's and sets the ball loose.
    two_sixes = log_of(TACKLE, "A4 rolls 6\nH8 rolls 6", rules="season-5")
    (incident,) = compare("season-5", "season-6", two_sixes).incidents
    assert (incident.kind, incident.chance) == ("needs-roll", Fraction(1, 2))


def test_a_six_on_the_star_die_was_no_star():
    text = log_of(TACKLE, "A4 rolls 6\nH8 rolls 2", rules="season-6")
    assert found(compare("season-5", "season-6", text)) == []


def test_under_a_third_version_both_sides_see_the_same_die():
    text = log_of(TACKLE, "A4 rolls 6\nH8 rolls 2", rules="season-5")
    assert found(compare("season-6", "season-7+steal-on-nine", text)) == []


def test_a_roll_that_nobody_made_has_exact_odds():
    text = log_of(
        "player H9 at 10,-2\nkeeper A1 at 16,0 saving 5\nball: H9\nH9 pass 18,-2", rules="season-4"
    )
    (incident,) = compare("season-4", "season-5", text).incidents
    assert (incident.kind, incident.rule) == ("needs-roll", "keeper.interception")
    assert incident.chance == incident.after.odds["holder"]["A1"] == Fraction(2, 6)


def test_a_log_that_stops_before_a_roll_is_the_same_so_far():
    compared = compare("season-7", "no-jackpot", log_of(TACKLE), odds=True)
    assert (found(compared), compared.expectations.moved) == ([], 1)


def test_another_die_makes_the_recorded_one_no_evidence(tmp_path):
    file = tmp_path / "d8.cadsl"
    file.write_text('proposal d8 "D8"\namend dice because "More.":\n    die standard = 1 to 8\n')
    text = log_of(
        "player H8 at 0,0 pace 5\nplayer A4 at 0,2 tackling 1\nreferee: leniency 4\nball: H8",
        "home movement\nH8 move 0,1\nA4 rolls 6",
    ).replace("pace 5", "pace 5 resilience 4")
    (incident,) = compare("season-7", str(file), text).incidents
    assert (incident.kind, incident.rule, incident.chance) == ("needs-roll", "dice", Fraction(5, 8))


def test_state_that_only_the_proposal_has_is_carried_between_incidents():
    foul = "home movement\nA4 tackle\nA4 rolls 1\nH8 rolls 3\nH8 rolls 1\nreferee rolls 1\n"
    position = TACKLE.partition("    home movement")[0] + "    player A5 at 9,0 pace 5\n"
    text = log_of(position, (foul + "home play-on\n") * 3)
    (incident,) = compare("season-7", "persistent-fouling", text).incidents
    assert (incident.line, incident.rule) == (23, "foul.card")
    assert (incident.before.facts["A4.yellows"], incident.after.facts["A4.yellows"]) == ("0", "1")


def test_an_illegal_line_ends_the_comparison_and_is_noted():
    text = log_of(TACKLE, "A4 rolls *\nH8 rolls 2\nH8 shoot 19,0\nhome movement")
    compared = compare("season-7", "no-jackpot", text)
    assert found(compared) == [(8, "different", "dice")]
    assert compared.notes[0].startswith("Line 11 is illegal")


def test_rulings_are_followed():
    flip = "A4 rolls *\nH8 rolls 2"
    rewound = log_of(TACKLE, flip, 'ruling rewind 8 "cocked die"\nA4 rolls 3\nH8 rolls 2')
    assert found(compare("season-7", "no-jackpot", rewound)) == []
    far = TACKLE.replace("A4 at 1,0", "A4 at 3,0")
    stands = log_of(far, 'ruling stands "played on"', flip)
    assert [each.kind for each in compare("season-7", "no-jackpot", stands).incidents] == [
        "not-comparable"
    ]
    moved = far.replace("home movement", 'ruling set A4.at 1,0 "knocked"\n    home movement')
    assert found(compare("season-7", "no-jackpot", log_of(moved, flip))) == [
        (9, "different", "dice")
    ]


def test_a_missing_attribute_is_never_guessed():
    text = log_of(
        "player H9 at 10,-2\nkeeper A1 at 16,0\nball: H9\nH9 pass 18,-2", rules="season-4"
    )
    (incident,) = compare("season-4", "season-5", text).incidents
    assert (incident.kind, incident.rule) == ("not-comparable", "keeper.interception")
    assert "saving of A1" in incident.note


def test_a_position_that_a_proposal_refuses_is_illegal(tmp_path):
    file = tmp_path / "slow.cadsl"
    file.write_text(
        'proposal slow "Slow"\nrule slow "Slow":\n    text:\n        No sprinters.\n'
        '    setup slow(p: Player):\n        require p.pace < 5 else "{p} is too quick."\n'
    )
    assert found(compare("season-7", str(file), log_of(TACKLE))) == [(4, "illegal", "slow")]


def test_a_broken_pin_is_reported():
    text = log_of(TACKLE, rules="season-7@0123456789abcdef")
    assert "pinned to '0123456789abcdef'" in compare("season-5", "season-6", text).notes[0]
    other_game = comparer("season-5", "season-6")(Source("x", "game: d20-football\n"))
    assert "not a log of counter-attack" in other_game.faults[0].cause


def test_only_incidents_that_may_be_shown_are_told_and_the_report_is_the_same():
    logs = [Source(f"{n}.match", log_of(TACKLE, f"A4 rolls *\nH8 rolls {n}")) for n in (2, 1)]
    tallies, untold = [], []
    for shown in (None, 1):
        compared = [*comparison_of("no-jackpot").compare(logs, Workers(1), shown=shown)]
        tallies.append(Totals(keep=1))
        for log in compared:
            tallies[-1].add(log)
        untold.append(sum(not each.before for log in compared for each in log.incidents))
    assert tallies[0] == tallies[1]
    assert tallies[1].telling[0].headlines
    assert untold == [0, 1]


@pytest.mark.parametrize(("more", "counted"), [(10, 1), (95, 4 / 100)])
def test_only_a_whole_match_that_is_cut_short_counts_in_part(more, counted):
    won = log_of(TACKLE, "A4 rolls 2\nH8 rolls 5\nH8 reposition 9,9", "H8 pass 3,0\n" * more)
    totals = Totals()
    totals.add(compare("season-7", "season-7+carrier-keeps-ties", won))
    assert float(totals.played) == counted
