"""Makes a mutant's program by compiling only the routines that it touches."""

from copy import copy
from dataclasses import replace
from functools import cached_property

from cadsl.checking.mutants import DECLARED, Mutant
from cadsl.faults import InputError, Place
from cadsl.language import constants
from cadsl.language.assembly import assemble
from cadsl.language.resolution import Resolution
from cadsl.language.routines import Routines
from cadsl.language.symbols import Routine, Symbols
from cadsl_engine.program import Program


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
            patch=self._code(symbols),
            board=symbols.board,
            roster=symbols.roster,
            dice=symbols.dice,
            fields=symbols.fields,
        )

    @cached_property
    def _symbols(self) -> _Few:
        return _Few(self.resolution)

    def _code(self, symbols: _Few) -> str:
        routines = Routines(symbols)
        if symbols.faults:
            raise InputError(symbols.faults)
        return assemble(routines.definitions, symbols.chosen, routines.origins)[0]
