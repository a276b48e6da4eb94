"""Writes into a log which rules judge it, and keeps the numbers of its lines of play if it can."""

import re

from cadsl.judging.formatting import clean_form
from cadsl.judging.opening import read_as_typed
from cadsl.language.rulebook import Rulebook
from cadsl.logs import chain
from cadsl.logs.lines import comment_of, read_lines
from cadsl.logs.reader import Log, wanted_rules
from cadsl_engine.inputs import Input
from cadsl_engine.rulings import REWINDS, RULING

_FILE = "the log"


def with_pin(text: str, log: Log, rulebook: Rulebook) -> str:
    """`log` is `text` as these rules read it.

    A pinned log is read more strictly, so one that needed any interpreting is written out clean.
    """
    if any(line.meant is not None for line in log.lines.values()):
        text = clean_form(text, log, rulebook)
    text = chain.text_of(chain.entries(text))
    wanted = wanted_rules(read_lines(text), _FILE)
    if not set(rulebook.overlays) <= set(wanted.overlays):
        text = _with_header(text, "with", ", ".join(rulebook.overlays), rulebook)
    return _with_header(text, "rules", rulebook.pinned, rulebook)


def without_pin(text: str) -> str:
    version = wanted_rules(read_lines(text), _FILE).version
    return (version and _replaced(text, "rules", version)) or text


def _with_header(text: str, key: str, value: str, rulebook: Rulebook) -> str:
    return _replaced(text, key, value) or _inserted(text, f"{key}: {value}", rulebook)


def _replaced(text: str, key: str, value: str) -> str | None:
    lines = chain.entries(text)
    for line in read_lines(text):
        if line.key == key:
            said = f"{line.text[: line.column(-1) - 1]}{key}: {value}  {comment_of(line.text)}"
            lines[line.number - 1] = said.rstrip()
            return chain.text_of(lines)
    return None


def _inserted(text: str, header: str, rulebook: Rulebook) -> str:
    """Under `game:`. A blank line or a comment above the play makes room, if there is one."""
    lines, read = chain.entries(text), read_lines(text)
    log = read_as_typed(read, _FILE, rulebook).log
    game = next(line.number for line in read if line.key == "game")
    above_play = range(1, log.entries[0].line if log.entries else len(lines) + 1)
    unsaid = [number for number in above_play if number not in log.lines]
    spare = min(unsaid, key=lambda number: bool(lines[number - 1]), default=len(lines) + 1)
    for entry in log.entries:
        rewinds = isinstance(entry, Input) and entry.word == RULING and entry.shapes.get(REWINDS)
        if rewinds and rewinds[1] < spare:
            line = log.lines[entry.line]
            said = re.sub(r"(line )?\d+", f"line {rewinds[1] + 1}", line.bare, count=1)
            lines[entry.line - 1] = f"{said}  {comment_of(line.text)}".rstrip()
    if unsaid:
        header = f"{header}  {comment_of(lines.pop(spare - 1))}".rstrip()
    lines.insert(game - (spare < game), header)
    return chain.text_of(lines)
