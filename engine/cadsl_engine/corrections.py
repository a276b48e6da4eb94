"""Takes the inputs that answer no question: rulings, and lines that were set aside."""

from cadsl_engine.errors import NextPhase, Refused
from cadsl_engine.events import RULED
from cadsl_engine.inputs import Input
from cadsl_engine.match import Match
from cadsl_engine.rulings import REWINDS, SETS, corrections
from cadsl_engine.state import AT, MATCH
from cadsl_engine.values import Value, show
from cadsl_engine.waivers import ASIDE


def note(match: Match, entry: Input) -> None:
    match.begin(entry.line)
    if waiver := match.waivers.get(entry.line):
        match.waivers.record(waiver.rule, entry.line, waiver.reason, ASIDE)
        return
    ((kind, (reason, *rest)),) = entry.shapes.items()
    if kind == SETS:
        subject = f"{rest[0]} {rest[2]}"
    elif kind == REWINDS:
        subject = str(rest[0])
    else:
        subject = next((str(n) for n, by in match.waivers.items() if by.ruling == entry.line), "")
    match.emit(match.program.roster.rule, RULED, (kind, subject, reason))
    if kind == SETS:
        _correct(match, *rest[:2])


def check_cell(match: Match, rule: str, value: Value) -> None:
    """No ruling can put anything beyond the board's edge."""
    if isinstance(value, tuple):
        (left, bottom), (right, top) = match.program.board.low, match.program.board.high
        if not (left <= value[0] <= right and bottom <= value[1] <= top):
            raise Refused(rule, f"{show(value)} is not on the board.", match.line)


def _correct(match: Match, fact: str, values: tuple[Value, ...]) -> None:
    piece, dot, name = fact.rpartition(".")
    how, at, line = corrections(match.program)[dot + name], match.state.columns[AT], match.line
    slots = [part for word in how.written for part in word if not isinstance(part, str)]
    if piece and piece not in at:
        raise Refused(how.rule, f"{piece} is not on the board.", line)
    arguments = []
    for slot, value in zip(slots, values, strict=True):
        if isinstance(value, str) and slot.kind in ("cell", "place", "piece"):
            if value not in at or (at[value] is None and slot.kind != "piece"):
                raise Refused(how.rule, f"{value} is not on the board.", line)
            value = at[value] if slot.kind == "cell" else value
        if not slot.many:
            check_cell(match, how.rule, value)
        arguments.append(value)
    if how.run is None:
        (value,) = arguments
        if name == AT and (other := match.state.occupants.get(value, piece)) != piece:
            raise Refused(how.rule, f"{other} is on {show(value)}.", line)
        match.put(how.rule, name if piece else MATCH, piece or name, value)
        return
    over, acting, match.acting = match.over, match.acting, line
    try:
        match.run_for(line, how.run, *[piece] * bool(piece), *arguments)
    except NextPhase:
        if over:
            raise Refused(how.rule, "The game is over: only a rewind reopens it.", line) from None
        raise
    finally:
        match.acting = acting
