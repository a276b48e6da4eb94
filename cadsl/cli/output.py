"""Writes to the terminal. Rich draws only the help: importing it would double a verdict's time."""

import os
import re
import shutil
import textwrap

import typer

from cadsl.faults import InputError
from cadsl.judging.chat import printable


def say(
    text: str = "", *, colour: str | None = None, bold: bool = False, err: bool = False
) -> None:
    styled = (colour or bold) and not os.environ.get("NO_COLOR")
    text = printable(text)
    typer.echo(typer.style(text, fg=colour, bold=bold) if styled else text, err=err)


def wrapped(text: str, first: str = "", rest: str | None = None) -> str:
    width = max(40, min(shutil.get_terminal_size().columns, 100))
    return textwrap.fill(
        " ".join(text.split()),
        width,
        initial_indent=first,
        subsequent_indent=" " * len(first) if rest is None else rest,
        break_on_hyphens=False,
        break_long_words=False,
    )


def say_prose(text: str, indent: str = "") -> None:
    """Paragraphs, `-` lists and the rows of tables, wrapped to the terminal."""
    for number, paragraph in enumerate(text.split("\n\n")):
        if number:
            say()
        for part in re.split(r"\n(?=- |\|)", paragraph):
            say(wrapped(part, indent, indent + "  " * part.startswith("- ")))


def complain(problem: InputError) -> None:
    for fault in problem.faults:
        say(str(fault), err=True)
