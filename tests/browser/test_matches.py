"""Whole matches: two phones, a bot, the clocks, cards and the stored list."""

import re
import time
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from board_support import DISPUTE, taken_apart
from browser_support import served
from support import ROOT

SAMPLE = ROOT / "replays/league/01-leith-porto-bots-0001.match"
TOSSED = "referee leniency 4\nhome rolls 2\naway rolls 5\n"
KICKED_OFF = (
    "referee leniency 4\nhome rolls 5\naway rolls 2\nH9 takes\nH9 pass 0,1\nhome movement\n"
)


def match(play, title):
    position = taken_apart(SAMPLE.read_text("utf-8"))[0]
    return re.sub(r"(?m)^(title|played-by):.*\n", "", position) + f"title: {title}\n\n{play}"


def open_match(person, play, title):
    person.open(match(play, title))
    if person.card.count():
        person.do("Play on")


def start_clock(person):
    person.do("Clock: 0:00", "Start")


@pytest.fixture
def wait_for(monkeypatch):
    """Moves the server's time on by some seconds, and that of these people's phones."""
    ahead = [-86_400]  # it begins a day behind, so that it never passes the time of a write
    later = SimpleNamespace(time=lambda: time.time() + sum(ahead))
    for module in ("clock", "countdown"):
        monkeypatch.setattr(f"cadsl.board.{module}.time", later)

    def wait(seconds, *people):
        ahead.append(seconds)
        for person in people:
            person.page.evaluate(
                "ms => { const now = Date.now; Date.now = () => now() + ms }", 1000 * seconds
            )

    return wait


def test_two_phones_share_a_match_and_its_clock(phone, server, wait_for):
    home, away = phone(server), phone(server)
    open_match(home, KICKED_OFF, "Two phones")
    away.join(home)
    start_clock(home)
    expect(away.page.locator(".clock.running")).to_be_visible()
    home.do("H9", "1,0")
    wait_for(61, home, away)
    expect(home.page.locator(".log code").last).to_contain_text("clock 1:00")
    home.do("Play it", "End the moves")
    expect(away.dock).to_contain_text("Porto can move.")
    time.sleep(0.5)  # a press just after the other's line is taken to be for the screen before
    away.do("A9", "3,0", "3,0")
    expect(home.page.locator(".log code").last).to_have_text("A9 move 3,0")
    assert home.log() == away.log()
    assert sum(line.startswith("clock") for line in home.log()) == 1
    for person in (home, away):
        expect(person.page.locator(".clock.running")).to_have_text(re.compile("^1:"))


def test_a_bot_plays_on_with_the_clock_running_and_declines_once(phone, server, wait_for):
    person = phone(server)
    open_match(person, KICKED_OFF, "Against a bot")
    start_clock(person)
    person.do("Menu", "Bots")
    person.page.get_by_label("Porto", exact=True).check()
    person.do("Close", "H9", "1,0", "1,0")
    wait_for(61, person)
    expect(person.page.locator(".log code").last).to_contain_text("clock 1:00")
    person.do("End the moves")
    expect(person.page.locator(".log code", has_text="# bot").first).to_be_attached()
    expect(person.dock).to_contain_text(re.compile("Leith (can|to)"))
    by_the_bot = [line for line in person.log() if line.endswith("# bot")]
    assert by_the_bot[0].startswith("A")
    assert sum("declines" in line for line in by_the_bot) <= 1
    expect(person.page.locator(".clock.running")).to_be_visible()


def test_the_timer_is_for_the_side_to_act_which_can_be_chosen(phone, server, wait_for):
    person = phone(server)
    moves = "H2 move -10,3\nH3 move -10,-3\nH4 move -9,-8\nH5 move -9,8\n"
    open_match(person, KICKED_OFF + moves, "Timed")
    expect(person.dock).to_contain_text("Porto can move.")
    person.do("Timer", "Timer for Porto", "Start it for Leith")
    person.do("Timer for Leith", "Start it for Porto")
    wait_for(61, person)
    expect(person.dock).to_contain_text("The timer has run out.")
    person.do("Porto")
    assert person.log()[-1] == "away timed-out"


