"""Pins resolve against releases, and a verdict says where another revision would differ."""

import json

import pytest

import cadsl
from aged_game import MENDED, THEN, AgedGame
from cadsl.versions import loader
from support import run_cadsl
from tiny_game import LOG

FAR = "R1 run 3,0"  # legal then, and illegal now
SWIFT = 'overlay swift "Swift"\namend track because "Why.":\n'


@pytest.fixture
def game(tmp_path, monkeypatch):
    return AgedGame(tmp_path, monkeypatch)


def test_an_unpinned_log_gets_todays_rules_and_is_told_of_the_correction(game):
    then = game.judge(FAR)
    game.ship(MENDED)
    now = game.judge(FAR)
    assert (then.verdict, now.verdict, now.revision) == ("legal", "illegal", None)
    (other,) = now.as_json()["other_revisions"]
    assert (other["rules"], other["verdict"]) == (f"first@{then.hash}", "legal")
    assert [each["name"] for each in other["corrections"]] == ["red-is-slow"]
    assert now.notes == (other["note"],)
    assert "a square too far" in other["note"]
    assert f"rules: first@{then.hash}" in other["note"]


def test_a_pinned_log_gets_its_release_and_is_told_of_today(game):
    pin = game.judge(FAR).hash
    game.ship(MENDED)
    for written in (pin, pin[:8], "0.1"):
        for verdict in (
            game.judge(FAR, f"rules: first@{written}"),
            game.judge(FAR, rules=f"first@{written}"),
        ):
            assert (verdict.verdict, verdict.revision, verdict.hash) == ("legal", "0.1", pin)
            (other,) = verdict.other_revisions
            assert (other.revision, other.verdict, other.line) == (None, "illegal", 5)
            assert other.corrections[0].name == "red-is-slow"
    assert game.judge(FAR, f"rules: first@{pin}", rules="first").verdict == "illegal"
    for wrong in (pin[:7], "0" * 16, "0.9", ""):
        with pytest.raises(cadsl.InputError, match="is pinned to"):
            game.judge(FAR, f"rules: first@{wrong}")


def test_a_log_that_both_judge_alike_is_told_nothing(game):
    game.ship(MENDED)
    assert (
        game.judge("R1 run 1,0").notes == game.judge("R1 run 1,0", "rules: first@0.1").notes == ()
    )


def test_a_log_is_played_once_unless_it_passes_a_mark(game, monkeypatch):
    game.ship(MENDED)
    monkeypatch.setattr("cadsl.judging.revisions.judge_again", None)
    assert game.judge("B1 run 5,6").verdict == "legal"


def test_a_pin_with_a_leagues_file_is_searched_for_once(game, monkeypatch):
    game.write("swift", SWIFT + "    param stride = 5")
    headers = f"rules: first@{game.judge('', 'with: swift').hash}\nwith: swift"
    game.ship(MENDED)
    assert game.judge("R1 run 5,0", headers).revision == "0.1"
    monkeypatch.setattr(loader, "parse_game", None)
    assert game.judge("R1 run 5,0", headers).verdict == "legal"


def test_a_stored_match_keeps_its_rules_and_is_told_of_today(game, tmp_path):
    def stored(headers):
        (log := tmp_path / "a.match").write_text(f"{headers}\n{LOG}{FAR}\n", "utf-8")
        return json.loads(game.run("log", "add", "--json", *store, log).stdout)["id"]

    store = "--db", tmp_path / "store.db"
    ids = [stored("")]
    game.ship(MENDED)
    ids.append(stored("rules: first@0.1"))
    game.write("second", 'version second "Second" amends first from 2020-01')
    for each in ids:
        verdict = json.loads(game.run("replay", "--json", *store, each).stdout)
        assert (verdict["verdict"], verdict["version"]) == ("legal", "first")
        assert verdict["other_revisions"][0]["corrections"][0]["name"] == "red-is-slow"
    assert run_cadsl("log", "verify", "--replay", *store).returncode == 0


def test_a_damaged_release_is_named(game):
    archive = game.rules / "race/releases/0.1.zip"
    archive.write_bytes(archive.read_bytes()[:-30])
    with pytest.raises(cadsl.InputError, match=r"0\.1\.zip: This is not a whole release"):
        game.judge(FAR, "rules: first@0.1")


