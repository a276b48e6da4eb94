"""A league's own pages: the Markdown files in a game's `pages` folder."""

import re
from collections.abc import Container
from typing import NamedTuple
from urllib.parse import unquote

from cadsl.faults import Fault, InputError, Place, suggest
from cadsl.files import read_text, split_lines
from cadsl.language.library import Library
from cadsl.publishing.markup import link_targets, plain_text
from cadsl.publishing.urls import slug

FOLDER = "pages"

_TITLE = re.compile(r"\s*# +(.+)\n?")


class LeaguePage(NamedTuple):
    path: str
    title: str
    text: str


def read_pages(library: Library, game: str, rules: Container[str]) -> dict[str, LeaguePage]:
    """By file name, in that order. `rules` are the ids that a link may name."""
    folders = [folder / FOLDER for folder in library.folders[game]]
    files = {path.name: path for folder in folders for path in folder.glob("[!.]*.md")}
    pages, faults, taken = {}, [], set[str]()
    for name, path in sorted(files.items()):
        lines = split_lines(read_text(path))
        text, stem = "\n".join(lines), re.sub(r"^\d+-", "", path.stem)
        heading = _TITLE.match(text)
        title = plain_text(heading[1]) if heading else stem
        body = text[heading.end() :] if heading else text
        pages[name] = LeaguePage(f"{FOLDER}/{slug(stem, taken)}.html", title, body)
        for target in map(unquote, link_targets(text)):
            if target not in rules and target not in files:
                line = next((n for n, each in enumerate(lines, 1) if f"({target}" in each), 0)
                hint = "Link to a rule's id, another page's file, or an https:// address."
                cause = f"This page links to '{target}', which is no rule and no page."
                faults.append(Fault(Place(str(path), line), cause, suggest(target, files, hint)))
    if faults:
        raise InputError(faults)
    return pages
