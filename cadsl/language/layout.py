"""The layout of a rule file: top-level items, raw blocks of prose, indents and continued lines."""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from lark import Token
from lark.lark import PostLex

from cadsl.files import split_lines

INDENT = 4
MAX_INDENTS = 14
MAX_BRACKETS = 20
BLOCK_MARK = "\x01"

# These begin a member. Rule files of release 0.1 may use them as names inside one.
_ALSO_NAMES = (
    "ADD",
    "ASKED",
    "CORRECTION",
    "LESSON",
    "ON",
    "PART",
    "PHRASES",
    "PICTURE",
    "QUESTION",
    "SELDOM",
    "SITUATION",
    "SWITCH",
    "SYNONYMS",
    "WORDING",
)
_OPENS_BLOCK = re.compile(
    r"( +)(text|also|in\s+logs|(?:reading|correction)\s+[\w-]+"
    r"|switch\s+[\w-]+(?:\s+against\s+[\w-]+)?"
    r"|(?:wording|example|fixture|define|asked|synonyms|quick|sequence|odds|lesson|picture|part|phrases"
    r'|situation|question|seldom)\s+"[^"]*")\s*:'
)


class RawText(NamedTuple):
    """Raw text, and the line and column at which it begins."""

    text: str
    line: int
    column: int


class Chunk(NamedTuple):
    """One top-level item. In `code` each block is a numbered mark, and its lines are blank."""

    first_line: int
    code: str
    blocks: tuple[RawText, ...]


class LayoutError(Exception):
    def __init__(self, token: Token, cause: str, suggestion: str) -> None:
        super().__init__(cause)
        self.token = token
        self.cause = cause
        self.suggestion = suggestion


def chunks(text: str) -> Iterator[Chunk]:
    """Items are parsed one by one, so that a slip in one does not hide those in the others."""
    lines = [plain_indent(line) for line in split_lines(text.replace(BLOCK_MARK, "\ufffd"))]
    starts: list[int] = []
    for number, line in enumerate(lines):
        code = line.strip() and not line.lstrip().startswith("#")
        if code and (not starts or not line.startswith(" ")):
            starts.append(number)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield _cut_blocks(start + 1, lines[start:end])


def plain_indent(line: str) -> str:
    """Editors indent with tabs, and text copied from a web page with no-break spaces."""
    rest = line.lstrip(" \t\xa0")
    indent = line[: len(line) - len(rest)].replace("\xa0", " ").expandtabs(INDENT)
    return (indent + rest).rstrip()


def _cut_blocks(first_line: int, lines: list[str]) -> Chunk:
    blocks: list[RawText] = []
    for number in range(len(lines)):
        if not (opening := _OPENS_BLOCK.match(lines[number])):
            continue
        end = number + 1
        while end < len(lines) and (not lines[end] or lines[end].startswith(opening[1] + " ")):
            end += 1
        raw, inline = lines[number + 1 : end], lines[number][opening.end() :].strip()
        body = dedent("\n".join(raw)).rstrip()
        if inline:
            column = len(lines[number]) - len(inline) + 1
            blocks.append(RawText(f"{inline}\n{body}".rstrip(), first_line + number, column))
        else:
            indent = min((len(line) - len(line.lstrip()) for line in raw if line), default=0)
            blocks.append(RawText(body, first_line + number + 1, indent + 1))
        lines[number:end] = [f"{opening[0]}{BLOCK_MARK}{len(blocks) - 1}", *[""] * len(raw)]
    return Chunk(first_line, "\n".join(lines) + "\n", tuple(blocks))


class Indenter(PostLex):
    """Opens a block after a colon. Any other deeper line continues the one above it.

    `tokens` keeps what the parser was last given, for the hash of the logic.
    """

    always_accept = ("_NL",)

    def __init__(self) -> None:
        self.tokens: list[Token] = []

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        self.tokens = []
        for token in self._indented(stream):
            self.tokens.append(token)
            yield token

    def _indented(self, stream: Iterator[Token]) -> Iterator[Token]:
        indents, previous, begins = [0], "", True
        brackets: list[Token] = []
        for token in stream:
            if token.type != "_NL":
                if begins and len(indents) > 2 and token.type in _ALSO_NAMES:
                    token.type = "NAME"
                previous, begins = token.type, False
                if token.value in ("(", "[", "{"):
                    brackets.append(token)
                elif token.value in (")", "]", "}") and brackets:
                    brackets.pop()
                if len(brackets) > MAX_BRACKETS:
                    raise LayoutError(token, "These brackets nest too deeply.", "Name the parts.")
                yield token
                continue
            last = token.rpartition("\n")[2]
            indent = len(last) - len(last.lstrip(" "))
            if brackets and indent < indents[-1]:
                raise LayoutError(brackets[-1], "This bracket is never closed.", "Close it.")
            if brackets or (indent > indents[-1] and previous != "COLON"):
                continue
            yield token
            begins = True
            ahead = Token("_NL", "", token.start_pos, token.end_line, indent + 1)
            if indent > indents[-1]:
                indents.append(indent)
                if len(indents) > MAX_INDENTS:
                    raise LayoutError(ahead, "These blocks nest too deeply.", "Use a procedure.")
                yield Token.new_borrow_pos("_INDENT", "<", token)
            while indent < indents[-1]:
                indents.pop()
                yield Token.new_borrow_pos("_DEDENT", ">", token)
            if indent != indents[-1]:
                cause = "This line's indent matches no line above it."
                raise LayoutError(ahead, cause, "Line it up with the block that it belongs to.")
