import json
import subprocess
import sys
from hashlib import sha256

import pytest

from cadsl.cli import app
from cadsl.cli.sources import count, expand
from cadsl.faults import InputError
from cadsl.logs import chain
from store_support import RACE, tamper, write_race
from support import run_cadsl
from tiny_game import LOG


@pytest.fixture
def cadsl(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, in a folder that has `a.match` and the store."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CADSL_PATH", str(write_race(tmp_path)))
    monkeypatch.setenv("CADSL_DB", "new/matches.db")
    (tmp_path / "a.match").write_text(RACE, encoding="utf-8")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["cadsl", *arguments])
        with pytest.raises(SystemExit) as exit:
            app.run()
        return (exit.value.code, *capsys.readouterr())

    return run


ID = chain.head(RACE)[:16]


def test_the_chain_is_the_documented_recipe():
    first = sha256(b"0" * 64 + "# Zoë".encode()).hexdigest()
    second = sha256(first.encode()).hexdigest()
    assert chain.head("# Zoë\n\n") == chain.head("\ufeff# Zoë\r\n\r\n") == second
    assert chain.head("# Zoë") == first


def test_a_bad_file_is_named_and_the_rest_go_in(cadsl, tmp_path):
    (tmp_path / "bad.match").write_text(f"{LOG}R1 fly\n")
    (tmp_path / "far.match").write_text(f"{LOG}R1 run 9,9\n")
    status, out, err = cadsl("log", "add", "bad.match", "gone.match", "a.match", "far.match")
    assert status == 2
    assert [line.split(":")[0] for line in err.splitlines()] == ["bad.match", "gone.match"]
    assert f"{ID}  added: a.match (legal)" in out
    assert "far.match (illegal at line 4)" in out
    assert json.loads(cadsl("log", "add", "a.match", "--json")[1])["new"] is False
    listed = [json.loads(line) for line in cadsl("log", "list", "--json")[1].splitlines()]
    assert [(each["name"], each["lines"]) for each in listed] == [("a.match", 7), ("far.match", 4)]
    assert cadsl("log", "list")[1].startswith(ID)


def test_a_match_is_appended_to_exported_and_replayed_by_its_id(cadsl):
    cadsl("log", "add", "a.match")
    assert cadsl("log", "append", ID[:4], "R1 test", "", "--head", chain.head(RACE))[0] == 0
    assert cadsl("log", "append", ID, "R1 rest", "--head", chain.head(RACE))[0] == 2
    status, out, _ = cadsl("log", "append", ID, "R1 run 9,9")
    assert (status, out.splitlines()[0]) == (1, "ILLEGAL at line 10: R1 run 9,9")
    assert cadsl("log", "export", ID)[:2] == (0, f"{RACE}R1 test\n\n")
    last = json.loads(cadsl("log", "export", ID, "--json")[1].splitlines()[-1])
    assert last == {"kind": "set", "rule": "extra", "line": 8, "data": ["match", "tally", 1]}
    verdict = json.loads(cadsl("replay", ID[:5], "--json")[1])
    assert (verdict["file"], verdict["facts"]["tally"]) == (ID, "1")


def test_lines_may_come_from_the_standard_input(cadsl):
    cadsl("log", "add", "a.match")
    done = run_cadsl("log", "append", ID, "-", "--json", input="R1 test\r\nR1 cheer")
    assert json.loads(done.stdout)["head"] == chain.head(f"{RACE}R1 test\nR1 cheer\n")


def test_verify_reports_and_export_salvages(cadsl, tmp_path):
    cadsl("log", "add", "a.match")
    assert cadsl("log", "verify", "--replay")[:2] == (0, "Matches intact: 1. Problems: 0.\n")
    assert "not cover the 4 lines since" in cadsl("log", "verify", ID, "--head", chain.head(LOG))[1]
    assert cadsl("log", "verify", ID, "--head", "f" * 64)[0] == 1
    assert [cadsl("log", "verify", ID, "--head", head)[0] for head in ("", ID[:6])] == [2, 2]
    assert cadsl("log", "verify", "--head", ID)[0] == 2
    tamper(f"sqlite:///{tmp_path}/new/matches.db", "DELETE FROM cadsl_entry WHERE line = 4")
    status, out, _ = cadsl("log", "verify")
    assert (status, out.splitlines()[0]) == (1, f"{ID}: Line 4 was removed.")
    assert json.loads(cadsl("log", "verify", "--json")[1])["problem"]["kind"] == "removed"
    assert cadsl("log", "export", ID)[:2] == (2, RACE.replace("\n\n", "\n"))


def test_a_missing_store_is_said_to_be_missing(cadsl, tmp_path):
    assert cadsl("log", "list")[:2] == (0, "")
    for arguments in (["log", "verify"], ["replay", ID]):
        status, _, err = cadsl(*arguments)
        assert (status, "no store" in err) == (2, True)
    assert not (tmp_path / "new").exists()


def test_a_file_needs_no_database_even_if_its_name_looks_like_an_id(cadsl, tmp_path):
    (tmp_path / "cafe").write_text(LOG)
    command = [sys.executable, "-X", "importtime", "-m", "cadsl", "replay", "cafe", "gone.match"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "The position is legal" in done.stdout
    assert "typer" in done.stderr
    assert "sqlalchemy" not in done.stderr


def test_folders_expand_in_order_and_faults_wait_to_be_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["cup/b.match", "cup/a.MATCH", "cup/1/c.match", "cup/.old/d.match", "none/e.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    empty, *logs = expand(["none", "cup"])
    assert [log.read() for log in logs] == ["cup/a.MATCH", "cup/b.match", "cup/1/c.match"]
    assert count(["none", "cup"]) == 4
    with pytest.raises(InputError, match=r"no \.match files"):
        empty.read()
