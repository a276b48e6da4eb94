"""Functions of unknown dice, worked out once for all ways so that their cases open no branches."""

from collections.abc import Callable, Mapping
from types import CodeType
from typing import Any

from cadsl.comparison.outline import Key, Outline
from cadsl.comparison.trial import Trial
from cadsl.comparison.unknowns import Opaque, Table, Unknown, repeated
from cadsl_engine.values import Value

_TIMELESS = frozenset(["abs", "bounded_int", "max", "min", "sign", "tick"])


def formulas(outline: Outline, routines: Mapping[str, Any]) -> dict[str, Key]:
    """The compiled functions that make a number of some rolls, and read no state to do so."""

    def timeless(name: str, path: tuple[str, ...]) -> bool:
        code = getattr(routines.get(name), "__code__", None)
        if name in _TIMELESS or name not in functions or name in path or code is None:
            return name in _TIMELESS
        if code.co_name != name or any(isinstance(each, CodeType) for each in code.co_consts):
            return False
        return all(timeless(each, (*path, name)) for each in code.co_names)

    declared = outline.declarations
    functions = {each.identifier: key for key, each in declared.items() if each.kind == "function"}
    return {
        name: key
        for name, key in functions.items()
        if declared[key].gives == "int" and "Roll" in declared[key].words
        if name and timeless(name, ())
    }


def tabulated(function: Callable[..., Value], table: Table) -> Callable[..., Value]:
    def tabulating(*arguments: Value) -> Value:
        unknowns: list[Unknown] = []
        key = function, _shape(arguments, unknowns)
        if not unknowns:
            return function(*arguments)
        known = unknowns[0].known
        if key not in known:
            known[key] = _tabulate(function, arguments, unknowns, table), unknowns
        return known[key][0]

    return tabulating


def _shape(value: tuple[Value, ...], unknowns: list[Unknown]) -> tuple[Value, ...]:
    """A key for some values. Whoever keeps it must keep the `unknowns`, whose ids it holds."""
    shape = []
    for each in value:
        if type(each) is Unknown:
            unknowns.append(each)
            shape.append((None, None, id(each)))
        else:
            shape.append(_shape(each, unknowns) if type(each) is tuple else each)
    return tuple(shape)


def _tabulate(
    function: Callable[..., Value],
    arguments: tuple[Value, ...],
    unknowns: list[Unknown],
    table: Table,
) -> Unknown:
    space = max((each.space for each in unknowns), key=lambda each: each.size)
    outer, trial = table.decide, Trial(space)
    results: dict[Value, int] = {}
    table.decide = trial.decide
    try:
        while trial.unexplored:
            trial.start()
            trial.alive = (1 << space.size) - 1
            result = function(*arguments)
            whole = result if type(result) is Unknown else Unknown(table.empty, ((result, 1),))
            for value, ways in whole.parts:
                if ways := repeated(ways, whole.space.size, space.size) & trial.alive:
                    results[value] = results.get(value, 0) | ways
    finally:
        table.decide = outer
    if None in results:
        raise Opaque  # the rules may test for none by identity
    return Unknown(space, tuple(results.items()))
