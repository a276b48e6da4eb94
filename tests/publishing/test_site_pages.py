"""What a site holds, read as text. test_site_in_browser.py uses it as a reader would."""

import os
import re

import pytest
from markupsafe import Markup, escape

from cadsl.faults import InputError
from cadsl.publishing.reports.page import Report
from cadsl.publishing.sections import Section
from cadsl.publishing.urls import slug
from cadsl.publishing.word_diff import word_diff
from site_support import LOG, MARKUP, destination, link_faults, site_of, write_league
from support import run_cadsl


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    game = write_league(tmp_path_factory.mktemp("league"))
    return site_of(game, [game / "far.match"]).files


def main_of(files, path):
    return re.search(r"<main.*</main>", files[f"race/{path}"].decode(), re.S)[0]


def words_of(files, path):
    return Markup(main_of(files, path)).striptags()


def read_tree(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_every_link_leads_somewhere(files):
    assert link_faults(files) == []


@pytest.mark.parametrize(
    "html",
    [
        '<a href="b.html">',
        '<a href="#b">',
        '<a href="a.html#b">',
        '<a href="/a.html">',
        '<img src="https://example.org/a.png">',
        '<p id="b"><p id="b">',
    ],
)
def test_the_check_of_links_can_fail(html):
    assert len(link_faults({"a.html": html.encode()})) == 1


def test_markup_stays_text_in_pages_pictures_and_scripts(files):
    texts = {name: files[name].decode() for name in files if not name.endswith(".png")}
    assert [name for name, text in texts.items() if "<img src=x" in text] == []
    assert escape(MARKUP) in texts["index.html"]
    assert "\\u003cimg src=x" in texts["race/second/search.js"]
    assert any("&lt;img src=x" in texts[name] for name in texts if name.endswith(".svg"))


def test_each_version_shows_its_own_numbers(files):
    for version, stride in {"first": 3, "second": 4, "third": 4, "second_sprint": 9}.items():
        assert f"Runners go up to {stride} squares." in words_of(
            files, f"{version}/rules/track.html"
        )
        assert f"Up to {stride} squares" in words_of(files, f"{version}/glossary.html")
        assert f"up to {stride} squares" in words_of(files, f"{version}/quick-guide.html")


def test_what_changed_gives_words_and_reasons(files):
    page = main_of(files, "second/changes.html")
    assert "<del>3</del> <ins>4</ins> squares." in page
    assert "Races were slow." in page
    assert "Nobody jumped." in page
    assert re.findall(r'id="rule-(.*?)"', page) == ["track", "hurdle"]


def test_only_a_changed_rule_has_a_badge(files):
    assert "Changed in Second" in words_of(files, "second/rules/track.html")
    assert "New in Third" in words_of(files, "third/rules/rest.long.html")
    assert "Changed in" not in words_of(files, "second/rules/rest.html")
    assert "Changed in" not in words_of(files, "third/rules/track.html")


def test_a_history_also_looks_forward(files):
    history = words_of(files, "first/rules/track.html").partition("History")[2]
    assert re.search("Second.*May 2024.*Races were slow.*Sprint.*Why not", history)


def test_a_repealed_rule_keeps_its_address(files):
    for version in ("second", "third"):
        page = words_of(files, f"{version}/rules/hurdle.html")
        assert re.search("Hurdles.*repealed this rule.*Nobody jumped", page)


def test_every_page_of_a_draft_or_a_proposal_says_so(files):
    for name in files:
        if re.fullmatch(r"race/\w+/.*\.html", name) and destination(files, name) == name:
            marks = re.findall(r"<b>(Draft|Proposal)\.</b>", files[name].decode())
            version = name.split("/")[1]
            assert marks == {"third": ["Draft"], "second_sprint": ["Proposal"]}.get(version, [])


def test_a_league_says_which_version_is_in_force(tmp_path, files):
    assert "The current rules are Second" in words_of(files, "first/index.html")
    game = write_league(tmp_path)
    files = site_of(game, current=["first"]).files
    assert "The current rules" not in words_of(files, "first/index.html")
    assert "The current rules are First" in words_of(files, "second/index.html")
    assert b'href="race/first/index.html"' in files["index.html"]
    with pytest.raises(InputError, match="version called 'third'"):
        site_of(game, current=["third"])


def test_a_proposal_has_pages_only_for_what_it_changes(files):
    folder = "race/second_sprint/"
    pages = [name for name in files if name.startswith(folder)]
    own = {name.removeprefix(folder) for name in pages if destination(files, name) == name}
    assert {name for name in own if not name.startswith("chapters/")} == {
        *("index.html", "changes.html", "rules/track.html", "glossary.html", "quick-guide.html")
    }
    assert destination(files, f"{folder}rules/rest.html") == "race/second/rules/rest.html"
    assert len(files[f"{folder}rules/rest.html"]) < 600


def test_a_league_names_the_editions_that_it_plays(tmp_path):
    def folders(files):
        return {name.split("/")[1] for name in files if name.endswith("/board.html")}

    game = write_league(tmp_path)
    files = site_of(game, editions=["first", "sprint"]).files
    assert (folders(files), link_faults(files)) == ({"first", "first_sprint"}, [])
    assert "A runner on" in words_of(files, "first_sprint/rules/rest.html")
    files = site_of(game, editions=["second"]).files
    assert (folders(files), link_faults(files)) == ({"second"}, [])
    assert "Races were slow" in words_of(files, "second/changes.html")
    with pytest.raises(InputError, match=r"(?s)called 'sprnt'.*sprint"):
        site_of(game, editions=["sprnt"])


def test_how_to_play_opens_the_rulebook_and_parts_order_its_chapters(files):
    assert re.search(r'first" href="how-to-play', main_of(files, "second/index.html"))
    lessons = words_of(files, "second/how-to-play.html")
    assert re.search(r"The aim.*Go 4 squares.*At the start.*A rest R1 rests\.", lessons)
    assert re.search("First.* 1 Resting.*More rules 2 ", words_of(files, "second/index.html"))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("        R1 rest", "        R1 run 0,9", r"guide.cadsl:21.*does not hold. Too far"),
        ("runner R1 at 0,0", "...", "No picture of this rule comes before"),
        ("](track)\n    part", "](trak)\n    part", "no rule 'trak'"),
    ],
)
def test_an_aid_that_is_wrong_is_never_published(tmp_path, old, new, fault):
    guide = write_league(tmp_path) / "guide.cadsl"
    guide.write_text(guide.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"(?s){fault}"):
        site_of(guide.parent)


