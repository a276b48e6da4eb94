"""Helpers that many tests share."""

import subprocess
import sys
from functools import cache
from pathlib import Path
from textwrap import dedent

from cadsl.judging.replay import judge, open_log
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader

ROOT = Path(__file__).parent.parent


@cache
def shipped():
    """One loader for the games that ship, so that each version is unpacked once."""
    return Loader(Library())


def verdict_of(log, rules=None, overlays=(), game="counter-attack"):
    """Judge an indented log that has no `game:` line. Its first line of text is line 2."""
    text = f"game: {game}\n" + dedent(log).lstrip("\n")
    return judge(*open_log(text, "test.match", shipped(), rules, overlays))


def run_cadsl(*arguments, **options):
    command = [sys.executable, "-m", "cadsl", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)
