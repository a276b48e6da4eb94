"""A league's own pages: the Markdown files in a game's `pages` folder, and what they link to."""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from cadsl.faults import Fault, InputError, Place, suggest
from cadsl.files import read_bytes, read_text, split_lines
from cadsl.publishing.markup import PICTURES, anchors, link_targets, plain_text
from cadsl.publishing.urls import slug
from cadsl.versions.library import Library

FOLDER = "pages"
ATTACHED = (*PICTURES, ".pdf")  # nothing that could run as a script of the site

_TITLE = re.compile(r"\s*# +(.+)\n?")


class LeaguePage(NamedTuple):
    """`links` gives, for each target that is no rule, its address from the page's own folder."""

    path: str
    title: str
    text: str
    links: dict[str, str]


class League(NamedTuple):
    """`pages` are in the order of their file names. `files` lie in the game's folder."""

    pages: list[LeaguePage]
    files: dict[str, bytes]


def read_league(library: Library, game: str, rules: Collection[str]) -> League:
    """`rules` are the ids that a link may name."""
    folders = [folder / FOLDER for folder in library.folders[game]]
    if library.league and library.league.game == game:
        folders.append(library.league.folder / FOLDER)
    paths = {path.name: path for folder in folders for path in folder.glob("[!.]*")}
    taken = set[str]()
    pages = {n: _read(paths[n], taken) for n in sorted(paths) if n.lower().endswith(".md")}
    faults, files = [], {}
    for own, page in pages.items():
        for target in link_targets(page.text):
            name, _, anchor = unquote(target).removeprefix("./").partition("#")
            if other := pages.get(name or own):
                page.links[target] = Path(other.path).name + f"#{anchor}" * bool(anchor)
                if anchor and anchor not in (known := anchors(other.text)):
                    hint = suggest(anchor, known, "Write the heading's words, joined by hyphens.")
                    faults.append(_fault(paths[own], target, "no heading of that page", hint))
            elif name in paths and name.lower().endswith(ATTACHED):
                content = read_bytes(paths[name])
                digest = hashlib.sha256(content).hexdigest()[:8]
                path = f"files/{slug(paths[name].stem)}-{digest}{paths[name].suffix.lower()}"
                files[path], page.links[target] = content, f"../../{path}"
            elif target not in rules:
                hint = (
                    "Link to a rule's id, an https:// address, or a file beside this one"
                    f" (.md, {', '.join(ATTACHED)})."
                )
                usable = [n for n in paths if n.lower().endswith((".md", *ATTACHED))]
                hint = suggest(name, [*sorted(usable), *sorted(rules)], hint)
                faults.append(_fault(paths[own], target, "no rule, page or picture", hint))
    if faults:
        raise InputError(faults)
    return League([*pages.values()], files)


def _read(path: Path, taken: set[str]) -> LeaguePage:
    text, stem = "\n".join(split_lines(read_text(path))), re.sub(r"^\d+-", "", path.stem)
    heading = _TITLE.match(text)
    title = plain_text(heading[1]) if heading else stem
    body = text[heading.end() :] if heading else text
    return LeaguePage(f"{FOLDER}/{slug(stem, taken)}.html", title, body, {})


def _fault(path: Path, target: str, what: str, hint: str) -> Fault:
    lines, shown = enumerate(split_lines(read_text(path)), 1), unquote(target)
    line = next((n for n, each in lines if f"({shown}" in unquote(each)), 0)
    return Fault(Place(str(path), line), f"This page links to '{shown}', which is {what}.", hint)
