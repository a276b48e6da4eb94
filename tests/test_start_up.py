"""A verdict from compiled rules waits for every import, so it may load only what it uses."""

import subprocess
import sys

import pytest

import cadsl
from cadsl.files import data_folder

LOG = data_folder("replays") / "disputes" / "jackpot-winner.match"
REPLAY = """
import sys
from cadsl.cli import main
try:
    main()
finally:
    print(*sys.modules, file=sys.stderr)
"""
UNUSED = """
    babel fastapi jinja2 lark markdown_it networkx PIL pydantic rapidfuzz rich
    sqlalchemy base64 concurrent fractions importlib.metadata multiprocessing sqlite3 tomllib
    zipfile cadsl.api cadsl.board cadsl.bots cadsl.checking cadsl.comparison cadsl.drawing
    cadsl.language.compiler cadsl.odds cadsl.publishing cadsl.records cadsl.search cadsl.store
    cadsl.logs.rephrasing cadsl.logs.rollers cadsl.versions.parcel
    cadsl.league cadsl.workers cadsl.writing cadsl_engine.optimiser
"""


def test_a_verdict_imports_nothing_that_it_does_not_use():
    cadsl.replay(LOG)  # so that its rules are compiled
    command = [sys.executable, "-c", REPLAY, "replay", LOG]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "cadsl.judging.replay" in done.stderr.split()
    assert {*UNUSED.split()} & {*done.stderr.split()} == set()


def test_the_public_names_are_listed_before_they_are_loaded():
    program = "import cadsl; assert {*cadsl.__all__} <= {*dir(cadsl)}; from cadsl import *"
    subprocess.run([sys.executable, "-c", program], check=True)
    with pytest.raises(AttributeError, match="no attribute 'judge'"):
        cadsl.judge  # noqa: B018
