"""Parses a rule file with Lark, and says in plain words what it could not parse."""

import re
from bisect import bisect_left
from functools import cache
from pathlib import Path
from textwrap import dedent
from threading import Lock
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from cadsl.faults import Fault, InputError, Place, error, gather, suggest
from cadsl.language.layout import Chunk, Indenter, LayoutError, chunks
from cadsl.language.nodes import Heading, Item, Member, Node, RuleFile

GRAMMAR = Path(__file__).with_name("grammar.lark")
MAX_SOURCE = 500_000  # characters in one file
MAX_DEPTH = 60

_ASIDES = ("rely", "bar", "candidates")  # statements that no verdict turns on
_WORDING = ("message", "hint", *_ASIDES)
_NAME_AT = {"state": 1, "procedure": 1, "condition": 1, "drop": 1}
_NAMELESS = ("text", "also", "notation", "officials")
_SPOKEN = {
    "NAME": "a name",
    "INT": "a number",
    "STRING": "text in double quotes",
    "DATE": "a date such as 2023-03",
    "BLOCK": "a block of text",
    "COMPARE": "a comparison",
    "CHANGE": "'+='",
    "TIMES": "'*'",
    "_NL": "the end of the line",
    "_INDENT": "an indented block",
    "_DEDENT": "the end of the block",
    "$END": "the end of the file",
}
_HABITS = {
    "=": "To compare two values, write '=='.",
    "elif": "Write 'else if'.",
    "is": "Write '==' or '!='.",
    "'": "Put text in double quotes.",
    '"': "Close the quotes on the same line.",
    "\u201c": "Use straight double quotes.",
    "_": "Join the words of a name with hyphens.",
}
_PARSING = Lock()  # the indenter keeps its state between tokens, and a server has many threads


@cache
def _lark() -> tuple[Lark, Indenter]:
    indenter = Indenter()
    grammar = GRAMMAR.read_text(encoding="utf-8")
    options: dict[str, Any] = {"parser": "lalr", "postlex": indenter, "propagate_positions": True}
    return Lark(grammar, start=["item", "expr"], **options), indenter


@cache
def parse_file(text: str, file: str) -> RuleFile:
    if len(text) > MAX_SOURCE:
        fault = Fault(Place(file, 1), f"This file has over {MAX_SOURCE:,} characters.", "Split it.")
        return RuleFile(None, (), (fault,))
    heading, items = None, []
    faults: list[Fault] = []
    for number, chunk in enumerate(chunks(text)):
        try:
            with _PARSING:
                parsed = _ChunkParser(chunk, file).parse()
        except InputError as problem:
            try:
                gather(faults, problem.faults)
            except InputError as enough:
                return RuleFile(heading, (), enough.faults)
            continue
        if isinstance(parsed, Item):
            items.append(parsed)
        elif number == 0:
            heading = parsed
        else:
            cause = "A file has one heading, at its top."
            faults.append(Fault(parsed.place, cause, "Move this to a file of its own."))
    if heading is None and not faults:
        hint = 'Begin it with a line such as: proposal my-idea "My idea"'
        faults.append(Fault(Place(file, 1), "This file does not say what it is.", hint))
    return RuleFile(heading, tuple(items), tuple(faults))


class _ChunkParser:
    def __init__(self, chunk: Chunk, file: str) -> None:
        self.chunk = chunk
        self.origin = Place(file, chunk.first_line, 1)
        self.tokens: list[Token] = []

    def parse(self) -> Heading | Item:
        tree = _parse(self.chunk.code, "item", self.origin)
        self.tokens = _lark()[1].tokens
        node = self._node(tree, self.origin, 0)
        if node.kind not in ("rule", "amend", "repeal"):
            return _heading(node)
        name = node.parts[0]
        if node.kind == "repeal":
            return Item("repeal", name.text, None, node.parts[1].text, (), name.place)
        _, title, reason, members = node.parts
        if not members.parts and title is None:
            hint = "End the line with ':' and put the change below it, or give a new title."
            raise error(name.place, "This amendment changes nothing.", hint)
        trees: list[Any] = tree.children
        pairs = zip(members.parts, trees[-1].children, strict=True)
        built = tuple(self._member(member, branch) for member, branch in pairs)
        return Item(node.kind, name.text, _text(title), _text(reason), built, name.place)

    def _member(self, node: Node, tree: Tree[Token]) -> Member:
        name = "" if node.kind in _NAMELESS else node.parts[_NAME_AT.get(node.kind, 0)].text
        start, end = tree.meta.start_pos, tree.meta.end_pos
        first, last = (bisect_left(self.tokens, at, key=_start) for at in (start, end))
        wording: set[int] = set()
        for branch in tree.iter_subtrees():
            if branch.data in _WORDING:
                # A whole statement takes its line ending with it.
                stop = bisect_left(self.tokens, branch.meta.end_pos, key=_start)
                begin = bisect_left(self.tokens, branch.meta.start_pos, key=_start)
                wording.update(range(begin, stop + (branch.data in _ASIDES)))
        kept = [self.tokens[at] for at in range(first, last) if at not in wording]
        logic = " ".join(";" if token.type == "_NL" else token for token in kept).rstrip(";> ")
        logic = f"switch {name}" if node.kind == "switch" else logic
        lines = (" " * (tree.meta.column - 1) + self.chunk.code[start:end]).rstrip().split("\n")
        while lines[-1].lstrip().startswith("#") or not lines[-1].strip():
            lines.pop()
        return Member(node, name, dedent("\n".join(lines)), logic)

    def _node(self, tree: Any, origin: Place, depth: int) -> Any:
        if tree is None:
            return None
        if isinstance(tree, Token):
            if tree.type == "BLOCK":
                block = self.chunk.blocks[int(tree[1:])]
                return Node("block", (block.text,), Place(origin.file, block.line, block.column))
            text = tree[1:-1] if tree.type == "STRING" else str(tree)
            return Node("word", (text,), _place(origin, tree.line, tree.column))
        place = origin if tree.meta.empty else _place(origin, tree.meta.line, tree.meta.column)
        if depth > MAX_DEPTH:
            raise error(place, "This is nested too deeply.", "Split it into named parts.")
        parts = tuple(self._node(child, origin, depth + 1) for child in tree.children)
        if tree.data == "template":
            parts = self._template(parts, depth)
        return Node(str(tree.data), parts, place)

    def _template(self, strings: tuple[Node, ...], depth: int) -> tuple[Any, ...]:
        """Strings that stand side by side are one text, joined by spaces."""
        parts: list[Any] = [""]
        for number, string in enumerate(strings):
            parts[-1] += " " * bool(number)
            column = string.place.column + 1
            for piece in re.split(r"(\{[^{}]*\})", string.text):
                place = string.place._replace(column=column + 1)
                if piece.startswith("{") and piece.endswith("}"):
                    inner = _parse(piece[1:-1], "expr", place)
                    parts += [self._node(inner, place, depth + 1), ""]
                elif "{" in piece or "}" in piece:
                    raise error(place, "This text has an unmatched brace.", "Write {name}.")
                else:
                    parts[-1] += piece
                column += len(piece)
        return tuple(parts)


