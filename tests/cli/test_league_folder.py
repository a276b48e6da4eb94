"""A league run from a results sheet and from its folder."""

import csv
import io
import json
import shutil
from collections import Counter
from itertools import combinations

import pytest

from cadsl.board.api import BoardApi
from cadsl.browser.packs import league_files
from cadsl.league.names import is_near, name_key
from cadsl.records.memory import MemoryStore
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl.writing import create
from support import ROOT, run_cadsl

INPUTS = ROOT / "tests" / "cli" / "leagues"
HEADING = "Round,Date,Home,Away,Score,Scorers,Cards,Injuries,Walkover,Deduction,Log\n"


def table(*arguments, cwd="."):
    done = run_cadsl("table", *arguments, "--json", cwd=cwd)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def sheet(folder, text):
    (folder / "results.csv").write_text(text, "utf-8")
    return folder / "results.csv"


def points(report):
    return {row["side"]: row["figures"]["points"] for row in report["table"]}


def out(report):
    return {each["name"]: each["why"] for each in report["unavailable"]}


@pytest.mark.parametrize("score", ["2-1", "2 \u2013 1", "2:1", "'2-1", '="2-1"'])
def test_a_sheet_needs_only_home_away_and_score(tmp_path, score):
    text = f"Winter league\n\nHome;Away;Score\nOwls;Foxes;{score}\nFOXES;Hares;\n"
    report = table(sheet(tmp_path, text))
    assert list(points(report).items()) == [("Owls", 3), ("Hares", 0), ("Foxes", 0)]
    assert [each["sides"]["away"] for each in report["fixtures"]] == ["Hares"]


@pytest.mark.parametrize("score", ["02-Jan", "Feb-01", "01/02/2026", "2026-02-01", "46054", "2:01"])
def test_a_score_that_became_a_date_is_refused_by_name(tmp_path, score):
    done = run_cadsl("table", sheet(tmp_path, f"home,away,score\nOwls,Foxes,{score}\n"))
    assert done.returncode == 2
    assert (
        f"Row 2: a spreadsheet has turned the score into a date or a time, '{score}'" in done.stderr
    )


def test_cards_and_injuries_follow_the_dates_and_the_rules(tmp_path):
    rows = """3,2026-09-19,Owls,Stags,0-0,,o vale Y,,,,
1,2026-09-05,Owls,Foxes,3-1,"Owls: Pat O'Vale 12', 40', og",Pat O'Vale (yellow),Moor (Owls) 3,,,
2,2026-09-12,Hares,Owls,0-1,O'Vale (pen),"PAT O\u2019VALE yellow; Ried (Hares) red",,,,
""".replace("o vale", "Pat O Vale")
    report = table(sheet(tmp_path, HEADING + rows))
    assert out(report) == {
        "Pat O'Vale": "banned for 1 match",
        "Moor": "injured for 1 match",
        "Ried": "banned for 1 match",
    }
    later = sheet(tmp_path, HEADING + rows + "4,2026-09-26,Owls,Hares,1-0,O'Vale,,,,,\n")
    last = table(later)["matches"][-1]
    assert (last["line"], last["rule"], last["counted"]) == (5, "tournament.unavailable", False)
    assert last["reason"].startswith("Pat O'Vale is banned")


def test_entries_are_read_as_people_write_them(tmp_path):
    text = """Home,Away,Score,Goalscorers,Home yellows,Card,Sent off
Ayr & Co,Owls,7-0,"Ayr & Co: Vale hat-trick, Moor 2 (1 pen), og x2",Vale and Moor,,
Ayr and Co,Owls,0-0,,"Vale
Moor","Owls: Ried sent off
Pell red card",Lund (Owls)
AYR&CO,Hares,0-0,,Vale,Moor booked,
"""
    report = table(sheet(tmp_path, text))
    assert (points(report), report["notes"]) == ({"Ayr & Co": 5, "Hares": 1, "Owls": 1}, [])
    assert out(report) == dict.fromkeys(
        ["Vale", "Moor", "Ried", "Pell", "Lund"], "banned for 1 match"
    )


