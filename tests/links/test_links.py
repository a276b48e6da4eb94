import json
import re
import textwrap
import zlib
from base64 import urlsafe_b64encode
from pathlib import Path
from urllib.parse import quote

import pytest

from cadsl.board.api import BoardApi
from cadsl.faults import InputError
from cadsl.judging.pinning import with_pin
from cadsl.judging.replay import judge, open_log
from cadsl.logs.links import MAX_LOG, fragment_of, link_to, log_in
from cadsl.records.memory import MemoryStore
from incidents import DISPUTES
from support import ROOT, run_cadsl, shipped

SITE = "https://example.org/league/"
FROZEN = sorted(Path(__file__).with_name("frozen").glob("*.link"))  # never edit these
FILE = ROOT / "replays" / "disputes" / "jackpot-winner.match"
POSITION = "player H8 at 0,0 pace 5\nplayer A4 at 9,9\nball: H8\n"
PLAY = 'home movement\nH8 move 1,0\nruling rewind {} "a slip"  # mine\nH8 move 5,5\n'


def link_of(text):
    return SITE + link_to(with_pin(text, *open_log(text, "a.match", shipped())[:2]))


def verdict(text):
    found = judge(*open_log(text, "a.match", shipped()))
    return found.verdict, found.line, found.rule, found.facts, found.hash


def refusal(link):
    with pytest.raises(InputError) as raised:
        log_in(link)
    return str(raised.value)


@pytest.fixture(scope="module")
def link():
    return link_of(FILE.read_text("utf-8"))


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.stem)
def test_a_link_that_was_once_made_still_opens(path):
    assert log_in(path.read_text()) == path.with_suffix(".match").read_text("utf-8")
    assert run_cadsl("replay", path.read_text().strip()).returncode == 0


@pytest.mark.parametrize("path", DISPUTES, ids=lambda path: path.stem)
def test_a_disputes_link_is_short_pinned_and_judged_as_its_file_is(path):
    text = path.read_text("utf-8")
    made = link_of(text)
    assert len(made) < 1500
    assert verdict(log_in(made)) == verdict(text)
    assert f"@{verdict(text)[-1]}" in log_in(made)


@pytest.mark.parametrize(
    ("text", "moved"),
    [
        (f"game: counter-attack\n\n{POSITION}{PLAY.format(6)}", 0),
        (f"# Ours\ngame: counter-attack\n{POSITION}{PLAY.format(6)}", 0),
        (f"game: counter-attack\n{POSITION}\n{PLAY.format(6)}", 0),
        (f"game: counter-attack\n{POSITION}\n{PLAY.format(4)}home movement\n", 0),
        (f"game: counter-attack\n{POSITION}{PLAY.format(5)}", 1),
        (f"game: counter-attack\r\n{POSITION}{PLAY.format('line 5')}", 1),
    ],
)
def test_a_log_that_names_no_rules_is_pinned_and_means_the_same(text, moved):
    held, (outcome, line, *rest) = log_in(link_of(text)), verdict(text)
    assert verdict(held) == (outcome, line + moved, *rest)
    assert "rules: season-7@" in held
    assert held.count("#") == text.count("#")


def test_a_pin_takes_nothing_from_how_a_players_own_words_were_read():
    text = (ROOT / "replays" / "disputes" / "far-post-header.match").read_text("utf-8")
    loose = re.sub(r"(?m)^\w+ jump .*\n", "", text)
    assert "leaves out" in judge(*open_log(loose, "a.match", shipped())).notes[0]
    assert verdict(log_in(link_of(loose))) == verdict(loose)


@pytest.mark.parametrize(
    "sent",
    [
        "<{}>".format,
        "Look: ({}).".format,
        lambda link: "\r\n> ".join(textwrap.wrap(link, 72)),
        lambda link: "https://example.org/?url=" + quote(link, safe="") + "&more=1",
        lambda link: link.replace("_", r"\_"),
        lambda link: link[link.index("#") :],
    ],
)
def test_a_link_survives_mail_and_chat(link, sent):
    assert log_in(sent(link)) == log_in(link)


def test_a_link_cut_off_anywhere_says_so(link):
    for end in range(link.index("#/link/") + 7, len(link)):
        assert "cut off" in refusal(link[:end])
    assert "cut off" in refusal(link[:200] + "\u2026")


def test_no_changed_character_gives_another_log(link):
    for at in range(link.index("#/link/") + 9, len(link)):
        changed = link[:at] + ("b" if link[at] == "a" else "a") + link[at + 1 :]
        try:
            assert log_in(changed) == log_in(link)  # the last digit of base64 has spare bits
        except InputError as problem:
            assert "damaged" in str(problem) or "cut off" in str(problem)  # noqa: PT017


def test_an_outsize_link_is_refused_before_it_is_inflated():
    huge = bytes(40 * MAX_LOG)
    data = urlsafe_b64encode(zlib.compress(huge, 9, -15)).decode().rstrip("=")
    assert "too long" in refusal(f"#/link/1.{data}.{zlib.crc32(huge):08x}")
    with pytest.raises(InputError, match="too long"):
        fragment_of("#\n" * MAX_LOG)


def test_other_addresses_are_refused_plainly(link):
    assert "later version" in refusal(link.replace("#/link/1.", "#/link/2."))
    ran = run_cadsl("replay", SITE + "final.match")
    assert (ran.returncode, "holds no log" in ran.stderr) == (2, True)


def test_the_command_prints_the_link_under_the_rules_asked_for():
    ran = run_cadsl("link", FILE, "--site", SITE + "index.html", "--rules", "season-5")
    assert ran.stdout.startswith(SITE + "board.html#/link/1.")
    judged = json.loads(run_cadsl("replay", ran.stdout.strip(), "--json").stdout)
    assert (judged["version"], judged["verdict"]) == ("season-5", "illegal")
    assert run_cadsl("link", FILE, "--site", "league").returncode == 2


def test_for_a_whole_match_the_command_offers_the_file():
    ran = run_cadsl("link", ROOT / "replays/d20-football/bots-match.match", "--site", SITE)
    assert (ran.returncode, "Send the file" in ran.stderr) == (0, True)


@pytest.mark.parametrize(
    "command",
    [
        "explain LINK",
        "report LINK --out report.html",
        "fmt LINK",
        "check LINK --game d20-football",
        "log add LINK --db links.db",
        "diff season-6 season-7 LINK",
        "link LINK --site https://example.org",
    ],
)
def test_commands_take_a_link_for_a_file(command, link, tmp_path):
    ran = run_cadsl(*command.replace("LINK", link).split(), cwd=tmp_path)
    assert ran.returncode == 0, ran.stderr


def test_the_board_opens_a_link_and_gives_it_back(link):
    board = BoardApi(MemoryStore(), shipped())
    id = board.ask("POST", "/links", {"link": link}).body["id"]
    made = board.ask("GET", f"/matches/{id}/link").body
    assert made == {"fragment": link[link.index("#") :], "fits": True}


def test_a_pin_that_is_not_here_is_dropped_only_when_asked():
    board = BoardApi(MemoryStore(), shipped())
    link = fragment_of(FILE.read_text("utf-8").replace("rules: season-7", "rules: season-7@9.9"))
    assert board.ask("POST", "/links", {"link": link}).status == 409
    assert board.ask("POST", "/links", {"link": link, "today": True}).body["verdict"] == "legal"
