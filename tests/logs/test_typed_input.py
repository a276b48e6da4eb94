"""Input as people type it gives the verdict of the clean file, and `fmt` gives that file."""

import re

import pytest

from cadsl import InputError, replay
from cadsl.judging.formatting import format_log
from cadsl.judging.replay import judge, open_log
from support import shipped

CLEAN = """\
game: counter-attack
rules: season-7
home: Leith
away: Porto
referee: leniency 4
player H2 "Νίκος Παπάς" at 4,0 pace 4 high-pass 3
player H8 "Ada Novák" at 10,0 pace 5 dribbling 4 shooting 5 resilience 4
player A4 "Jan van Dijk" at 12,1 pace 4 tackling 3
keeper A1 at 18,0 pace 5 saving 4 handling 3
ball: H2
after: movement
home-attacks: right

H2 pass H8
home movement
H8 move 11,0 12,0 13,0  # into the area
A4 rolls 3
A1 step 18,1
clock 12:00
H8 snapshot
H8 shoot 19,-2
H8 rolls *
A1 rolls 6
ruling set A4.yellows 1 "for dissent"
claim score 1-0
claim H8.sent-off no
"""
LINES = CLEAN.splitlines()
PLAY = LINES.index("") + 1

RESPELLED = [
    ("H8 move 11,0 12,0 13,0", "h8 MOVE 11, 0 12, 0 13, 0"),
    ("H8 move 11,0 12,0 13,0", "H8 moves (11,0) ( 12 , 0 ) [13,0]"),
    ("H8 move 11,0 12,0 13,0", "H8 moved to 11,0, 12,0, 13,0"),
    ("H8 move 11,0 12,0 13,0", "H8: move 11,0->12,0 → 13,0"),
    ("H8 shoot 19,-2", "Novak shoots at 19,\u22122."),
    ("H8 snapshot", "ada novák snapshot"),
    ("H8 snapshot", "NOVA\u0301K\u00a0snapshot"),
    ("H8 snapshot", "\u201cAda Novák\u201d snapshot"),
    ("H2 pass H8", "ΠΑΠΑΣ passes to Novak"),
    ("H2 pass H8", "H2\tpassed\tto\tH8"),
    ("A4 rolls 3", "van Dijk rolled a 3"),
    ("A4 rolls 3", "A4 roll 3"),
    ("H8 rolls *", "H8 rolls ⭐"),
    ("H8 rolls *", "H8 rolls ⭐\ufe0f"),
    ("H8 rolls *", "H8 rolled a STAR!"),
    ("home movement", "Leith movement"),
    ("high-pass 3", "High Pass: 3"),
    ("at 4,0 pace 4", "at (4, 0), pace = 4,"),
    ('"Ada Novák"', "\u201cAda Novák\u201d"),
    ('"Ada Novák"', "'Ada Novák'"),
    ('"for dissent"', "\u201efor dissent\u201c"),
    ("ball: H2", "Ball: Παπάς"),
    ("home-attacks: right", "Home attacks: Right"),
    ("rules: season-7", "Rules: Season 7"),
    ("game: counter-attack", "GAME : Counter Attack"),
    ("claim score 1-0", "Claim: score is 1 \u2013 0"),
    ("claim H8.sent-off no", "claim Novak sent off no"),
    ("ruling set A4.yellows 1", "Ruling set van Dijk.yellows to 1"),
]
LEADS = ["{n}. ", "{n}) ", "({n}) ", "{n}\t", "- ", "> ", "• ", "  "]
STAMPS = [
    "[19:04] ",
    "19:04 ",
    "7:04 PM - ",
    "2024-03-09 19:04:33 ",
    "[19:04] <ada> ",
    "\u200e[09/03/2024, 19:04:33] Ada Novák: ",
    "3/9/24, 7:04\u202fpm - Zoë: ",
]


def outcome(text):
    return judge(*open_log(text, "x.match", shipped())).as_json()


def cleaned(text):
    clean = format_log(text, "x.match", shipped())
    assert format_log(clean, "x.match", shipped()) == clean
    return clean


def faults(text):
    with pytest.raises(InputError) as raised:
        outcome(text)
    return [str(fault) for fault in raised.value.faults]


def uncommented(text):
    return re.sub(" *#.*", "", text)


def test_the_clean_file():
    assert (outcome(CLEAN)["verdict"], outcome(CLEAN)["facts"]["score"]) == ("legal", "1-0")
    assert cleaned(CLEAN) == CLEAN


@pytest.mark.parametrize(("clean", "typed"), RESPELLED)
def test_a_respelled_line(clean, typed):
    assert clean in CLEAN
    text = CLEAN.replace(clean, typed)
    assert outcome(text) == outcome(CLEAN)
    assert cleaned(text).split() == CLEAN.split()


@pytest.mark.parametrize("lead", LEADS + STAMPS)
def test_list_numbers_and_timestamps(lead):
    text = "\n".join(line and lead.format(n=n) + line for n, line in enumerate(LINES, 1))
    assert outcome(text) == outcome(CLEAN)
    assert uncommented(cleaned(text)) == uncommented(CLEAN)
    assert "# into the area" in cleaned(text)
    if lead in STAMPS:
        assert cleaned(text).count(":04") == len(LINES) - 1


