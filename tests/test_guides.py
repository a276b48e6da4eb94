"""Follows every page of the manual as a reader would, and every link between the pages.

A block under a file's name is saved as that file. A `console` block's commands must print what is
shown, where `...` stands for anything, and an `sh` block's must succeed.
"""

import doctest
import re
import shlex
import shutil
from functools import cache

import pytest
from markdown_it import MarkdownIt

import cadsl
from support import ROOT, run_cadsl

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OTHER_PROGRAMS = {"python", "python3", "pip", "dask"}
ADVERSE = ("ILLEGAL", "FALSE CLAIM", "no test fails")  # answers whose exit status is 1
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def spans(page):
    return [child for token in tokens(page) if token.type == "inline" for child in token.children]


def anchors(page):
    parsed = tokens(page)
    titles = [parsed[at + 1].content for at, t in enumerate(parsed) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def matches(shown, printed):
    """`...` stands for anything, and lines may be wrapped at any width."""
    parts = [re.escape(" ".join(part.split())) for part in shown.split("...")]
    return re.fullmatch(".*".join(parts), " ".join(printed.split())) is not None


def run(command, shown, folder):
    assert not re.search(r"[<>|*$\\]", command), f"PowerShell reads this differently: {command}"
    program, *arguments = shlex.split(command, comments=True)
    if program in OTHER_PROGRAMS:
        return
    if program == "mkdir":
        (folder / arguments[0]).mkdir()
        return
    assert program == "cadsl", command
    assert shown != "..." or arguments[0] not in ("replay", "odds"), f"No answer shown: {command}"
    done = run_cadsl(*arguments, cwd=folder)
    assert matches(shown, done.stdout), f"{command}\n{done.stdout}{done.stderr}"
    assert done.returncode == any(word in shown for word in ADVERSE), f"{command}\n{done.stderr}"


def judge(log):
    """A log is legal and its claims are true, unless a line is marked as illegal."""
    marked = [n for n, line in enumerate(log.splitlines(), 1) if line.endswith("# illegal")]
    verdict = cadsl.replay_text(log)
    assert (verdict.verdict, verdict.line) == (("illegal", *marked) if marked else ("legal", None))


def follow(page, folder):
    parsed = tokens(page)
    for at, block in enumerate(parsed):
        if block.type != "fence":
            continue
        if named := re.fullmatch(r"`([^` ]+)`:", parsed[at - 2].content):
            (folder / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / named[1]).write_text(block.content, "utf-8")
        if block.info == "console":
            for step in re.split(r"^\$ ", block.content, flags=re.M)[1:]:
                command, _, shown = step.partition("\n")
                run(command, shown.strip(), folder)
        elif block.info == "sh":
            for command in block.content.splitlines():
                run(command, "...", folder)
        elif block.info == "match":
            judge(block.content)
        else:
            assert named or block.info != "cadsl", f"No file is named for:\n{block.content}"
            assert not re.search(r"^(\$ )?cadsl ", block.content, re.M), "This would not be run"


@each_page
def test_a_page_works_as_printed(page, tmp_path, monkeypatch):
    monkeypatch.setenv("CADSL_DB", str(tmp_path / "store.db"))
    shutil.copytree(ROOT / "replays", tmp_path / "replays")
    for match in sorted((tmp_path / "replays" / "league").glob("*.match"))[1:]:
        match.unlink()  # one whole match tries a command as well as twelve do
    follow(page, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "```sh\ncadsl explain absent.match\n```",
        "```sh\ncadsl replay replays/disputes/jackpot-winner.match\n```",
        "```sh\ncadsl samples > samples.txt\n```",
        "```text\ncadsl samples\n```",
        "```console\n$ cadsl replay replays/disputes/jackpot-winner.match\n...No goal...\n```",
        "```console\n$ cadsl replay replays/disputes/jackpot-winner.match\n...1-0...Goal for\n```",
        "```match\ngame: counter-attack\nplayer H8 at 0,0\nball: H8\nclaim score 1-0\n```",
    ],
)
def test_a_page_that_is_wrong_or_unchecked_fails(text, tmp_path):
    (tmp_path / "page.md").write_text(f"# Title\n\n{text}\n", "utf-8")
    with pytest.raises(AssertionError):
        follow(tmp_path / "page.md", ROOT)


@cache
def help_of(*command):
    done = run_cadsl(*command, "--help")
    assert done.returncode == 0, command
    return done.stdout


@each_page
def test_the_commands_and_options_in_its_sentences_exist(page):
    for span in spans(page):
        named = re.match(r"cadsl ((?:log |league )?[a-z]+)", span.content)
        if named and span.type == "code_inline":
            offered = re.findall(r"--[\w-]+", help_of(*named[1].split()))
            assert set(re.findall(r"--[\w-]+", span.content)) <= set(offered), span.content


@each_page
def test_links_lead_somewhere(page):
    for span in spans(page):
        link = span.attrs.get("href") or span.attrs.get("src")
        if link and "://" not in link:
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    linked = {ROOT / span.attrs.get("href", "") for span in spans(PAGES[0])}
    assert set(PAGES[1:]) <= linked


def test_the_python_examples_print_what_is_shown(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert (failed, tried > 5) == (0, True)
