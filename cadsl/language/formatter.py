"""The clean form of a rule file. It touches layout only, and keeps every line's number."""

import re

from cadsl.faults import InputError, Place, error
from cadsl.files import split_lines
from cadsl.language.layout import BLOCK_MARK, INDENT, chunks, plain_indent
from cadsl.language.nodes import Member
from cadsl.language.parser import parse_file

_STRING = re.compile('"[^"]*"')
_PART = re.compile(r'"[^"]*"|\s*#.*|[^"#]+')
_SPACING = (
    (re.compile(r"\s+"), " "),
    (re.compile(r" (?=[,:)\]}])|(?<=[(\[{]) "), ""),
    (re.compile(r" ?([=!<>+-]=|=) ?"), r" \1 "),
    (re.compile(r",(?![ )\]}]|-?\d)"), ", "),
    (re.compile(r":(?! )"), ": "),
)


def format_rules(text: str, file: str) -> str:
    """Four spaces a level, single spaces in code, and no blanks at the end of a line or file."""
    parsed = parse_file(text, file)
    if parsed.faults:
        raise InputError(parsed.faults)
    lines = [plain_indent(line) for line in split_lines(text)]
    for chunk in chunks(text):
        _format_chunk(lines, chunk.first_line - 1, chunk.code.split("\n")[:-1])
    clean = "\n".join(lines).rstrip("\n") + "\n"
    if _meaning(clean, file) != _meaning(text, file):
        cause = "Formatting this file would change what it says."
        raise error(Place(file), cause, "It is unchanged; please report this.")
    return clean


def _format_chunk(lines: list[str], first: int, code: list[str]) -> None:
    """`code` is the chunk's lines with its prose cut out, as the parser sees them."""
    levels, opens, brackets = [0], False, 0
    shift, raw = 0, 0  # what the last statement was moved by, and the prose under it
    for at, seen in enumerate(code, first):
        line = lines[at]
        said, indent = line.lstrip(" "), _indent(line)
        if not seen:
            lines[at] = _moved(line, raw)
        elif said.startswith("#"):
            if indent in levels:
                lines[at] = " " * INDENT * levels.index(indent) + said
            elif opens:
                lines[at] = " " * INDENT * len(levels) + said
            else:
                lines[at] = _moved(line, shift)
        else:
            if brackets or (indent > levels[-1] and not opens):
                wanted = indent + shift  # it continues the line above, and keeps its place under it
            else:
                levels = [level for level in levels if level < indent] + [indent]
                wanted = INDENT * (len(levels) - 1)
                shift = wanted - indent
            bare = _STRING.sub('""', seen).partition("#")[0].rstrip()
            brackets += sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
            prose, opens = BLOCK_MARK in seen, bare.endswith(":")
            if prose:
                under = [_indent(each) for each in _block(lines, code, first, at) if each]
                raw = wanted + INDENT - min(under, default=0)
            lines[at] = " " * wanted + (said if prose else _spaced(said))


def _block(lines: list[str], code: list[str], first: int, opening: int) -> list[str]:
    end = opening + 1
    while end - first < len(code) and not code[end - first]:
        end += 1
    return lines[opening + 1 : end]


def _spaced(code: str) -> str:
    parts = _PART.findall(code)
    comment = parts.pop() if parts[-1].lstrip().startswith("#") else ""
    body = code[: len(code) - len(comment)]
    spaced = ""
    for part in _PART.findall(body.rstrip()):
        if not part.startswith('"'):
            for pattern, replacement in _SPACING:
                part = pattern.sub(replacement, part)
        spaced += part
    return spaced.strip() + body[len(body.rstrip()) :] + comment


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _moved(line: str, by: int) -> str:
    return " " * max(0, _indent(line) + by) + line.lstrip(" ") if line else line


def _meaning(text: str, file: str) -> object:
    """All that the parser makes of a file, bar where it stands."""

    def bare(value: object) -> object:
        if isinstance(value, Member):
            return bare(value.node), value.logic
        if isinstance(value, tuple):
            return [bare(part) for part in value if not isinstance(part, Place)]
        return value

    return bare(parse_file(text, file))
