"""`cadsl new`, `cards` and `table`, as an organiser would use them."""

import json

import pytest
from typer.testing import CliRunner

from cadsl.cli.app import build_app
from cadsl.faults import InputError
from support import ROOT, verdict_of

RED_CARD = """H8 move 6,1
A4 rolls 1
H8 rolls {injury}
referee rolls 3
"""


def cadsl(*arguments):
    words = list(map(str, arguments))
    return CliRunner().invoke(build_app(words[0]), words, catch_exceptions=False)


def ending(home, away, score="0-0", pieces="player H8 at 6,0", play=""):
    """The last moments of a match."""
    return (
        f"game: counter-attack\nhome: {home}\naway: {away}\nreferee: leniency 3\nscore: {score}\n"
        f"half: 2\nball: H8\n{pieces}\nhome movement\n{play}clock 90:00\n"
    )


def table(folder, *logs):
    for number, log in enumerate(logs, 9):  # so that round-10 has to follow round-9
        (folder / f"round-{number}.match").write_text(log.replace("\n", f"\nround: {number}\n", 1))
    result = cadsl("table", folder, "--json")
    return result.exit_code, json.loads(result.stdout)


def out(report):
    return [tuple(each.values()) for each in report["unavailable"]]


FOUL = ending(
    "Leith",
    "Porto",
    pieces='player H8 "Nuno Ulvsund" at 6,0 pace 5 resilience 4\n'
    'player A4 "Noa Galdanu" at 6,2 tackling 3',
    play=RED_CARD.format(injury=5),
)
FOUL += "H8 rolls 6 2\n"


def test_sides_are_placed_by_points_then_difference_then_goals(tmp_path):
    games = [("A", "B", "1-0"), ("C", "D", "3-2"), ("E", "F", "2-0"), ("G", "H", "1-1")]
    status, report = table(tmp_path, *(ending(*each) for each in games))
    assert status == 0
    assert [(r["position"], r["side"], r["figures"]["points"]) for r in report["table"]] == [
        *[(1, "E", 3), (2, "C", 3), (3, "A", 3), (4, "G", 1), (4, "H", 1)],
        *[(6, "D", 0), (7, "B", 0), (8, "F", 0)],
    ]


def test_bans_and_lay_offs_run_down_only_when_the_side_plays(tmp_path):
    assert out(table(tmp_path, FOUL)[1]) == [
        ("Leith", "Nuno Ulvsund", "injured for 2 matches"),
        ("Porto", "Noa Galdanu", "banned for 1 match"),
    ]
    without = ending("LEITH", "Osaka", pieces='player H8 "A Reserve" at 6,0')
    assert out(table(tmp_path, FOUL, without)[1]) == [
        ("Leith", "Nuno Ulvsund", "injured for 1 match"),
        ("Porto", "Noa Galdanu", "banned for 1 match"),
    ]
    both = ending("Porto", "Leith", pieces='player H8 "Another" at 6,0')
    assert out(table(tmp_path, FOUL, without, both)[1]) == []


@pytest.mark.parametrize("line", ['player H5 "noa galdanu" at 0,0', "player H4 at 0,0"])
def test_fielding_a_banned_player_is_illegal_and_the_match_does_not_count(tmp_path, line):
    second = ending("Porto", "Osaka", "5-0", f"player H8 at 6,0\n{line}")
    status, report = table(tmp_path, FOUL, second.replace("home movement", "H8 pass 8,0"))
    last = report["matches"][1]
    assert (status, last["rule"], last["counted"]) == (1, "tournament.unavailable", False)
    assert max(row["figures"]["scored"] for row in report["table"]) == 0


def test_the_third_yellow_over_three_matches_is_a_ban(tmp_path):
    booked = ending("Leith", "Porto", pieces="player H8 at 6,0 yellows 1")
    assert out(table(tmp_path, booked, booked)[1]) == []
    assert out(table(tmp_path, *[booked] * 3)[1]) == [("Leith", "number 8", "banned for 1 match")]


def test_an_unfinished_match_is_reported_and_not_counted(tmp_path):
    table(tmp_path, ending("A", "B", "1-0").replace("90:00", "80:00"))
    assert "round-9.match: play is not over" in cadsl("table", tmp_path).stdout


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (ending("A", "B").replace("away: B\n", ""), "does not name away"),
        (ending("A", "a"), "Two sides have one name"),
        (ending("A", "B", pieces="player H8 at 6,0 bookings 2"), "earlier matches leave 0"),
        (ending("A", "B", pieces='player H8 "X" at 6,0\nplayer H9 "X" at 7,0'), "have one name"),
    ],
)
def test_a_series_refuses_to_guess_who_is_who(tmp_path, second, words):
    with pytest.raises(InputError, match=words):
        table(tmp_path, ending("A", "B"), second)


