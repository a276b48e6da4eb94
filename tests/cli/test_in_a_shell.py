"""Colour, pipes, exit statuses and completion, in real processes."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from cadsl.cli import app
from cadsl.cli.commands import samples
from support import ROOT, run_cadsl
from tiny_game import LOG, write_game

pty = pytest.importorskip("pty")

CADSL = [sys.executable, "-m", "cadsl"]
STEERING = ("NO_COLOR", "FORCE_COLOR", "PY_COLORS", "GITHUB_ACTIONS", "PYTHONIOENCODING")
COLOUR = re.compile(r"\x1b\[(?:\d+;)*[349]\d(?:;\d+)*m")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in (*STEERING, "PYTHONUNBUFFERED"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")


@pytest.fixture
def illegal(tmp_path):
    """The arguments that judge an illegal line, with a name that ASCII cannot spell."""
    log = tmp_path / "\u0141\u00f3d\u017a.match"
    log.write_text(LOG + "R1 run 9,9\n")
    return ["replay", str(log), "--rules-folder", str(write_game(tmp_path))]


def at_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    with subprocess.Popen([*CADSL, *arguments], stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        try:
            while part := os.read(ours, 4096):
                shown += part
        except OSError:
            pass  # Linux's way to say that the other end has closed
    os.close(ours)
    return shown.decode()


def test_a_verdict_is_coloured_at_a_terminal_unless_no_color_is_set(illegal, monkeypatch):
    coloured = at_a_terminal(*illegal)
    assert COLOUR.search(coloured)
    monkeypatch.setenv("NO_COLOR", "1")
    assert at_a_terminal(*illegal) == re.sub(r"\x1b\[\d+m", "", coloured)


def test_the_help_obeys_no_color(monkeypatch):
    assert COLOUR.search(at_a_terminal("samples", "--help"))
    monkeypatch.setenv("NO_COLOR", "1")
    assert not COLOUR.search(at_a_terminal("samples", "--help"))


def test_a_pipe_gets_plain_utf_8_whatever_the_locale(illegal):
    done = run_cadsl(*illegal, env=os.environ | {"LC_ALL": "C"})
    assert (done.returncode, done.stderr) == (1, "")
    assert "\u0141\u00f3d\u017a.match" in done.stdout
    assert "Too far." in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize("kind", ["verdict", "json", "bytes", "help"])
def test_a_closed_pipe_ends_the_run_quietly_and_is_no_verdict(illegal, kind):
    arguments = {
        "verdict": illegal,
        "json": [*illegal, "--json"],
        "bytes": ["fmt", "-", *illegal[2:]],
        "help": ["samples", "--help"],
    }[kind]
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*CADSL, *arguments], input=LOG.encode(), stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_reported_and_is_no_verdict(illegal):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*CADSL, *illegal], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "cadsl: No space left on device.\n")


def test_the_verdict_is_still_the_exit_status_with_every_stream_closed(illegal):
    command = shlex.join([*CADSL, *illegal[:1], "-", *illegal[2:]])
    assert subprocess.run(f"{command} <&- >&- 2>&-", shell=True).returncode == 2
    assert subprocess.run(f"{shlex.join([*CADSL, *illegal])} >&-", shell=True).returncode == 1


def test_a_fault_of_our_own_is_no_verdict(monkeypatch, capsys):
    monkeypatch.setattr(samples, "data_folder", lambda name: 1 / 0)
    monkeypatch.setattr(sys, "argv", ["cadsl", "samples"])
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # Typer replaces it
    with pytest.raises(SystemExit) as stopped:
        app.run()
    assert stopped.value.code == 70
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_a_verdict_imports_nothing_heavy():
    sample = ROOT / "replays/disputes/jackpot-winner.match"
    run_cadsl("replay", sample)  # compiles the rules, if no test has yet
    done = run_cadsl("replay", sample, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"(?m)\| +(\w+)$", done.stderr))
    assert "cadsl_engine" in imported
    heavy = {"babel", "fastapi", "jinja2", "lark", "networkx", "PIL", "pydantic", "rich"}
    assert imported & {*heavy, "sqlalchemy"} == set()


def offered(typed):
    words = {"COMP_WORDS": typed, "COMP_CWORD": str(len(typed.split(" ")) - 1)}
    environment = {"_CADSL_COMPLETE": "complete_bash", **words}
    done = CliRunner().invoke(app.build_app(), env=environment, prog_name="cadsl")
    assert done.exit_code == 0
    return done.output.split()


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("cadsl sa", ["samples"]),
        ("cadsl log ve", ["verify"]),
        ("cadsl replay --keep", ["--keep-going"]),
        ("cadsl replay x.match --rules season-5", ["season-5"]),
        ("cadsl rule --game counter", ["counter-attack", "counterstrike"]),
        ("cadsl rule --game d20-football --rules ", ["original"]),
        ("cadsl rule --with no-j", ["no-jackpot"]),
        ("cadsl rule movement.pa", ["movement.pace"]),
        ("cadsl diff season-5 no-j", ["no-jackpot"]),
        ("cadsl rule --game nothing --rules ", []),
        ("cadsl rule --rules-folder nowhere --game ", []),
        ("cadsl replay ", []),  # the shell then offers files
    ],
)
def test_tab_offers(typed, names):
    assert offered(typed) == names


def test_tab_offers_a_users_own_rules_but_no_name_that_a_shell_would_run(tmp_path):
    game = write_game(tmp_path, idea='proposal short-stride "Short"')
    shutil.copytree(game, tmp_path / "ra;ce")
    assert offered(f"cadsl rule --rules-folder {tmp_path} --game ra") == ["race"]
    assert offered(f"cadsl rule --rules-folder {tmp_path} --game race --with ") == ["short-stride"]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_the_script_completes_in_bash(tmp_path):
    launcher = tmp_path / "cadsl"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(CADSL)} "$@"\n')
    launcher.chmod(0o755)
    script = f"""
        PATH={shlex.quote(str(tmp_path))}:$PATH
        cadsl --show-completion > {shlex.quote(str(tmp_path))}/tab.sh && . tab.sh
        COMP_WORDS=(cadsl expl) COMP_CWORD=1
        _cadsl_completion cadsl
        echo "${{COMPREPLY[*]}}"
    """
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("explain\n", "")
