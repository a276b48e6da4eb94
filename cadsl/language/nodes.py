"""A parsed rule file."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from cadsl.faults import Fault, Place

VERSIONS = ("version", "draft")
OVERLAYS = ("overlay", "proposal")
EXTENSIONS = ("add", "omit", "on")  # `add to`, `drop from` and `on`
ADDITIVE = ("also", *EXTENSIONS)  # members of which a rule may have several under one name
PREVIOUS = "previous"

Key = tuple[str, str]  # a member's kind and name


class Node(NamedTuple):
    """`kind` names a rule of the grammar and `parts` holds its children, None for one left out.

    A token is a node of kind `word` whose only part is its text. A `template` alternates plain
    text and the nodes of the expressions in braces. A `block` holds its raw lines.
    """

    kind: str
    parts: tuple[Any, ...]
    place: Place

    @property
    def text(self) -> str:
        """The spelling of a word, or of a dotted id."""
        if len(parts := self.parts) == 1:
            return parts[0] if isinstance(parts[0], str) else parts[0].text
        return ".".join(part if isinstance(part, str) else part.text for part in parts)

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            if isinstance(node := waiting.pop(), Node):
                yield node
                waiting += node.parts[::-1]


class Member(NamedTuple):
    """One declaration inside a rule.

    `source` is its text as written; `logic` is its tokens without wording, comments or layout.
    """

    node: Node
    name: str
    source: str
    logic: str

    @property
    def kind(self) -> str:
        return self.node.kind

    def key(self, edition: str) -> Key:
        """What it replaces or drops, when this edition writes it."""
        if self.kind == "drop":
            return self.node.parts[0].text, self.name
        if self.kind in ("also", "board", "sides"):
            return self.kind, edition if self.kind == "also" else ""
        return self.kind, self.name

    def calls_previous(self) -> bool:
        calls = (node for node in self.node.walk() if node.kind in ("call", "go"))
        return f" {PREVIOUS} " in self.logic and any(c.parts[0].text == PREVIOUS for c in calls)

    def holds(self, place: Place) -> bool:
        file, first, _ = self.node.place
        return place.file == file and 0 <= place.line - first <= self.source.count("\n")


class Item(NamedTuple):
    """A `rule`, `amend` or `repeal`."""

    kind: str
    id: str
    title: str | None
    reason: str | None
    members: tuple[Member, ...]
    place: Place


class Heading(NamedTuple):
    """What a file is: game, chapter, tactics, guide, version, draft, overlay or proposal.

    `after` is the version that it amends or needs, or a game's default version.
    """

    kind: str
    name: str
    title: str
    after: Node | None
    date: str | None
    text: Node | None
    place: Place


class RuleFile(NamedTuple):
    heading: Heading | None
    items: tuple[Item, ...]
    faults: tuple[Fault, ...]