RENAMED = THEN.replace("bonus", "edge")
UNUSED = THEN.replace("stride + bonus(runner)", 'stride + (if runner.side == "red" then 0 else 1)')
MOVED = (
    THEN.replace("    param stride = 3\n", "")
    .replace("{stride}", "some")
    .replace("= stride +", "= pace.stride +")
    + 'rule pace "Pace":\n    text: Pace.\n    param stride = 3\n'
)
CLEARED = THEN.replace("tally: Int = 0", "tally: Int = 0 until Ran")
BONUS = "    function bonus(runner: Runner) -> Int = 2"
COUNT = """\
    verb run(runner: Runner, target: Square) in moves:
        tally = 1
        emit Ran(runner)
"""


@pytest.mark.parametrize(
    ("today", "members", "play", "why"),
    [
        (RENAMED, BONUS, "R1 run 5,0", "moved or removed"),
        (UNUSED, BONUS, "R1 run 5,0", "no longer used"),
        (MOVED, "    param stride = 5", "R1 run 5,0", "moved or removed"),
        (MENDED, BONUS, "R1 run 5,0", "since been corrected (red-is-slow)"),
        (CLEARED, COUNT, "R1 run 9,0\nclaim tally 1", "It sets 'tally'"),
        (RENAMED, "    fact extra = bonus(first(all-pieces()))", "claim extra 0", "bonus"),
    ],
    ids=["renamed", "unused", "moved", "corrected", "cleared", "called"],
)
def test_a_file_that_does_not_fit_gets_its_release(game, today, members, play, why):
    game.write("swift", SWIFT + members)
    then = game.judge(play, "with: swift")
    game.ship(today)
    now = game.judge(play, "with: swift")
    assert (now.verdict, now.hash, now.revision) == ("legal", then.hash, "0.1")
    assert "swift.cadsl does not fit" in now.notes[0]
    assert game.judge("").revision is None
    checked = game.run("check")
    assert checked.returncode == 0
    assert why in checked.stderr


def test_a_file_that_fits_gets_todays_corrections(game):
    game.write("swift", SWIFT + "    param stride = 5")
    game.ship(MENDED)
    verdict = game.judge("R1 run 5,0", "with: swift")
    assert (verdict.verdict, verdict.revision) == ("illegal", None)
    assert verdict.other_revisions[0].corrections[0].name == "red-is-slow"
    assert game.run("check").stderr == ""


def test_a_file_that_only_seems_to_fit_is_judged_by_both(game):
    game.write("swift", SWIFT + "    fact extra = bonus(first(all-pieces()))")
    game.ship(
        THEN.replace("then 0 else 1", "then 1 else 2").replace("stride + b", "stride - 1 + b")
    )
    verdict = game.judge("claim extra 0", "with: swift")
    assert [verdict.verdict, verdict.other_revisions[0].verdict] == ["false-claim", "legal"]


@pytest.mark.parametrize(
    "text",
    [
        SWIFT + BONUS + "\n    on Ran(runner): tally = 1",
        SWIFT
        + MENDED[MENDED.index("    function bonus") : MENDED.index("    correction")]
        .replace("        rely on red-is-slow\n", "")
        .replace("-1", "2"),
        "# written for: first@0123456789abcdef\n" + SWIFT + BONUS,
    ],
    ids=["new syntax", "copied from today", "marked"],
)
def test_a_file_written_for_today_gets_todays(game, text):
    game.ship(MENDED)
    game.write("swift", text)
    verdict = game.judge("R1 run 5,0", "with: swift")
    assert (verdict.verdict, verdict.revision) == ("legal", None)


def test_a_draft_says_what_it_is_written_for(game):
    game.ship(MENDED)
    path = game.write("swift", "").with_name("mine.cadsl")
    path.with_name("swift.cadsl").unlink()
    game.run("draft", "track", "--out", path)
    assert f"# written for: first@{game.judge('').hash}" in path.read_text("utf-8")


def test_an_old_file_and_one_that_needs_today_are_refused_together(game):
    game.write("swift", SWIFT + BONUS)
    game.ship(RENAMED, new='overlay new "New"')
    with pytest.raises(cadsl.InputError, match=r"swift\.cadsl:3.*written for release 0\.1"):
        game.judge("", "with: swift, new")


def test_a_league_keeps_a_name_that_ships_later(game):
    game.write("swift", SWIFT + "    param stride = 5")
    game.ship(THEN, swift=SWIFT + "    param stride = 1")
    assert game.judge("R1 run 5,0", "with: swift").verdict == "legal"
    game.write("old", 'overlay old "Ours"')
    with pytest.raises(cadsl.InputError, match="also declared"):
        game.judge("")
