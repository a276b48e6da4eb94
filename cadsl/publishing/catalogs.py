"""Writes the gettext file that translators fill in, and brings it up to date with the rules."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import write_po
from jinja2.ext import extract_from_ast

from cadsl.checking.aids import PROSE_AIDS, TERM
from cadsl.files import data_folder
from cadsl.judging.words import patterns
from cadsl.language.rulebook import AIDS, SEARCH_AIDS, Rulebook
from cadsl.publishing.gettext_files import read_catalog
from cadsl.publishing.templating import environment
from cadsl.publishing.translation import (
    BOARD,
    LABEL,
    SENTENCE,
    SHARED,
    SITE,
    State,
    context_of,
    prose_blocks,
    unwrapped,
)
from cadsl.publishing.translator import REMARKS
from cadsl.writing import make_folder, write_whole

Key = tuple[str, str]  # a context and the English

_BOARD_STRING = re.compile(r'\bt\(\s*("(?:[^"\\]|\\.)*")')
_HEADER = """\
# {title}, for translators. `cadsl translate` brings this file up to date.
# Keep each {{parameter}}, and the (target) of each [link](target), as it is."""


def update_catalog(path: Path, language: str, rulebooks: Sequence[Rulebook]) -> Counter[State]:
    """No translation is lost: one whose English changed is marked fuzzy, or else obsolete."""
    old = read_catalog(path) if path.exists() else None
    keys = [key for book in rulebooks for key in _keys(book)]
    keys += [(SENTENCE, pattern) for book in rulebooks for pattern in patterns(book)]
    keys += [(SENTENCE, remark) for remark in REMARKS.values()]
    wanted = dict.fromkeys([*keys, *_site_keys(), *_board_keys()])
    earlier = [*old, *old.obsolete.values()] if old is not None else []
    had = {(m.context or "", str(m.id)): m for m in reversed(earlier) if m.id and m.string}
    spare = {key: message for key, message in had.items() if key not in wanted}
    catalog = _empty_catalog(language, rulebooks[0], old)
    counts: Counter[State] = Counter()
    for context, english in wanted:
        message = had.get((context, english)) or _reworded(context, english, spare)
        # Babel takes a percent sign or a brace for Python's, and editors would then check them so.
        message.flags &= {"fuzzy"}
        catalog[english] = message
        counts["missing" if not message.string else "stale" if message.fuzzy else "translated"] += 1
    catalog.obsolete = {(english, context): each for (context, english), each in spare.items()}
    content = io.BytesIO()
    write_po(content, catalog, width=100, include_previous=True)
    make_folder(path.parent)
    write_whole(path, content.getvalue().rstrip() + b"\n")
    return counts


def _empty_catalog(language: str, rulebook: Rulebook, old: Catalog | None) -> Catalog:
    catalog = Catalog(language, project=rulebook.game, version="rules", fuzzy=False)
    catalog.header_comment = _HEADER.format(title=rulebook.title)
    if old is not None:
        for field in (
            "header_comment",
            "creation_date",
            "revision_date",
            "last_translator",
            "language_team",
        ):
            setattr(catalog, field, getattr(old, field))
    return catalog


def _reworded(context: str, english: str, spare: dict[Key, Message]) -> Message:
    was = next((key for key in spare if key[0] == context and context not in SHARED), None)
    if was is None:
        return Message(english, "", context=context)
    old = spare.pop(was)
    previous = old.previous_id if old.fuzzy and old.previous_id else was[1]
    return Message(
        english,
        old.string or "",
        flags=["fuzzy"],
        user_comments=old.user_comments,
        previous_id=previous,
        context=context,
    )


def _keys(rulebook: Rulebook) -> Iterator[Key]:
    keys = [("game text", rulebook.text)]
    for name in (rulebook.version, *rulebook.overlays):
        edition = rulebook.editions[name]
        keys += [(LABEL, edition.title), (f"edition {name}", edition.text)]
    blocks = list(prose_blocks(rulebook))
    for rule in rulebook.rules.values():
        keys += [
            (LABEL, rule.chapter),
            (f"chapter {rule.chapter}", rulebook.chapters[rule.chapter]),
        ]
        keys.append((f"{rule.id} title", rule.title))
        keys += [(context_of(block), block.text) for block in blocks if block.rule == rule.id]
        keys += [(LABEL, example.title) for example in rule.examples]
        keys += [(LABEL, change.reason) for change in rule.changes]
    keys += [(LABEL, change.reason) for change in rulebook.repealed]
    keys += [(LABEL, each.title) for each in rulebook.fixtures]
    keys += [(LABEL, each.title) for each in rulebook.program.reported]
    keys += [
        (SITE, name.replace("-", " ").capitalize())  # the headings of a league's tables
        for name, each in rulebook.program.fields.items()
        if each.carried and each.slot.kind == "int" and (each.owner == "side" or each.given)
    ]
    for aid in rulebook.blocks:
        if aid.kind in AIDS and aid.kind not in SEARCH_AIDS:
            keys.append((LABEL, aid.name))
        if aid.kind in (*PROSE_AIDS, *SEARCH_AIDS):
            keys.append((context_of(aid), aid.text))
        elif aid.kind == "question":
            keys += [(LABEL, row.partition(":")[0].strip()) for row in aid.text.split("\n")]
        elif aid.kind == "sequence":
            keys += [(LABEL, row.rpartition(":")[0].strip()) for row in aid.text.split("\n")]
            keys += [(LABEL, term["name"]) for term in TERM.finditer(aid.text)]
    return ((context, unwrapped(english)) for context, english in keys if english)


def _site_keys() -> Iterator[Key]:
    templates = environment()
    assert templates.loader is not None
    for name in templates.list_templates(["html"]):
        tree = templates.parse(templates.loader.get_source(templates, name)[0])
        for _, _, strings in extract_from_ast(tree, ["_"], babel_style=False):
            if isinstance(strings, tuple) and strings[0]:
                yield SITE, strings[0]
            elif isinstance(strings, str):
                yield SITE, strings


def _board_keys() -> Iterator[Key]:
    site = data_folder("site")
    for path in sorted([*site.glob("board/*.js"), *site.glob("browser/*.js")]):
        for quoted in _BOARD_STRING.findall(path.read_text("utf-8")):
            yield BOARD, json.loads(quoted)
