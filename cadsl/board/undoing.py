"""Finds what Undo would take back, and what Redo would bring back."""

from cadsl.board.live import BY_A_BOT, BY_THE_CLOCK, REDO, LiveMatch
from cadsl_engine.rulings import REWINDS, STANDS, kind_of, reach

LOOKED_AT = 500  # inputs


def last_done(live: LiveMatch) -> int | None:
    """The last line that a person wrote. Those of a bot or the clock go with the line before."""
    if live.illegal:
        return live.illegal.line
    inputs, limit, by_a_bot = live.play.inputs, len(live.lines), None
    for at in range(len(inputs) - 1, max(-1, len(inputs) - LOOKED_AT), -1):
        entry = inputs[at]
        if said := [line for line in live.statements if entry.line < line <= limit]:
            return said[-1]
        text, kind = live.lines[entry.line - 1], kind_of(entry)
        limit = entry.shapes[REWINDS][1] if kind == REWINDS else entry.line
        if kind == REWINDS or text.endswith(BY_THE_CLOCK):
            continue
        line = reach(inputs, at) if kind == STANDS else entry.line
        if not text.endswith(BY_A_BOT):
            return line
        by_a_bot = by_a_bot or line
    said = [line for line in live.statements if line <= limit and len(inputs) < LOOKED_AT]
    return said[-1] if said else by_a_bot


def undo_target(live: LiveMatch, line: int | None) -> int | None:
    """The line to rewind to, to take this one back with the values that were given for it."""
    if line is None or line in live.statements:
        return line and line - 1
    while line - 1 in live.givens and line - 1 > live.log.position.line:
        line -= 1
    return line - 1


def redo_target(live: LiveMatch) -> int | None:
    """The line above the last rewind, unless something has been played or said since."""
    limit = len(live.lines)
    for entry in () if live.illegal else reversed(live.play.inputs):
        if any(entry.line < line <= limit for line in live.statements):
            break
        by_the_clock = live.lines[entry.line - 1].endswith(BY_THE_CLOCK)
        if kind_of(entry) == REWINDS:
            reason, limit = entry.shapes[REWINDS]
            if reason != REDO and not by_the_clock:
                return entry.line - 1
        elif not by_the_clock:
            break
    return None
