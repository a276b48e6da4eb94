import re

import pytest
from babel.messages.pofile import write_po
from markupsafe import Markup

from cadsl.faults import InputError
from cadsl.files import data_folder
from cadsl.judging.replay import judge, open_log
from cadsl.judging.words import Words
from cadsl.publishing.catalogs import update_catalog
from cadsl.publishing.editions import Family
from cadsl.publishing.gettext_files import read_catalog, require_language
from cadsl.publishing.translator import Translator
from cadsl.search.ranking import find
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from site_support import MARKUP, link_faults, site_of, write_league
from support import run_cadsl

GERMAN = {
    "Runners go up to {stride} squares.": f"Läufer ziehen bis zu {{stride}} Felder. {MARKUP}",
    "The track": "Die Bahn",
    "Too far.": "Zu weit.",
    "Glossary": f"Glossar {MARKUP}",
}


def update(game):
    loader = Loader(Library([game]))
    family = Family(loader, "race")
    rulebooks = [loader.load(*each) for each in family.editions()]
    return update_catalog(game / "translations/de.po", "de", rulebooks)


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def words_of(site, path):
    return Markup(site.files[f"race/{path}"].decode()).striptags()


@pytest.fixture
def game(tmp_path):
    game = write_league(tmp_path)
    update(game)
    catalog = read_catalog(game / "translations/de.po")
    for message in catalog:
        message.string = GERMAN.get(message.id, "")
    catalog.last_translator = "a model <model@example.org>"
    with (game / "translations/de.po").open("wb") as file:
        write_po(file, catalog, width=0)
    return game


def test_one_translation_serves_each_versions_numbers_and_the_rest_is_english(game):
    site = site_of(game, languages=["de"])
    assert "bis zu 3 Felder" in words_of(site, "first/rules/track.html")
    assert "bis zu 4 Felder" in words_of(site, "second/rules/track.html")
    for path in ("index.html", "race/index.html", "race/first/rules/track.html"):
        assert b"Translation: a model</p>" in site.files[path]
    assert "Mai 2024" in words_of(site, "second/index.html")
    assert "Not fully translated" not in words_of(site, "second/rules/track.html")
    rest = site.files["race/second/rules/rest.html"].decode()
    assert 'lang="en"><p>A runner on' in rest
    assert "Not fully translated" in rest
    assert not any(b"<img src=x" in content for content in site.files.values())
    assert (link_faults(site.files), site.notes) == ([], [])


def test_one_site_carries_its_languages_and_a_partial_one_says_so(game):
    (game / "translations/de.po").with_name("zh_TW.po").write_text(
        'msgctxt "track title"\nmsgid "The track"\nmsgstr "跑道"\n', "utf-8"
    )
    files = site_of(game).files
    assert link_faults(files) == []
    english = files["race/second/rules/track.html"].decode()
    assert 'href="../../../de/race/second/rules/track.html" lang="de"' in english
    assert "is partial" not in english
    assert "bis zu 4 Felder" in files["de/race/second/rules/track.html"].decode()
    assert "<h1>跑道" in files["zh-TW/race/second/rules/track.html"].decode()
    for path in ("index.html", "race/index.html", "race/second/index.html"):
        assert b"is partial: 1 of its 2 rules" in files[f"de/{path}"]
    for code in ("zh_TW", "zh-tw", "zh_Hant_TW"):
        require_language(Library([game]), code)


def test_when_the_english_changes_it_is_shown_and_the_translation_is_kept(game):
    edit(game / "base.cadsl", "Runners go up to", "Runners go exactly")
    for _ in ("before the file is updated", "and after"):
        site = site_of(game, languages=["de"])
        page = words_of(site, "second/rules/track.html")
        assert "Translation out of date" in page
        assert "go exactly 4 squares" in page
        assert "Felder" not in page
        assert "the English changed after translation in track" in site.notes[0]
        assert update(game)["stale"] == 1
    catalog = read_catalog(game / "translations/de.po")
    assert [m.string[:6] for m in catalog if m.id and m.fuzzy] == ["Läufer"]