def _start(token: Token) -> int:
    return token.start_pos or 0


def _text(node: Node | None) -> str | None:
    return None if node is None else node.text


def _place(origin: Place, line: int | None, column: int | None) -> Place:
    line, column = max(line or 1, 1), max(column or 1, 1)
    return Place(origin.file, origin.line + line - 1, origin.column + column - 1)


def _heading(node: Node) -> Heading:
    *parts, about = node.parts
    details = {detail.kind: detail.parts[0] for detail in about.parts}
    text, default = details.get("text"), details.get("default")
    if default is not None and node.kind != "game":
        raise error(default.place, "Only a game has a default version.", "Remove this line.")
    if node.kind == "game":
        return Heading("game", parts[0].text, parts[1].text, default, None, text, node.place)
    if node.kind in ("chapter", "tactics", "guide"):
        return Heading(node.kind, "", parts[0].text, None, None, text, node.place)
    kind, name, title, after, *date = parts
    when = _text(date[0]) if date else None
    return Heading(kind.text, name.text, title.text, after, when, text, node.place)


def _parse(code: str, start: str, origin: Place) -> Tree[Token]:
    try:
        return _lark()[0].parse(code, start=start)
    except LayoutError as problem:
        place = _place(origin, problem.token.line, problem.token.column)
        raise error(place, problem.cause, problem.suggestion) from None
    except UnexpectedInput as problem:
        raise InputError([_explain(problem, code, origin)]) from None


def _explain(problem: UnexpectedInput, code: str, origin: Place) -> Fault:
    place = _place(origin, problem.line, problem.column)
    if not isinstance(problem, UnexpectedToken):
        found = problem.char if isinstance(problem, UnexpectedCharacters) else ""
        return Fault(place, f"Did not expect {found!r} here.", _HABITS.get(found, "Remove it."))
    token, lark = problem.token, _lark()[0]
    fixed = {t.name: t.pattern.value for t in lark.terminals if t.pattern.type == "str"}
    expected = sorted(problem.expected)
    lines = code.split("\n")
    if token.column and "COLON" in expected and (token.line or 1) > 1:
        # A deeper line continues the one above, so a forgotten colon shows up a line late.
        above = lines[(token.line or 1) - 2]
        if not lines[(token.line or 1) - 1][: token.column - 1].strip() and above.strip():
            place = _place(origin, (token.line or 1) - 1, len(above) + 1)
            return Fault(place, "This line opens a block but has no colon.", "End it with ':'.")
    spoken = [_SPOKEN.get(name) or f"'{fixed.get(name, name)}'" for name in expected]
    hint = f"Expected {', '.join(spoken[:16])}{', ...' * (len(spoken) > 16)}."
    keywords = [fixed[name] for name in expected if fixed.get(name, "").isalpha()]
    first_word = lines[max(token.line or 1, 1) - 1].split()[:1] if lines else []
    habit = _HABITS.get(token) or ("elif" in first_word and _HABITS["elif"])
    unspelled = token.type.startswith(("_", "$")) or token.type == "BLOCK"
    found = _SPOKEN.get(token.type, "this") if unspelled else repr(token[:40])
    return Fault(place, f"Did not expect {found} here.", habit or suggest(token, keywords, hint))
