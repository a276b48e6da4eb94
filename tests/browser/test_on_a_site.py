"""The board with no server behind it, under a path of a plain file server."""

import re
from base64 import b64decode, b64encode

import pytest
from playwright.sync_api import expect

import cadsl
from board_support import DISPUTE
from browser_support import Backend
from cadsl.logs.links import log_in
from incidents import CASES, SAMPLES
from site_board_support import API, call, file_server, runtime_folder
from site_support import write_league
from support import run_cadsl

_JUDGE = f"""async (base64) => {{
    const call = {API};
    const {{ id }} = await call("/matches", {{ base64 }});
    const {{ verdict, line, rule, facts, hash }} = await call(`/matches/${{id}}/verdict`);
    return {{ verdict, line, rule, facts, hash }};
}}"""


def test_every_sample_and_case_is_judged_as_on_the_command_line(visitor):
    for path in (*SAMPLES, *CASES):
        ours = visitor.page.evaluate(_JUDGE, b64encode(path.read_bytes()).decode())
        expected = cadsl.replay(path).as_json()
        assert ours == {key: expected[key] for key in ours}, path.name


def test_a_disputes_link_gives_the_same_card_in_a_fresh_browser(visitor, phone):
    visitor.begin("Counter Attack", "Settle a dispute")
    visitor.do("6,0", "13,1", "Away player", "9,1", "Next")
    visitor.do("No, only those who mattered", "A movement phase ended")
    visitor.arrive()
    visitor.do("Standard pass", "13,1", "13,1", "A2 rolls 5", "5")
    expect(visitor.card).to_contain_text("A2 intercepts the pass.")
    card = visitor.card.inner_text()
    visitor.do("Send a link")
    link = visitor.page.get_by_label("The link").input_value()
    assert len(link) < 1500

    other = phone(Backend(link, shared=False))
    other.arrive()
    expect(other.card).to_have_text(card, use_inner_text=True)
    other.do("Undo", "Verdict", "Send a link")
    answer = other.page.get_by_label("The link").input_value()
    told = [cadsl.replay_text(log_in(each)).headline for each in (link, answer)]
    assert ["A2 intercepts" in each for each in told] == [True, False]
    visitor.page.goto(answer[:-20])
    expect(visitor.page.get_by_role("alert")).to_contain_text("This link is cut off")


@pytest.mark.thorough
def test_a_report_is_made_in_the_browser(visitor):
    id = call(visitor.page, "/matches", {"text": DISPUTE + "H6 pass H9\n"})["id"]
    assert b"<h1" in b64decode(call(visitor.page, f"/matches/{id}/report")["base64"])


@pytest.mark.thorough
def test_a_browser_that_keeps_nothing_says_so_and_plays_on(visitor):
    visitor.open(DISPUTE + "# with no room\n")
    visitor.page.evaluate("""() => {
        window.setItem = Storage.prototype.setItem;
        Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); };
    }""")
    visitor.type("home movement")
    visitor.page.evaluate("() => { Storage.prototype.setItem = window.setItem; }")
    expect(visitor.page.locator(".unkept")).to_contain_text("not keeping your work")
    visitor.type("H6 move 2,1")
    expect(visitor.page.locator(".unkept")).to_be_hidden()
    assert visitor.log()[-2:] == ["home movement", "H6 move 2,1"]


@pytest.mark.thorough
def test_a_leagues_site_judges_by_its_season_works_offline_and_is_replaced(tmp_path, phone):
    game, out = write_league(tmp_path), tmp_path / "www" / "league"
    (game / "long.match").write_text("game: race\nrunner R1 at 0,0\n\nR1 run 0,4\n")

    def build():
        options = ["--board", "--runtime", runtime_folder(), "--rules-folder", game, "--jobs", 1]
        ran = run_cadsl("site", "--out", out, "--game", "race", *options, game / "long.match")
        assert ran.returncode == 0, ran.stderr

    build()
    with file_server(out) as files:
        person = phone(Backend(f"{files.top}matches/long.html", shared=False))
        page = person.page
        page.evaluate("navigator.serviceWorker.ready.then(() => null)")
        assert not [path for path in files.asked if re.search("pyodide|python|/rules/", path)]
        page.get_by_role("link", name="Open on the board").tap()
        person.arrive()
        expect(person.card).to_contain_text("Legal")  # only the second season runs so far
        match = page.url.partition("?")[0]
        call(page, f"/matches/{match[-16:]}/name", {"title": "The long run"})
        page.wait_for_selector("[data-offline=true]", state="attached")

    page.goto(f"{files.top}race/second/rules/rest.html")
    page.get_by_role("link", name="Try this").last.tap()
    expect(person.card).to_contain_text("cannot rest now", timeout=90_000)
    page.goto(f"{files.top}board.html#/")
    expect(page.get_by_role("link", name="The long run")).to_be_visible()
    page.goto(f"{files.top}race/third/index.html")
    expect(page.get_by_role("heading")).to_have_text("You are offline")

    season = game / "second.cadsl"
    season.write_text(season.read_text("utf-8").replace("stride = 4", "stride = 2"), "utf-8")
    build()
    assert len([*out.glob("board/*/python.pack")]) == 1
    with file_server(out, files.server_port):
        page.goto(match)
        person.press("Judge it by these rules")
        expect(person.card).to_contain_text("Too far.")
        page.wait_for_selector("[data-offline=true]", state="attached")
        assert len(page.evaluate("caches.keys()")) == 1
    page.goto(f"{files.top}race/second/rules/track.html")
    expect(page.locator("main")).to_contain_text("up to 2 squares")