def test_a_count_in_place_of_names_is_passed_over_with_a_note(tmp_path):
    text = "Home,Away,Score,Home reds,Deduction\nOwls,Foxes,1-0,0,0\nOwls,Hares,1-0,1,0\n"
    report = table(sheet(tmp_path, text))
    [note] = report["notes"]
    assert (points(report)["Owls"], "3:4: a number names nobody" in note) == (6, True)


def test_a_club_whose_name_ends_in_a_number_loses_the_points_given(tmp_path):
    rows = "1,,Jarrow 1904,Owls,,,,,Jarrow: no show,,\n,,,,,,,,,jarrow 1904 2: unpaid,\n"
    report = table(sheet(tmp_path, HEADING + rows))
    assert points(report) == {"Jarrow 1904": 1, "Owls": 0}
    assert "Jarrow 1904 has 2 points deducted: unpaid." in report["notes"]


def test_a_postponed_match_is_a_fixture_until_it_has_a_new_row(tmp_path):
    rows = "1,2026-09-05,Owls,Foxes,P\u2013P\n,,Hares,Stags,ppd\n2,2026-09-12,Owls,Foxes,1-0\n"
    report = table(sheet(tmp_path, HEADING + rows + ",,Stags,Hares,0-0\n"))
    [fixture] = report["fixtures"]
    assert (fixture["sides"]["home"], fixture["postponed"], report["notes"]) == ("Hares", True, [])


def test_a_name_that_the_teams_do_not_list_is_pointed_out(tmp_path):
    (tmp_path / "league.toml").write_text("")
    (tmp_path / "teams.csv").write_text("Team,Name\nOwls,Bob Smith\nRed Foxes,Pat Vale\n")
    sheet(tmp_path, HEADING + "1,,Owls,The Reds,1-0,,Owls: Smyth red\n")
    team, player = table(cwd=tmp_path)["notes"]
    assert "'The Reds' is not listed" in team
    assert "'Smyth' may be 'Bob Smith'" in player
    sheet(tmp_path, HEADING + "1,,Owls,Foxes,0-1,Vale\n")
    assert "Is 'Foxes' the team 'Red Foxes'?" in run_cadsl("table", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("row", "note", "teams"),
    [
        ("text,name,1-6", "only describes the columns", 1),
        ("(club),-,[hexes]", "only describes the columns", 1),
        ("Total,,20", "is a summary row", 1),
        ("as registered,in full,how fast", "has only this row", 2),
    ],
)
def test_a_row_that_is_no_player_never_becomes_a_team_in_silence(tmp_path, row, note, teams):
    (tmp_path / "league.toml").write_text("")
    players = "".join(f"Owls,{name},4\n" for name in ("Ash", "Birch", "Cole", "Dunn", "Eady"))
    (tmp_path / "teams.csv").write_text(f"Team,Name,Pace\n{row}\n{players}")
    sheet(tmp_path, HEADING)
    report = table(cwd=tmp_path)
    assert (len(report["table"]), [note in each for each in report["notes"]]) == (teams, [True])


