"""Runs the guides' commands as printed, and follows every link between the docs."""

import doctest
import os
import re
import shutil
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

import cadsl
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDES = ["disputes", "house-rules", "leagues", "proposals", "publishing", "reports"]
# A verdict against the log is status 1, and the guides show such logs on purpose.
SHELL = """set -e
cadsl() { "$PYTHON" -m cadsl "$@" || [ "$? $1" = "1 replay" ]; }
"""


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def blocks(page, kind):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == kind]


def anchors(page):
    parsed = tokens(page)
    titles = [parsed[at + 1].content for at, t in enumerate(parsed) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def run_block(script, folder):
    environment = {**os.environ, "PYTHON": sys.executable, "CADSL_DB": str(folder / "store.db")}
    command = ["bash", "-c", SHELL + script]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_a_command_that_fails_stops_its_block(tmp_path):
    assert run_block("cadsl replay absent.match\ntrue\n", tmp_path).returncode != 0


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guides_commands_work_as_printed(guide, tmp_path):
    shutil.copytree(ROOT / "replays", tmp_path / "replays")
    for rules in blocks(ROOT / "docs" / f"{guide}.md", "cadsl"):
        (tmp_path / f"{rules.split()[1]}.cadsl").write_text(rules, "utf-8")
    scripts = blocks(ROOT / "docs" / f"{guide}.md", "sh")
    assert scripts
    for script in scripts:
        done = run_block(script, tmp_path)
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"


def test_the_readmes_tour_works_as_printed(tmp_path):
    shutil.copytree(ROOT / "replays" / "disputes", tmp_path / "replays" / "disputes")
    (tmp_path / "replays" / "league").mkdir()
    shutil.copy(min((ROOT / "replays" / "league").iterdir()), tmp_path / "replays" / "league")
    [tour] = [script for script in blocks(ROOT / "README.md", "sh") if script.startswith("cadsl")]
    done = run_block(tour, tmp_path)
    assert done.returncode == 0, done.stderr
    [shown] = blocks(ROOT / "README.md", "text")
    assert " ".join(shown.split()) in " ".join(done.stdout.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for inline in (token for token in tokens(page) if token.type == "inline"):
        for child in inline.children:
            link = child.attrs.get("href") or child.attrs.get("src")
            if link and "://" not in link:
                file, _, anchor = link.partition("#")
                target = page.parent / file if file else page
                assert target.exists(), link
                assert not anchor or anchor in anchors(target), link


def test_every_log_in_the_docs_can_be_judged():
    logs = [log for page in PAGES for log in blocks(page, "match")]
    assert len(logs) > 3
    for log in logs:
        assert cadsl.replay_text(log).verdict in ("legal", "illegal", "false-claim")


def test_the_python_examples_print_what_is_shown(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert (failed, tried > 5) == (0, True)
