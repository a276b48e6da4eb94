"""Makes a mutant's program by compiling only the routines that it touches."""

from copy import copy
from dataclasses import replace
from functools import cached_property

from cadsl.checking.mutants import SWITCHES, Mutant
from cadsl.faults import InputError, Place
from cadsl.language import extensions
from cadsl.language.assembly import assemble
from cadsl.language.resolution import Resolution
from cadsl.language.routines import Routines
from cadsl.language.symbols import Routine, Symbols
from cadsl_engine.program import Program

_BUILT_IN = ("param", "add", "omit")  # values that are not looked up as the rules run


class _Few(Symbols):
    """Knows every name, but has only the `chosen` routines compiled."""

    def __init__(self, resolution: Resolution) -> None:
        super().__init__(resolution)
        extensions.link(self)
        self.chosen = super().all_routines()

    def all_routines(self) -> list[Routine]:
        return self.chosen


class Patcher:
    def __init__(self, resolution: Resolution, program: Program) -> None:
        self.resolution = resolution
        self.program = program

    def patched(self, mutant: Mutant, is_value: bool, readers: set[Place]) -> Program:
        """`readers` are the members that use a value. Raises what the checker finds."""
        rule = self.resolution.rules[mutant.rule]
        member, switches = rule.members[mutant.key], self.program.switches
        if member.kind in SWITCHES:
            flipped = {member.name: not switches[member.name]}
            return self.program._replace(switches=switches | flipped)
        node = mutant.applied(member.node)
        if is_value:
            members = rule.members | {mutant.key: member._replace(node=node)}
            resolution = copy(self.resolution)
            resolution.rules = resolution.rules | {rule.id: replace(rule, members=members)}
            symbols = _Few(resolution)
        else:
            symbols = copy(self._symbols)
            symbols.faults = []
        touched = {mutant.member, *(readers if member.kind in _BUILT_IN else ())}
        symbols.chosen = [
            replace(each, node=node if each.node is member.node else each.node, calls={})
            for each in symbols.chosen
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