def test_the_quick_guide_explains_each_choice_by_its_rule(files):
    guide = words_of(files, "second/quick-guide.html")
    assert re.search("The actions A run.*up to 4 squares.*Resting A runner on", guide)


def test_a_section_adds_its_files_and_its_links(tmp_path):
    def more(inputs):
        report = Report("More", f"of {min(inputs.families)}", "", ())
        values = {"matches": [("more.html", report)], "disputes": []}
        about = {("race", "sprint"): "more.html"}
        return Section("rulebook/matches.html", values, {"more.html": b""}, (), about)

    files = site_of(write_league(tmp_path), sections=[more]).files
    assert "More of race" in Markup(files["index.html"].decode()).striptags()
    assert 'href="../../more.html"' in main_of(files, "second_sprint/index.html")
    assert link_faults(files) == []


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Caf\u00e9 rules, 2024", "cafe-rules-2024"),
        ("Τελικός 2024", "τελικός-2024"),
        ("Τελικο\u0301ς", "τελικός"),
        ("決勝 / ../x", "決勝-x"),
    ],
)
def test_an_address_keeps_the_letters_of_any_script(title, name):
    assert slug(title) == name


def test_titles_with_no_letters_get_addresses_of_their_own():
    assert slug("⚽") != slug("🏆")


def test_used_by_is_each_versions_own(files):
    assert re.search("Used by.*Long rests", words_of(files, "third/rules/rest.html"))
    assert "Long rests" not in words_of(files, "second/rules/rest.html")


def test_an_example_is_played_and_a_reading_is_listed(files):
    assert re.search(
        r"R1 rests\..*Not allowed R1 wants to rest\. R1 cannot rest now\..*As a log runner",
        words_of(files, "second/rules/rest.html"),
    )
    assert "He rests on his feet." in words_of(files, "second/readings.html")


def test_disputed_points_are_shown_from_each_side(files):
    table = words_of(files, "second/sources.html")
    assert re.search("on his feet.*Another reading He may sit.*with: sits", table)
    assert re.search("stays awake. By the coach He may nap. with: naps", table)
    theirs = words_of(files, "second_by-the-coach/sources.html")
    assert re.search("By the coach He may nap. The usual rules He stays awake.", theirs)
    assert "By the coach He may nap." in words_of(files, "second/rules/rest.html")
    readings = words_of(files, "second/readings.html")
    assert ("He may sit." in readings, "He may nap." in readings) == (True, False)


def test_an_example_of_the_other_side_stands_under_that_side(files):
    page = words_of(files, "second/rules/rest.html")
    assert re.search("The other side.*He may sit.*Sitting down.*How to play it.*Only once", page)
    assert page.count("Sitting down") == 1


