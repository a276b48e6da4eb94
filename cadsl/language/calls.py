"""Checks and translates calls: of the rules' own routines, of records, and of what is built in."""

import ast
from collections.abc import Sequence

from cadsl.faults import error, suggest
from cadsl.language import build, types
from cadsl.language.nodes import PREVIOUS, Node
from cadsl.language.scope import Typed
from cadsl.language.symbols import Routine, Symbols, expect
from cadsl.language.translators import ExpressionTranslator
from cadsl.language.types import BOOL, INT, Type

# Parameter types, then the result's. `T` stands for the type of the first list's items.
_BUILT_IN: dict[str, tuple[str, ...]] = {
    "abs": ("Int", "Int"),
    "sign": ("Int", "Int"),
    "min": ("Int", "Int", "Int"),
    "max": ("Int", "Int", "Int"),
    "lowest": ("[Int]", "Int"),
    "highest": ("[Int]", "Int"),
    "sum": ("[Int]", "Int"),
    "total": ("Sum", "Int"),
    "any": ("[Bool]", "Bool"),
    "all": ("[Bool]", "Bool"),
    "count": ("[T]", "Int"),
    "first": ("[T]", "T"),
    "last": ("[T]", "T"),
    "either": ("[T]", "Text"),
    "opponent": ("Side", "Side"),
    "cells": ("Region", "[Cell]"),
    "named": ("Place", "Piece"),
    "cell-of": ("Place", "Cell"),
    "occupant": ("Cell", "Piece"),
    "pieces": ("Side", "[Piece]"),
    "all-pieces": ("[Piece]",),
    "carries": ("Piece", "Attribute", "Bool"),
    "next-up": ("[T]", "T"),
    "recruit": ("Piece", "Side", "Int", "Piece"),
    "random": ("Int", "Int"),
}
_LAZY = ("any", "all", "first", "lowest", "highest", "sum")
_AT_A_GLANCE = ("count", "first", "last")  # as quick on a long list as on a short one
_READ_STATE = ("cell-of", "occupant", "pieces", "all-pieces", "carries", "route", "routes")
_SPREADSHEET_FORMS = {
    "if": "Write: if TEST then A else B",
    "ifs": "Write: if TEST then A else if TEST then B else C",
    "and": "Write: A and B",
    "or": "Write: A or B",
    "not": "Write: not A",
}
_ABILITIES = {"next-up": "play", "recruit": "change state"}


def built_in(symbols: Symbols) -> dict[str, tuple[str, ...]]:
    return _BUILT_IN | symbols.board_class.functions


def translate(expressions: ExpressionTranslator, node: Node) -> Typed:
    name, given = node.parts
    symbols, scope = expressions.symbols, expressions.scope
    if routine := scope.callee(name.text):
        function, *codes = call_routine(expressions, routine, node)
        if routine.kind == "condition":
            return Typed(BOOL, build.call("holds", function, *codes))
        return Typed(routine.result, ast.Call(function, codes, []))
    if made := symbols.types.get(name.text):
        parts = [INT, INT] if made.kind == "cell" else [part for _, part in made.fields]
        if parts and made != symbols.roll:
            return Typed(made, build.pack(arguments(expressions, name, given.parts, parts)))
    if name.text not in built_in(symbols):
        hint = suggest(name.text, [*symbols.routines["call"], *built_in(symbols)], "Declare it.")
        if name.text == PREVIOUS:
            hint = "Only a function, condition, procedure, verb or phase that replaces one has it."
        hint = _SPREADSHEET_FORMS.get(name.text.lower(), hint)
        if name.text in symbols.routines["phase"]:
            hint = f"It is a phase: write 'go to {name.text}'."
        raise error(name.place, f"There is no function or procedure called '{name.text}'.", hint)
    if name.text in _ABILITIES:
        scope.allow(_ABILITIES[name.text], f"use {name.text}", node.place)
    if name.text == "random" and not (scope.routine.kind == "tactic" or scope.routine.rule.tactics):
        raise error(name.place, "Only tactics can use random.", "Rules roll dice instead.")
    if name.text in (*_READ_STATE, "random"):
        scope.reads_state(node.place)
    return _call_built_in(expressions, name, given.parts)


def call_routine(expressions: ExpressionTranslator, routine: Routine, node: Node) -> list[ast.expr]:
    """The code of a routine, followed by that of its arguments."""
    name, given = node.parts
    scope = expressions.scope
    if routine.kind in ("procedure", "verb"):
        scope.allow("play", "call a procedure", node.place)
    wanted = [declared for _, declared in routine.params]
    codes = arguments(expressions, name, given.parts if given else (), wanted)
    if routine.kind == "verb":  # called as `previous`, it is given what its replacement was
        if [each for _, each in routine.given] != [each for _, each in scope.routine.given]:
            cause = "This verb is not given the same values as the one that it replaces."
            raise error(node.place, cause, "Give it the same 'given (...)'.")
        codes = [build.name(scope.locals[each.text][1]) for each, _ in scope.routine.given] + codes
    return [scope.call(routine, node.place), *[scope.citation()] * routine.shared, *codes]


def arguments(
    expressions: ExpressionTranslator, name: Node, given: Sequence[Node], wanted: Sequence[Type]
) -> list[ast.expr]:
    _count(name, given, [str(each) for each in wanted])
    codes = [(expressions.wanting(n, each), each) for n, each in zip(given, wanted, strict=True)]
    return [build.bounded(code) if each == INT else code for code, each in codes]


def _count(name: Node, given: Sequence[Node], wanted: Sequence[str]) -> None:
    if len(given) != len(wanted):
        cause = f"'{name.text}' takes {len(wanted)} value(s), not {len(given)}."
        raise error(name.place, cause, f"Write {name.text}({', '.join(wanted)}).")


def _call_built_in(expressions: ExpressionTranslator, name: Node, given: Sequence[Node]) -> Typed:
    symbols = expressions.symbols
    *wanted, result = built_in(symbols)[name.text]
    known = {**symbols.types, "Cell": symbols.cell, "Piece": symbols.piece, "T": types.UNKNOWN}

    def read(written: str) -> Type:
        return types.list_of(read(written[1:-1])) if written[0] == "[" else known[written]

    _count(name, given, [str(read(each)).replace("unknown", "...") for each in wanted])
    codes = [expressions.scope.citation()] if name.text == "recruit" else []
    for node, written in zip(given, wanted, strict=True):
        if written[0] != "[":
            codes.append(expressions.wanting(node, read(written)))
            continue
        lazy = node.kind == "each" and name.text in _LAZY
        walked = name.text not in _AT_A_GLANCE
        item, code = expressions.generator(node) if lazy else expressions.listing(node, walked)
        expect(item, symbols.actor if name.text == "next-up" else read(written[1:-1]), node.place)
        if name.text == "either" and item.kind not in types.SHOWN:
            expect(item, types.TEXT, node.place)
        known["T"] = item
        codes.append(code)
    return Typed(read(result), build.call(name.text.replace("-", "_"), *codes))
