"""Makes a mutant's program by compiling only the routines that it touches."""

import ast
import marshal
import warnings
from copy import copy
from dataclasses import replace
from functools import cached_property
from types import CodeType

from cadsl.checking.mutants import DECLARED, Mutant
from cadsl.faults import InputError, Place
from cadsl.language import constants, metering
from cadsl.language.resolution import Resolution
from cadsl.language.routines import Routines
from cadsl.language.symbols import Routine, Symbols
from cadsl_engine.program import CODE_FILE, Program


class _Few(Symbols):
    """Knows every name, but has only the `chosen` routines compiled."""

    chosen: list[Routine]

    def all_routines(self) -> list[Routine]:
        return self.chosen


class Patcher:
    def __init__(self, resolution: Resolution, program: Program) -> None:
        self.resolution = resolution
        self.program = program

    def patched(self, mutant: Mutant, touched: set[Place]) -> Program:
        """`touched` holds the places of the routines to compile. Raises what the checker finds."""
        rule = self.resolution.rules[mutant.rule]
        member = rule.members[mutant.key]
        node = mutant.applied(member.node)
        if member.kind not in DECLARED:
            symbols = copy(self._symbols)
            symbols.faults = []
            if member.kind == "param":
                value = constants.constant(node.parts[1])
                symbols.params = symbols.params | {f"{rule.id}.{member.name}": value}
        else:
            members = rule.members | {mutant.key: member._replace(node=node)}
            resolution = copy(self.resolution)
            resolution.rules = resolution.rules | {rule.id: replace(rule, members=members)}
            symbols = _Few(resolution)
        symbols.chosen = [
            replace(each, node=node if each.node is member.node else each.node, calls={})
            for each in Symbols.all_routines(symbols)
            if each.node.place in touched
        ]
        return self.program._replace(
            code=self._code(symbols),
            board=symbols.board,
            roster=symbols.roster,
            dice=symbols.dice,
            fields=symbols.fields,
        )

    @cached_property
    def _symbols(self) -> _Few:
        return _Few(self.resolution)

    def _code(self, symbols: _Few) -> bytes:
        definitions = Routines(symbols).definitions
        if symbols.faults:
            raise InputError(symbols.faults)
        metering.meter(definitions, symbols.chosen)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)
            fresh = compile(ast.Module(definitions, []), CODE_FILE, "exec", dont_inherit=True)
        new = {each.co_name: each for each in fresh.co_consts if isinstance(each, CodeType)}
        module: CodeType = marshal.loads(self.program.code)
        parts = [new.get(getattr(each, "co_name", ""), each) for each in module.co_consts]
        return marshal.dumps(module.replace(co_consts=tuple(parts)))
