"""Legal answers, found one argument at a time by the clauses that would refuse the others.

Verdicts, bots and the board all list them here, so they agree on what is open.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from cadsl_engine.boards.grid import Grid
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.match import Match
from cadsl_engine.program import Slot, Verb
from cadsl_engine.questions import Option
from cadsl_engine.state import AT, SIDE
from cadsl_engine.values import Cell, Value

NUMBERS = range(100)  # those tried for an argument that is a number
MAX_ROUTE = 40  # steps searched beyond those that are chosen
_ON_BOARD = ("cell", "place")
_NEAR, _STRIDE = 25, 17

Arguments = tuple[Value, ...]  # the first few of an answer, beginning with its actor if it has one
Order = Callable[[Iterable[Value]], Iterable[Value]]


def accepts(match: Match, option: Option, chosen: Arguments) -> bool:
    """Whether these arguments pass every clause that they settle."""
    verb, _, given = option
    try:
        match.call(verb.guards[len(chosen) - bool(verb.actor)], *given, *chosen)
    except Refused:
        return False
    return True


def legal_answers(
    match: Match, option: Option, chosen: Arguments = (), order: Order = iter
) -> Iterator[Arguments]:
    """The whole answers that begin like this, trying values in an `order`. A list has one item."""
    return _walk(match, option, chosen, order, whole=True)


def beginnings(match: Match, option: Option, chosen: Arguments) -> Iterator[Arguments]:
    """The same, but each stops short of an argument that no search could rule out."""
    return _walk(match, option, chosen, iter, whole=False)


def is_able(match: Match, option: Option, actor: str | None) -> bool:
    """What turns on something that the position left out, or on a faulty `try`, may be open."""
    try:
        return _leads_on(match, option, (actor,) if actor else ())
    except (Unstated, RuleFault):
        return True


def is_free(match: Match, slot: Slot) -> bool:
    """Whether a slot's values are past listing, so that those tried are only a sample."""
    return slot.kind == "text" or (slot.kind in _ON_BOARD and not match.board.directions)


def is_listable(match: Match, verb: Verb) -> bool:
    """Whether a short search finds all of a verb's answers."""
    return not any(
        slot.many
        or is_free(match, slot)
        or (slot.kind in (*_ON_BOARD, "int") and slot.name not in verb.candidates)
        for slot in verb.slots
    )


def next_items(
    match: Match, option: Option, chosen: Arguments, begun: Arguments = ()
) -> list[Arguments]:
    """What may fill the next slot, or be added to a list that is `begun` there.

    Each is one item, or else a route's cells up to its new end.
    """
    if not accepts(match, option, chosen):
        return []
    slot, at = _next_slot(option[0], chosen), match.state.columns[AT]
    values = [] if is_free(match, slot) else list(_candidates(match, option, chosen))
    if not slot.many:
        values += [piece for piece, cell in at.items() if cell] if slot.kind == "place" else []
        return [(v,) for v in dict.fromkeys(values) if _leads_on(match, option, (*chosen, v))]
    ways: dict[Value, Arguments] = {}
    if slot.kind == "cell" and isinstance(match.board, Grid) and chosen and at.get(chosen[0]):
        start = begun[-1] if begun else at[chosen[0]]
        ways = _routes(
            match.board, start, lambda way: accepts(match, option, (*chosen, begun + way))
        )
        values = [each for each in values if each != (start,)]
    for (item,) in values:
        if item not in ways and accepts(match, option, (*chosen, (*begun, item))):
            ways[item] = (item,)
    if ways or slot.kind == "cell" or (begun and accepts(match, option, (*chosen, begun))):
        return list(ways.values())
    return [each for each in values if each[0] not in begun]  # it may be legal once it is longer


def _walk(
    match: Match, option: Option, chosen: Arguments, order: Order, whole: bool
) -> Iterator[Arguments]:
    verb = option[0]
    values: Iterable[Value] = option[1]
    if chosen or not verb.actor:
        if not accepts(match, option, chosen):
            return
        if len(chosen) == len(verb.slots) + bool(verb.actor):
            yield chosen
            return
        slot = _next_slot(verb, chosen)
        if not whole and _is_past_searching(match, verb, slot):
            yield chosen
            return
        values = _candidates(match, option, chosen)
        if not whole and slot.kind in _ON_BOARD and slot.name not in verb.candidates:
            values = _scattered(match, values)
    for value in order(values):
        yield from _walk(match, option, (*chosen, value), order, whole)


def _scattered(match: Match, nearest_first: Iterable[Value]) -> Iterator[Value]:
    """The nearest, then the rest by strides: any one will do, and legal cells lie together."""
    near = set()
    for cell in islice(nearest_first, _NEAR):
        near.add(cell)
        yield cell
    cells = match.board.cells()
    for first in range(_STRIDE):
        yield from (cell for cell in cells[first::_STRIDE] if cell not in near)


def _is_past_searching(match: Match, verb: Verb, slot: Slot) -> bool:
    """Unlike a route, a list may have to be longer than one before it is legal."""
    unguided = is_free(match, slot) and slot.name not in verb.candidates
    return unguided or (slot.many and slot.kind != "cell")


def _leads_on(match: Match, option: Option, chosen: Arguments) -> bool:
    return next(beginnings(match, option, chosen), None) is not None


def _next_slot(verb: Verb, chosen: Arguments) -> Slot:
    return verb.slots[len(chosen) - bool(verb.actor)]


def _candidates(match: Match, option: Option, chosen: Arguments) -> Iterable[Value]:
    """The values worth trying next."""
    verb, _, given = option
    slot, columns = _next_slot(verb, chosen), match.state.columns
    values: Iterable[Value]
    if slot.name in verb.candidates:
        values = dict.fromkeys(match.call(verb.candidates[slot.name], *given, *chosen))
    elif slot.kind in _ON_BOARD:
        # Nearest first, since most verbs reach only a little way.
        centre = columns[AT].get(chosen[0]) if verb.actor else None
        values = match.board.cells_around(centre or match.board.plan.low)
    elif slot.kind in ("piece", "actor"):
        values = [*columns[SIDE], *slot.words]
    else:
        plain: dict[str, Iterable[Value]] = {"int": NUMBERS, "bool": (True, False), "text": ("",)}
        values = plain.get(slot.kind, slot.words)
    return ((value,) for value in values) if slot.many else values


def _routes(board: Grid, start: Cell, legal: Callable[[Arguments], bool]) -> dict[Cell, Arguments]:
    """A shortest legal way to each cell, step by step, and of those the straightest."""
    ways: dict[Cell, tuple[Cell, ...]] = {start: ()}
    edge = [start]
    for _ in range(MAX_ROUTE):
        steps = [(a, b) for a in edge for b in board.neighbours(a) if b not in ways]
        steps.sort(key=lambda pair: _astray(board, start, *pair))
        edge = []
        for here, cell in steps:
            if cell not in ways and legal(way := (*ways[here], cell)):
                ways[cell] = way
                edge.append(cell)
    return {cell: way for cell, way in ways.items() if way}


def _astray(board: Grid, start: Cell, cell: Cell, end: Cell) -> int:
    """Grows with a cell's distance from the line between two others."""
    squared = board.along(start, cell, cell) * board.along(start, end, end)
    return squared - board.along(start, end, cell) ** 2