def test_walkovers_and_deductions_are_entries_with_reasons(tmp_path):
    rows = "1,,Owls,Foxes,w/o,,,,Foxes: no show,,\n2,,Owls,Hares,1-0,,,,,Owls -1 (late),\n"
    report = table(sheet(tmp_path, HEADING + rows + ",,,,,,,,,Hares 2 points: unpaid,\n"))
    assert points(report) == {"Foxes": 3, "Owls": 2, "Hares": -2}
    assert len(report["matches"]) == 2
    assert "Hares has 2 points deducted: unpaid." in report["notes"]
    posted = run_cadsl("table", tmp_path / "results.csv", "--markdown").stdout
    assert "- Hares has 2 points deducted: unpaid." in posted


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("1,,Owls,Foxes,,,,,Foxes did not come,,", "cannot tell whom"),
        ("1,,Owls,Foxes,1-0,,,,,Owls 3,", "gives no reason"),
        ("1,,Owls,Foxes,1-0,Vale,,,,,", "which team 'Vale' plays for"),
        ("1,,Owls,Foxes,1-0,,Vale (Owls),,,,", "cannot read 'Vale'"),
        ("1,,Owls,Foxes,1-0,Vale (Owls) 2,,,,,", "do not fit its score"),
        ("1,,Owls,Foxes,,,Vale (Owls) red,,,,", "has no score"),
        ("1,,Owls,Foxes,1-0,Vale (Owls); og,,,,,", "More goals are listed"),
        ("1,,Owls,Foxes,1-0,Owls: Vale (header),,,,,", "cannot read '(header)'"),
        ("1,,Owls,Foxes,1-0,,Owls: Vale yellow Moor red,,,,", "cannot read 'Vale yellow Moor red'"),
        ("1,,Owls 04,Foxes,1-0,,,,,Owls 04: late,", "cannot tell whom"),
        ("1,,Owls,,1-0,,,,,,", "'away' is empty"),
        ("1,,Owls,owls,1-0,,,,,,", "Two sides have one name"),
        ("1,,Owls,Foxes,1-0,,,,,,absent", "no such file"),
        ("1,,Owls,Foxes,2-0,,,,,,played", "the score is 2-0, but its log"),
        ("1,,Owls,Hares,1-0,,,,,,played", "away is Hares, but its log"),
        ("1,,Owls,Foxes,1-0,,Pat Vale (Owls) red,,,,played", "has it otherwise for Pat Vale"),
    ],
)
def test_a_row_is_never_guessed_at(tmp_path, row, words):
    shutil.copy(INPUTS / "order" / "round-2.match", tmp_path / "played.match")
    done = run_cadsl("table", sheet(tmp_path, HEADING + row))
    assert done.returncode in (1, 2)
    assert words in done.stdout + done.stderr
    assert "results.csv:2" in done.stdout + done.stderr


def test_a_match_counts_once_as_a_row_a_log_or_a_copy(tmp_path):
    shutil.copy(INPUTS / "order" / "round-2.match", tmp_path / "played.match")
    row = "1,,Owls,Foxes,1-0,,Pat Vale (Owls) yellow,,,Foxes 1: late,played\n"
    report = table(sheet(tmp_path, HEADING + row * 2), tmp_path / "played.match")
    assert (points(report), len(out(report))) == ({"Owls": 3, "Foxes": -1}, 1)
    report = table(sheet(tmp_path, "home,away,score\nOwls,Foxes,1-0"), tmp_path / "played.match")
    assert points(report)["Owls"] == 3
    report = table(INPUTS / "copied-log")
    assert (points(report)["Owls"], "counts once" in report["notes"][0]) == (3, True)


def test_the_store_gives_the_folders_order_and_counts_a_match_once(tmp_path):
    text = (INPUTS / "order" / "round-2.match").read_text("utf-8")
    (tmp_path / "again.match").write_text(f"# agreed\n{text}", "utf-8")
    db = ("--db", tmp_path / "store.db")
    run_cadsl("log", "add", ".", tmp_path / "again.match", *db, cwd=INPUTS / "order")
    for names in (["store"], ["store", INPUTS / "order"]):
        report = table(*names, *db)
        assert (points(report)["Owls"], out(report)) == (6, {})


def test_one_name_is_one_player_and_a_near_miss_is_a_warning():
    assert table(INPUTS / "apostrophe")["matches"][1]["rule"] == "tournament.unavailable"
    [warning] = table(INPUTS / "misspelt-name")["notes"]
    assert "'Sam Hartbey' may be 'Sam Hartby'" in warning
    assert name_key("Bjørn D\u2019Éa-Ray") == name_key("bjorn dea ray")
    assert not is_near("Team A", "Team B")
    assert "round-2.match.txt" in table(INPUTS / "txt-suffix")["notes"][0]


def test_a_team_is_named_by_its_sheet_and_its_banned_player_sits_out():
    teams = ("elm-park.csv", "brent-rovers.csv")
    text = run_cadsl("new", *teams, "--after", "played", cwd=INPUTS / "team-name").stdout
    assert "away: Brent Rovers\n" in text
    assert "# Joe Fairman is left out" in text


