"""The site of the three games. It is one test, so that parallel runs build it only once."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from cadsl.judging.source import Source
from cadsl.publishing.editions import Family
from cadsl.publishing.output import write_site
from cadsl.publishing.site import build_site
from site_support import destination, link_faults
from support import ROOT, shipped

INCIDENTS = ("disputes/jackpot-winner", "d20-football/foul", "counterstrike/airstrike")
OVERLAYS = {"core", "steal-on-nine", "roll-under"}
SEASON = "counter-attack/season-6/"
IN_COLOUR = [SEASON + name for name in ("rules/duel.html", "changes.html", "odds.html")]
OTHER_KINDS = [
    "index.html",
    "counter-attack/index.html",
    "counter-attack/season-7_steal-on-nine/index.html",
    SEASON + "quick-guide.html",
    SEASON + "how-to-play.html",
    "d20-football/original/sources.html",
    SEASON + "search.html?q=keeper",
    "counterstrike/standard/chapters/direct-fire.html",
    "counterstrike/standard/glossary.html",
    "d20-football/original/board.html",
    "d20-football/original/readings.html",
]


def odds_of(files, folder, anchor):
    page = files[f"counter-attack/{folder}/odds.html"].decode()
    table = re.search(f'id="{anchor}".*?</table>', page, re.S)
    return table and " ".join(re.findall("<small>([^<]*)</small>", table[0]))


def check_figures(files):
    # A 6 always steals; tackling 5 also makes 10 with a 5, and tackling 6 with a 4.
    assert odds_of(files, "season-7", "a-steal-wins-the-ball") == "1/6 1/6 1/6 1/6 1/3 1/2"
    proposal = "season-7_steal-on-nine"
    assert odds_of(files, proposal, "a-steal-wins-the-ball") == "1/6 1/6 1/6 1/3 1/2 2/3"
    assert odds_of(files, proposal, "a-long-pass-lands-where-it-was-aimed") is None
    assert b"A total of 9 is now enough" in files[f"counter-attack/{proposal}/rules/steal.html"]


def check_addresses_of_the_first_release(files):
    for address in (Path(__file__).parent / "addresses-of-0.1.txt").read_text().split():
        assert address in files
        if (overlaid := address.replace("season-7/", "season-7_steal-on-nine/")) != address:
            assert destination(files, overlaid) in {address, overlaid} & files.keys()


def check_learning(files):
    for name, page in files.items():
        if name.endswith("/quick-guide.html") and destination(files, name) == name:
            choices = re.findall(r'<th scope="col"><span>(.*?)</span>', page.decode())
            explained = re.findall(r"<h3><a [^>]*>(.*?)</a>", page.decode())
            assert set() < {*choices} <= {*explained}, name
    for folder in (SEASON, "d20-football/original/", "counterstrike/standard/"):
        assert files[f"{folder}how-to-play.html"].count(b"<img") >= 4
        assert b"More rules" not in files[f"{folder}index.html"]


def check_on_screens(page, folder):
    axe, options = Axe(), {"preload": False, "resultTypes": ["violations"]}
    page.set_viewport_size({"width": 360, "height": 700})
    for scheme, names in {"light": IN_COLOUR + OTHER_KINDS, "dark": IN_COLOUR}.items():
        page.emulate_media(color_scheme=scheme)
        for name in names:
            page.goto(f"{folder.as_uri()}/{name}")
            assert page.evaluate("document.documentElement.scrollWidth") == 360, name
            found = axe.run(page, options=options).response["violations"]
            assert [(v["id"], v["nodes"][0]["html"]) for v in found] == [], (scheme, name)


def check_on_paper(page, folder):
    for name in ("quick-guide.html", "board.html"):
        page.goto(f"{folder.as_uri()}/counter-attack/season-7/{name}")
        for paper in ("A4", "Letter"):
            sheets = re.findall(rb"/Type /Page\b", page.pdf(format=paper))
            assert len(sheets) == 1, (name, paper)


@pytest.mark.thorough
def test_the_shipped_site_is_sound_accessible_and_printable(page, tmp_path, monkeypatch):
    # Only a few editions: each one more costs a second and shows nothing new.
    every = Family.editions
    monkeypatch.setattr(
        Family, "editions", lambda self: [e for e in every(self) if {*e.overlays} <= OVERLAYS]
    )
    matches = [Source(str(ROOT / "replays" / f"{name}.match")) for name in INCIDENTS]
    site = build_site(shipped(), shipped().library.games(), matches, languages=["en"], jobs=1)
    assert (site.notes, link_faults(site.files)) == ([], [])
    check_figures(site.files)
    check_addresses_of_the_first_release(site.files)
    check_learning(site.files)
    write_site(tmp_path, site.files)
    check_on_screens(page, tmp_path)
    check_on_paper(page, tmp_path)
