"""Translates additions, reactions and state that clears itself, and the calls that reach them."""

import ast

from cadsl.faults import Place, error
from cadsl.language import build, types
from cadsl.language.extensions import entries, required_condition
from cadsl.language.nodes import Node
from cadsl.language.scope import Scope
from cadsl.language.symbols import Routine, expect
from cadsl.language.translators import ExpressionTranslator
from cadsl_engine.state import MATCH

MAX_CALLS = 20_000  # each `emit` calls every reaction, so a small file could ask for millions


def addition(expressions: ExpressionTranslator) -> ast.expr:
    """The terms or items that an `add to` or a `drop from` gives."""
    routine = expressions.scope.routine
    listed, wanted = entries(routine.node), routine.result
    if wanted == types.SUM:
        terms = tuple(entry._replace(kind="term") for entry in listed)
        return expressions.wanting(Node("terms", terms, routine.node.place), wanted)
    parts: list[ast.expr] = []
    for value, _, test in (entry.parts for entry in listed):
        if routine.target and routine.target.kind != "function":
            code = build.const((value.text,))
        else:
            found, code = expressions.value(value)
            if types.depth(found) < types.depth(wanted):
                found, code = types.list_of(found), build.pack([code])
            expect(found, wanted, value.place)
        if test is not None:
            code = ast.IfExp(expressions.wanting(test, types.BOOL), code, build.const(()))
        parts.append(ast.Starred(code, ast.Load()))
    return build.pack(parts)


def clearing(scope: Scope) -> list[ast.stmt]:
    """Puts a state back to its starting value."""
    name, place = scope.routine.name, scope.routine.node.place
    field, rule, column = scope.symbols.fields[name], scope.citation(), scope.column(name, place)
    start = build.const(field.default)
    if field.owner == MATCH:
        return [build.do("put", rule, build.const(MATCH), build.const(name), start)]
    key, sides = scope.fresh(), build.const(tuple(scope.symbols.roster.sides))
    pieces = build.call("pieces_to_clear", column, start)
    owners = build.call("spend", pieces if field.owner == "piece" else sides)
    changed = build.compare(build.at(column, build.name(key)), ast.NotEq(), start)
    put = build.do("put", rule, build.const(name), build.name(key), start)
    return [ast.For(ast.Name(key, ast.Store()), owners, [build.when(changed, [put])], [], lineno=1)]


def extended(scope: Scope, value: ast.expr) -> ast.expr:
    """A function's sum or list, with what was added to it and without what was dropped."""
    for each in scope.routine.extensions:
        change = _call_addition(scope, each)
        if each.node.kind == "add":
            value = build.call("spend_if_long", ast.BinOp(value, ast.Add(), change))
        else:
            is_sum = scope.routine.result == types.SUM
            value = build.call("without_terms" if is_sum else "without", value, change)
    return value


def added_clauses(scope: Scope) -> list[ast.stmt]:
    return [
        scope.placed(ast.Expr(_call_addition(scope, each)), scope.routine.node.place)
        for each in scope.routine.extensions
        if each.kind == "condition"
    ]


def unless_dropped(scope: Scope, clause: Node, code: list[ast.stmt]) -> list[ast.stmt]:
    name = required_condition(clause)
    for each in scope.routine.extensions if scope.routine.kind != "function" else ():
        if each.node.kind == "omit" and any(e.parts[0].text == name for e in entries(each.node)):
            kept = build.compare(build.const(name), ast.NotIn(), _call_addition(scope, each))
            code = [build.when(kept, code)]
    return code


def emit(scope: Scope, event: Routine, values: ast.expr, place: Place) -> list[ast.stmt]:
    """Announce an event, then clear what lasted until it, then react to it."""
    name = build.const(event.name)
    if not event.extensions:
        return [build.do("emit", scope.citation(), name, values)]
    held = scope.fresh()
    code = [build.assign(held, values), build.do("emit", scope.citation(), name, build.name(held))]
    for each in event.extensions:
        given = [build.at(build.name(held), number) for number in range(len(each.params))]
        code.append(ast.Expr(_call(scope, each, given, place)))
    return code


def _call_addition(scope: Scope, routine: Routine) -> ast.expr:
    values = [build.name(scope.locals[name.text][1]) for name, _ in routine.params]
    return _call(scope, routine, values, routine.node.place)


def _call(scope: Scope, routine: Routine, values: list[ast.expr], place: Place) -> ast.expr:
    scope.symbols.extension_calls += 1
    if scope.symbols.extension_calls > MAX_CALLS:
        cause = f"Additions and reactions are called from over {MAX_CALLS:,} places."
        raise error(place, cause, "Merge some of them.")
    return ast.Call(scope.call(routine, place), values, [])
