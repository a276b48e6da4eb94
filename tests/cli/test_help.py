"""Every command's --help shows an example that the command would accept."""

import re
import shlex
from importlib.metadata import version

import pytest
import typer
from typer.testing import CliRunner

from cadsl.cli.app import build_app

APP = build_app()


def walk(command, path=()):
    yield path, command
    for name, child in getattr(command, "commands", {}).items():
        yield from walk(child, (*path, name))


COMMANDS = dict(walk(typer.main.get_command(APP)))
every_command = pytest.mark.parametrize("path", COMMANDS, ids=" ".join)


def test_subcommands_are_among_those_tested():
    assert {(), ("replay",), ("log",), ("log", "verify")} <= set(COMMANDS)


@every_command
def test_the_help_shows_an_example(path):
    shown = CliRunner().invoke(APP, [*path, "--help"])
    assert shown.exit_code == 0
    plain = " ".join(re.sub(r"\x1b\[[\d;]*m", "", shown.output).split())
    examples = re.findall(r"Example: (.*)", COMMANDS[path].help)
    assert any(" ".join(["cadsl", *path]) in example for example in examples)
    for example in examples:
        assert " ".join(example.split()) in plain


@every_command
def test_the_example_uses_only_what_the_command_takes(path):
    for example in re.findall(r"Example: (.*)", COMMANDS[path].help):
        words = shlex.split(re.split(r" [>|] (?![^(]*\))", example)[0])
        used = max((each for each in COMMANDS if list(each) == words[1 : len(each) + 1]), key=len)
        assert words[0] == "cadsl"
        assert not hasattr(COMMANDS[used], "commands")
        COMMANDS[used].make_context("cadsl", words[1 + len(used) :])


@every_command
def test_every_option_and_argument_is_described(path):
    assert [each.name for each in COMMANDS[path].params if not each.help] == []


def test_the_version_is_the_installed_one():
    shown = CliRunner().invoke(APP, ["--version"])
    assert (shown.exit_code, shown.output) == (0, f"cadsl {version('cadsl')}\n")