def test_a_clock_left_running_overnight_asks(phone, server, wait_for):
    person = phone(server)
    open_match(person, KICKED_OFF, "Overnight")
    start_clock(person)
    played = person.log()
    wait_for(14 * 3600, person)
    expect(person.dock).to_contain_text("The clock was left running.")
    person.do("0:00, as when play stopped")
    expect(person.page.locator(".clock.running")).to_have_text(re.compile("^0:"))
    assert person.log() == played


def test_a_page_outlives_its_server(phone, tmp_path):
    with served(tmp_path / "store.db") as first:
        person = phone(first)
        person.open(DISPUTE)
    expect(person.page.locator(".warning")).to_contain_text("Cut off")
    with served(tmp_path / "store.db", int(first.address.split(":")[2].strip("/"))):
        expect(person.page.locator(".warning")).to_be_empty()
        person.do("Movement phase")
        assert person.log() == ["home movement"]


def test_a_kick_off_names_and_rings_the_side_that_takes_it(person):
    open_match(person, TOSSED, "Kick-off")
    expect(person.dock.get_by_role("heading")).to_have_text(re.compile("^ *Porto can"))
    ringed = person.page.locator(".ready").evaluate_all("all => all.map((g) => g.dataset.id)")
    assert {id[0] for id in ringed} == {"A"}
    expect(person.button("Make a substitution")).to_have_count(0)
    person.do("More")
    expect(person.button("Make a substitution")).to_be_visible()


def test_own_cards_are_loaded_and_their_faults_shown(person):
    cards = (ROOT / "rules/counter-attack/cards/leith.csv").read_text("utf-8")
    person.begin("Counter Attack", "Start a match")
    pickers = person.page.get_by_label("Load a CSV")

    def load(at, text):
        file = {"name": "ours.csv", "mimeType": "text/csv", "buffer": text.encode()}
        pickers.nth(at).set_input_files(file)

    load(0, cards.replace(",4,", ",40,", 1))
    expect(person.page.get_by_role("alert")).to_contain_text(re.compile(r"Line \d+.*40"))
    load(0, cards)
    expect(person.page.get_by_label("Home: cards")).to_have_value("ours.csv (16 cards)")
    person.page.get_by_label("Away: cards").select_option("porto")
    person.do("Start")
    person.arrive()
    expect(person.page.locator(".scoreboard")).to_contain_text("Porto")


def test_the_draft_shows_four_cards_of_the_pool(person):
    pool = (ROOT / "rules/counter-attack/cards/pool.csv").read_text("utf-8")
    person.begin("Counter Attack", "Start a match")
    person.page.get_by_label("Kind of match").select_option(label="Draft")
    person.do("Start")
    person.arrive()
    person.do("4", "Do it for me", "Do it for me", "home rolls 5", "away rolls 1", "Do it for me")
    shown = person.page.locator(".person")
    expect(shown).to_have_count(4)
    assert all(name in pool for name in shown.locator("> b").all_inner_texts())
    expect(shown.first).to_contain_text(re.compile(r"pace \d"))
    assert person.sees(".person:last-child")


def test_stored_matches_are_named_and_found(person, backend):
    page = person.page
    person.open(DISPUTE + "score: 2-1\n")
    person.do("Menu", "Name this match")
    page.get_by_label("Its name").fill("Cup final")
    person.do("Save")
    page.goto(backend.address)
    rows = page.locator(".matches a")
    expect(rows.first).to_have_text(re.compile("^Cup final2.1Counter Attack.*In play$"))
    page.get_by_label("Search your matches").fill("replay of nothing")
    expect(rows).to_have_count(0)
    page.get_by_label("Search your matches").fill("final")
    expect(rows).to_have_count(1)