@pytest.mark.parametrize(("ending", "encoding"), [("\r", "utf-8"), ("\r\n", "utf-16")])
def test_a_file_is_read_however_it_was_saved(game, ending, encoding):
    path = game / "translations/de.po"
    path.write_text(path.read_text("utf-8"), encoding, newline=ending)
    assert {m.string for m in read_catalog(path) if m.id} == {"", *GERMAN.values()}


def test_filling_a_paragraph_afresh_makes_nothing_stale(game):
    edit(game / "base.cadsl", "text: Runners go up", "text:\n        Runners go\n        up")
    counts = update(game)
    assert (counts["translated"], counts["stale"]) == (len(GERMAN), 0)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("bis zu {stride}", "bis zu 3", r"de\.po:\d+.*differ in \{stride\}"),
        ("bis zu {stride}", "bis zu {stride.__class__}", r"de\.po:\d+.*differ in"),
        ('msgstr "Die Bahn"', "Die Bahn", r"de\.po:\d+.*not valid gettext"),
    ],
)
def test_a_faulty_translation_is_refused(game, old, new, fault):
    edit(game / "translations/de.po", old, new)
    with pytest.raises(InputError, match=fault):
        site_of(game, languages=["de"])
    unasked = site_of(game, editions=["first"])
    assert re.search(f"'de' was left out.*{fault}", unasked.notes[0])
    assert "de/index.html" not in unasked.files


@pytest.mark.parametrize(("code", "fault"), [("xx", "not the code"), ("it", "cadsl translate it")])
def test_an_unknown_language_is_refused(code, fault):
    with pytest.raises(InputError, match=fault):
        require_language(Library(), code)


def test_a_verdict_is_the_same_in_other_words(game):
    (game / "far.match").write_text("game: race\nrunner R1 at 0,0\nR1 run 0,9\n")
    result = run_cadsl("replay", game / "far.match", "--rules-folder", game, "--lang", "de")
    assert result.returncode == 1
    assert "Zu weit." in result.stdout
    assert "Rule track: Die Bahn\n  Läufer ziehen bis zu 4 Felder." in result.stdout


def test_the_french_says_that_a_model_translated_it():
    result = run_cadsl("rule", "tackle", "--lang", "fr")
    assert "tackle: Le tacle" in result.stdout
    assert "model-translated" in result.stdout


ENGLISH_WORD = re.compile(
    r"\b([Tt]he|and|is|has|of|to|for|with|his|not|rolls?|needing|die|ball|hex|Home|Away|keeper)\b"
)


@pytest.fixture(scope="module")
def french():
    return Translator(Library(), "fr")


def test_no_rule_is_left_in_english(french):
    english, rules = Loader(Library()).load("counter-attack"), french.loader.load("counter-attack")
    assert [id for id, rule in rules.rules.items() if rule.text == english.rules[id].text] == []


def test_no_verdict_of_the_sample_disputes_is_left_in_english(french):
    said = []
    for path in sorted((data_folder("replays") / "disputes").glob("*.match")):
        log, rulebook, notes = open_log(path.read_text("utf-8"), path.name, french.loader)
        verdict = judge(log, rulebook, notes)
        answer, words = verdict.answer, Words(rulebook, verdict.names)
        assert "model-translated" in answer.rests_on[-1]
        said += [answer.headline, *answer.reasons, *answer.numbers, *answer.otherwise, answer.next]
        said += [words.retell(each) for passage in verdict.story for each in passage.sentences]
    assert len(said) > 50
    assert [each for each in said if ENGLISH_WORD.search(re.sub("«.*?»", "", each or ""))] == []


@pytest.mark.parametrize(
    ("asked", "rule"),
    [("hors-jeu", "offside"), ("defenseur", "tackle"), ("passe en retrait", "keeper.hands")],
)
def test_a_french_players_words_find_the_rule(french, asked, rule):
    found = find(french.loader.load("counter-attack"), asked, french.index)
    assert rule in [each.id for each, _ in found[:3]]
