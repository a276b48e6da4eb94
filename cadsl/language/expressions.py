"""Checks an expression's types and translates it to Python, in one walk."""

import ast
from collections.abc import Callable

from cadsl.faults import Place, error, suggest
from cadsl.language import build, calls, constants, extending, types
from cadsl.language.extensions import sum_written_in
from cadsl.language.nodes import Node
from cadsl.language.scope import Scope, Typed
from cadsl.language.symbols import expect, look_up, shallow
from cadsl.language.types import BOOL, INT, SUM, TEXT, Type
from cadsl_engine.limits import MAX_TEXT
from cadsl_engine.questions import DECLINABLE, FORCED, OPTIONAL
from cadsl_engine.state import MATCH, NAME

UNKNOWN = "(unknown)"
MAX_FREE_VALUES = 12  # in one message

_ORDERINGS: dict[str, ast.cmpop] = {"<": ast.Lt(), "<=": ast.LtE(), ">": ast.Gt(), ">=": ast.GtE()}
_OPERATORS: dict[str, ast.operator] = {
    "+": ast.Add(),
    "-": ast.Sub(),
    "*": ast.Mult(),
    "/": ast.FloorDiv(),
    "mod": ast.Mod(),
}
_DUE = {"declinable": DECLINABLE, "optional": OPTIONAL}


class Expressions:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.symbols = scope.symbols

    def value(self, node: Node) -> Typed:
        translate: Callable[[Node], Typed] = getattr(self, f"_{node.kind}")
        typed = translate(node)
        if typed.type == types.NOTHING:
            raise error(node.place, "This gives no value.", "Call it on a line of its own.")
        return typed

    def wanting(self, node: Node, wanted: Type) -> ast.expr:
        found, code = self.value(node)
        expect(found, wanted, node.place)
        return code

    def listing(self, node: Node, walked: bool = True) -> Typed:
        """A list: its items' type, and code that pays for going through it if it is `walked`."""
        found, code = self.value(node)
        if found.item is None and found != types.UNKNOWN:
            hint = "Write cells(...) around it." if found == types.REGION else "Give a list."
            raise error(node.place, f"This is of type {found}, which is no list.", hint)
        return Typed(found.item or found, build.call("spend", code) if walked else code)

    def common(self, one: Type, other: Type, place: Place) -> Type:
        symbols = self.symbols
        for literal, wanted in ((one, other), (other, one)):
            if (literal.item or literal).kind == "word" and (
                wanted.item or wanted
            ).kind in types.WORDY[:2]:
                expect(literal.item or literal, wanted.item or wanted, place)
        shared = types.common(one, other, (symbols.actor, symbols.place))
        if shared is None:
            cause = f"A value of type {one} and one of type {other} do not go together."
            raise error(place, cause, "Make both of one type.")
        return shared

    def combine(self, operator: str, left: Typed, node: Node) -> Typed:
        """Arithmetic, or joining lists or sums, or taking items out of a list."""
        right = self.value(node)
        if left.type.item and operator in "+-":
            if right.type.item is None:
                expect(right.type, left.type, node.place)
            shared = self.common(left.type, right.type, node.place)
            if operator == "-":
                self._comparable(shared.item or shared, node.place, within_list=True)
                return Typed(left.type, build.call("without", left.code, right.code))
        else:
            shared = SUM if left.type == SUM and operator == "+" else INT
            expect(left.type, shared, node.place)
            expect(right.type, shared, node.place)
        code: ast.expr = ast.BinOp(left.code, _OPERATORS[operator], right.code)
        if shared != INT:
            code = build.call("spend_if_long", code)
        elif operator == "*" and not (build.is_small(left.code) or build.is_small(right.code)):
            code = build.call("bounded_int", code)
        return Typed(shared, code)

    def generator(self, node: Node) -> Typed:
        """`value for name in list if test`, worked out lazily: the items' type and the code."""
        element, *clauses, key = node.parts
        with self.scope.block(deferred=True):
            loops = []
            for name, source, test in (clause.parts for clause in clauses):
                item, items = self.listing(source)
                target = ast.Name(self.scope.declare(name, item), ast.Store())
                tests = [self.wanting(test, BOOL)] if test else []
                loops.append(ast.comprehension(target, items, tests, 0))
            item, code = self.value(element)
            code = build.bounded(code) if item == INT else code
            if key is None:
                return Typed(item, ast.GeneratorExp(code, loops))
            pair = build.pack([self.wanting(key, INT), code])
            return Typed(item, build.call("in_order", build.gathered(pair, loops)))

    def field(self, subject: Node, name: Node) -> tuple[Type, ast.expr]:
        """A field of a piece or a side: its type, and the code of whose it is."""
        found, code = self.value(subject)
        return self._field_of(found, name), code

    def _field_of(self, owner: Type, name: Node) -> Type:
        symbols = self.symbols
        if name.text in symbols.field_types and symbols.owner(name.text) == owner.kind:
            return symbols.field_types[name.text]
        known = {
            field: declared
            for field, declared in symbols.field_types.items()
            if symbols.owner(field) == owner.kind or (field == NAME and owner.kind == "side")
        }
        if not known and owner != types.UNKNOWN:
            raise error(name.place, f"A value of type {owner} has no state.", "Remove the dot.")
        if known and name.text not in known and name.text in symbols.field_types:
            whose = {"piece": symbols.piece, "side": symbols.side}.get(symbols.owner(name.text))
            if whose:
                cause = f"'{name.text}' belongs to a {whose}, but before the dot is a {owner}."
                hint = "If an 'on' line names it, list the event's values in their declared order."
                raise error(name.place, cause, hint)
        return look_up(known, name, f"field of a {owner}") if known else owner

    def _integer(self, node: Node) -> Typed:
        found, value = constants.constant(node)
        return Typed(found, build.const(value))

    _literal = _integer

    def _message(self, node: Node) -> Typed:
        return self._chosen(node, self._sentence)

    def cited(self, message: Node, usual: ast.expr) -> ast.expr:
        """The rule that a refusal is put down to: the `usual` one, unless its message names one."""

        def rule(node: Node) -> ast.expr:
            if node.parts[1] is None:
                return usual
            return build.const(look_up(self.symbols.resolution.rules, node.parts[1], "rule").id)

        named = any(node.kind == "message" and node.parts[1] for node in message.walk())
        return self._chosen(message, lambda node: Typed(TEXT, rule(node))).code if named else usual

    def _chosen(self, message: Node, part: Callable[[Node], Typed]) -> Typed:
        """That `part` of the first message whose test is met."""
        *_, test, otherwise = message.parts
        if test is None:
            return part(message)
        met = self.scope.aside(self.wanting(test, BOOL), False, test.place)
        return Typed(TEXT, ast.IfExp(met, part(message).code, self._chosen(otherwise, part).code))

    def _sentence(self, node: Node) -> Typed:
        """What cannot be worked out is shown as unknown."""
        words = node.parts[0].parts
        if len(words) == 1:
            return Typed(TEXT, build.const(words[0][:MAX_TEXT]))
        long = len(words) > 2 * MAX_FREE_VALUES  # then it has to pay for its size
        show = self._shown if long else self._told
        parts = [build.const(p[:MAX_TEXT]) if isinstance(p, str) else show(p) for p in words]
        code = build.call("sentence", *parts)
        return Typed(TEXT, self.scope.aside(code, UNKNOWN, node.place) if long else code)

    def _told(self, node: Node) -> ast.expr:
        code = self._shown(node)
        match code:
            case ast.Call(func=ast.Name("show"), args=[ast.Name() | ast.Constant()]):
                return code
        return self.scope.aside(code, UNKNOWN, node.place)

    def _template(self, node: Node) -> Typed:
        if len(node.parts) == 1:
            return self._integer(node)
        parts = [build.const(p) if isinstance(p, str) else self._shown(p) for p in node.parts]
        return Typed(TEXT, build.call("bounded_text", *parts))

    def _shown(self, node: Node) -> ast.expr:
        found, code = self.value(node)
        if (found.item or found).kind not in (*types.SHOWN, *["sum"] * (found == SUM)):
            cause = f"A value of type {found} cannot be shown in a text."
            raise error(node.place, cause, "Show one of its parts.")
        return build.call(
            "show_list" if found.item else "show_terms" if found == SUM else "show", code
        )

    def _variable(self, node: Node) -> Typed:
        scope, symbols, name = self.scope, self.symbols, node.text
        if name in scope.locals:
            found, identifier = scope.locals[name]
            return Typed(found, build.name(identifier))
        if param := symbols.params.get(f"{scope.rule}.{name}"):
            return Typed(param[0], build.const(param[1]))
        if region := symbols.routines["region"].get(name):
            return Typed(types.REGION, scope.call(region, node.place))
        if name in symbols.fields and symbols.owner(name) == MATCH:
            code = build.at(scope.column(name, node.place), name)
            if symbols.fields[name].missing:
                code = build.call("stated", code, build.const(name))
            return Typed(symbols.field_types[name], code)
        if rule := symbols.switches.get(name):
            scope.reads_state(node.place)
            scope.use(rule, node.place)
            return Typed(BOOL, build.call("switch", build.const(rule), build.const(name)))
        raise error(node.place, f"Nothing is called '{name}' here.", self._suggest(name))

    def _suggest(self, name: str) -> str:
        symbols = self.symbols
        known = [*self.scope.locals, *symbols.routines["region"], *symbols.switches]
        known += [field for field in symbols.fields if symbols.owner(field) == MATCH]
        known += [param.removeprefix(f"{self.scope.rule}.") for param in symbols.params]
        left, _, right = name.rpartition("-")
        if left in known and (right in known or right.isdigit()):
            return f"To subtract, leave spaces: {left} - {right}."
        if any(name in declared.words for declared in symbols.types.values()):
            return f'To use it as a word, put it in quotes: "{name}".'
        if name in symbols.routines["call"]:
            return f"To call it, add brackets: {name}(...)."
        habits = {"true": "Write 'yes'.", "false": "Write 'no'."}
        return habits.get(name.lower()) or suggest(name, known, "Give it a value first.")

    def _dot(self, node: Node) -> Typed:
        subject, name = node.parts
        if all(part.kind in ("dot", "variable", "word") for part in node.walk()):
            rule = subject.text
            if param := self.symbols.params.get(node.text):
                self.scope.use(rule, node.place)
                return Typed(param[0], build.const(param[1]))
            head = rule.partition(".")[0]
            is_value = head in self.scope.locals or head in self.symbols.fields
            if rule in self.symbols.resolution.rules and not is_value:
                cause = f"The rule '{rule}' has no parameter '{name.text}'."
                raise error(name.place, cause, suggest(node.text, self.symbols.params))
        found, code = self.value(subject)
        parts = (("x", INT), ("y", INT)) if found.kind == "cell" else found.fields
        if parts:
            declared = look_up(dict(parts), name, f"part of a {found}")
            return Typed(declared, build.at(code, parts.index((name.text, declared))))
        declared = self._field_of(found, name)
        if declared == types.UNKNOWN:
            return Typed(declared, code)
        return Typed(declared, build.at(self.scope.column(name.text, name.place), code))

    def _index(self, node: Node) -> Typed:
        subject, key = node.parts
        found, code = self.value(subject)
        if found.kind == "piece":
            self.scope.reads_state(node.place)
            column = build.at(build.name("columns"), self.wanting(key, self.symbols.attribute))
            return Typed(INT, build.at(column, code))
        expect(found, types.list_of(types.UNKNOWN), subject.place)
        return Typed(found.item or found, build.call("item", code, self.wanting(key, INT)))

    def _call(self, node: Node) -> Typed:
        return calls.translate(self, node)

    def _items(self, node: Node) -> Typed:
        item, codes = types.NONE, []
        for part in node.parts:
            found, code = self.value(part)
            item = self.common(item, found, part.place)
            codes.append(build.bounded(code) if found == INT else code)
        return Typed(shallow(types.list_of(item), node.place), build.pack(codes))

    def _each(self, node: Node) -> Typed:
        item, code = self.generator(node)
        if isinstance(code, ast.GeneratorExp):
            code = build.pack([ast.Starred(build.gathered(code.elt, code.generators), ast.Load())])
        return Typed(shallow(types.list_of(item), node.place), code)

    def _range(self, node: Node) -> Typed:
        ends = [build.bounded(self.wanting(part, INT)) for part in node.parts]
        return Typed(types.list_of(INT), build.call("spend", build.call("span", *ends)))

    def _terms(self, node: Node) -> Typed:
        codes = []
        for label, amount, test in (term.parts for term in node.parts):
            number = build.bounded(self.wanting(amount, INT))
            term: ast.expr = build.pack([self.wanting(label, TEXT), number])
            if test is not None:
                maybe = ast.IfExp(self.wanting(test, BOOL), build.pack([term]), build.pack([]))
                term = ast.Starred(maybe, ast.Load())
            codes.append(term)
        routine = self.scope.routine
        if routine.extensions and sum_written_in(routine) is node:
            return Typed(SUM, extending.extended(self.scope, build.pack(codes)))
        return Typed(SUM, build.pack(codes))

    def _choose(self, node: Node) -> Typed:
        test = self.wanting(node.parts[0], BOOL)
        one, other = self.value(node.parts[1]), self.value(node.parts[2])
        shared = types.common(one.type, other.type, (self.symbols.actor, self.symbols.place, TEXT))
        shared = shared or self.common(one.type, other.type, node.place)
        return Typed(shared, ast.IfExp(test, one.code, other.code))

    def _logic(self, node: Node) -> Typed:
        left, operator, right = node.parts
        tests = [self.wanting(left, BOOL), self.wanting(right, BOOL)]
        return Typed(BOOL, ast.BoolOp(ast.And() if operator.text == "and" else ast.Or(), tests))

    def _negate(self, node: Node) -> Typed:
        return Typed(BOOL, build.negate(self.wanting(node.parts[0], BOOL)))

    def _minus(self, node: Node) -> Typed:
        return Typed(INT, ast.UnaryOp(ast.USub(), self.wanting(node.parts[1], INT)))

    def _arithmetic(self, node: Node) -> Typed:
        left, operator, right = node.parts
        return self.combine(operator.text, self.value(left), right)

    def _compare(self, node: Node) -> Typed:
        left, operator, right = node.parts
        if operator.text in _ORDERINGS:
            low, high = self.wanting(left, INT), self.wanting(right, INT)
            return Typed(BOOL, build.compare(low, _ORDERINGS[operator.text], high))
        one, other = self.value(left), self.value(right)
        shared = self.common(one.type, other.type, right.place)
        if shared.kind == "place" and "place" not in (one.type.kind, other.type.kind):
            expect(other.type, one.type, right.place)  # a piece is never equal to a cell
        code = one.code
        if other.type not in (types.NONE, types.list_of(types.NONE)):
            self._comparable(shared, node.place, within_list=False)
            code = build.call("spend_if_long", code) if shared.item else code
        equal = ast.Eq() if operator.text == "==" else ast.NotEq()
        return Typed(BOOL, build.compare(code, equal, other.code))

    def _comparable(self, compared: Type, place: Place, *, within_list: bool) -> None:
        """Comparing lists of lists could cost more than the step limit can see."""
        inner = compared if within_list else compared.item or compared
        if types.lists_in(inner) or inner == types.REGION:
            cause = (
                f"Values of type {compared} cannot be compared, as they hold a list or a region."
            )
            raise error(place, cause, "Compare one of their parts.")

    def _inside(self, node: Node) -> Typed:
        left, right = node.parts
        whole, code = self.value(right)
        if whole == types.REGION:
            return Typed(BOOL, build.at(code, self.wanting(left, self.symbols.cell)))
        expect(whole, types.list_of(types.UNKNOWN), right.place)
        part, item = self.value(left), whole.item or whole
        shared = self.common(part.type, item, right.place)
        if shared.kind == "place" and "place" not in (part.type.kind, item.kind):
            expect(part.type, item, left.place)
        self._comparable(shared, node.place, within_list=True)
        if right.kind != "items" and not isinstance(code, ast.Constant):
            code = build.call("spend_if_long", code)
        return Typed(BOOL, build.compare(part.code, ast.In(), code))

    def _outside(self, node: Node) -> Typed:
        return Typed(BOOL, build.negate(self._inside(node).code))

    def _roll(self, node: Node) -> Typed:
        verb, *_, needing, _ = node.parts
        if verb.text == "check" and needing is None:
            cause = "A check has to say what it needs."
            raise error(node.place, cause, "Add, say, 'needing total >= 10'; or write 'roll'.")
        return self.roll(node)

    def roll(self, node: Node) -> Typed:
        verb, named, who, purpose, terms, needing, due = node.parts
        scope, dice, is_check = self.scope, self.symbols.dice, verb.text == "check"
        scope.allow("play", "roll a die", node.place)
        if not dice:
            raise error(node.place, "This game has no die.", "Declare one: die d6 = 1 to 6")
        die = look_up(dice, named, "die") if named else next(iter(dice.values()))
        scope.use(die.rule, node.place)
        arguments = [
            scope.citation(),
            self.wanting(who, self.symbols.actor),
            self.wanting(purpose, TEXT),
            build.at(build.name("dice"), die.name),
            build.const(_DUE[due.kind] if due else FORCED),
            build.const(is_check),
        ]
        with scope.block(deferred=True):
            arguments.append(
                build.later([], self.wanting(terms, SUM)) if terms else build.const(None)
            )
            seen = {"die": (INT, scope.fresh()), "total": (INT, scope.fresh())}
            scope.locals |= seen
            test = needing and build.later(
                [n for _, n in seen.values()], self.wanting(needing, BOOL)
            )
            arguments.append(test or build.const(None))
        arguments.append(build.const(scope.routine.identifier))
        return Typed(BOOL if is_check else self.symbols.roll, build.call("roll", *arguments))
