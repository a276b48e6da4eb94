"""All that programs may rely on, as a set of lines that a later release has to contain."""

import inspect
import json
import re

import typer.main

import cadsl
from cadsl.board.api import ROUTES
from cadsl.cli.app import build_app
from support import ROOT, run_cadsl

DISPUTES = ROOT / "replays" / "disputes"
JSON_COMMANDS = [
    ("replay", DISPUTES / "missed-interception.match"),
    ("replay", DISPUTES / "jackpot-winner.match"),
    ("explain", DISPUTES / "jackpot-winner.match", "--line", 19),
    ("diff", "season-5", "season-6", DISPUTES / "jackpot-winner.match"),
    ("propose", "no-jackpot", DISPUTES / "jackpot-winner.match"),
    ("odds", DISPUTES / "shot-still-in-the-air.match", "--fact", "score"),
    ("table", ROOT / "replays" / "league"),
]
KEY = re.compile(r"[a-z_]+")
KEYED_BY_THE_GAME = {"facts", "statistics", "about", "readings", "names", "odds", "figures"}


def python_names():
    for name in cadsl.__all__:
        thing = getattr(cadsl, name)
        yield f"cadsl.{name}"
        if inspect.isfunction(thing):
            for at, each in enumerate(inspect.signature(thing).parameters.values()):
                place = "" if each.kind is each.KEYWORD_ONLY else f"{at}: "
                yield f"cadsl.{name}({place}{each.name})"
        else:
            parts = {*vars(thing), *getattr(thing, "__annotations__", ())}
            yield from (f"cadsl.{name}.{part}" for part in parts if not part.startswith("_"))


def flags(command, words="cadsl"):
    yield words
    for param in command.params:
        yield from (f"{words} {flag}" for flag in param.opts if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, f"{words} {name}")


def keys(value, path):
    if isinstance(value, list):
        for item in value:
            yield from keys(item, path)
    elif isinstance(value, dict):
        for key in filter(KEY.fullmatch, value):
            yield f"{path}.{key}"
            if key not in KEYED_BY_THE_GAME or isinstance(value[key], list):
                yield from keys(value[key], f"{path}.{key}")


def surface():
    found = {*python_names(), *flags(typer.main.get_command(build_app())), *map(" ".join, ROUTES)}
    for command in JSON_COMMANDS:
        printed = json.loads(run_cadsl(*command, "--json").stdout)
        found.update(keys(printed, f"cadsl {command[0]} --json "))
    return found
