"""What the compiler knows at one point inside one routine."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cadsl.faults import Place, error
from cadsl.language import build
from cadsl.language.nodes import PREVIOUS, Node
from cadsl.language.symbols import Routine, Symbols
from cadsl.language.types import Type
from cadsl_engine.program import Origin
from cadsl_engine.state import MATCH

CALLER = "caller"  # a shared routine's hidden argument: the rule on whose behalf it acts
ASIDE = "aside"

_PLAYS = ("procedure", "phase", "verb")
_ABILITIES = {
    "change state": (*_PLAYS, "header", "setup"),
    "require": (*_PLAYS, "header", "setup", "condition"),
    "play": _PLAYS,
    "propose": ("tactic",),
}


class Typed(NamedTuple):
    type: Type
    code: ast.expr


class Scope:
    def __init__(self, symbols: Symbols, routine: Routine, origins: list[Origin]) -> None:
        self.symbols = symbols
        self.routine = routine
        self.rule = routine.rule.id
        self.origins = origins
        self.locals: dict[str, tuple[Type, str]] = {}
        self.loops = 0
        self.effects = 0  # how many things so far have changed state or asked a question
        self.deferred = False  # inside something that is worked out on demand, or repeatedly
        self.asides: list[ast.stmt] = []  # the definitions that `aside` calls
        self._count = 0

    def citation(self) -> ast.expr:
        """The rule that an event or a refusal made here is put down to."""
        return build.name(CALLER) if self.routine.shared else build.const(self.rule)

    def fresh(self) -> str:
        self._count += 1
        return f"local{self._count}"

    def declare(self, name: Node, declared: Type) -> str:
        symbols, text = self.symbols, name.text
        for taken, what in (
            (text in self.locals, "a value here"),
            (symbols.is_match_state(text, name.place), "state of the match"),
            (text in symbols.routines["region"], "a region"),
            (f"{self.rule}.{text}" in symbols.params, "a parameter of this rule"),
        ):
            if taken:
                raise error(name.place, f"'{text}' already names {what}.", "Choose another name.")
        self.locals[text] = declared, self.fresh()
        return self.locals[text][1]

    @contextmanager
    def block(self, *, deferred: bool = False) -> Iterator[None]:
        """Names declared inside a block end with it."""
        outer, was_deferred = self.locals, self.deferred
        self.locals, self.deferred = dict(outer), was_deferred or deferred
        try:
            yield
        finally:
            self.locals, self.deferred = outer, was_deferred

    def allow(self, ability: str, what: str, place: Place) -> None:
        kinds = _ABILITIES[ability]
        if self.routine.kind not in kinds:
            cause = f"A {self.routine.kind} cannot {what}."
            raise error(place, cause, f"Do it in a {' or a '.join(kinds[:3])}.")
        if self.deferred:
            cause = f"This part only works out a value, so it cannot {what}."
            raise error(place, cause, "Do that on a line of its own first.")
        self.effects += ability in ("change state", "play")
        self.routine.plays |= ability == "play"

    def callee(self, name: str) -> Routine | None:
        """A game's own routine of that name comes before the word `previous`."""
        previous = self.routine.previous if name == PREVIOUS else None
        return self.symbols.routines["call"].get(name, previous)

    def call(self, callee: Routine, place: Place) -> ast.expr:
        """Note that this routine uses another, and give that one's generated name."""
        self.use(callee.rule.id, place)
        self.routine.calls.setdefault(callee, place)
        return build.name(callee.identifier)

    def use(self, rule: str, place: Place) -> None:
        rules = self.symbols.resolution.rules
        if rules[rule].tactics and not (self.routine.rule.tactics or self.routine.kind == "tactic"):
            cause = f"'{rule}' belongs to the bots' tactics, which no verdict may turn on."
            raise error(place, cause, "Move what you need into a chapter.")
        if rule != self.rule:
            self.symbols.uses[self.rule][rule] = None

    def column(self, name: str, place: Place) -> ast.expr:
        """Note that this routine reads state, and give the column that holds it."""
        self.reads_state(place)
        if name in self.symbols.fields:
            self.use(self.symbols.fields[name].rule, place)
        return build.name(
            self.symbols.columns[MATCH if self.symbols.owner(name) == MATCH else name]
        )

    def reads_state(self, place: Place) -> None:
        self.routine.reads_state = self.routine.reads_state or place

    def aside(self, code: ast.expr, otherwise: object, place: Place) -> ast.expr:
        """Code that can neither fail nor spend the logic's steps, since the hash leaves it out."""
        named = {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}
        known = [CALLER, *(identifier for _, identifier in self.locals.values())]
        values = [each for each in dict.fromkeys(known) if each in named]
        name = f"{self.routine.identifier}{ASIDE}{len(self.asides)}"
        self.asides.append(build.define(name, values, [self.placed(ast.Return(code), place)]))
        return build.call(ASIDE, build.const(otherwise), *map(build.name, [name, *values]))

    def placed(self, statement: ast.stmt, place: Place) -> ast.stmt:
        self.origins.append(Origin(self.rule, *place))
        return build.on_line(statement, len(self.origins))
