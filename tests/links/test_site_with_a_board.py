"""What `cadsl site --board` writes, and the worker's Python, with no browser."""

import gzip
import json
import re
import shlex

import pytest

from cadsl.browser.runtime import official_runtime, pinned_version
from cadsl.browser.site import with_board
from cadsl.browser.worker import WorkerBoard
from cadsl.judging.replay import judge, open_log
from cadsl.logs.links import log_in
from cadsl.publishing.output import write_site
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from site_support import LOG, site_of, write_league
from support import run_cadsl


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return write_league(tmp_path_factory.mktemp("league"))


def built(game):
    return with_board(site_of(game, [game / "far.match"], has_board=True), official_runtime()).files


@pytest.fixture(scope="module")
def files(game):
    return built(game)


def ask(board, address, body=None, records=()):
    request = {"method": "POST" if body else "GET", "address": address, "body": body}
    return json.loads(board.answer(json.dumps(request | {"records": records})))


def test_every_example_and_report_opens_on_the_board_with_its_own_verdict(game, files):
    page = files["race/second/rules/rest.html"].decode() + files["matches/far.html"].decode()
    links = re.findall(r'href="[./]*(board\.html#[^"]+)">(?:Try this|Open on the board)<', page)
    verdicts = [judge(*open_log(log_in(each), "link", Loader(Library([game])))) for each in links]
    assert [(each.version, each.overlays, each.rule) for each in verdicts] == [
        ("second", ("sits",), "track"),
        ("second", (), "rest"),
        ("first", (), "track"),
    ]
    assert b'href="board.html">Settle a dispute<' in files["index.html"]


def test_without_the_board_no_page_speaks_of_it(game):
    plain = site_of(game, [game / "far.match"]).files
    assert [name for name, page in plain.items() if re.search(rb"#/link/|register\.js", page)] == []


def test_the_runtime_is_the_pinned_one_and_the_same_rules_give_the_same_site(game, files):
    (settings,) = (content for name, content in files.items() if name.endswith("/site.js"))
    assert f"/pyodide/v{pinned_version()}/full/".encode() in settings
    assert built(game) == files


def test_only_the_sites_games_are_handed_on_and_nothing_else_of_their_folders(files):
    (packed,) = (content for name, content in files.items() if name.endswith("python.pack"))
    names = [
        name for name in json.loads(gzip.decompress(packed)) if re.match("rules|leagues", name)
    ]
    assert names
    assert all(re.fullmatch(r"leagues/000/race/\w+\.cadsl", name) for name in names)


def test_a_rebuild_deletes_only_the_boards_own_unedited_files(tmp_path):
    write_site(tmp_path, dict.fromkeys(["old.html", "board/a/1.js", "board/b/2.js"], b"old"))
    (tmp_path / "board/b/2.js").write_text("edited")
    left = write_site(tmp_path, {"board/c/3.js": b"new"}, ("board/",))
    assert left == ["board/b/2.js", "old.html"]
    assert not (tmp_path / "board/a").exists()


@pytest.mark.parametrize(
    ("package", "fault"), [("{", "not a whole Pyodide"), ('{"version": "0.1"}', "is Pyodide 0.1")]
)
def test_another_runtime_is_refused(tmp_path, package, fault):
    (tmp_path / "package.json").write_text(package)
    ran = run_cadsl("site", "--out", tmp_path / "site", "--board", "--runtime", tmp_path)
    assert (ran.returncode, fault in ran.stderr) == (2, True)


def test_two_tabs_lose_no_line_of_one_match(game):
    one, other = (WorkerBoard(Loader(Library([game]))) for _ in range(2))
    text = LOG.removesuffix("R1 run 0,7\n")
    added = ask(one, "/matches", {"text": text})
    lines, head = f"/matches/{added['body']['id']}/lines", added["body"]["head"]
    played = ask(other, lines, {"head": head, "lines": ["R1 run 0,5"]}, added["records"])
    late = ask(one, lines, {"head": head, "lines": ["R1 run 1,3"]}, played["records"])
    assert (played["records"][0]["text"], late["status"]) == (text + "R1 run 0,5\n", 409)
    later_visit = WorkerBoard(Loader(Library([game])))
    again = ask(later_visit, "/matches", {"text": text}, played["records"])
    assert [each["match"]["id"] for each in again["records"]] == [again["body"]["id"]]
    assert again["body"]["longer"]["id"] == added["body"]["id"]


def test_the_workflow_builds_the_site_with_the_words_given(tmp_path):
    words = ["--title", "Mo's: $HOME #1 {build}", "matches"]
    assert run_cadsl("workflow", "--install", "c.whl", "--", *words, cwd=tmp_path).returncode == 0
    written = (tmp_path / ".github/workflows/site.yml").read_text("utf-8")
    *_, build = (shlex.split(json.loads(each)) for each in re.findall("- run: (.*)", written))
    assert (build[:2], build[-3:]) == (["cadsl", "site"], words)
    assert run_cadsl("workflow", "--install", "c.whl", cwd=tmp_path).returncode == 2
    ran = run_cadsl("workflow", "--install", "${{ secrets.A }}", "--out", tmp_path / "other.yml")
    assert ran.returncode == 2
