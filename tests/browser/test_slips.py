"""Nothing is stored that nobody meant, and nothing that was meant is dropped."""

from playwright.sync_api import expect

from board_support import DISPUTE

DUEL = """\
game: counter-attack
rules: season-7
player H9 at 14,0 shooting 5
keeper A1 at 18,0 saving 2
ball: H9
H9 shoot 19,0
"""
GOAL = DUEL + "H9 rolls 5\nA1 rolls 1\n"


def test_a_double_click_on_a_die_is_one_roll(person):
    person.open(DUEL + "# double click\n")
    person.do("Play on")
    # The page's time stands still, so that a slow machine cannot part the two clicks.
    person.page.wait_for_timeout(600)
    person.page.evaluate("""Object.defineProperty(MouseEvent.prototype, "timeStamp",
        { value: performance.now(), configurable: true })""")
    person.button("H9 rolls 4").click()
    person.button("A1 rolls 4").click()
    person.page.evaluate("delete MouseEvent.prototype.timeStamp")
    person.wait()
    assert person.log()[-2:] == ["# double click", "H9 rolls 4"]


def test_looking_back_changes_nothing_and_a_rewind_is_confirmed_and_redone(person):
    person.open(GOAL + "# looked at\n")
    played, score = person.log(), person.page.locator(".score")
    person.do("Timeline", "Goal · Home")
    expect(person.page.locator(".headline")).to_contain_text("Goal")
    person.do("One line back")
    expect(score).to_have_text("0\N{EN DASH}0")
    person.do("Play on from here", "Keep them")
    assert person.log() == played
    person.do("Play on from here", "Take them back")
    assert "A1 rolls 1" not in person.log()
    person.do("Redo")
    assert person.log() == played
    expect(score).to_have_text("1\N{EN DASH}0")


def test_undo_takes_back_a_mistyped_clock_a_claim_and_an_attribute(person):
    person.open(DISPUTE.replace(" tackling 4", "") + "H6 pass H9\n")
    person.do("Play on", "Clock: 0:00")
    person.page.get_by_label("The time on the clock").fill("42")
    person.do("Set it")
    assert person.log()[-1] == "clock 42:00"
    person.do("Undo")
    expect(person.button("Clock: 0:00")).to_be_visible()
    person.type("claim holder H6")
    expect(person.card).to_contain_text("claim")
    person.do("Undo", "Show what is needed", "2")
    assert person.log() == ["H6 pass H9", "given A8 tackling 2"]
    person.do("Undo")
    assert person.log() == ["H6 pass H9"]


def test_a_route_one_hex_too_long_is_judged_kept_and_downloaded(person):
    person.open(DISPUTE + "# too far\n")
    person.do("Movement phase", "2,0", "2,4", "2,5")
    expect(person.dock).to_contain_text("Not allowed")
    person.do("2,5")
    expect(person.card).to_contain_text("Illegal")
    saved = person.download("Menu", "Download the .match file").decode()
    assert saved.endswith("H6 move 2,1 2,2 2,3 2,4 2,5\n")
    person.do("Take it back")
    assert person.log()[-1] == "home movement"


def test_a_file_is_shown_as_it_is_though_its_match_has_grown(person, backend):
    illegal = DISPUTE + "# since mended\nH9 pass H6\n"
    person.open(illegal)
    person.do("Take it back")
    person.page.goto(backend.address)
    person.open(illegal)
    expect(person.card).to_contain_text("Illegal")
    expect(person.page.locator(".warning")).to_contain_text("A longer version")
    person.page.get_by_role("link", name="Open that").tap()
    expect(person.button("Standard pass")).to_be_visible()


def test_the_match_is_not_over_while_moves_are_open(person):
    person.open(DISPUTE + "half: 2\nclock: 89:00\nhome movement\nclock 90:00\n")
    person.do("Play on")
    expect(person.dock).to_contain_text("Home can move.")
    expect(person.page.locator("main")).not_to_contain_text("The match is over")
    person.do("2,0", "2,1", "2,1")
    assert person.log()[-1] == "H6 move 2,1"
