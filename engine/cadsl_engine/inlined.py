"""The primitives whose bodies the optimiser copies into the rules, in place of calls to them.

Each does the usual case itself, and calls out for the rest. They keep to the statements that the
compiler emits, and every global that they name is in `primitives.namespace`.
"""

# ruff: noqa: F821

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NoReturn

from cadsl_engine import limits
from cadsl_engine.boards.grid import Distances, Grid
from cadsl_engine.errors import NextPhase, Overrun, Unstated
from cadsl_engine.events import RawEvent
from cadsl_engine.memory import Results, forget
from cadsl_engine.running import RunningMatch
from cadsl_engine.state import Change, State
from cadsl_engine.values import Cell, Value


def no_item(items: tuple[Value, ...], number: int) -> NoReturn:
    raise Overrun(f"it asked for item {number} of a list of {len(items)}")


def item(items: tuple[Value, ...], number: int) -> Value:
    if number < 1 or number > len(items):
        no_item(items, number)
    return items[number - 1]


def first(items: Iterable[Value]) -> Value:
    found = None
    for each in items:
        found = each
        break
    return found


def last(items: tuple[Value, ...]) -> Value:
    return items[-1] if len(items) else None


def one(actor: str | None) -> tuple[str, ...]:
    return () if actor is None else (actor,)


def max(number: int, other: int) -> int:
    return other if other > number else number


def min(number: int, other: int) -> int:
    return other if other < number else number


def sign(number: int) -> int:
    return 1 if number > 0 else -1 if number < 0 else 0


def stated(value: Value, name: str) -> Value:
    if value is None:
        raise Unstated(None, name)
    return value


# The rest are only ever copied: a call that stays goes to the primitive of the same name.

if TYPE_CHECKING:
    match: RunningMatch
    budget: limits.Budget
    board: Grid
    distances: Distances
    events: list[RawEvent]
    squads: dict[str | None, tuple[str, ...]]
    kinds: dict[str, str]
    carried: dict[str, tuple[str, ...]]
    opponents: dict[str, str]
    occupants: dict[Cell, str]
    occupant: Callable[[Cell | None], str | None]
    unlike: Callable[[dict[str, Value], Value], tuple[str, ...]]
    recording: bool
    relying: bool
    switches: dict[str, bool]
    noted_switch: Callable[[str, str], bool]
    paid_without: Callable[[tuple[Value, ...], tuple[Value, ...]], tuple[Value, ...]]
    state: State
    trail: list[Change] | None
    put: Callable[[str, str, str, Value], None]


def any(tests: Iterable[bool]) -> bool:
    found = False
    for test in tests:
        if test:
            found = True
            break
    return found


def all(tests: Iterable[bool]) -> bool:
    held = True
    for test in tests:
        if not test:
            held = False
            break
    return held


def bounded_int(number: int | None) -> int | None:
    if number is not None:
        bounded_number(number)
    return number


def bounded_number(number: int) -> int:
    # Python compares numbers of up to nine digits much faster than longer ones.
    if number > 999_999_999 or number < -999_999_999:
        limits.bounded_int(number)
    return number


def spend_if_long(items: tuple[Value, ...]) -> tuple[Value, ...]:
    if len(items) > limits.SHORT:
        budget.spend_if_long(items)
    return items


def collect(items: Iterable[Value]) -> tuple[Value, ...]:
    made = []
    for each in items:
        made.append(each)
        if len(made) > limits.MAX_LIST:
            limits.collect(made)
    return tuple(made)


def tick(steps: int = 1) -> None:
    budget.steps = left = budget.steps - steps
    if left < 0:
        budget.tick(0)


def spend(items: tuple[Value, ...], each: int = 1) -> tuple[Value, ...]:
    budget.steps = left = budget.steps - len(items) * each
    if left < 0:
        budget.tick(0)
    return items


def distance(start: Cell, end: Cell) -> int:
    try:
        steps = distances[start[0]][end[0]][end[1] - start[1]]
    except KeyError:
        steps = board.note_distance(start, end)
    return steps


def bounded_distance(start: Cell, end: Cell) -> int:
    """Only one that is not in the table can be too large."""
    try:
        steps = distances[start[0]][end[0]][end[1] - start[1]]
    except KeyError:
        steps = board.note_distance(start, end)
        limits.bounded_int(steps)
    return steps


def pieces(side: str) -> tuple[str, ...]:
    return squads.get(side, ())


def opponent(side: str) -> str:
    return opponents[side]


def emit(rule: str, kind: str, data: tuple[Value, ...]) -> None:
    if kind in match.watched:
        match.emit(rule, kind, data)
    else:
        events.append((kind, rule, match.line, data))


def rely(rule: str, reading: str) -> None:
    if relying:
        match.rely(rule, reading)


def switch(rule: str, name: str) -> bool:
    return noted_switch(rule, name) if relying else switches[name]


def without(items: tuple[Value, ...], unwanted: tuple[Value, ...]) -> tuple[Value, ...]:
    return paid_without(items, unwanted) if items and unwanted else items


def pieces_to_clear(column: dict[str, Value], start: Value) -> tuple[str, ...]:
    tick(len(column))
    return () if [*column.values()].count(start) == len(column) else unlike(column, start)


def random(below: int) -> int:
    return int(match.fraction() * below) if below > 0 else 0


def go(rule: str, phase: Value) -> NoReturn:
    put(rule, "match", "(phase)", phase)
    raise NextPhase


def carries(piece: str, name: str) -> bool:
    return name in carried[kinds[piece]]


def recall(results: Results, key: Value) -> Value:
    value, steps = results[key]
    budget.steps = left = budget.steps - steps
    if left < 0:
        results.overrun(key, steps)
    return value


def put_in(
    values: dict[Value, Value],
    readers: dict[int, Results],
    rule: str,
    column: str,
    key: Value,
    value: Value,
) -> None:
    """`put`, for a column that has no index."""
    if key not in values:
        match.put(rule, column, key, value)
    else:
        put_again(values, readers, rule, column, key, value)


def put_again(
    values: dict[Value, Value],
    readers: dict[int, Results],
    rule: str,
    column: str,
    key: Value,
    value: Value,
) -> None:
    """Where the key is known to have a value."""
    if values[key] != value:
        if recording:
            events.append(("set", rule, match.line, (column, key, value)))
        if trail is not None:
            trail.append(((column, key), value, values, key, values[key], readers))
        values[key] = value
        if readers:
            forget(readers)


def put_at(
    values: dict[Value, Value],
    readers: dict[int, Results],
    rule: str,
    column: str,
    key: Value,
    value: Value,
) -> None:
    if key not in values:
        match.put(rule, column, key, value)
    elif values[key] != value:
        if recording:
            events.append(("set", rule, match.line, (column, key, value)))
        if trail is None and value is not None and occupant(values[key]) == key:
            del occupants[values[key]]
            occupants[value] = key
            values[key] = value
            if readers:
                forget(readers)
        else:
            state.apply(column, key, value)
