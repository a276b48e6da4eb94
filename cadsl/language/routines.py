"""Compiles each routine's body, and describes verbs, headers and facts to the engine."""

import ast

from cadsl.faults import error
from cadsl.language import build, calls, drawings, extending, forms, types
from cadsl.language.endings import always_leaves
from cadsl.language.expressions import Expressions
from cadsl.language.nodes import PREVIOUS, Node
from cadsl.language.scope import CALLER, Scope
from cadsl.language.statements import Statements
from cadsl.language.symbols import Routine, Symbols, look_up
from cadsl_engine.program import FIRST_PHASE, Fact, Happening, Header, Origin, Slot, Verb, Word


class Routines:
    """`definitions` gathers the Python functions, and the other attributes their descriptions."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.origins = [Origin(symbols.roster.rule, *symbols.resolution.game.heading.place)]
        self.definitions: list[ast.stmt] = []
        self.verbs: dict[str, Verb] = {}
        self.headers: dict[str, Header] = {}
        self.facts: dict[str, Fact] = {}
        self.happenings: dict[str, Happening] = {}
        for routine in symbols.all_routines():
            with symbols.collecting():
                self._compile(routine)

    def _compile(self, routine: Routine) -> None:
        scope = Scope(self.symbols, routine, self.origins)
        # A silent event is a note with nothing to say.
        last = routine.node.parts[-1] or Node("template", ("",), routine.node.place)
        statements = Statements(scope)
        parameters = [CALLER] * routine.shared
        parameters += [scope.declare(*param) for param in (*routine.given, *routine.params)]
        self._check_signature(routine)
        place = routine.node.place
        if routine.kind == "verb":
            body = self._verb(statements, parameters)
        elif routine.node.kind == "state":
            body = [scope.placed(each, place) for each in extending.clearing(scope)]
        elif routine.target and routine.kind == "function":
            body = [scope.placed(ast.Return(extending.addition(statements.expressions)), place)]
        elif last.kind in ("suite", "additions"):
            body = statements.suite(last) + extending.added_clauses(scope)
            if routine.result != types.NOTHING and not always_leaves(last):
                cause = f"'{routine.name}' can end without giving its {routine.result}."
                raise error(routine.node.place, cause, "Add a 'return' for the case left over.")
        else:
            formula = last.parts[0] if last.kind == "formula" else last
            given = statements.giving(self._formula(statements, formula))
            body = [scope.placed(given, formula.place)]
        if routine.kind == "header":
            self._header(routine)
        if not body:
            body = [scope.placed(ast.Pass(), routine.node.place)]
        self.definitions += [build.define(routine.identifier, parameters, body), *scope.asides]

    def _check_signature(self, routine: Routine) -> None:
        symbols, place = self.symbols, routine.node.place
        given = [declared for _, declared in routine.params]
        if routine.kind in ("setup", "fact") and given not in ([], [symbols.piece]):
            cause = f"A {routine.kind} is about the match or about one {symbols.piece}."
            raise error(place, cause, f"Give it no values, or one {symbols.piece}.")
        if routine.kind == "phase" and routine.name == FIRST_PHASE and given:
            raise error(place, f"The phase '{FIRST_PHASE}' takes no values.", "Remove them.")
        if routine.kind in ("phase", "event") and "Region" in repr(given):
            raise error(place, f"A {routine.kind} cannot be given a region.", "Give it a word.")
        if routine.name in calls.built_in(symbols) and routine in symbols.routines["call"].values():
            raise error(place, f"'{routine.name}' is already built in.", "Choose another name.")
        if routine.kind == "draw":
            routine.result = drawings.result_of(symbols, routine)
        if routine.kind == "tactic":
            verb = look_up(symbols.routines["verb"], routine.node.parts[0], "verb")
            actor = forms.actor_of(verb)
            wanted = [types.list_of(actor)] if actor else []
            wanted += [declared for _, declared in verb.given]
            if given != wanted:
                cause = (
                    f"A tactic for '{verb.name}' takes those asked, then what the verb is given."
                )
                raise error(place, cause, f"Give it values of type: {', '.join(map(str, wanted))}.")

    def _formula(self, statements: Statements, node: Node) -> ast.expr:
        routine, expressions = statements.scope.routine, statements.expressions
        if routine.kind == "event":
            names = tuple(name.text for name, _ in routine.params)
            how = routine.node.parts[2] and routine.node.parts[2].text
            self.happenings[routine.name] = Happening(
                routine.name, names, routine.identifier, how != "says", how == "notes"
            )
        if routine.kind != "fact":
            wanted = {"region": types.BOOL, "event": types.TEXT}.get(routine.kind, routine.result)
            code = expressions.wanting(node, wanted)
            return build.bounded(code) if wanted == types.INT else code
        found, code = expressions.value(node)
        if found.item:
            raise error(node.place, "A fact is a single value.", "Count the list, or show it.")
        word: Word = (
            self.symbols.slot(Node("word", ("value",), node.place), types.widened(found)),
        )
        if node.kind == "template" and len(node.parts) > 1:
            # "{a}-{b}" tells the reader of a claim what a value of this fact looks like.
            numbers = all(expressions.value(part).type == types.INT for part in node.parts[1::2])
            if numbers and " " not in "".join(node.parts[::2]):
                word = tuple(p if isinstance(p, str) else Slot("n", "int") for p in node.parts if p)
        fact = Fact(
            routine.name, routine.rule.id, bool(routine.params), (word,), routine.identifier
        )
        self.facts[routine.name] = fact
        return code

    def _header(self, routine: Routine) -> None:
        name, _, written, _ = routine.node.parts
        forms.check_word(name.text, name.place)
        slots = forms.slots_of(self.symbols, routine)
        form = forms.read_form(written and written.text, slots, (written or name).place)
        self.headers[name.text] = Header(
            name.text, routine.rule.id, slots, form, routine.identifier
        )

    def _verb(self, statements: Statements, parameters: list[str]) -> list[ast.stmt]:
        scope, routine = statements.scope, statements.scope.routine
        name, _, _, written, _, anytime, suite = routine.node.parts
        body: list[ast.stmt] = []
        guard: list[list[ast.stmt]] = []
        candidates: dict[str, str] = {}
        inherited: Routine | None = None
        for node in suite.parts:
            if node.kind == "candidates":
                with self.symbols.collecting():
                    candidates[node.parts[0].text] = self._candidates(routine, node)
                continue
            if scope.effects == 0 and _hands_on(routine, node):
                inherited = routine.previous
            code = statements.statement(node)
            if scope.effects == 0:
                guard.append(code)
            else:
                body += code
        guard += [[clause] for clause in extending.added_clauses(scope)]
        body = [code for statement in guard for code in statement] + body
        word, place = forms.word_of(routine), (written or name).place
        forms.check_word(word, place)
        if anytime and routine.given:
            raise error(
                anytime.place, "Nothing is there to give values to such a verb.", "Use state."
            )
        slots = forms.slots_of(self.symbols, routine)
        actor, slots = (slots[0], slots[1:]) if forms.actor_of(routine) else (None, slots)
        form = forms.read_form(written and written.text.partition(" ")[2], slots, place)
        guards = []
        for unknown in range(len(slots), -1, -1):
            known = parameters[: len(parameters) - unknown]
            guards.append(f"{routine.identifier}guard{unknown}")
            clauses = _settled(guard, set(parameters) - set(known))
            if inherited:
                check = build.do(f"{inherited.identifier}guard{unknown}", *map(build.name, known))
                clauses.append(scope.placed(check, place))
            self.definitions.append(build.define(guards[-1], known, clauses))
        if self.symbols.routines["verb"][name.text] is not routine:
            # A replaced verb is compiled after the one in force, and lends it its `try` lines.
            if newest := self.verbs.get(name.text):
                for slot, tries in candidates.items() if self._lends(routine) else ():
                    newest.candidates.setdefault(slot, tries)
            return body
        self.verbs[name.text] = Verb(
            name.text,
            routine.rule.id,
            word,
            forms.shape_of(word, actor, form),
            actor,
            slots,
            form,
            routine.identifier,
            tuple(guards),
            candidates,
            anytime is not None,
        )
        return body

    def _lends(self, replaced: Routine) -> bool:
        """Whether the verb in force always hands its own values on to this one."""
        verb = self.symbols.routines["verb"][replaced.name]
        while verb is not replaced and verb.previous:
            if not any(_hands_on(verb, node) for node in verb.node.parts[-1].parts):
                return False
            verb = verb.previous
        return True

    def _candidates(self, verb: Routine, node: Node) -> str:
        """`try target in ...` spares the listing of answers from trying the whole board."""
        name, source = node.parts
        slots = verb.params[bool(forms.actor_of(verb)) :]
        param = look_up({param[0].text: param for param in slots}, name, "argument")
        scope = Scope(self.symbols, verb, self.origins)
        earlier = [*verb.given, *verb.params[: verb.params.index(param)]]
        parameters = [scope.declare(*each) for each in earlier]
        with scope.block(deferred=True):
            code = Expressions(scope).wanting(source, types.list_of(param[1].item or param[1]))
        identifier = f"{verb.identifier}try{len(earlier)}"
        body = [scope.placed(ast.Return(code), node.place)]
        self.definitions.append(build.define(identifier, parameters, body))
        return identifier


def _hands_on(verb: Routine, node: Node) -> bool:
    """Whether a statement calls the replaced verb with this one's own values."""
    if verb.previous is None or node.kind != "call" or node.parts[0].text != PREVIOUS:
        return False
    given = [each.text if each.kind == "variable" else None for each in node.parts[1].parts]
    alike = [each for _, each in verb.params] == [each for _, each in verb.previous.params]
    return alike and given == [name.text for name, _ in verb.params]


def _settled(guard: list[list[ast.stmt]], unknown: set[str]) -> list[ast.stmt]:
    """The opening statements of a verb that do not turn on the arguments still unknown."""
    settled: list[ast.stmt] = []
    for statement in guard:
        nodes = [node for code in statement for node in ast.walk(code)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        if not any(name.id in unknown for name in names):
            settled += statement
        elif any(isinstance(node, ast.Return) for node in nodes):
            break
        else:
            unknown |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return settled