def test_names_stay_text_in_a_spreadsheet_and_a_chat(tmp_path):
    results = sheet(tmp_path, "home,away,score\n=1+1,@everyone|é,0-1\n")
    printed = run_cadsl("table", results, "--csv").stdout
    rows = list(csv.reader(io.StringIO(printed)))
    assert [row[1] for row in rows[1:]] == ["'@everyone|é", "'=1+1"]
    assert (printed[0], rows[2][-2]) == ("\ufeff", "-1")
    run_cadsl("table", results, "--csv", "--out", tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text("utf-8") == printed
    assert "| @\u200beveryone\\|é |" in run_cadsl("table", results, "--markdown").stdout


TWO_POINTS = """proposal two-points "Two points for a win"

amend tournament.table because "As it was in our day.":
    param win = 2
"""


def independent_count(results):
    """By side: played, scored, conceded and points. A win is worth two from 2027."""
    count = Counter()
    for date, home, away, ours, theirs in results:
        for side, scored, conceded in ((home, ours, theirs), (away, theirs, ours)):
            win = 3 if date < "2027" else 2
            earned = win if scored > conceded else int(scored == conceded)
            figures = {"played": 1, "scored": scored, "conceded": conceded, "points": earned}
            count.update({(side, name): figure for name, figure in figures.items()})
    return count


def test_a_season_from_the_new_folder_to_the_site(tmp_path):
    league = tmp_path / "winter-league"
    assert run_cadsl("league", "new", league).returncode == 0

    def cadsl(*arguments, cwd=league):
        done = run_cadsl(*arguments, cwd=cwd)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert len(table(cwd=league)["fixtures"]) == 3
    assert run_cadsl("league", "new", league).returncode == 2
    started = cadsl("new", "porto", "bergen", cwd=league / "logs")
    assert "# Noa Galdanu is left out" in started
    assert "tournament: yes" in started

    full = min((ROOT / "replays" / "league").iterdir())
    unnamed = full.read_text("utf-8").replace("rules: season-7\n", "")  # its row's date decides
    (league / "logs" / "opener.match").write_text(unnamed, "utf-8")
    score = json.loads(cadsl("replay", full, "--json"))["facts"]["score"]
    pairs = list(combinations(["Leith", "Porto", "Bergen", "Lagos", "Osaka", "Quito"], 2))
    results = [("2026-09-01", *pairs[0], *map(int, score.split("-")))]
    results += [(f"2026-10-{n:02}", *pair, n % 4, n % 3) for n, pair in enumerate(pairs[1:], 1)]

    def enter_and_compare():
        rows = [f",{date},{home},{away},{a}-{b},,,,,," for date, home, away, a, b in results]
        sheet(league, HEADING + rows[0] + "opener\n" + "\n".join(rows[1:]))
        report, count = table(cwd=league), independent_count(results)
        found = {(row["side"], n): f for row in report["table"] for n, f in row["figures"].items()}
        assert {key: found[key] for key in count} == count
        merit = [
            (count[s, "points"], count[s, "scored"] - count[s, "conceded"], count[s, "scored"])
            for s in points(report)
        ]
        assert (merit, report["notes"]) == (sorted(merit, reverse=True), [])

    enter_and_compare()
    dispute = "disputes/was-it-stolen.match"
    assert "Noa Galdanu" in cadsl("replay", dispute)
    assert cadsl("link", dispute).startswith("https://example.org/league/")
    (league / "rules" / "two-points.cadsl").write_text(TWO_POINTS)
    done = run_cadsl("propose", "two-points", "--jobs", 1, cwd=league)
    assert (done.returncode, "Two points for a win" in done.stdout) == (0, True)
    assert "cadsl table --with two-points" in done.stderr
    assert "It changes the league's table" in " ".join(done.stdout.split())
    assert "cadsl release season-8\n" in cadsl(
        "adopt", "two-points", "--as", "season-8", "--from", "2027-01"
    )
    with (league / "results.csv").open("a") as file:
        file.write("\n,2026-12-31,Porto,Leith\n,2027-01-01,Leith,Porto\n")
    assert "\nrules: season-7@" in cadsl("new", "porto", "leith")
    assert "\nrules: season-8@" in cadsl("new", "leith", "porto")
    assert "\nrules: season-7@" in cadsl("new", "--header", "date: 2026-12-01")
    cadsl("release")
    assert list((league / "rules" / "releases").iterdir())
    assert "worth 2 points" in cadsl("rule", "tournament.table")
    results += [(f"2027-02-{n:02}", b, a, n % 3, n % 2) for n, (a, b) in enumerate(pairs, 1)]
    enter_and_compare()

    with (league / "results.csv").open("a") as file:
        file.write("\n,2027-03-01,Leith,<b>Ayr,1-0,Ulvsund,Ulvsund red,,,,\n,,Porto,Leith,,,,,,,\n")
    cadsl("site", "--jobs", 1)
    front = (league / "site" / "index.html").read_text("utf-8")
    for words in ("Winter League", "season-8/rules/tournament.ban.html", "Was the ball stolen?"):
        assert words in front
    assert ("&lt;b&gt;Ayr" in front, "<b>Ayr" in front, "About the league" in front) == (1, 0, 1)
    assert (league / "site" / "counter-attack" / "season-7").is_dir()
    team = (league / "site" / "teams" / "leith.html").read_text("utf-8")
    assert "banned for 1 match" in team
    assert "../matches/opener.html" in team


def test_a_leagues_overlays_are_in_force_wherever_no_rules_are_named(tmp_path):
    run_cadsl("league", "new", tmp_path)
    (tmp_path / "rules" / "ours.cadsl").write_text(TWO_POINTS.replace("proposal", "overlay"))
    report = table(cwd=tmp_path)
    assert (points(report)["Leith"], "not in force" in report["notes"][-1]) == (3, True)

    settings = tmp_path / "league.toml"
    plain = settings.read_text("utf-8")
    settings.write_text(plain.replace("overlays = []", 'overlays = ["two-pints"]'))
    dispute, db = "disputes/was-it-stolen.match", ("--db", tmp_path / "store.db")
    for command in (["table"], ["replay", dispute]):
        assert run_cadsl(*command, cwd=tmp_path).stderr.startswith("league.toml: ")

    settings.write_text(plain.replace("overlays = []", 'overlays = ["Two points"]'))
    assert points(table(cwd=tmp_path))["Leith"] == 2
    assert points(table("--rules", "season-7", cwd=tmp_path))["Leith"] == 3
    assert "worth 2 points" in run_cadsl("rule", "tournament.table", cwd=tmp_path).stdout
    assert "\nwith: two-points\n" in run_cadsl("new", "porto", "bergen", cwd=tmp_path).stdout
    verdict = json.loads(run_cadsl("replay", dispute, "--json", cwd=tmp_path).stdout)
    assert verdict["overlays"] == ["two-points"]

    run_cadsl("log", "add", dispute, *db, cwd=tmp_path)
    settings.write_text(plain)
    stored = json.loads(run_cadsl("replay", "store", *db, "--json", cwd=tmp_path).stdout)
    assert stored["hash"] == verdict["hash"]


def test_the_board_starts_a_leagues_match_without_those_who_are_out(tmp_path):
    league = tmp_path / "league"
    run_cadsl("league", "new", league)
    for path in (league / "teams.csv", league / "results.csv"):
        path.write_text(path.read_text("utf-8").replace("Porto", "Évora & Co"), "utf-8")
    loader = Loader(Library([league]))
    for name, content in league_files(loader).items():
        create(tmp_path / name, content)

    def start(loader):
        board = BoardApi(MemoryStore(), loader)
        cards = board.ask("GET", "/games/counter-attack").body["cards"]
        assert ("Évora & Co" in cards, "Bergen" in cards, "bergen" in cards) == (1, 1, 0)
        teams = {"teams": ["Évora & Co", "Bergen"]}
        return board.ask("POST", "/games/counter-attack/fixtures/0", teams).body["text"]

    served = start(loader)
    assert served.partition("\n# Next")[0] in run_cadsl("new", "evora", "bergen", cwd=league).stdout
    for line in ("round: 2", "tournament: yes", "# Noa Galdanu is left out"):
        assert f"\n{line}" in served
    assert "'Évora & Co'?" in run_cadsl("new", "Évora & Ko", "bergen", cwd=league).stderr
    published = start(Loader(Library([tmp_path / "leagues" / "own"])))
    assert published.partition("\n\n")[0] == served.partition("\n\n")[0].replace("\nround: 2", "")
