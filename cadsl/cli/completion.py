"""The names that a shell offers for a Tab.

They are picked out of the rule files' text, since compiling a game would keep the shell waiting.
"""

import re
from collections.abc import Iterable

import typer

from cadsl.faults import InputError, Place
from cadsl.files import read_text
from cadsl.versions.library import Library

_NAME = r"[A-Za-z][A-Za-z0-9.-]*"


def games(context: typer.Context) -> list[str]:
    try:
        return _plain(_library(context).games())
    except (InputError, OSError):
        return []


def versions(context: typer.Context) -> list[str]:
    return _declared(context, "version|draft")


def overlays(context: typer.Context) -> list[str]:
    return _declared(context, "overlay|proposal")


def editions(context: typer.Context) -> list[str]:
    return _declared(context, "version|draft|overlay|proposal")


def rule_ids(context: typer.Context) -> list[str]:
    return _declared(context, "rule")


def _library(context: typer.Context) -> Library:
    return Library(context.params.get("folders") or ())


def _declared(context: typer.Context, keywords: str) -> list[str]:
    """Those of `--game`; or else of the usual game, unless a log will say which game it is."""
    try:
        library = _library(context)
        if game := context.params.get("game"):
            wanted = [game]
        else:
            wanted = [library.default_game()] if "game" in context.params else library.games()
        texts = [read_text(path) for each in wanted for path in library.files(each, Place(each))]
    except (InputError, OSError):
        return []  # the command itself will say what is wrong
    return sorted(set(re.findall(rf"(?m)^(?:{keywords}) +({_NAME})", "\n".join(texts))))


def _plain(names: Iterable[str]) -> list[str]:
    """A folder may have any name, and zsh evaluates what it is offered."""
    return [name for name in names if re.fullmatch(_NAME, name)]
