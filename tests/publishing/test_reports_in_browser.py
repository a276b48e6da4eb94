import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cadsl.comparison.bot_matches import Effect, Simulated
from cadsl.drawing.geometry import Frame
from cadsl.drawing.stage import board_view
from cadsl.publishing.reports.match import match_report
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl_engine.events import fold
from report_support import (
    JACKPOT,
    MATCH,
    REPLAYS,
    RULED,
    diff_html,
    html_of,
    proposal_html,
    record_of,
    source_of,
)
from site_support import LOG, MARKUP, write_league

AUCTION = REPLAYS / "d20-football" / "bots-match.match"
PLACES = """() => Object.fromEntries([...document.querySelectorAll(".board [data-id]")]
    .filter((g) => g.getAttribute("display") !== "none" && !g.matches(".marker"))
    .map((g) => [g.dataset.id, g.style.transform.match(/[\\d.]+/g).map(Number)]))"""


@pytest.fixture
def visit(page, tmp_path):
    def go(html, address=""):
        path = tmp_path / f"{len([*tmp_path.iterdir()])}.html"
        path.write_text(html, "utf-8")
        page.goto(path.as_uri() + address)
        if 'class="replay' in html:
            page.wait_for_selector(".board .moving")

    return go


def line_shown(page):
    return int(page.get_attribute("[aria-current]", "data-line"))


def places_after(log, line):
    record = record_of(log)
    frame = Frame(board_view(record.program))
    cells = fold(event for event in record.verdict.events if event.line <= line)["at"]
    return {piece: list(frame.centre(cell)) for piece, cell in cells.items() if cell}


@pytest.mark.parametrize("log", [MATCH, AUCTION], ids=["hexes", "pieces that join later"])
def test_keys_and_the_slider_step_through_a_match(page, visit, log):
    visit(html_of(log))
    lines = record_of(log).lines
    page.locator("input[type=range]").fill("400")
    assert (line_shown(page), page.evaluate(PLACES)) == (lines[400], places_after(log, lines[400]))
    for key, step in (("ArrowRight", 401), ("End", -1), ("Home", 0), ("ArrowLeft", 0)):
        page.keyboard.press(key)
        assert line_shown(page) == lines[step]
        assert page.evaluate(PLACES) == places_after(log, lines[step])
    page.locator("input[type=range]").blur()
    page.keyboard.press("ArrowRight")
    assert line_shown(page) == lines[1]
    page.keyboard.press("n")
    expect(page.locator("[aria-current]")).to_have_class(re.compile("notable"))
    expect(page).to_have_url(re.compile(f"#L{line_shown(page)}$"))


def test_a_link_leads_to_its_line_with_the_board_in_view(page, visit):
    line = record_of(MATCH).lines[300]
    visit(html_of(MATCH), f"#L{line}")
    assert line_shown(page) == line
    expect(page.locator("div.board")).to_be_in_viewport(ratio=0.95)
    expect(page.locator(f"#L{line}")).to_be_in_viewport()
    page.locator(".timeline .point a").first.click()
    expect(page.locator("[aria-current]")).to_contain_text("Goal for")
    expect(page.locator(".state")).to_contain_text(re.compile("1\u20130|0\u20131"))
    expect(page.locator("div.board")).to_be_in_viewport(ratio=0.95)
    page.go_back()
    expect(page.locator("[aria-current]")).to_have_attribute("data-line", str(line))


def test_it_plays_by_itself_and_stops_at_the_end(page, visit):
    page.clock.install()
    visit(html_of(JACKPOT))
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(20_000)
    assert line_shown(page) == record_of(JACKPOT).lines[-1]
    expect(page.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "false")


def test_a_citation_opens_its_rule_and_keeps_the_place(page, visit):
    visit(html_of(JACKPOT), "#L15")
    citation = page.locator("[aria-current] .cite").first
    citation.press("Enter")
    rule = record_of(JACKPOT).rulebook.rules["steal"]
    expect(page.get_by_role("dialog", name=rule.title)).to_contain_text(rule.text[:12])
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Escape")
    expect(citation).to_be_focused()
    assert line_shown(page) == 15


def test_without_scripts_the_board_and_the_story_are_still_there(browser, tmp_path):
    (tmp_path / "report.html").write_text(html_of(JACKPOT), "utf-8")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator('.board [data-id="H8"]')).to_be_visible()
        expect(page.locator(".log")).to_contain_text("Goal for Leith")
        expect(page.locator(".controls")).to_be_hidden()
        page.locator(".log .cite").first.click()
        expect(page.locator(".copy:target")).to_be_visible()


def test_markup_stays_text_in_every_kind_of_report(page, visit, tmp_path):
    loader = Loader(Library([write_league(tmp_path)]))
    short = f'# {MARKUP}\ntitle: {MARKUP}\n{LOG}ruling stands "{MARKUP}"\nR1 rest\n'
    long = short + "R1 run 1,7\nR1 run 0,7\n" * 40
    pages = [match_report(source_of(log), loader).html for log in (short, long)]
    pages.append(diff_html("first", "second", [LOG], loader, "race"))
    pages.append(proposal_html("sprint", [LOG], loader, "race"))
    for html in pages:
        visit(html)
        assert page.locator("img").count() == 0
        assert MARKUP in page.text_content("main")
    # A piece's title comes from the reel in a replay, and from the SVG in a diff.
    for html in pages[:3]:
        visit(html)
        assert MARKUP in page.locator('.board [data-id="R1"] title').first.text_content()


@pytest.mark.thorough
def test_every_kind_of_report_fits_a_phone_and_passes_the_accessibility_check(page, visit):
    effects = Effect("Goals", 3, 2, -1, -1.5, -0.5), Effect("Fouls", 5, 5.5, 0.5, -1, 2)
    battle = html_of(REPLAYS / "counterstrike" / "crossroads-played-by-bots.match")
    # The check is slow on a thousand lines that are all alike.
    shorten = "document.querySelectorAll('.log > li:nth-child(n+30)').forEach((li) => li.remove())"
    pages = {
        "light": [battle, diff_html("season-5", "season-6", [JACKPOT]), html_of(RULED)],
        "dark": [
            html_of(MATCH),
            html_of(RULED),
            proposal_html("no-jackpot", [JACKPOT]),
            proposal_html("back-heel", [], simulated=Simulated(1, 9, 0, effects)),
        ],
    }
    page.set_viewport_size({"width": 360, "height": 700})
    for scheme, each in pages.items():
        page.emulate_media(color_scheme=scheme)
        for html in each:
            visit(html)
            assert page.evaluate("document.documentElement.scrollWidth") == 360, page.title()
            page.evaluate(shorten)
            found = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
            faults = [(v["id"], v["nodes"][0]["html"]) for v in found.response["violations"]]
            assert faults == [], (scheme, page.title())
