"""Checks and translates the statements that put a choice to the players."""

import ast

from cadsl.faults import error, suggest
from cadsl.language import build, calls, forms, types
from cadsl.language.nodes import Node
from cadsl.language.symbols import Routine, expect
from cadsl.language.translators import StatementTranslator
from cadsl.language.types import BOOL, TEXT, Type
from cadsl_engine.inputs import DECLINES, ROLLS
from cadsl_engine.state import SIDE


def translate_ask(statements: StatementTranslator, node: Node) -> list[ast.stmt]:
    scope, (keyword, *listed) = statements.scope, node.parts
    scope.allow("play", "ask for a choice", node.place)
    required, answer = keyword.text == "ask", scope.fresh()
    options: list[ast.Tuple] = []
    shared: list[ast.stmt] = []
    handlers: list[tuple[ast.expr, list[ast.stmt]]] = []
    declined: list[ast.stmt] = []
    for entry in listed:
        if entry.kind == "otherwise":
            if required:
                cause = "An 'ask' must be answered, so it has no 'else'."
                raise error(entry.place, cause, "Write 'offer' for a choice that may be declined.")
            declined = statements.suite(entry.parts[0])
            continue
        with scope.symbols.collecting():
            verbs, first = _verbs(statements, entry.parts[0]), len(options)
            options += [_option(statements, verb, entry) for verb in verbs]
            shared += _share_actors(statements, options[first:])
            if body := _handler(statements, verbs, entry, answer):
                taken = build.const(tuple(range(first, len(options))))
                handlers.append(
                    (build.compare(build.at(build.name(answer), 0), ast.In(), taken), body)
                )
    chain: list[ast.stmt] = []
    for test, body in reversed(handlers):
        chain = [build.when(test, body, chain)]
    asked = build.call("ask", scope.citation(), build.const(required), build.pack(options))
    unanswered = build.compare(build.name(answer), ast.Is(), build.const(None))
    return [*shared, build.assign(answer, asked), build.when(unanswered, declined, chain)]


def translate_bar(statements: StatementTranslator, node: Node) -> list[ast.stmt]:
    """Only explains a refusal that would come anyway, so it costs nothing on other lines."""
    names, who, test, message = node.parts
    scope, symbols, expressions = statements.scope, statements.symbols, statements.expressions
    scope.allow("play", "bar an input", node.place)
    known = [ROLLS, DECLINES, *map(forms.word_of, symbols.routines["verb"].values())]
    words = dict.fromkeys(word for name in names.parts for word in _words(statements, name, known))
    author = scope.fresh()
    with scope.block(deferred=True):
        found = expressions.value(who).type
        only_pieces = (found.item or found) == symbols.piece
        scope.locals["who"] = symbols.piece if only_pieces else symbols.actor, author
        actors = _actors(statements, who, symbols.actor)
        barred: ast.expr = build.compare(build.name(author), ast.In(), actors)
        if _is_side(statements, found.item or found):
            column = scope.column(SIDE, node.place)
            side = ast.Call(ast.Attribute(column, "get", ast.Load()), [build.name(author)] * 2, [])
            barred = build.compare(side, ast.In(), actors)
        if test is not None:
            barred = ast.BoolOp(ast.And(), [barred, expressions.wanting(test, BOOL)])
        tests = [build.name(author), scope.aside(barred, False, node.place)]
        rule = expressions.cited(message, build.const(scope.rule))
        barring = build.do("bar", rule, expressions.wanting(message, TEXT))
    return [
        build.assign(author, build.call("upcoming", build.const(tuple(words)))),
        build.when(ast.BoolOp(ast.And(), tests), [barring]),
    ]


def _words(statements: StatementTranslator, name: Node, words: list[str]) -> list[str]:
    """The word itself, or else those of the verbs of the menu that it names."""
    symbols = statements.symbols
    if name.text in words:
        return [name.text]
    if name.text not in symbols.menus:
        raise error(name.place, f"No verb is written '{name.text}'.", suggest(name.text, words))
    return [forms.word_of(verb) for verb in symbols.menus[name.text]]


def _verbs(statements: StatementTranslator, name: Node) -> list[Routine]:
    symbols = statements.symbols
    known = {text: [verb] for text, verb in symbols.routines["verb"].items()} | symbols.menus
    if name.text not in known:
        cause = f"There is no verb or menu called '{name.text}'."
        raise error(name.place, cause, suggest(name.text, known, "Declare it with 'verb'."))
    return known[name.text]


def _share_actors(statements: StatementTranslator, options: list[ast.Tuple]) -> list[ast.stmt]:
    """Has those who may use the verbs of one menu worked out once."""
    alike: dict[str, list[ast.Tuple]] = {}
    for option in options:
        alike.setdefault(ast.dump(option.elts[1]), []).append(option)
    assignments: list[ast.stmt] = []
    for group in alike.values():
        if len(group) > 1:
            assignments.append(build.assign(name := statements.scope.fresh(), group[0].elts[1]))
            for option in group:
                option.elts[1] = build.name(name)
    return assignments


def _option(statements: StatementTranslator, verb: Routine, entry: Node) -> ast.Tuple:
    name, given, by, test, _, _ = entry.parts
    scope, expressions = statements.scope, statements.expressions
    scope.call(verb, name.place)
    actor = forms.actor_of(verb)
    if (actor is None) != (by is None):
        cause = f"'{verb.name}' is used by {'nobody in particular' if by else 'somebody'}."
        raise error(name.place, cause, "Remove 'by'." if by else "Say who, with 'by'.")
    with scope.block(deferred=True):
        label = Node("word", (verb.name,), name.place)
        wanted = [declared for _, declared in verb.given]
        values = calls.arguments(expressions, label, given.parts if given else (), wanted)
        actors = _actors(statements, by, actor) if actor else build.const((None,))
        if test is not None:
            actors = ast.IfExp(expressions.wanting(test, BOOL), actors, build.const(()))
    return build.pack([build.at(build.name("verbs"), verb.name), actors, build.pack(values)])


def _actors(statements: StatementTranslator, node: Node, wanted: Type) -> ast.expr:
    """One actor or a list of them. Where a piece is wanted, a side stands for all of its own."""
    found, code = statements.expressions.value(node)
    if wanted.kind == "piece" and _is_side(statements, found):
        return build.call("pieces", code)
    expect(found.item or found, wanted, node.place)
    return code if found.item else build.call("one", code)


def _is_side(statements: StatementTranslator, found: Type) -> bool:
    return found != types.NONE and types.fits(found, statements.symbols.side)


def _handler(
    statements: StatementTranslator, verbs: list[Routine], entry: Node, answer: str
) -> list[ast.stmt]:
    *_, names, body = entry.parts
    scope = statements.scope
    with scope.block():
        bindings = []
        if names is not None:
            if len(verbs) > 1 or len(names.parts) > len(verbs[0].params):
                cause = "'as' names the values of one verb, its actor first."
                raise error(names.place, cause, "Use no more names than that verb has values.")
            for number, (name, (_, declared)) in enumerate(
                zip(names.parts, verbs[0].params, strict=False)
            ):
                value = build.at(build.at(build.name(answer), 1), number)
                bindings.append(build.assign(scope.declare(name, declared), value))
        return bindings + statements.suite(body)
