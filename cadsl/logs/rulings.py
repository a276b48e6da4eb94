"""Reads the lines that begin with `ruling`."""

from collections.abc import Iterable, Sequence
from math import inf

from cadsl.faults import suggest
from cadsl.logs.arguments import ArgumentReader, quote, unquote
from cadsl.logs.lines import Line, Misread
from cadsl_engine import rulings
from cadsl_engine.inputs import Input
from cadsl_engine.program import Program, Slot
from cadsl_engine.rulings import REWINDS, SETS, STANDS
from cadsl_engine.values import show

FULLY = "fully"  # after a rewind's line: it takes back claims and `given` lines too

_FORMS = {
    STANDS: 'ruling stands "reason"',
    SETS: 'ruling set FACT VALUE "reason"',
    REWINDS: 'ruling rewind LINE "reason"',
}


def read_ruling(line: Line, program: Program, arguments: ArgumentReader) -> Input:
    *tokens, last = line.tokens
    kind = line.tokens[1].lower() if tokens else ""
    if kind not in _FORMS:
        cause = f"There is no ruling {quote(kind)}." if kind else "This rules nothing."
        raise Misread(1, cause, suggest(kind, _FORMS))
    if not last.startswith('"') or not (reason := unquote(last, len(tokens)).strip()):
        cause = "A ruling needs a reason, in double quotes."
        raise Misread(len(tokens) + (not last.startswith('"')), cause, f"Write: {_FORMS[kind]}")
    if kind == STANDS:
        arguments.form([], tokens, 2)
        return rulings.stands(line.number, reason)
    if kind == SETS:
        return _correction(line.number, tokens, reason, program, arguments)
    at = 2 + names_file_line(line)
    (target,) = arguments.form(
        [(Slot("line to go back to", "int"),)], tokens[: len(tokens) - rewinds_fully(line)], at
    )
    if not 0 < target < line.number:
        cause = f"Line {target} is not above this ruling."
        raise Misread(at, cause, "Give the number of the last line that is to stand.")
    return rulings.rewind(line.number, target, reason)


def names_file_line(rewind: Line) -> bool:
    """`rewind line 40` is the file's line 40, even where the log has list numbers of its own."""
    return rewind.tokens[2].lower() == "line"


def rewinds_fully(rewind: Line) -> bool:
    return rewind.tokens[-2].lower() == FULLY


def taken_back(statements: Iterable[int], rewinds: Sequence[tuple[int, int, bool]]) -> set[int]:
    """Those of these lines that a rewind has taken back `fully`, and that none has returned to.

    Each rewind is its line, its target, and whether it is full.
    """
    gone, limit = list[range](), inf
    for line, target, _ in reversed(rewinds):
        if line <= limit:
            gone.append(range(target + 1, line))
            limit = target
    full = [range(target + 1, line) for line, target, fully in rewinds if fully]
    return {n for n in statements if any(n in r for r in full) and any(n in r for r in gone)}


def _correction(
    number: int, tokens: Sequence[str], reason: str, program: Program, arguments: ArgumentReader
) -> Input:
    if len(tokens) < 3:
        raise Misread(2, "This sets nothing.", f"Write: {_FORMS[SETS]}")
    known = rulings.corrections(program)
    owner, dot, name = tokens[2].lower().rpartition(".")
    if dot + name not in known:
        hint = suggest(
            tokens[2], [owner.upper() + k if dot else k for k in known if k[0] == "." or not dot]
        )
        if not dot and f".{name}" in known:
            hint = f"Say whose, as in ID.{name}."
        raise Misread(2, f"A ruling cannot set {quote(tokens[2])}.", hint)
    whose = arguments.value(Slot("piece", "piece"), owner, 2) + dot if dot else ""
    written = known[dot + name].written
    lone = written[0][0] if len(written) == 1 and len(written[0]) == 1 else None
    spelled = " ".join(tokens[3:]).lower()
    if isinstance(lone, Slot) and lone.kind in ("piece", "cell") and spelled == show(None):
        return rulings.correct(number, whose + name, (None,), spelled, reason)
    values = arguments.form(written, tokens, 3)
    spelled = show(values[0]) if isinstance(lone, Slot) and not lone.many else spelled
    return rulings.correct(number, whose + name, values, spelled, reason)
