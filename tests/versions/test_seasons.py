"""From a vote to a season: adopting it, judging by its date, and releasing it."""

import json

import pytest

import cadsl
from aged_game import MENDED, THEN, AgedGame
from support import run_cadsl

SECOND = 'version second "Second" amends first from 2027-02\namend track because "Why.":\n'
ADOPT = "--as", "second", "--from", "2027-02"


def proposal(name, members, needs=""):
    return f'proposal {name} "{name.title()}" {needs}\namend track because "Why.":\n    {members}\n'


@pytest.fixture
def game(tmp_path, monkeypatch):
    return AgedGame(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    ("date", "version"),
    [
        ("", "second"),
        ("2027-02-01", "second"),
        ("2027-01-31", "first"),
        ("2027-01-31T19:30", "first"),
        ("20270131", "first"),
        ("Sunday 31 January 2027, 19:30", "first"),
        ("Jan 31st, 2027", "first"),
        ("31/01/2027", "first"),
        ("1/31/2027", "first"),
        ("05.06.2026", "first"),
        ("10/11/25", "first"),
        ("2026", "first"),
        ("March 2027", "second"),
    ],
)
def test_a_log_with_no_rules_gets_the_version_of_its_date(game, date, version):
    game.write("second", SECOND + "    param stride = 5")
    game.write("third", 'draft third "Third" amends second from 2027-02')
    verdict = game.judge("", date and f"date: {date}")
    assert verdict.version == version
    assert f"judged under {version}" in verdict.notes[0]
    assert "does not settle" not in verdict.notes[0]
    assert ("played before then, add the line 'rules: first'" in verdict.notes[0]) == (not date)


@pytest.mark.parametrize("date", ["01/03/2027", "2027", "last Friday"])
def test_a_date_that_settles_nothing_is_pointed_out(game, date):
    game.write("second", SECOND + "    param stride = 5")
    assert "does not settle" in game.judge("", f"date: {date}").notes[0]


def test_an_edit_after_a_release_changes_no_verdict_in_silence(game):
    game.write("second", SECOND + "    param stride = 5")
    assert game.run("release", "second").returncode == 0
    assert "already holds" in game.run("release").stdout
    pinned = f"rules: second@{game.judge('').hash}"
    path = game.write("second", SECOND + "    param stride = 4")
    assert "edited since it was released" in game.run("check").stderr
    for _ in range(2):  # also once the edit is released in its turn
        unpinned = game.judge("R1 run 5,0")
        assert (unpinned.verdict, unpinned.other_revisions[0].verdict) == ("illegal", "legal")
        assert pinned in unpinned.notes[-1]
        assert game.judge("R1 run 5,0", pinned).verdict == "legal"
        assert game.judge("R1 run 1,0").other_revisions == ()
        game.run("release")
    path.unlink()
    game.ship(MENDED)
    assert game.judge("R1 run 5,0", pinned).verdict == "legal"


def test_a_release_is_the_same_bytes_wherever_it_is_made(tmp_path, monkeypatch):
    made = []
    for name in "ab":
        (tmp_path / name).mkdir()
        made.append(AgedGame(tmp_path / name, monkeypatch).rules / "race/releases/0.1.zip")
    assert made[0].read_bytes() == made[1].read_bytes()


def test_an_adopted_season_stands_alone_and_passes_the_check(game, tmp_path):
    emitting = THEN.replace("runner.at = target", "runner.at = target\n        emit Ran(runner)")
    game.ship(emitting + "    switch wet:\n        yes: It rains.\n")
    texts = {
        "long": proposal("long", "param stride = 4\n    also: Long."),
        "longer": proposal("longer", "param stride = 5", "needs long"),
        "count": proposal("count", "on Ran(runner): tally += 1\n    also: Count."),
        "double": proposal("double", "# Twice over.\n    on Ran(runner): tally = tally * 2"),
    }
    files = [tmp_path / f"{name}.cadsl" for name in texts]
    for file, text in zip(files, texts.values(), strict=True):
        file.write_bytes(text.replace("\n", "\r\n").replace("    ", "\t").encode("utf-16"))
    done = game.run("adopt", "wet", *reversed(files), *ADOPT)
    assert 'example "Four squares are too far"' in done.stdout, done.stderr
    for file in files:
        file.unlink()
    assert cadsl.check(folders=[game.league]).faults == ()
    verdict = game.judge("R1 run 5,0\nclaim tally 2")
    assert (verdict.version, verdict.verdict) == ("second", "legal")
    (rule,) = cadsl.find_rules("track", folders=[game.league])
    assert all(said in rule.text for said in ("5 squares", "Long.", "Count.", "It rains."))


def test_an_adopted_proposal_does_not_count_twice(game):
    game.write("more", proposal("more", "function reach(r: Runner) -> Int = previous(r) + 1"))
    assert game.run("adopt", "more", *ADOPT).returncode == 0
    verdict = game.judge("R1 run 5,0", "with: more")
    assert verdict.verdict == "illegal"
    assert "has adopted more" in verdict.notes[-1]
    assert "already adopted" in game.run("adopt", "more", "--as", "x", "--from", "2028-01").stderr


def test_an_old_proposal_is_adopted_with_the_release_that_it_needs(game):
    game.write("edge", proposal("edge", "function bonus(runner: Runner) -> Int = 2"))
    game.ship(THEN.replace("bonus", "lead"))
    assert game.run("adopt", "edge", *ADOPT).returncode == 0
    assert (game.judge("R1 run 5,0").verdict, game.judge("").revision) == ("legal", "0.1")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["four", "five", *ADOPT], "collide"),
        (["wrong", *ADOPT], "this line is legal"),
        (["nothing", *ADOPT], "no overlay called 'nothing'"),
        (["four", "--as", "five", "--from", "2027-01"], "is taken"),
        (["four", "--as", "../x", "--from", "2027-01"], "cannot be called"),
        (["four", "--as", "x", "--from", "2027-02-30"], "no month or day"),
        (["four", *ADOPT, "--title", 'A "B"'], "no double quotes"),
    ],
)
def test_what_cannot_be_adopted_writes_nothing(game, arguments, words):
    game.write("four", proposal("four", "param stride = 4"))
    game.write("five", proposal("five", "param stride = 5"))
    example = 'example "Wrong":\n        runner R1 at 0,0\n        R1 run 1,0  # illegal'
    game.write("wrong", proposal("wrong", example))
    before = sorted(game.league.parent.rglob("*"))
    done = game.run("adopt", *arguments)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert sorted(game.league.parent.rglob("*")) == before


def test_counter_attack_goes_from_a_vote_to_a_pinned_log(tmp_path):
    league = "--rules-folder", tmp_path
    voted = "no-jackpot", "steal-on-nine", "persistent-fouling"
    done = run_cadsl("adopt", *voted, "--as", "season-8", "--from", "2027-01", *league)
    assert "A star beats any total" in done.stdout, done.stderr
    checked = run_cadsl("check", tmp_path)
    assert (checked.returncode, checked.stderr) == (0, "")
    log = run_cadsl("new", "--header", "date: 2027-01-09", *league).stdout
    verdict = json.loads(run_cadsl("replay", "--json", "-", *league, input=log).stdout)
    assert f"rules: season-8@{verdict['hash']}\n" in log
