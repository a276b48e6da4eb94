"""Reads the lines that begin with `given`: what the position left out, stated once play needs it.

Such a line is read as part of the position wherever it stands. It can only fill a gap, so it never
changes the verdict on a line above it.
"""

from cadsl.faults import suggest
from cadsl.logs.arguments import ArgumentReader, quote
from cadsl.logs.lines import Line, Misread
from cadsl_engine.inputs import Position, Setting
from cadsl_engine.program import Header, Program, Slot

GIVEN = "given"


def headers_for_gaps(program: Program) -> dict[str, Header]:
    """For each state that may be missing, the header that has its name or begins with it."""
    return {
        name: header
        for name, field in program.fields.items()
        for header in program.headers.values()
        if field.missing is not None and (header.name == name or header.written[:1] == ((name,),))
    }


def with_given(
    position: Position, line: Line, program: Program, arguments: ArgumentReader
) -> Position:
    tokens = line.tokens
    if len(tokens) < 3:
        raise Misread(len(tokens), "This gives nothing.", f"Write: {GIVEN} ID ATTRIBUTE NUMBER")
    if found := arguments.piece_id(tokens[1]):
        return _with_attribute(position, found[0], tokens, program, arguments)
    name, headers = tokens[1].lower(), headers_for_gaps(program)
    if name not in headers:
        hint = suggest(name, headers, "Name a piece and one of its attributes.")
        raise Misread(1, f"{quote(tokens[1])} is nothing that a position may leave out.", hint)
    header = headers[name]
    if any(setting.header == header.name for setting in position.settings):
        raise Misread(1, f"The {name} is already given.", "Keep one.")
    values = arguments.form(header.written, tokens, 2 if header.name == name else 1)
    # On the position's line, since events must come in the order of their lines.
    setting = Setting(position.line, header.name, values)
    return position._replace(settings=(*position.settings, setting))


def _with_attribute(
    position: Position, piece: str, tokens: list[str], program: Program, arguments: ArgumentReader
) -> Position:
    entrant = next((each for each in position.entrants if each.id == piece), None)
    if entrant is None:
        raise Misread(1, f"{piece} is not in the position.", "List it above the play.")
    name, carried = tokens[2].lower(), program.roster.kinds[entrant.kind]
    if name not in carried:
        raise Misread(2, f"A {entrant.kind} has no {quote(tokens[2])}.", suggest(name, carried))
    if name in entrant.values:
        raise Misread(2, f"The {name} of {piece} is already given.", "Keep one.")
    (value,) = arguments.form([(Slot(name, "int"),)], tokens, 3)
    low, high = program.roster.attributes[name]
    if not low <= value <= high:
        raise Misread(3, f"There is no {name} of {value}.", f"It runs from {low} to {high}.")
    fuller = entrant._replace(values=entrant.values | {name: value})
    return position._replace(
        entrants=tuple(fuller if each is entrant else each for each in position.entrants)
    )