def test_capitals_throughout():
    assert outcome(CLEAN.upper())["facts"] == outcome(CLEAN)["facts"]


def test_a_route_may_repeat_its_starting_hex():
    assert outcome(CLEAN.replace("move 11,0", "move 10,0 11,0")) == outcome(CLEAN)


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("H2 high pass to H8", "high-pass"),
        ("H2 high-passes H8", "high-pass"),
        ("H2 longpass 1,1", "long-pass"),
        ("H2 first time pass to H8", "first-time"),
        ("H2 throws high to H8", "throw-high"),
        ("H2 threw to 1,1", "throw"),
        ("Porto plays on", "play-on"),
        ("the referee rolled 3", "rolls"),
        ("Dijk declined", "declines"),
    ],
)
def test_spellings_come_from_the_declared_verbs(typed, word):
    log = open_log("\n".join([*LINES[:PLAY], typed]), "x", shipped())[0]
    assert [entry.word for entry in log.entries] == [word]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_as_editors_save_it(tmp_path, encoding, ending):
    text = CLEAN.replace('"Νίκος Παπάς"', "\u201cZoë\u201d").replace("H2 pass", "Zoë pass")
    path = tmp_path / "x.match"
    path.write_bytes(text.replace("\n", ending).encode(encoding))
    verdict = replay(path)
    assert (verdict.facts, verdict.names["H2"]) == (outcome(CLEAN)["facts"], "Zoë")


@pytest.mark.parametrize(
    "title",
    [
        "Leith v Porto",
        "2024 Cup final, second leg",
        "Dispute: that goal on Tuesday",
        "Home v Away",
        "Game 3: Leith v Porto",
        "Keeper dispute from last night",
        "Season 5 rematch",
        "Τελικός ⚽",
    ],
)
def test_a_title_above_the_header(title):
    text = f"{title}\n=====\n\n{CLEAN}"
    assert outcome(text) == outcome(f"title: {title}\n\n\n{CLEAN}") | {"about": {"title": title}}
    assert cleaned(text) == f"title: {title}\n# =====\n\n{CLEAN}"


@pytest.mark.parametrize(
    "title",
    ["rules season-5", "wiht: d6", "season: 5", "palyer H3 at 1,1", "home movement", "Under d6"],
)
def test_a_title_that_may_be_a_mistyped_line_is_refused(title):
    (fault,) = faults(f"{title}\n{CLEAN}")
    assert fault.startswith("x.match:1:1: ")
    assert "may be a title" in fault


def test_a_title_cannot_stand_in_for_the_rules_header():
    (fault,) = faults("Season 5 final\n" + CLEAN.replace("rules: season-7\n", ""))
    assert "judged under season-5" in fault


def test_two_players_with_one_surname():
    text = CLEAN.replace("Jan van Dijk", "Jan Novak")
    assert outcome(text.replace("H8 snapshot", "Ada Novak snapshot"))["verdict"] == "legal"
    assert faults(text.replace("H2 pass H8", "H2 pass Novak")) == [
        "x.match:14:9: 'Novak' could be Ada Novák (H8) or Jan Novak (A4). Write the id."
    ]


def test_a_surname_that_is_a_word_of_the_notation():
    text = CLEAN.replace("Jan van Dijk", "Alan Ball")
    assert outcome(text)["verdict"] == "legal"
    assert "also the name of A4" in faults(text.replace("A4 rolls", "Ball rolls"))[0]


def test_a_rewind_among_list_numbers_must_say_which_it_means():
    numbered = [f"{n}. {line}" for n, line in enumerate(LINES[PLAY:], 12)]
    text = "\n".join([*LINES[:PLAY], *numbered, 'ruling rewind 14 "again"'])
    assert "line 14 of the file, or item 14 (line 16)" in faults(text)[0]
    assert outcome(text.replace("rewind", "rewind line"))["facts"]["ball"] == "10,0"


@pytest.mark.parametrize(
    "typed",
    [
        "45:00",
        "12.",
        "13,0",
        "H8 move 11,0-12,0",
        "H8 move 11 0",
        "H8 move 11.5,0",
        "H8 move 13,0 via 11,0",
        "H8 pass from 3,0",
        "H8 rolls 4 (9)",
        "H8 rolls 4 = 9",
        "what a goal",
        "[19:04] Ada: what a goal",
        "[19:04] Ada:",
        "!?",
    ],
)
def test_nothing_is_skipped_or_guessed_at(typed):
    (fault,) = faults(CLEAN + typed)
    assert fault.startswith(f"x.match:{len(LINES) + 1}:")


def test_what_was_left_out_may_be_given_later_in_any_spelling():
    text = CLEAN.replace(" shooting 5", "") + "Given Novak Shooting: 5\n"
    assert outcome(text) == outcome(CLEAN)
    assert cleaned(text).endswith("\ngiven H8 shooting 5\n")


def test_descriptive_headers():
    found = outcome("title: Cup final\ndate: 9 March 2024, 19:04\nplayed-by: bots\n" + CLEAN)
    assert (found["about"]["date"], found["by_bots"]) == ("9 March 2024, 19:04", True)
    assert not outcome("played-by: Ada and Jan Abbots\n" + CLEAN)["by_bots"]
