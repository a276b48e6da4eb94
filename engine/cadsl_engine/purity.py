"""Finds the routines whose result and steps follow from their arguments and the state alone."""

import ast

from cadsl_engine.conditions import TEST
from cadsl_engine.program import Program
from cadsl_engine.state import AT, KIND, MATCH, PLACED, SIDE

CHARGES, LOOPS = "(charges)", "(loops)"  # listed with the state that a routine reads

_COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp)

# A name that is not known here makes its routine impure, which only costs speed.
_FREE = """abs all along any aside bounded_int bounded_text collect count distance
    either first highest holds in_order item last lowest max min named neighbours no_case one
    opponent refuse sentence show show_list show_terms sign span stated step sum total"""
_PRIMITIVES = {
    **{name: set[str]() for name in _FREE.split()},
    **{name: {CHARGES} for name in ("line", "spend", "spend_if_long", "tick", "within", "without")},
    **{name: {AT} for name in ("cell_of", "occupant")},
    **{name: {SIDE} for name in ("all_pieces", "pieces")},
    "carries": {KIND},
}


class Purity:
    """`functions` holds the syntax of each, and `wrappers` what some of them are wrapped in."""

    def __init__(
        self, program: Program, functions: dict[str, list[ast.AST]], wrappers: dict[str, str]
    ) -> None:
        self.functions, self.wrappers, self.simple = functions, wrappers, {*program.simple}
        self.match, self.at = program.columns[MATCH], program.columns[AT]
        self.known: dict[str, set[str] | None] = {
            **_PRIMITIVES,
            **{name: {column} for column, name in program.columns.items()},
            "columns": {*program.roster.attributes},
        }
        # The functions whose results are worth keeping, and the state that each reads.
        self.remembered = {
            name: reads - {LOOPS, CHARGES}
            for name in functions
            if name.removesuffix(TEST) in self.simple
            if (reads := self._reads(name)) and self._is_worth_keeping(functions[name], reads)
        }
        self.read_by_remembered = set[str]().union(*self.remembered.values())

    def _is_worth_keeping(self, nodes: list[ast.AST], reads: set[str]) -> bool:
        """Not if it is cheap, and seldom given the same arguments before a piece moves."""
        if LOOPS not in reads or not any(isinstance(node, ast.arg) for node in nodes):
            return LOOPS in reads
        loops = [node for node in nodes if isinstance(node, _COMPREHENSIONS)]
        if AT in reads:
            return any(len(loop.generators) > 1 for loop in loops)
        # A condition gives nothing back, and is seldom asked about the same thing twice.
        gives = any(isinstance(node, ast.Return) and node.value for node in nodes)
        return gives or bool(loops) or any(isinstance(node, ast.For) for node in nodes)

    def is_constant(self, name: str) -> bool:
        return self._reads(name) in (set(), {LOOPS})

    def _reads(self, name: str) -> set[str] | None:
        """None if it is impure."""
        if name not in self.known:
            self.known[name] = None
            found = self._read_in(self.functions[name]) if name in self.functions else None
            # A region remembers for itself, so only its first use would pay any steps.
            free = (
                self.wrappers.get(name) == "Region" and found is not None and CHARGES not in found
            )
            self.known[name] = found if free or name not in self.wrappers else None
        return self.known[name]

    def _read_in(self, nodes: list[ast.AST]) -> set[str] | None:
        found, names, own = set[str](), set[str](), set[str]()
        tested = set[ast.AST]()  # a walk comes to a comparison before its parts
        for node in nodes:
            match node:
                case ast.Compare(ast.Subscript(ast.Name(self.at) as at), [_], [ast.Constant(None)]):
                    tested.add(at)
                    found.add(PLACED)
                case ast.Name() if node in tested:
                    pass
                case ast.Subscript(ast.Name(self.match), ast.Constant(str(key))):
                    found.add(key)
                case ast.Name(name, ast.Store()) | ast.arg(name):
                    own.add(name)
                case ast.Name(name):
                    names.add(name)
                case ast.For() | ast.comprehension():
                    found.add(LOOPS)
        for name in names - own:
            if (more := self._reads(name)) is None:
                return None
            found |= more
        return found
