"""Helpers that many tests share."""

import io
import subprocess
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path
from textwrap import dedent
from unittest.mock import patch

from cadsl.cli.app import run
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


def run_cadsl(*arguments, cwd=".", input="", **options):
    """Run a command in this process, which spares its imports and its parsing of rule files.

    With any of `subprocess.run`'s other options, such as `env`, it has a process of its own.
    """
    words = ["cadsl", *map(str, arguments)]
    if options:
        options |= {"cwd": cwd, "input": input, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run([sys.executable, "-m", *words], **options)
    stdin, stdout, stderr = (
        io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8") for text in (input, "", "")
    )
    with chdir(cwd), patch.multiple(sys, argv=words, stdin=stdin, stdout=stdout, stderr=stderr):
        try:
            run()
        except SystemExit as stop:  # how every command ends
            status = stop.code or 0
    for stream in (stdout, stderr):
        stream.seek(0)
    return subprocess.CompletedProcess(words, status, stdout.read(), stderr.read())
