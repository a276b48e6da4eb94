"""Files in other encodings, pastes from chats, and slips that could pass unnoticed."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cadsl import InputError, replay, replay_text
from cadsl.files import decode
from cadsl.judging.formatting import format_log
from cadsl.league.cards import read_cards
from support import run_cadsl, shipped

SAVED = Path(__file__).with_name("saved")
LINES = (SAVED / "fence-glued.match").read_text().replace("```", "").splitlines()
HEADING = (SAVED / "quote.csv").read_text().splitlines()[0]
CLEAN = "\n".join(LINES)


def cards(path):
    return read_cards(path, shipped().load("counter-attack").program)


def is_the_clean_log(text):
    for each in (text, format_log(text, "x", shipped())):
        verdict = replay_text(each)
        assert (verdict.verdict, verdict.facts) == ("legal", replay_text(CLEAN).facts)
        assert verdict.names["home"] == "Leith"
    return True


@pytest.mark.parametrize("name", ["whatsapp-web", "whatsapp-phone-sender", "fence-glued"])
def test_a_paste(name):
    assert is_the_clean_log((SAVED / f"{name}.match").read_text())


@pytest.mark.parametrize(
    "lead",
    [
        "[7:04 PM, 3/9/2024] +1 (555) 010-0199: ",
        "09.03.24, 19:04 - ~ Ada: ",
        "[9.3.2024 19.04.33] 4da ⚽: ",
        "09/03/2024 à 19:04 - Zoë: ",
        "9/3/24, 7:04 p. m. - ⚽⚽: ",
        "19:04, 09/03/2024 - Ada: ",
        "9 Mar 2024, 19:04 - Ada: ",
        "Mar 9, 2024 at 7:04 PM - Ada#1234: ",
        "2024-03-09T19:04:33Z ada99: ",
        '[19:04] Ada "the wall" Novak: ',
        "Ada [19:04]: ",
        "Ada (7:04 PM): ",
    ],
)
def test_any_stamp_and_sender(lead):
    assert is_the_clean_log("\n".join(lead + line for line in [*LINES, "# a remark"]))


@pytest.mark.parametrize("mark", [" (edited)", " \u200e<This message was edited>"])
def test_the_mark_of_an_edited_message(mark):
    assert is_the_clean_log("\n".join(line + mark for line in LINES))


@pytest.mark.parametrize(
    "heading",
    [
        "Ada \u2014 Today at 19:04",
        "ada99 \u2014 09/03/2024 7:04 PM",
        "Zoë \u2014 Yesterday at 7:04 PM",
        "Ada \u2014 19:04",
        "Ada Novak, [09.03.2024 19:04]",
        "Ada Novak, [9 Mar 2024 at 19:04:01]:",
        "ada_99\n \u2014 \nYesterday at 19:04",
        "Ada  7:04 PM",
        "[19:04] Ada: ```",
    ],
)
def test_the_heading_of_a_message(heading):
    assert is_the_clean_log("\n".join([heading, *LINES[:9], heading, *LINES[9:]]))


@pytest.mark.parametrize(
    "line", ["H8 move 1,0 - 19:04", "H8 snapshot - 19:04", "home movement - 19:04"]
)
def test_a_line_of_play_is_never_taken_for_a_heading(line):
    with pytest.raises(InputError):
        replay_text(f"{CLEAN}\n{line}")


@pytest.mark.parametrize("mark", "\u2028\u2029\x85\v\f")
def test_a_comment_ends_at_any_line_break(mark):
    assert is_the_clean_log(mark.join(LINES))
    assert replay_text(f"{CLEAN} # so{mark}claim score 0-0").verdict == "false-claim"


@pytest.mark.parametrize("line", ["home: Leith rules: season-5", "title: Final, with:d6"])
def test_two_headers_on_one_line(line):
    with pytest.raises(InputError, match="two headers on this line"):
        replay_text(f"game: counter-attack\n{line}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["", "é", "ΠΑΠΑΣ ™§§\x1b", "Ã©", "# coding: cp1252 Łó"])
def test_unicode_is_never_taken_for_anything_else(text, encoding):
    found = decode(text.encode(encoding), "x")
    assert (found, type(found)) == (text, str)


def test_an_assumed_encoding_is_named_and_another_can_be_given():
    assert any("Windows-1252" in note for note in replay(SAVED / "mixed-encoding.match").notes)
    given = run_cadsl("cards", SAVED / "cp1250.csv", "--json", "--encoding", "windows-1250")
    assert (json.loads(given.stdout)["cards"][0]["name"], given.stderr) == ("Łukasz Żółć", "")
    assert "--encoding" in run_cadsl("cards", SAVED / "cp1250.csv").stderr
    assert run_cadsl("cards", "--encoding", "rot13").returncode == 2


def test_fmt_keeps_the_bytes_that_it_had_to_assume(tmp_path):
    path = Path(shutil.copy(SAVED / "mixed-encoding.match", tmp_path))
    saved = path.read_bytes().replace(b"Porto", "Città Ära".encode())
    path.write_bytes(saved.replace(b"H8 snapshot", b"h8  SNAPSHOT"))
    assert "Windows-1252" in run_cadsl("fmt", path).stderr
    assert path.read_bytes() == saved
    path.write_bytes(CLEAN.replace("Leith", "Łódź").encode("cp1250"))
    run_cadsl("fmt", path, "--encoding", "cp1250")
    assert "home: Łódź\n" in path.read_text("utf-8")


def test_text_that_is_already_a_string_needs_no_library():
    replay_text(CLEAN)  # so that its rules are compiled
    program = (
        f"import sys, cadsl; sys.modules['charset_normalizer'] = None; cadsl.replay_text({CLEAN!r})"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize(
    ("row", "names"),
    [
        ("Average,4,4,3,5,4,5,2", ["Ada", "Bo"]),
        ("TOTAL:,8,8,6,10,8,10,4", ["Ada", "Bo"]),
        ("Max,5,4,3,5,4,5,3", ["Ada", "Bo"]),
        ("Max,2,4,3,5,4,5,3", ["Ada", "Bo", "Max"]),
    ],
)
def test_a_summary_row_is_no_card(tmp_path, row, names):
    (tmp_path / "x.csv").write_text(f"{HEADING}\nAda,5,4,3,5,4,5,1\nBo,3,4,3,5,4,5,3\n{row}")
    found = cards(tmp_path / "x.csv")
    assert [card.name for card in found.cards] == names
    assert sum("summary row" in note for note in found.notes) == 3 - len(names)


def test_units_and_totals_are_no_cards_in_a_numbered_sheet(tmp_path):
    rows = "-,,1-6,1-6\n1,Ada,5,4,3,5,4,5,1\n2,Bo,3,4,3,5,4,5,3\n3,Total,8,8,6,10,8,10,4"
    (tmp_path / "x.csv").write_text(f"No,{HEADING}\n{rows}")
    found = cards(tmp_path / "x.csv")
    assert ([card.name for card in found.cards], len(found.notes)) == (["Ada", "Bo"], 2)


def test_stray_quotes_do_not_merge_rows():
    with pytest.raises(InputError, match="2:1: A quote opens in row 2"):
        cards(SAVED / "quote.csv")


def test_a_hash_in_a_teams_name():
    made = run_cadsl("new", "leith", "porto", "--header", "home: Club #1").stdout
    assert replay_text(made).names["home"] == "Club #1"
