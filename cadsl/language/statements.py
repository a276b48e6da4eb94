"""Checks statements and translates them to Python."""

import ast
from collections.abc import Callable

from cadsl.faults import error, suggest
from cadsl.language import asking, build, calls, extending, types
from cadsl.language.endings import never_returns
from cadsl.language.expressions import Expressions
from cadsl.language.extensions import sum_written_in
from cadsl.language.nodes import Node
from cadsl.language.scope import Scope, Typed
from cadsl.language.symbols import expect, look_up
from cadsl.language.types import BOOL, INT, TEXT, Type
from cadsl_engine.state import KIND, MATCH, PHASE, SIDE

_RELIED_ON = ("reading", "correction")


class Statements:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.symbols = scope.symbols
        self.expressions = Expressions(scope)

    def suite(self, node: Node | None) -> list[ast.stmt]:
        with self.scope.block():
            return [code for part in (node.parts if node else ()) for code in self.statement(part)]

    def statement(self, node: Node) -> list[ast.stmt]:
        translate: Callable[[Node], list[ast.stmt]] = getattr(self, f"_{node.kind}")
        with self.symbols.collecting():
            return [self.scope.placed(code, node.place) for code in translate(node)]
        return []

    def _declare(self, node: Node) -> list[ast.stmt]:
        name, written, value = node.parts
        declared = self.symbols.type(written)
        try:
            code = self._stored(self.expressions.value(value), declared, value)
        finally:
            identifier = self.scope.declare(name, declared)
        return [build.assign(identifier, code)]

    def _assign(self, node: Node) -> list[ast.stmt]:
        target, operator, value = node.parts
        scope, symbols = self.scope, self.symbols
        if target.kind == "dot":
            subject, name = target.parts
            declared, key = self.expressions.field(subject, name)
            if name.text in (SIDE, KIND):
                raise error(name.place, f"A piece's {name.text} never changes.", "Recruit another.")
            column = name.text
        elif target.kind != "variable":
            raise error(target.place, "This cannot be given a value.", "Assign to a name.")
        elif target.text in scope.locals:
            declared, identifier = scope.locals[target.text]
            return [build.assign(identifier, self._new_value(node, declared))]
        elif symbols.is_match_state(target.text, target.place):
            name, declared = target, symbols.field_types[target.text]
            column, key = MATCH, build.const(target.text)
        elif operator.text == "=":
            return [self._first_value(target, value)]
        else:
            self.expressions.value(target)
            raise error(target.place, f"'{target.text}' is fixed.", "Amend it, or use state.")
        if declared == types.UNKNOWN:
            return []
        scope.allow("change state", "change state", node.place)
        scope.column(name.text, name.place)
        code = self._new_value(node, declared)
        return [build.do("put", scope.citation(), build.const(column), key, code)]

    def _first_value(self, name: Node, value: Node) -> ast.stmt:
        declared = types.UNKNOWN
        try:
            typed = self.expressions.value(value)
            if (typed.type.item or typed.type) == types.NONE:
                example = "[Int] = []" if typed.type.item else "Int = none"
                hint = f"Name its type, as in: {name.text}: {example}"
                raise error(
                    value.place, f"The type of '{name.text}' cannot be told from this.", hint
                )
            declared = types.widened(typed.type)
        finally:
            identifier = self.scope.declare(name, declared)
        return build.assign(identifier, self._stored(typed, declared, value))

    def _new_value(self, node: Node, declared: Type) -> ast.expr:
        target, operator, value = node.parts
        if operator.text == "=":
            return self._stored(self.expressions.value(value), declared, value)
        if any(part.kind == "call" for part in target.walk()):
            raise error(target.place, "This would make its call twice.", "Name the value first.")
        typed = self.expressions.combine(operator.text[0], self.expressions.value(target), value)
        return self._stored(typed, declared, value)

    def _stored(self, typed: Typed, declared: Type, node: Node) -> ast.expr:
        expect(typed.type, declared, node.place)
        return build.bounded(typed.code) if declared == INT else typed.code

    def _call(self, node: Node) -> list[ast.stmt]:
        effects = self.scope.effects
        code = calls.translate(self.expressions, node).code
        if self.scope.effects == effects:
            hint = "Use its value; or, for a condition, put 'require' before it."
            raise error(node.place, "This call would do nothing.", hint)
        return [ast.Expr(code)]

    def _idle_roll(self, node: Node) -> list[ast.stmt]:
        *parts, due = node.parts
        return [ast.Expr(self.expressions.roll(node._replace(parts=(*parts, None, due))).code)]

    def _branch(self, node: Node) -> list[ast.stmt]:
        test, then, otherwise = node.parts
        code = build.const(False)
        with self.symbols.collecting():
            code = self.expressions.wanting(test, BOOL)
        body = self.suite(then)
        chained = otherwise is not None and otherwise.kind == "branch"
        return [
            build.when(code, body, self.statement(otherwise) if chained else self.suite(otherwise))
        ]

    def _for_each(self, node: Node) -> list[ast.stmt]:
        name, source, body = node.parts
        item, items = self.expressions.listing(source)
        with self.scope.block():
            target = ast.Name(self.scope.declare(name, item), ast.Store())
            return [ast.For(target, items, self._loop(body), [], lineno=1)]

    def _repeat(self, node: Node) -> list[ast.stmt]:
        test = self.expressions.wanting(node.parts[0], BOOL)
        return [ast.While(test, [build.do("tick"), *self._loop(node.parts[1])], [])]

    def _loop(self, body: Node) -> list[ast.stmt]:
        self.scope.loops += 1
        code = self.suite(body)
        self.scope.loops -= 1
        return code or [ast.Pass()]

    def _leave(self, node: Node) -> list[ast.stmt]:
        if not self.scope.loops:
            raise error(node.place, "There is no loop to break out of.", "Use 'return'.")
        return [ast.Break()]

    def _case(self, node: Node) -> list[ast.stmt]:
        subject, *arms, otherwise = node.parts
        found, code = self.expressions.value(subject)
        if found.kind not in ("choice", "side"):
            cause = f"'case' tells the options of a choice apart, and this is of type {found}."
            raise error(subject.place, cause, "Use 'if'.")
        held, seen = self.scope.fresh(), []
        chain = self.suite(otherwise) if otherwise else [build.do("no_case", build.name(held))]
        for *words, body in (arm.parts for arm in reversed(arms)):
            for word in words:
                expect(types.word(word.text), found, word.place)
                if word.text in seen:
                    raise error(word.place, f"'{word.text}' has two cases.", "Keep one.")
                seen.append(word.text)
            options = build.const(tuple(word.text for word in words))
            test = build.compare(build.name(held), ast.In(), options)
            chain = [build.when(test, self.suite(body), chain)]
        if not otherwise and (missing := [f'"{w}"' for w in found.words if w not in seen]):
            cause = f"There is no case for {', '.join(missing)}."
            raise error(node.place, cause, "Add one, or end with 'else:'.")
        return [build.assign(held, code), *chain]

    def _require(self, node: Node) -> list[ast.stmt]:
        return extending.unless_dropped(self.scope, node, self._clause(node))

    def _clause(self, node: Node) -> list[ast.stmt]:
        test, unclear, message = node.parts
        self.scope.allow("require", "require anything", node.place)
        if message is not None:
            failed = self.expressions.wanting(test, BOOL)
            rule = self.expressions.cited(message, self.scope.citation())
            reason = self.expressions.wanting(message, TEXT)
            refusal = build.do("refuse", rule, reason, build.const(unclear is not None))
            return [build.when(build.negate(failed), [refusal])]
        routine = self.scope.callee(test.parts[0].text) if test.kind == "call" else None
        if routine is None or routine.kind != "condition":
            self.expressions.value(test)
            cause = "This clause has no message for the verdict."
            hint = 'Add: else "why the input is illegal". Only a lone condition brings its own.'
            raise error(node.place, cause, hint)
        function, *arguments = calls.call_routine(self.expressions, routine, test)
        return [ast.Expr(ast.Call(function, arguments, []))]

    def _emit(self, node: Node) -> list[ast.stmt]:
        self.scope.allow("change state", "emit an event", node.place)
        _, values = self._target("event", node)
        return extending.emit(
            self.scope, self.symbols.routine("event", node.parts[0]), values, node.place
        )

    def _go(self, node: Node) -> list[ast.stmt]:
        self.scope.allow("play", "go to a phase", node.place)
        name = node.parts[0].text
        routine = None if name in self.symbols.routines["phase"] else self.scope.callee(name)
        if routine is None:
            return self._change_phase(build.pack(self._target("phase", node)))
        if not never_returns(routine, self.symbols):
            cause = f"'{name}' can come back, so 'go to' does not suit it."
            hint = f"End each way through it, at {routine.node.place}, with a 'go to'."
            raise error(node.place, cause, hint)
        function, *arguments = calls.call_routine(self.expressions, routine, node)
        return [ast.Expr(ast.Call(function, arguments, []))]

    def _finish(self, node: Node) -> list[ast.stmt]:
        self.scope.allow("play", "finish the game", node.place)
        return self._change_phase(build.const(None))

    def _change_phase(self, phase: ast.expr) -> list[ast.stmt]:
        rule = self.scope.citation()
        if self.scope.routine.kind != "phase":
            return [build.do("go", rule, phase)]
        # A phase is at the bottom of the call stack, so it has nothing to unwind.
        return [
            build.do("put", rule, build.const(MATCH), build.const(PHASE), phase),
            ast.Return(None),
        ]

    def _target(self, space: str, node: Node) -> tuple[ast.expr, ast.expr]:
        name, given = node.parts
        target = self.symbols.routine(space, name)
        self.scope.use(target.rule.id, node.place)
        wanted = [declared for _, declared in target.params]
        codes = calls.arguments(self.expressions, name, given.parts if given else (), wanted)
        return build.const(name.text), build.pack(codes)

    def _give(self, node: Node) -> list[ast.stmt]:
        value, routine = node.parts[0], self.scope.routine
        if (value is None) != (routine.result == types.NOTHING):
            what = "no value" if value else f"a value of type {routine.result}"
            raise error(node.place, f"'{routine.name}' gives {what}.", "Make this return agree.")
        if value is None:
            added = extending.added_clauses(self.scope) if routine.kind == "condition" else []
            return [*added, ast.Return(None)]
        return [self.giving(self._stored(self.expressions.value(value), routine.result, value))]

    def giving(self, value: ast.expr) -> ast.stmt:
        routine = self.scope.routine
        if routine.kind == "function" and routine.extensions and not sum_written_in(routine):
            value = extending.extended(self.scope, value)
        return ast.Return(value)

    def _rely(self, node: Node) -> list[ast.stmt]:
        written, rules = node.parts[0], self.symbols.resolution.rules
        owner, _, name = written.text.rpartition(".")
        rule = rules.get(owner or self.scope.rule)
        if rule is None or not any((kind, name) in rule.members for kind in _RELIED_ON):
            known = [f"{r.id}.{m.name}" for r, m in self.symbols.members(*_RELIED_ON)]
            hint = suggest(f"{owner or self.scope.rule}.{name}", known, f"Add 'reading {name}:'.")
            raise error(written.place, f"There is no reading called '{written.text}'.", hint)
        return [build.do("rely", build.const(rule.id), build.const(name))]

    def _ask(self, node: Node) -> list[ast.stmt]:
        return asking.translate_ask(self, node)

    def _bar(self, node: Node) -> list[ast.stmt]:
        return asking.translate_bar(self, node)

    def _candidates(self, node: Node) -> list[ast.stmt]:
        raise error(node.place, "'try' belongs at the top level of a verb.", "Move it there.")

    def _propose(self, node: Node) -> list[ast.stmt]:
        given, score = node.parts
        self.scope.allow("propose", "propose an answer", node.place)
        name = self.scope.routine.node.parts[0]
        verb = look_up(self.symbols.routines["verb"], name, "verb")
        wanted = [declared for _, declared in verb.params]
        label = Node("word", ("propose",), node.place)
        codes = calls.arguments(self.expressions, label, given.parts if given else (), wanted)
        proposal = build.pack([self.expressions.wanting(score, INT), build.pack(codes)])
        return [build.do("propose", proposal)]
