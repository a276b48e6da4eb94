import re
from fractions import Fraction

import pytest
from markupsafe import Markup

import cadsl
from cadsl.logs import chain
from cadsl.publishing.reports import figures
from cadsl.publishing.reports.commentary import findings, steps
from cadsl.publishing.reports.luck import throws
from cadsl.publishing.reports.match import match_report
from cadsl.publishing.reports.moments import Course
from report_support import JACKPOT, MATCH, REPLAYS, RULED, html_of, record_of, source_of
from site_support import link_faults
from support import run_cadsl, shipped

INCIDENTS = sorted(
    path
    for folder in ("disputes", "d20-football", "counterstrike")
    for path in (REPLAYS / folder).glob("*.match")
    if "bots" not in path.name
)
MATCHES = [*REPLAYS.glob("league/02-*.match"), *REPLAYS.glob("[cd]*/*bots*.match")]
SHOT = """\
game: counter-attack
rules: season-5
player H9 at 14,0 shooting 5
keeper A1 at 18,0 saving 4 handling 4
ball: H9
H9 shoot 19,0
"""


def words_of(html):
    return Markup(re.sub(r"<(style|script|svg)\b.*?</\1>", " ", html, flags=re.S)).striptags()


@pytest.mark.parametrize("path", [*INCIDENTS, *MATCHES], ids=lambda path: path.stem)
def test_a_report_stands_alone_and_links_to_every_line(path):
    html, text, record = html_of(path), path.read_text("utf-8"), record_of(path)
    assert link_faults({"report.html": html.encode()}) == []
    assert not re.search(r"<(script|img)[^>]* src=|<link[^>]*stylesheet", html)
    written = {number for number, line in enumerate(text.splitlines(), 1) if line.strip()}
    assert written <= set(map(int, re.findall(r' id="L(\d+)"', html)))
    assert chain.head(text) in html
    assert record.rulebook.hash in html
    assert len(html.encode()) < 1_000_000


@pytest.mark.parametrize("path", MATCHES, ids=lambda path: path.stem)
def test_the_scorers_add_up_to_the_score(path):
    record = record_of(path)
    course = Course(record)
    points = [sum(moment.side == side for moment in course.of("point")) for side in record.sides]
    assert "-".join(map(str, points)) == record.verdict.facts["score"]
    assert 0 < sum(moment.scored for moment in course.of("attempt")) <= sum(points)
    assert "played by bots" in words_of(html_of(path))
    if course.odds:
        assert all(0 < moment.chance < 1 for moment in course.of("attempt"))


@pytest.mark.parametrize(
    ("dice", "scored"),
    [
        ("H9 rolls 6\nA1 rolls 1", True),
        ("H9 rolls 1", False),
        ("H9 rolls 3\nA1 rolls 4\nball rolls 1 1", False),
        ("", False),
    ],
)
def test_a_shot_has_the_same_exact_chance_however_its_dice_fell(dice, scored):
    # Shooting 5 beats saving 4 unless the keeper's die is the higher; a 1 misses.
    wins = sum(shot > 1 and shot + 5 > save + 4 for shot in range(1, 7) for save in range(1, 7))
    [shot] = Course(record_of(SHOT + dice)).of("attempt")
    assert (shot.chance, shot.scored, shot.at) == (Fraction(wins, 36), scored, (14, 0))


def test_a_chance_counts_only_what_the_shot_adds():
    level, ahead = (SHOT, SHOT.replace("ball:", "score: 2-1\nball:"))
    assert [m.chance for m in Course(record_of(ahead)).of("attempt")] == [
        m.chance for m in Course(record_of(level)).of("attempt")
    ]


def test_a_chance_that_needs_a_missing_attribute_is_unknown():
    record = record_of(SHOT.replace(" saving 4", "") + "H9 rolls 1\n")
    course = Course(record)
    assert [moment.chance for moment in course.of("attempt")] == [None]
    assert "without 1 whose chance is unknown" in [r.remark for r in figures.rows(record, course)]


def test_dice_luck_keeps_each_kind_of_die_apart():
    record = record_of(REPLAYS / "d20-football" / "bots-match.match")
    most, *others = throws(record)
    assert (most.die.name, most.par) == ("d20", Fraction(21, 2))
    assert others
    for kind in others:
        assert max(max(rolls, default=0) for rolls in kind.by_side.values()) <= 6


def test_breaches_claims_and_rulings_are_each_told_on_their_line():
    record = record_of(RULED)
    assert [(each.line, each.label) for each in findings(record)] == [
        (9, "True claim"),
        (10, "Ruling"),
        (13, "Ruling"),
        (14, "False claim"),
        (15, "Illegal"),
    ]
    told = {step.line: step for step in steps(record, RULED)}
    assert [line for line in told if told[line].lapsed] == [7, 8]
    assert (told[12].above, told[12].comment) == ([(11, "# Again.")], "# a long way")
    assert told[6].said[0].text == "Leith begins a movement phase."
    assert record.verdict.headline in words_of(html_of(RULED))


def test_a_position_with_no_play_has_a_report():
    assert "nothing has been played" in words_of(html_of(SHOT.removesuffix("H9 shoot 19,0\n")))


def test_a_report_carries_the_rules_of_its_own_season():
    new, old = html_of(JACKPOT), match_report(source_of(JACKPOT), shipped(), "season-5").html
    assert "Goal for Leith, scored by Ada Novak (H8)." in words_of(new)
    assert "Goal for" not in words_of(old)
    assert "The rules cited, as in season-5" in old


def test_every_version_declares_all_of_its_report():
    for game in shipped().library.games():
        usual = shipped().load(game)
        for name in [n for n, each in usual.editions.items() if each.kind == "version"]:
            assert shipped().load(game, name).program.reported == usual.program.reported, name


def test_the_command_reports_a_file_and_its_stored_copy_alike(tmp_path):
    db, out = tmp_path / "store.db", tmp_path / "report.html"
    assert run_cadsl("report", JACKPOT, "--out", out).returncode == 0
    assert out.read_text("utf-8") == html_of(JACKPOT)
    added = run_cadsl("log", "add", JACKPOT, "--db", db)
    stored = re.search(r"\b[0-9a-f]{8,16}\b", added.stdout)[0]
    assert run_cadsl("report", stored[:6], "--db", db, "--out", out).returncode == 0
    page = out.read_text("utf-8")
    assert chain.head(JACKPOT.read_text("utf-8")) in page
    assert cadsl.replay(JACKPOT).hash in page


@pytest.mark.parametrize(
    ("log", "out", "said"),
    [
        (SHOT, "in.match", "must end in .html"),
        (SHOT, "absent/out.html", "no such folder"),
        (SHOT + "H9 dances\n", "out.html", "in.match:7"),
    ],
)
def test_the_command_writes_nothing_if_it_cannot_report(tmp_path, log, out, said):
    (tmp_path / "in.match").write_text(log)
    done = run_cadsl("report", "in.match", "--out", out, cwd=tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"in.match": log}


def test_a_side_that_rolls_is_told_by_its_name_and_the_referee_by_his_title():
    told = " ".join(said for each in cadsl.replay(MATCH).story for said in each.sentences)
    assert "Home rolls for the roll-off" in told
    assert "The referee rolls" in told
    assert "Leith rolls for the roll-off" in words_of(html_of(MATCH))
