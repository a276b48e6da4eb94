"""Cuts each procedure that rolls into stages, so that it can be taken up again from any of them.

A stage ends once a roll has been given a name, and after each turn of a `while` loop. It gives a
`Stage`, which holds all that the procedure knows. The last one gives the procedure's own value.
"""

import ast
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from cadsl_engine.program import Program
from cadsl_engine.values import Value

MAX_STAGES = 8  # of one procedure, since each lists every value that it hands on

Node = Any

# Lists the procedures whose depth has to be counted, which is left until they are whole again.
RECURSIVE = "recursive"
STAGED = "staged"  # lists those that have more than one stage


class Stage(tuple[Callable[..., Value], tuple[Value, ...]]):
    """The function that goes on with a procedure, and its arguments."""

    __slots__ = ()


def to_the_end(first: Callable[..., Value]) -> Callable[..., Value]:
    """The whole of a procedure, given its first stage."""

    def run(*arguments: Value) -> Value:
        value = first(*arguments)
        while type(value) is Stage:
            value = value[0](*value[1])
        return value

    return run


def in_stages(program: Program, routines: frozenset[str]) -> ast.Module:
    """The program's code, with those of the routines that roll cut down to their first stages."""
    module = ast.parse(program.code)
    if routines.isdisjoint(program.rolling):
        return module
    functions = {each.name: each for each in module.body if type(each) is ast.FunctionDef}
    cut, rolling = routines.intersection(program.rolling), _rolling(functions)
    assigned: list[Node] = [each for each in module.body if type(each) is ast.Assign]
    counted = {each: name for each in assigned if (name := each.targets[0].id) in cut}
    module.body = [each for each in module.body if each not in counted]
    module.body.append(_at(module.body[0], f"{RECURSIVE} = tuple({[*counted.values()]})"))
    later = {name: _later_stages(functions[name], rolling) for name in sorted(cut)}
    module.body += chain.from_iterable(later.values())
    module.body.append(_at(module.body[0], f"{STAGED} = tuple({[*filter(later.get, later)]})"))
    return module


def _rolling(functions: dict[str, ast.FunctionDef]) -> set[str]:
    named = {name: _names(each.body) for name, each in functions.items()}
    found = {"roll"}
    while more := {name for name in named if not found.isdisjoint(named[name])} - found:
        found |= more
    return found


def _later_stages(function: ast.FunctionDef, rolling: set[str]) -> list[Node]:
    name, body, stages = function.name, list[Node](function.body), list[Node]()
    known = {each.arg for each in function.args.args}  # a name that a block declares ends with it
    function.body, just_rolled, has_rolled = [], False, False
    for at, statement in enumerate(body):
        rolls = not rolling.isdisjoint(_names([statement]))
        loops = type(statement) is ast.While and (has_rolled or rolls)
        if (just_rolled or loops) and len(stages) < MAX_STAGES:
            stage = f"{name}stage{len(stages) + 1}"
            values = "".join(f"{each}," for each in sorted(known & _names(body[at:])))
            onward = f"return Stage(({stage}, ({values})))"
            function.body.append(_at(statement, onward))
            stages.append(function := _at(statement, f"def {stage}({values}): pass"))
            function.body.clear()
            if loops:
                statement.body.append(_at(statement, onward))
        function.body.append(statement)
        assigns = type(statement) is ast.Assign
        known |= _names(statement.targets if assigns else ())
        just_rolled, has_rolled = rolls and assigns, has_rolled or rolls
    return stages


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if type(each) is ast.Name}


def _at(place: ast.stmt, code: str) -> Node:
    (statement,) = ast.parse(code).body
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement
