"""Makes generated code pay for its size, so that the step limit bounds its time.

A loop pays for its body on each turn. A light routine is paid for by its callers, which spares
most calls a charge of their own. What the logic's hash leaves out costs the logic nothing.
"""

import ast
from collections.abc import Iterable, Sequence
from typing import Any

from cadsl.language import build
from cadsl.language.scope import ASIDE
from cadsl.language.symbols import Routine
from cadsl_engine.limits import SHORT

STEP = 100  # nodes of syntax
LIGHT = 1_000


def meter(statements: Sequence[ast.stmt], routines: Sequence[Routine]) -> None:
    order = {routine.identifier: at for at, routine in enumerate(_callees_first(routines))}
    phases = {routine.identifier for routine in routines if routine.kind == "phase"}
    scales = _Scales(dict.fromkeys(order, LIGHT))  # what is not yet weighed is on a cycle
    for statement in sorted(
        statements, key=lambda s: order.get(getattr(s, "name", ""), len(order))
    ):
        weight = scales.weigh(statement)
        if isinstance(statement, ast.FunctionDef):
            if weight > LIGHT or statement.name in phases or ASIDE in statement.name:
                charge = build.do("tick", _steps(weight))
                statement.body.insert(0, build.on_line(charge, statement.body[0].end_lineno or 1))
                weight = 0
            scales.owed[statement.name] = weight


def _callees_first(routines: Iterable[Routine]) -> list[Routine]:
    seen: set[Routine] = set()
    order: list[Routine] = []

    def visit(routine: Routine) -> None:
        if routine not in seen:
            seen.add(routine)
            for callee in routine.calls:
                visit(callee)
            order.append(routine)

    for routine in routines:
        visit(routine)
    return order


def _steps(weight: int) -> ast.expr:
    return build.const(1 + weight // STEP)


class _Scales:
    def __init__(self, owed: dict[str, int]) -> None:
        self.owed = owed  # for each routine, the weight that its callers pay

    def weigh(self, node: Any) -> int:
        kind = type(node)
        if kind is ast.Name:
            return 1 + self.owed.get(node.id, 0)
        if kind is ast.Constant:
            return 1
        if _function(node) in ("sentence", ASIDE) or (
            kind is ast.IfExp and _function(node.test) == ASIDE
        ):
            return 1
        if kind in (ast.Expr, ast.Assign, ast.If) and _is_outside_the_hash(node):
            return 0
        weight = SHORT if _function(node) == "spend_if_long" else 1
        for field in node._fields:
            part = getattr(node, field, None)
            if type(part) is list:
                for each in part:
                    weight += self.weigh(each)
            elif isinstance(part, ast.AST):
                weight += self.weigh(part)
        if weight >= STEP and kind in (ast.For, ast.While, ast.GeneratorExp, ast.ListComp):
            _charge_each_turn(node, _steps(weight))
        return weight


def _is_outside_the_hash(statement: Any) -> bool:
    """A `rely on`, or either half of a `bar`."""
    if type(statement) is ast.If:
        return _called(statement.body[0]) == "bar"
    return _called(statement) in ("rely", "upcoming")


def _called(statement: Any) -> str | None:
    return _function(getattr(statement, "value", None))


def _function(call: Any) -> str | None:
    return getattr(getattr(call, "func", None), "id", None)


def _charge_each_turn(loop: Any, steps: ast.expr) -> None:
    """The compiler begins a `while` with `tick()`, and wraps any other's list in `spend()`."""
    if type(loop) is ast.While:
        tick: Any = loop.body[0]
        tick.value.args = [steps]
        return
    for clause in getattr(loop, "generators", [loop]):
        clause.iter.args[1:] = [steps]
