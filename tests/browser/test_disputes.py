"""A dispute on a phone: from an empty pitch to its card."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from board_support import DISPUTE
from support import ROOT

MARKUP = "<img src=x onerror=alert(1)>"


def faults_of_access(page):
    found = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found]


def test_six_players_from_an_empty_pitch_to_the_card_in_sixteen_taps(person):
    page = person.page
    person.begin("Counter Attack", "Settle a dispute")
    person.do("6,0", "13,1", "11,5", "Away player", "9,1", "14,3", "15,-2", "Next")
    expect(person.dock).to_contain_text("Are all the players on the pitch here?")
    person.do("No, only those who mattered", "A movement phase ended")
    person.arrive()
    person.do("Standard pass", "13,1")
    assert person.log() == []
    person.do("13,1")
    assert all(map(person.sees, (".headline", ".surface", ".asks", ".die", ".tools")))
    assert person.where("9,1")[1] - person.where("9,2")[1] >= 24
    person.do("A2 rolls 5", "5")

    expect(person.card.get_by_role("heading")).to_have_text("Legal A2 intercepts the pass.")
    assert person.taps <= 16
    assert page.locator(".piece").count() == 6
    assert person.sees(".verdict h2")
    assert faults_of_access(page) == []
    person.do("Copy for chat")
    expect(person.button("Copied")).to_be_visible()
    assert "A2 intercepts the pass." in page.evaluate("navigator.clipboard.readText()")
    assert person.download("Picture").startswith(b"\x89PNG")
    person.card.get_by_role("link").tap()
    expect(page.get_by_role("dialog", name="Interceptions")).to_be_visible()


def test_a_tap_snaps_to_a_piece_and_shows_the_odds_before_it_plays(person):
    person.open(DISPUTE + "# a near miss\n")
    person.do("Standard pass")
    (x, y), (_, above) = person.where("10,0"), person.where("10,1")
    person.page.touchscreen.tap(x, y + 0.6 * (above - y))
    expect(person.dock).to_contain_text("A8 rolls for the interception. Needs 6 or ★ (17%)")
    person.do("Play it")
    assert person.log()[-1] == "H6 pass 10,0"


def test_a_corner_offers_each_kick_once_and_a_cleared_board_comes_back(person):
    person.begin("Counter Attack", "Settle a dispute")
    person.do("Corner", "Clear")
    expect(person.page.locator(".piece")).to_have_count(0)
    person.do("Undo")
    expect(person.page.locator(".piece")).to_have_count(6)
    person.do("Next", "No, only those who mattered")
    person.arrive()
    person.do("18,12")
    labels = person.dock.get_by_role("button").all_inner_texts()
    assert "High pass" in labels
    assert len(labels) == len(set(labels))


def test_what_is_not_offered_is_judged_and_may_stand(person):
    person.open(DISPUTE + "H6 pass H9  # and then a snapshot\n")
    person.do("Play on", "More", "H9", "Take a snapshot")
    expect(person.card).to_contain_text("Not allowed.")
    person.do("Let it stand", "Record the ruling")
    assert person.log()[-2:] == ["H9 snapshot", 'ruling stands "both played on"']


def test_a_file_opens_on_its_card_and_is_judged_under_another_season(person):
    person.open((ROOT / "replays/disputes/jackpot-winner.match").read_text("utf-8"))
    ours = person.card.get_by_role("heading").inner_text()
    person.card.get_by_label("Under other rules").select_option("season-5")
    theirs = person.card.get_by_role("status").locator("b").inner_text()
    assert "Goal" in ours
    assert theirs not in ours


def test_a_game_on_squares(person):
    person.game = "d20-football"
    text = (ROOT / "replays/d20-football/one-on-one.match").read_text("utf-8")
    person.open(text.partition("H4 move")[0])
    person.do("9,3", "11,3", "11,3", "11,3", "Shoot")
    person.do(*(f"H4 rolls {face}" for face in (17, 14, 15, 19)))
    person.do(*(f"A1 rolls {face}" for face in (4, 16, 9, 12)))
    expect(person.card).to_contain_text("Goal")
    expect(person.page.locator(".score")).to_have_text("1\N{EN DASH}0")


def test_a_game_on_a_measured_table(person):
    person.game = "counterstrike"
    person.begin("Counterstrike", "Settle a dispute")
    person.do("Crossing the open", "Next", "Red", "Day")
    person.arrive()
    person.do("300,240", "330,240", "Play it")
    assert person.log() == ["R1 move 330,240"]


def test_names_stay_text(person, backend):
    page, named = person.page, DISPUTE.replace("H6 at", f'H6 "{MARKUP}" at')
    person.open(f'home: "{MARKUP}"\naway: Rovers\n{named}H6 pass H9  # {MARKUP}\nA8 rolls 1\n')
    expect(page.locator(".scoreboard")).to_contain_text(MARKUP)
    person.do("Play on", "2,0")
    expect(person.dock).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    page.goto(backend.address)
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    assert page.locator("img").count() == 0
    assert faults_of_access(page) == []


def test_the_first_screens_do_not_wait_for_the_back_end(phone, server):
    person = phone(server)
    person.page.route(re.compile("/api/v1/(positions|matches)"), lambda _: None)
    person.page.reload()
    person.begin("Counter Attack", "Settle a dispute")
    person.do("6,0", "8,0")
    expect(person.page.locator(".piece")).to_have_text(["H3", "H2"])


def test_a_refused_answer_is_put_again_with_the_reason(person):
    person.begin("Counter Attack", "Settle a dispute")
    person.do("6,0", "Next", "No, only those who mattered", "The keeper caught the ball")
    expect(person.page.locator(".headline")).to_contain_text("has to be with a keeper")
    person.do("A movement phase ended")
    person.arrive()


def test_a_season_that_has_not_begun_is_not_the_default(phone, server):
    page = phone(server).page
    page.clock.set_fixed_time("2023-06-01T12:00:00")
    page.reload()
    rules = page.get_by_role("combobox", name="Rules")
    expect(rules).to_have_value("season-6")
    expect(rules).to_contain_text("Season 7, from 2023-10")