def test_in_a_tournament_the_lay_off_roll_is_due():
    log = ending("A", "B", pieces="tournament: yes\nplayer H8 at 6,0 injuries 1").partition("\n")[2]
    assert [each.rule for each in verdict_of(log).pending if each.required] == [
        "tournament.lay-off"
    ]
    friendly = verdict_of(log.replace("tournament: yes\n", ""))
    assert "has not rolled for a lay-off" in friendly.notes[0]


def test_a_friendly_counts_in_the_table_and_leaves_nobody_out(tmp_path):
    friendly = FOUL.replace("half:", "tournament: no\nhalf:").replace("H8 rolls 6 2\n", "")
    status, report = table(tmp_path, friendly, friendly)
    assert (status, out(report), report["table"][0]["figures"]["drawn"]) == (0, [], 2)
    assert "tournament" not in str(report["matches"][1]["notes"])
    _, report = table(tmp_path, "tournament: yes\n" + ending("Leith", "Osaka"), friendly)
    assert "marked as a friendly" in report["matches"][1]["notes"][-1]


def started(*arguments):
    text = cadsl("new", *arguments).stdout
    return text, verdict_of(text.partition("\n")[2])


def test_two_teams_make_a_match_that_is_ready_for_the_roll_off():
    text, verdict = started("leith", "porto", "--official", "idris ingsund")
    assert "referee: leniency 2" in text
    assert (verdict.names["away"], verdict.names["H9"]) == ("Porto", "Nuno Ulvsund")
    assert [each.rule for each in verdict.pending if each.required] == ["roll-off"]


def test_a_sheet_that_names_no_bench_starts_its_first_of_each_kind(tmp_path):
    lines = (ROOT / "rules/counter-attack/cards/leith.csv").read_text().splitlines()
    rows = [line.split(",")[1:-1] for line in (lines[0], lines[12], *lines[1:12], *lines[13:])]
    (tmp_path / "us.csv").write_text("\n".join(map(";".join, rows)))
    text, _ = started(tmp_path / "us.csv", "porto")
    benched = [line.split()[1] for line in text.splitlines() if line.endswith(" bench")]
    assert benched[:5] == ["H2", "H13", "H14", "H15", "H16"]


def test_a_deck_is_drafted_or_dealt():
    _, drafted = started("--deck", "pool", "--header", "referee: leniency 3")
    assert {each.verb for each in drafted.pending} == {"draws"}
    text, dealt = started("--deck", "pool", "--deal", 1)
    assert len({dealt.names[f"{mark}{n}"] for mark in "HA" for n in range(1, 17)}) == 32
    assert text == started("--deck", "pool", "--deal", 1)[0]
    assert text != started("--deck", "pool", "--deal", 2)[0]


def test_the_next_match_leaves_out_the_unavailable_and_states_the_bookings(tmp_path):
    table(tmp_path, FOUL.replace("resilience 4", "resilience 4 yellows 1"))
    text, verdict = started("porto", "leith", "--after", tmp_path)
    assert "# Noa Galdanu is left out: banned for 1 match" in text
    assert "H4.at" not in verdict.facts
    assert verdict.facts["H13.at"] == started("porto", "leith")[1].facts["H4.at"] != "none"
    table(tmp_path, FOUL.replace("resilience 4", "resilience 4 yellows 1").replace("6 2", "1"))
    assert started("porto", "leith", "--after", tmp_path)[1].facts["A9.bookings"] == "1"


def test_new_never_overwrites_and_reports_what_the_rules_refuse(tmp_path):
    (tmp_path / "kept.match").write_text("a whole evening's play")
    with pytest.raises(InputError, match="Cannot write"):
        cadsl("new", "--out", tmp_path / "kept.match")
    assert (tmp_path / "kept.match").read_text() == "a whole evening's play"
    with pytest.raises(InputError, match="on its bench"):
        cadsl("new", "pool", "porto")


def test_cards_lists_the_sets_and_their_cards():
    sets = json.loads(cadsl("cards", "--json").stdout)["sets"]
    assert {each["name"]: each["kinds"] for each in sets}["pool"] == {"keeper": 8, "player": 56}
    assert cadsl("cards", "referees").stdout.splitlines()[1].split()[-2:] == ["referee", "2"]
