"""Turns conditions that are only asked whether they hold into functions that say yes or no.

That spares the plain build an exception, and the wording of a reason that nobody reads.
"""

import ast
from collections.abc import Container
from copy import deepcopy
from typing import Any

TEST = "holds"  # ends the name of such a function


def as_tests(functions: list[Any], wrapped: Container[str]) -> list[ast.FunctionDef]:
    """The new functions. Each `holds` among the old ones is changed to call one."""
    known, made = {each.name: each for each in functions}, dict[str, Any]()

    def test_of(name: str) -> str:
        if name not in made:
            made[name] = test = deepcopy(known[name])
            test.name += TEST
            test.body = [*said(test.body), _answer(True, test.body[-1])]
        return name + TEST

    def said(block: list[Any]) -> list[Any]:
        for at, statement in enumerate(block):
            call: Any = statement.value if type(statement) is ast.Expr else None
            name = getattr(getattr(call, "func", None), "id", "")
            if type(statement) is ast.Return:
                block[at] = _answer(True, statement)
            elif name == "refuse":
                block[at] = _answer(False, statement)
            elif name in known:
                ask(call, name, call.args)
                fails = ast.If(ast.UnaryOp(ast.Not(), call), [_answer(False, statement)], [])
                block[at] = ast.fix_missing_locations(ast.copy_location(fails, statement))
            elif isinstance(statement, ast.If | ast.For | ast.While):
                said(statement.body)
                said(statement.orelse)
        return block

    def ask(call: Any, name: str, arguments: list[Any]) -> None:
        if name in wrapped:
            call.args = [ast.copy_location(ast.Name(name, ast.Load()), call), *arguments]
            call.func.id = TEST
        else:
            call.func.id, call.args = test_of(name), arguments

    calls: list[Any] = [n for each in functions for n in ast.walk(each) if type(n) is ast.Call]
    for call in calls:
        if getattr(call.func, "id", "") == TEST:
            ask(call, call.args[0].id, call.args[1:])
    return [*made.values()]


def _answer(held: bool, at: ast.stmt) -> ast.stmt:
    return ast.fix_missing_locations(ast.copy_location(ast.Return(ast.Constant(held)), at))
