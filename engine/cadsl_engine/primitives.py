"""Everything that compiled rules can call. They get these names and no Python builtins."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import compress, repeat
from math import inf
from operator import itemgetter, ne
from typing import Any, NoReturn

from cadsl_engine import inlined, limits
from cadsl_engine.errors import NextPhase, Overrun, Refused, Unstated
from cadsl_engine.memory import Results, forget
from cadsl_engine.running import RunningMatch
from cadsl_engine.stages import Stage
from cadsl_engine.state import AT, KIND, MATCH, SIDE
from cadsl_engine.values import Cell, Terms, Value, listed, show, show_list, show_terms

MATCH_METHODS = ("ask", "emit", "go", "next_up", "put", "recruit", "rely", "roll")

_key, _value = itemgetter(0), itemgetter(1)


class Region(dict[Cell | None, bool]):
    """The cells that pass a test, worked out as they are asked for."""

    def __init__(self, test: Callable[[Cell], bool]) -> None:
        super().__init__({None: False})
        self.test = test

    def reset(self) -> None:
        self.clear()
        self[None] = False

    def __missing__(self, cell: Cell) -> bool:
        self[cell] = inside = self.test(cell)
        return inside


class _Facts:
    """The match's own column, as attributes: Python finds those several times faster than keys."""


def refuse(rule: str, reason: str, unclear: bool) -> NoReturn:
    raise Refused(rule, reason, unclear=unclear)


def holds(condition: Callable[..., None], *arguments: Value) -> bool:
    try:
        condition(*arguments)
    except Refused:
        return False
    return True


def no_case(value: Value) -> NoReturn:
    raise Overrun(f"it has no case for {show(value)}")


def total(terms: Terms) -> int:
    whole = 0
    for _, amount in terms:
        whole += amount
    return whole


def unlike(column: dict[str, Value], value: Value) -> tuple[str, ...]:
    return tuple(compress(column, map(ne, column.values(), repeat(value))))


def in_order(pairs: Iterable[tuple[Value, Value]]) -> tuple[Value, ...]:
    """Sort (key, value) pairs by key alone, so that ties keep the order they came in."""
    return tuple(map(_value, sorted(pairs, key=_key)))


_PURE: dict[str, Any] = {
    "abs": abs,
    "all": all,
    "any": any,
    "bounded_int": limits.bounded_int,
    "bounded_text": limits.bounded_text,
    "collect": limits.collect,
    "count": len,
    "either": lambda values: listed([show(value) for value in values], "or"),
    "first": inlined.first,
    "highest": lambda numbers: max(numbers, default=None),
    "holds": holds,
    "in_order": in_order,
    "item": inlined.item,
    "last": inlined.last,
    "lowest": lambda numbers: min(numbers, default=None),
    "max": inlined.max,
    "min": inlined.min,
    "named": lambda place: place if isinstance(place, str) else None,
    "no_case": no_case,
    "one": inlined.one,
    "refuse": refuse,
    "Region": Region,
    "sentence": limits.sentence,
    "show": show,
    "show_list": show_list,
    "show_terms": show_terms,
    "sign": inlined.sign,
    "span": limits.span,
    "Stage": Stage,
    "stated": inlined.stated,
    "sum": sum,
    "total": total,
    "unlike": unlike,
}


def namespace(match: RunningMatch) -> dict[str, Any]:
    """The globals in which one match runs its rules."""
    program, state, board, budget = match.program, match.state, match.board, match.budget
    at, kinds, squads = state.columns[AT], state.columns[KIND], state.squads
    sides = tuple(program.roster.sides)
    opponents = dict(zip(sides, sides[1:] + sides[:1], strict=True))
    facts = _Facts()
    facts.__dict__ = state.columns[MATCH]

    def without(items: tuple[Value, ...], unwanted: tuple[Value, ...]) -> tuple[Value, ...]:
        if not (items and unwanted):
            return items
        budget.tick(len(items) * len(unwanted))
        among, left = {*unwanted} if len(unwanted) > 4 else unwanted, []
        for each in items:  # quicker than a comprehension or a filter, on so few
            if each not in among:
                left.append(each)
        return tuple(left)

    def without_terms(terms: Terms, unwanted: tuple[str, ...]) -> Terms:
        budget.tick(len(terms) * len(unwanted))
        return tuple(term for term in terms if term[0] not in unwanted)

    def pieces_to_clear(column: dict[str, Value], start: Value) -> tuple[str, ...]:
        budget.tick(len(column))
        return unlike(column, start)

    def upcoming(words: tuple[str, ...]) -> str | None:
        entry = match.source.upcoming
        return entry.who if entry is not None and entry.word in words else None

    def switch(rule: str, name: str) -> bool:
        match.rely(rule, name)
        return program.switches[name] != (match.line >= program.flipped.get(name, inf))

    def cells(region: Region) -> tuple[Cell, ...]:
        (left, bottom), (right, top) = program.board.low, program.board.high
        budget.tick((right - left + 1) * (top - bottom + 1))
        return limits.collect(cell for cell in board.cells() if region[cell])

    return {
        "__builtins__": {},
        **_PURE,
        **{name: state.columns[column] for column, name in program.columns.items()},
        **{name: getattr(board, name) for name in board.functions},
        "all_pieces": partial(tuple, state.columns[SIDE]),
        "aside": budget.aside,
        "bar": lambda rule, reason: match.source.bar(rule, reason),
        "carries": lambda piece, name: name in program.roster.kinds[kinds[piece]],
        "cell_of": lambda place: at[place] if isinstance(place, str) else place,
        "cells": cells,
        "columns": state.columns,
        "dice": program.dice,
        "nested": limits.Recursion().nested,
        "occupant": state.occupants.get,
        "opponent": opponents.__getitem__,
        "pieces_to_clear": pieces_to_clear,
        "pieces": lambda side: squads.get(side, ()),
        "propose": match.proposals.append,
        "random": lambda below: int(match.fraction() * below) if below > 0 else 0,
        "spend": budget.spend,
        "spend_if_long": budget.spend_if_long,
        "switch": switch,
        "tick": budget.tick,
        "upcoming": upcoming,
        "verbs": program.verbs,
        "without": without,
        "without_terms": without_terms,
        # What the bodies in `inlined` name.
        "any_of": any,
        "board": board,
        "budget": budget,
        "carried": program.roster.kinds,
        "distances": getattr(board, "distances", None),
        "events": match.events,
        "facts": facts,
        "forget": forget,
        "KeyError": KeyError,
        "kinds": kinds,
        "int": int,
        "len": len,
        "limits": limits,
        "match": match,
        "memory": state.memory,
        "occupants": state.occupants,
        "opponents": opponents,
        "NextPhase": NextPhase,
        "no_item": inlined.no_item,
        "noted_switch": switch,
        "paid_without": without,
        "recording": True,
        "relying": True,
        "Results": Results,
        "squads": squads,
        "state": state,
        "switches": program.switches,
        "trail": None,
        "tuple": tuple,
        "Unstated": Unstated,
    }
