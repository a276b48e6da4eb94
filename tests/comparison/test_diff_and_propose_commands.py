import csv
import io
import json

import pytest
from typer.testing import CliRunner

from cadsl.cli.app import build_app
from cadsl.faults import InputError
from comparison_support import TACKLE, bot_log, log_of

FLIP = log_of(TACKLE, "A4 rolls *\nH8 rolls 2")
STEAL = log_of(
    "player H8 at 0,0 pace 5 resilience 4\nplayer A4 at 0,2 tackling 5\nreferee: leniency 4",
    "ball: H8\nhome movement\nH8 move 0,1\nA4 rolls 3",
)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "flip.match").write_text(FLIP)
    (tmp_path / "steal.match").write_text(STEAL)


def cadsl(*arguments, status=0):
    arguments += ("--no-trial",) * (arguments[0] == "propose")  # it has tests of its own
    result = CliRunner().invoke(build_app(arguments[0]), arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


def as_json(*arguments, status=0):
    return json.loads(cadsl(*arguments, "--json", status=status))


def test_diff_tells_wording_from_logic():
    report = as_json("diff", "season-5", "season-6")
    rules = {each["rule"]: each for each in report["rules"]}
    assert report["incidents"] == []
    assert [name for name, each in rules.items() if not each["logic"]] == ["header.shot"]
    assert rules["duel"]["amendments"][0]["reason"] == "The jackpot: anything can happen."
    assert "tackle" in rules["duel"]["reaches"]
    assert as_json("diff", "season-7", "season-7")["rules"] == []


def test_diff_lists_only_incidents_that_differ():
    (incident,) = as_json("diff", "season-6", "season-5", ".", "--jobs", "1")["incidents"]
    keys = [incident[key] for key in ("file", "line", "kind", "rule")]
    assert keys == ["flip.match", 8, "different", "duel"]
    text = cadsl("diff", "season-6", "season-5", "flip.match", "--logic")
    assert "flip.match:8: A4 tackle: a different outcome" in text
    assert "+ die standard = 1 to 6\n" in text


@pytest.mark.thorough
def test_a_draft_changes_nothing_and_each_edit_counts_at_once(tmp_path):
    cadsl("draft", "steal", "--out", "idea.cadsl")
    file = tmp_path / "idea.cadsl"
    original = file.read_text()
    assert as_json("propose", "idea.cadsl", "steal.match")["in_play"] == 0
    for target, flips, steals in ((9, 0, "1/2"), (8, 1, "2/3")):
        file.write_text(original.replace("target = 10", f"target = {target}"))
        report = as_json("propose", "idea.cadsl", "steal.match")
        assert (report["in_play"], report["flips"]) == (1, flips)
        assert report["expected"]["Steals"]["after"] == steals
    with pytest.raises(InputError, match="one already"):
        cadsl("draft", "steal", "--out", "idea.cadsl")
    assert "target = 8" in file.read_text()


def test_a_league_keeps_its_own_rules(tmp_path, monkeypatch):
    folder = tmp_path / "league" / "counter-attack"
    folder.mkdir(parents=True)
    (folder / "season-8.cadsl").write_text(
        'draft season-8 "Next" amends season-7\n'
        'amend steal because "=1+1 <b>@all</b>":\n    param target = 8\n'
        'rule tea "Tea":\n    text:\n        At half time.\n'
    )
    report = as_json("diff", "season-7", "season-8", "steal.match", "--rules-folder", "league")
    assert [(each["rule"], each["kind"]) for each in report["rules"]] == [
        ("steal", "amended"),
        ("tea", "added"),
    ]
    assert [each["rule"] for each in report["incidents"]] == ["steal"]
    monkeypatch.setenv("CADSL_PATH", "league")
    rows = list(csv.DictReader(io.StringIO(cadsl("propose", "season-8", "steal.match", "--csv"))))
    assert rows[0]["reason"] == "'=1+1 <b>@all</b>"
    (steals,) = (row for row in rows if (row["row"], row["measure"]) == ("expected", "Steals"))
    assert (steals["before"], steals["change"]) == ("0.333333", "0.333333")
    posted = cadsl("propose", "season-8", "steal.match", "--markdown", "--full")
    assert "\\<b\\>@\u200ball\\</b\\>" in posted
    assert "| Steals | 0.333 | 0.667 | +0.333 | +0.333 |" in posted


def test_proposals_combine():
    joined = as_json("propose", "no-jackpot+steal-on-nine", ".", "--jobs", "1")
    assert joined == as_json("propose", "no-jackpot", "steal-on-nine", ".", "--jobs", "1")
    assert (joined["in_play"], joined["flips"], joined["matches"]) == (2, 1, 2)


def test_the_store_is_a_source_like_any_folder():
    cadsl("log", "add", "flip.match", "steal.match", "--db", "league.db")
    stored = as_json("propose", "no-jackpot", "store", "--db", "league.db", "--jobs", "2")
    files = as_json("propose", "no-jackpot", ".", "--jobs", "1")
    assert (stored["matches"], stored["flips"]) == (2, 1)
    assert stored["by_attribute"] == files["by_attribute"] != []


def test_the_report_reads_plainly():
    text = " ".join(cadsl("propose", "no-jackpot", "flip.match").split())
    assert "With the same choices and dice, 1 outcome flips, in 1 log." in text
    assert "Now: A4 wins the tackle" in text
    assert "Proposed: H8 beats A4's tackle" in text
    # Tackling 1 beats dribbling 6 only with a lone star: 11 ways in 144.
    assert "Tackle, by tackling 1" in text
    assert "Duels won (own) -7.6" in text


def test_a_log_that_cannot_be_used_is_counted_and_the_rest_are_compared(tmp_path):
    (tmp_path / "old.match").write_text(log_of(TACKLE, rules="season-5"))
    report = as_json("propose", "no-jackpot", ".", "absent.match", "--jobs", "1", status=2)
    assert (report["matches"], report["matches_skipped"], report["flips"]) == (2, 2, 1)
    assert "builds on season-6" in report["remarks"][0]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["diff", "season-5", "seson-6"], "Did you mean 'season-6'"),
        (["diff", "season-5", "season-6+season-7"], "both versions"),
        (["propose", "no-jackpot"], "nothing to test this on"),
        (["propose", "no-jackpot", ".", "--json", "--csv"], "Only one format"),
        (["draft", "stael"], "Did you mean 'steal'"),
    ],
)
def test_mistakes_are_explained(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        cadsl(*arguments)


def test_any_number_of_workers_gives_the_same_report(tmp_path):
    (tmp_path / "bots.match").write_text(bot_log(1, lines=200))
    arguments = "propose", "steal-on-nine", ".", "--jobs"
    report = as_json(*arguments, "1")
    assert report == as_json(*arguments, "3")
    assert (report["matches"], report["matches_by_bots"]) == (3, 1)
