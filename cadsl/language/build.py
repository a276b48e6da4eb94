"""Shorthand for Python syntax trees. No text from a rule file ever becomes a Python name."""

import ast
from collections.abc import Iterable, Sequence
from typing import Any


def name(identifier: str) -> ast.expr:
    return ast.Name(identifier, ast.Load())


def const(value: Any) -> ast.expr:
    return ast.Constant(value)


def call(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(name(function), list(arguments), [])


def bounded(number: ast.expr) -> ast.expr:
    """Check a number's size, unless it can only be a little beyond one that was checked."""
    return call("bounded_int", number) if _may_double(number) else number


def is_small(number: ast.expr) -> bool:
    return isinstance(number, ast.Constant) and number.value in range(100)


def _may_double(number: ast.expr) -> bool:
    if isinstance(number, ast.IfExp):
        return _may_double(number.body) or _may_double(number.orelse)
    if isinstance(number, ast.UnaryOp):
        return _may_double(number.operand)
    if isinstance(number, ast.BinOp):
        by_a_step = is_small(number.right) and not isinstance(number.op, ast.Mult)
        return not by_a_step or _may_double(number.left)
    if isinstance(number, ast.Call):
        # A routine has checked what it gives back.
        called = number.func.id if isinstance(number.func, ast.Name) else ""
        if called in ("abs", "min", "max"):
            return any(map(_may_double, number.args))
        return not called.startswith(("routine", "bounded_int", "count", "item", "sign"))
    return not isinstance(number, ast.Constant | ast.Name | ast.Subscript)


def pack(items: Iterable[ast.expr]) -> ast.Tuple:
    return ast.Tuple(list(items), ast.Load())


def gathered(item: ast.expr, loops: list[ast.comprehension]) -> ast.expr:
    """One loop gives no more items than its list has, so only several need a bound."""
    if len(loops) == 1:
        return ast.ListComp(item, loops)
    return call("collect", ast.GeneratorExp(item, loops))


def at(container: ast.expr, key: ast.expr | int | str) -> ast.expr:
    return ast.Subscript(container, key if isinstance(key, ast.expr) else const(key), ast.Load())


def compare(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> ast.expr:
    return ast.Compare(left, [operator], [right])


def negate(test: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), test)


def assign(identifier: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(identifier, ast.Store())], value, lineno=1)


def do(function: str, *arguments: ast.expr) -> ast.stmt:
    return ast.Expr(call(function, *arguments))


def when(test: ast.expr, then: list[ast.stmt], otherwise: Sequence[ast.stmt] = ()) -> ast.stmt:
    return ast.If(test, then or [ast.Pass()], list(otherwise))


def later(parameters: Sequence[str], value: ast.expr) -> ast.expr:
    return ast.Lambda(_parameters(parameters), value)


def define(identifier: str, parameters: Sequence[str], body: Sequence[ast.stmt]) -> ast.stmt:
    function: Any = ast.FunctionDef  # its fields differ from one Python to the next
    return on_line(function(identifier, _parameters(parameters), [*body] or [ast.Pass()], []), 1)


def on_line(statement: ast.stmt, line: int) -> ast.stmt:
    """Number a statement, so that a traceback through it leads back to the rule file."""
    statement.lineno = statement.end_lineno = line
    return statement


def _parameters(identifiers: Sequence[str]) -> ast.arguments:
    return ast.arguments([], [ast.arg(each) for each in identifiers], None, [], [], None, [])