def test_corrections_are_listed_by_rule(files):
    assert re.search("Resting He could rest twice", words_of(files, "second/corrections.html"))


def test_what_concerns_only_logs_is_folded_away(files):
    page = main_of(files, "second/rules/rest.html")
    assert re.search(r"in a log</summary>\s*<div.*Write <code>R1 rest</code> once for all 2", page)
    assert "once for all" not in words_of(files, "second/quick-guide.html")


def test_a_leagues_page_links_to_rules_pages_and_pictures(files):
    page = main_of(files, "second/pages/fixtures.html")
    assert '<a href="../rules/track.html">the stride</a>' in page
    assert '<a href="fees.html#paying-late">fees</a>' in page
    assert ", long rests and " in page  # this version has no such rule
    assert re.search(
        r'<p><img src="../../files/cup-\w+\.png" alt="The “cup”"> <a href="https', page
    )


@pytest.mark.parametrize(
    ("link", "fault"),
    [
        ("trak", "'trak', which is no rule.*'track'"),
        ("fees.md#paying-lat", "no heading.*'paying-late'"),
        ("#nowhere", "no heading"),
        ("../game.cadsl", "no rule, page or picture"),
        ("notes.html", "no rule, page or picture"),
    ],
)
def test_a_broken_link_in_a_leagues_page_is_a_fault(tmp_path, link, fault):
    game = write_league(tmp_path)
    (game / "pages" / "notes.html").write_text("<p>")
    (game / "pages" / "news.md").write_text(f"# News\n\nSee [this]({link}).\n")
    with pytest.raises(InputError, match=f"(?s)news.md:3.*{fault}"):
        site_of(game)


def test_an_example_that_does_not_hold_is_never_published(tmp_path):
    game = write_league(tmp_path)
    more = game / "more.cadsl"
    more.write_text(more.read_text().replace("tally = 1", "tally = 0"))
    with pytest.raises(InputError, match=r"more\.cadsl"):
        site_of(game)


def test_reports_have_distinct_names_and_bring_the_rulebooks_that_they_cite(tmp_path):
    game = write_league(tmp_path)
    (tmp_path / "cup").mkdir()
    (tmp_path / "cup/far.match").write_text(LOG.replace("first", "first\nwith: sprint"))
    files = site_of(
        game, [game / "far.match", tmp_path / "cup/far.match", game / "far.match"]
    ).files
    reports = [name for name in files if name.startswith("matches/")]
    assert reports == ["matches/race-far.html", "matches/cup-far.html"]
    assert "up to 9 squares" in words_of(files, "first_sprint/rules/track.html")
    assert link_faults(files) == []


def test_every_log_that_cannot_be_read_is_named(tmp_path):
    game = write_league(tmp_path)
    with pytest.raises(InputError, match=r"(?s)one\.match.*two\.match"):
        site_of(game, [game / "one.match", game / "far.match", game / "two.match"])


def test_two_builds_are_the_same_and_a_rebuild_deletes_nothing(tmp_path):
    def build(place, jobs, **variables):
        options = {"cwd": tmp_path / place, "env": os.environ | variables}
        arguments = ("--game", "race", "--rules-folder", "race", "--jobs", jobs, "race")
        result = run_cadsl("site", "--out", "out", *arguments, **options)
        assert result.returncode == 0, result.stderr
        return read_tree(tmp_path / place / "out"), result.stderr

    for place in ("here", "there"):
        (tmp_path / place).mkdir()
        write_league(tmp_path / place)
    first, _ = build("here", 1, PYTHONHASHSEED="1", TZ="UTC")
    assert build("there", 2, PYTHONHASHSEED="2", TZ="Asia/Tokyo", LC_ALL="C") == (first, "")
    (tmp_path / "here/race/sprint.cadsl").unlink()
    (tmp_path / "here/out/CNAME").write_text("mine")
    again, remarks = build("here", 1)
    assert {str(name) for name in again.keys() ^ first.keys()} == {"CNAME"}
    assert "Still there from an earlier build: out/race/second_sprint/board.html and" in remarks


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("a b c", "a b c", "a b c"),
        ("", "a <b>", "<ins>a &lt;b&gt;</ins>"),
        ("He rolls a 6.", "He rolls a 5 or 6.", "He rolls a <ins>5 or</ins> 6."),
        ("one of two", "three of four", "<del>one of two</del><ins>three of four</ins>"),
    ],
)
def test_differences_are_by_the_word(before, after, shown):
    assert word_diff(before, after) == shown
