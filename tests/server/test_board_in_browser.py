"""The page in Chromium, against a real `cadsl serve` on loopback."""

import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from board_support import DISPUTE, Person, serving, taken_apart
from support import ROOT, run_cadsl

MARKUP = "<img src=x onerror=alert(1)>"
KICKED_OFF = """\
referee leniency 4
home rolls 5
away rolls 2
H9 takes
H9 pass 0,1
home movement
"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("board") / "store.db") as (address, _):
        yield address


@pytest.fixture
def person(page, address):
    page.set_default_timeout(90_000)  # the first visit may have to compile three games
    page.emulate_media(reduced_motion="reduce")
    page.goto(address)
    return Person(page)


def replay(path):
    return json.loads(run_cadsl("replay", path, "--json").stdout)


def position_of(sample):
    return taken_apart((ROOT / f"replays/{sample}.match").read_text("utf-8"))[0]


def faults_of_access(page):
    return [
        (each["id"], each["nodes"][0]["html"]) for each in Axe().run(page).response["violations"]
    ]


def test_a_disputed_interception_from_an_empty_pitch(person, page, tmp_path):
    person.begin("Counter Attack", "Set up a position")
    person.do("2,0", "10,0", "8,5")
    person.drag("away player", "6,4")
    person.drag("6,4", "6,1")
    person.do("12,-3")
    person.drag("away keeper", "18,0")
    person.drag("ball", "2,0")
    page.get_by_label("position", exact=True).select_option("partial")
    person.start("Play from here")

    person.do("2,0", "H2 pass")
    person.hover("10,0")
    forecast = page.locator(".forecast")
    expect(forecast).to_contain_text("A2 rolls for the interception")
    person.do("A2\N{RIGHT SINGLE QUOTATION MARK}s tackling is 5")
    person.hover("10,0")
    expect(forecast.get_by_role("row", name="A2")).to_contain_text("1/3")
    person.do("10,0", "10,0")
    page.get_by_text("Something else was played").click()
    person.do("H3 snapshot")
    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text("A2 must first roll for the interception")
    person.do("Record it as disputed")
    assert person.log() == ["given A2 tackling 5", "H2 pass 10,0", "H3 snapshot"]
    assert faults_of_access(page) == []

    judged = replay(person.download("The .match file", tmp_path))
    assert (judged["verdict"], judged["line"], judged["facts"]["A3.at"]) == ("illegal", 16, "12,-3")
    expect(verdict).to_contain_text(judged["reason"])
    assert person.download("picture", tmp_path).read_bytes().startswith(b"\x89PNG")
    assert "H3 snapshot" in person.download("The report", tmp_path).read_text("utf-8")
    person.do("Explain")
    page.get_by_label("Judge it again under").select_option("season-5")
    expect(page.locator("dialog .callout")).to_contain_text("Under season-5: illegal. A2 must")
    person.do("Close")
    verdict.get_by_role("link").click()
    expect(page.get_by_role("dialog", name=judged["rule_title"])).to_contain_text(judged["rule"])
    person.do("Close", "Let it stand")
    expect(page.locator(".notation .badge")).to_have_text("legal so far")
    assert replay(person.download("The .match file", tmp_path))["verdict"] == "legal"


def test_a_kick_off_through_to_a_goal_outlives_a_killed_server(browser, tmp_path):
    with browser.new_context(reduced_motion="reduce") as context:
        person = Person(page := context.new_page())
        page.set_default_timeout(90_000)
        with serving(tmp_path / "store.db") as (address, server):
            page.goto(address)
            person.begin("Counter Attack", "Start a match")
            person.start("Start")
            person.do("4", "home rolls 5", "away rolls 2", "-4,0", "H9 takes", "0,0", "-2,8")
            person.do("home movement", "-2,8", "-2,9", "0,10", "0,10")
            before = person.log()
            assert before[-1] == "H11 move -2,9 -1,9 0,10"
            server.kill()
            server.wait()
            person.do("home movement")
            expect(page.get_by_role("alert")).to_contain_text("The server is not answering")
        with serving(tmp_path / "store.db", port=address.rpartition(":")[2]):
            person.do("home movement")  # the open tab carries on
            page.goto(address)  # and so does a new one
            page.get_by_role("link", name="Blues v Ambers").click()
            person.wait()
            assert person.log() == [*before, "home movement"]
            person.do("0,10", "6,11", "home movement", "6,11", "12,11", "home movement")
            person.do("12,11", "14,6", "14,6", "H11 shoot", "19,0", "H11 rolls 6", "A1 rolls 1")
            expect(page.locator(".score")).to_have_text("1 \N{EN DASH} 0")
            judged = replay(person.download("The .match file", tmp_path))
    assert (judged["verdict"], judged["facts"]["score"]) == ("legal", "1-0")
    assert run_cadsl("log", "verify", "--replay", "--db", tmp_path / "store.db").returncode == 0


def test_a_stale_tab_is_told_and_brought_up_to_date(person, page):
    person.open(DISPUTE + "H6 pass H9  # in two tabs\n")
    second = Person(page.context.new_page())
    second.page.goto(page.url)
    second.wait()
    person.do("A8 rolls 6")
    second.do("A8 rolls 1")
    expect(second.page.get_by_role("alert")).to_contain_text("moved on in another tab")
    assert second.log() == person.log() == ["H6 pass H9 # in two tabs", "A8 rolls 6"]


def test_typing_undo_and_another_season(person, page):
    person.open((ROOT / "replays/disputes/shot-still-in-the-air.match").read_text("utf-8"))
    person.type("a1 rolled a star")
    person.do("Undo")
    expect(page.locator(".withdrawn code")).to_have_text("a1 rolled a star")
    person.do("Roll it for me")
    assert person.log()[-1].endswith("# by the server")
    person.do("Edit a copy")
    page.get_by_label("The whole log").fill(
        (ROOT / "replays/disputes/jackpot-winner.match").read_text("utf-8")
    )
    person.do("Open the copy")
    page.locator(".log button", has_text="rolls *").click()
    page.get_by_label("Judge it again under").select_option("season-5")
    expect(page.locator("dialog .callout.warn")).to_contain_text("roll")


def test_the_clock_the_timer_and_a_bot(page, address):
    page.clock.install()
    page.goto(address)
    person = Person(page)
    person.open(position_of("league/01-leith-porto-bots-0001") + KICKED_OFF)
    person.do("Start", "Timer 1:00")
    page.clock.fast_forward(61_000)
    expect(page.locator(".log code").last).to_have_text("clock 1:00")
    person.do("Record: Leith timed out")
    assert person.log()[-1] == "home timed-out"
    page.get_by_text("Bots", exact=True).click()
    page.get_by_label("Porto", exact=True).check()
    expect(page.locator(".log code", has_text="# bot").first).to_have_text(
        re.compile(r"^A\d+ move")
    )


def test_a_finger_sees_the_odds_before_it_plays(browser, address):
    tablet = {"viewport": {"width": 820, "height": 1180}, "has_touch": True}
    with browser.new_context(**tablet) as context:
        person = Person(page := context.new_page(), touch=True)
        page.goto(address)
        person.open(DISPUTE + "# on a tablet\n")
        person.do("2,0", "H6 pass", "10,0")
        expect(page.locator(".forecast")).to_contain_text("5/6")
        assert person.log() == ["# on a tablet"]
        person.do("10,0")
        assert person.log()[-1] == "H6 pass 10,0"
        assert page.evaluate("document.documentElement.scrollWidth") == 820


def test_a_game_on_squares(person, page):
    person.game = "d20-football"
    person.open(position_of("d20-football/one-on-one"))
    person.do("9,3", "11,3", "H4 shoot")
    person.do(*(f"H4 rolls {face}" for face in (17, 14, 15, 19)))
    person.do(*(f"A1 rolls {face}" for face in (4, 16, 9, 12)))
    expect(page.locator(".score")).to_have_text("1 \N{EN DASH} 0")


def test_a_game_on_a_measured_table(person, page):
    person.game = "counterstrike"
    person.open(position_of("counterstrike/smoke-and-assault"))
    person.do("calculator initiative", "red", "200,100", "233,100", "Play it")
    person.do("243,100", "B1 fire", "mmg", "R1 Engineers")
    person.do("no-effect")
    assert person.log()[1:] == ["R1 move 233,100", "B1 fire mmg R1", "calculator gives no-effect"]


def test_names_stay_text(person, page, address):
    named = DISPUTE.replace("H6 at", f'H6 "{MARKUP}" at')
    person.open(f'home: "{MARKUP}"\n{named}H6 pass H9  # {MARKUP}\n')
    expect(page.locator(".scoreboard")).to_contain_text(MARKUP)
    person.do("2,0")
    expect(page.locator(".answer")).to_contain_text(MARKUP)
    page.locator(".log button").last.click()
    expect(page.locator("dialog figure svg")).to_be_visible()
    assert page.locator("img").count() == 0
    page.goto(address)
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    assert page.locator("img").count() == 0
    assert faults_of_access(page) == []
