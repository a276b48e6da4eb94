"""A rulebook's chapters, in the order in which its guide says to read them."""

from collections.abc import Sequence
from typing import NamedTuple

from cadsl.language.rulebook import Rule, Rulebook
from cadsl.publishing.translation import Translation
from cadsl.publishing.urls import slug


class Chapter(NamedTuple):
    """`part` is the title of the group that it is read in, or empty."""

    number: int
    part: str
    title: str
    text: str
    path: str
    rules: list[Rule]


def chapters(
    rulebook: Rulebook, parts: Sequence[tuple[str, list[str]]], words: Translation
) -> list[Chapter]:
    """A part names each of its chapters by any rule in it. The other chapters come last."""
    taken = set[str]()
    paths = {title: f"chapters/{slug(title, taken)}.html" for title in rulebook.chapters}
    part_of: dict[str, str] = {}
    for part, rules in parts:
        for rule in rules:
            part_of.setdefault(rulebook.rules[rule].chapter, part)
    return [
        Chapter(
            number,
            part_of.get(title, ""),
            words.label(title),
            words.text(f"chapter {title}", rulebook.chapters[title]),
            paths[title],
            [rule for rule in rulebook.rules.values() if rule.chapter == title],
        )
        for number, title in enumerate(part_of | rulebook.chapters, 1)
    ]
