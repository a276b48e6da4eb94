"""Follows docs/tutorial.md as a newcomer would, in an empty folder."""

import re
import shlex

from support import ROOT, run_cadsl

BLOCK = re.compile(
    r"(?:^`(?P<file>[^`\n]+)`:\n\n)?^```(?P<kind>\w*)\n(?P<body>.*?)^```", re.M | re.S
)


def matches(shown, printed):
    """`...` stands for anything, and lines may be wrapped at any width."""
    parts = [re.escape(" ".join(part.split())) for part in shown.split("...")]
    return re.fullmatch(".*".join(parts), " ".join(printed.split())) is not None


def follow(session, folder):
    """Run each command of a console block, and give how many were cadsl's."""
    ran = 0
    for step in re.split(r"^\$ ", session, flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command)
        if program == "mkdir":
            (folder / arguments[0]).mkdir()
            continue
        assert program == "cadsl"
        result = run_cadsl(*arguments, cwd=folder)
        assert matches(shown, result.stdout), f"{command}\n{result.stdout}{result.stderr}"
        assert result.returncode == ("ILLEGAL" in shown or "FALSE CLAIM" in shown), command
        ran += 1
    return ran


def test_shown_output_has_to_be_printed_and_in_order():
    assert matches("...\nb\n...\nd\n", "a\nb\nc\nd\n")
    assert not matches("...\nd\n...\nb\n...", "a\nb\nc\nd\n")
    assert not matches("b\n...", "a\nb\n")


def test_the_tutorial_works_as_printed(tmp_path):
    page = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    ran = 0
    for block in BLOCK.finditer(page):
        if block["kind"] == "console":
            ran += follow(block["body"], tmp_path)
        else:
            assert block["file"], f"This block has no file name above it:\n{block['body']}"
            (tmp_path / block["file"]).write_text(block["body"], "utf-8")
    assert ran == page.count("$ cadsl ") > 0
