"""Foresees what else a position leaves out, so that all of it can be asked for at once."""

from collections.abc import Sequence

from cadsl.logs.given import headers_for_gaps
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.inputs import Input, Position, Setting
from cadsl_engine.play import Play
from cadsl_engine.program import Program
from cadsl_engine.values import listed

MAX_PLAYED = 4_000  # inputs, over all the trials
MIDDLING = 3  # tried for a number that has no range


def further_gaps(
    program: Program, position: Position, inputs: Sequence[Input], gap: Unstated
) -> str:
    """A sentence on the others, or none. The values that are tried here reach no verdict."""
    found: dict[tuple[str | None, str], None] = {}
    sides, played = program.roster.sides, 0
    for strong in ({*sides}, *({side} for side in sides)):
        trial: Position | None = position
        missing = gap
        while trial and played < MAX_PLAYED:
            played += len(inputs) + 10
            trial = _filled(program, trial, missing, strong)
            try:
                if trial:
                    Play(program, trial).extend(inputs)
            except Unstated as another:
                missing = another
                found[missing.piece, missing.name] = None
                continue
            except (Refused, RuleFault):
                pass
            break
    found.pop((gap.piece, gap.name), None)
    whose: dict[str | None, list[str]] = {}
    for piece, name in found:
        whose.setdefault(piece, []).append(name)
    parts = [f"the {listed(names)}" + (f" of {p}" if p else "") for p, names in whose.items()]
    return f" If play goes on as written, it also needs {listed(parts)}." if parts else ""


def _filled(
    program: Program, position: Position, gap: Unstated, strong: set[str]
) -> Position | None:
    """The pieces of the `strong` sides get the top of each range, and the others the bottom."""
    if gap.piece is None:
        header = headers_for_gaps(program).get(gap.name)
        if header is None or any(slot.kind != "int" for slot in header.slots):
            return None
        setting = Setting(position.line, header.name, (MIDDLING,) * len(header.slots))
        return position._replace(settings=(*position.settings, setting))
    entrant = next((each for each in position.entrants if each.id == gap.piece), None)
    if entrant is None or gap.name in entrant.values or gap.name not in program.roster.attributes:
        return None
    value = program.roster.attributes[gap.name][entrant.side in strong]
    fuller = entrant._replace(values=entrant.values | {gap.name: value})
    return position._replace(
        entrants=tuple(fuller if e is entrant else e for e in position.entrants)
    )
