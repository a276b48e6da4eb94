"""Joins each `add to`, `drop from`, `on` and `until` to what it names.

Each becomes a small routine of its own rule, which its target calls. So a refusal cites the rule
that added the clause, and the addition sees that rule's parameters.
"""

from cadsl.faults import error, suggest
from cadsl.language import constants, types
from cadsl.language.nodes import Member, Node
from cadsl.language.resolution import ResolvedRule
from cadsl.language.symbols import EXTENSION, Params, Routine, Symbols

_CLAUSES = ("require", "rely", "branch")


def link(symbols: Symbols) -> None:
    for rule, member in symbols.members("state"):
        if events := member.node.parts[4]:
            clearing = _routine(symbols, "procedure", rule, member, [])
            for name in events.parts:
                with symbols.collecting():
                    symbols.routine("event", name).extensions.append(clearing)
    for rule, member in symbols.resolution.extensions():
        with symbols.collecting():
            if member.kind == "on":
                _link_reaction(symbols, rule, member)
            elif member.node.place not in symbols.folded:
                _link_addition(symbols, rule, member)


def entries(addition: Node) -> tuple[Node, ...]:
    return tuple(addition.parts[1].parts)


def _routine(
    symbols: Symbols, kind: str, rule: ResolvedRule, member: Member, params: Params
) -> Routine:
    routines = symbols.routines[EXTENSION]
    identifier = f"routine0{len(routines)}"
    routines[identifier] = Routine(kind, member.name, rule, member.node, identifier, params)
    return routines[identifier]


def _link_reaction(symbols: Symbols, rule: ResolvedRule, member: Member) -> None:
    name, listed, _ = member.node.parts
    event, names = symbols.routine("event", name), listed.parts if listed else ()
    if len(names) > len(event.params):
        cause = f"'{name.text}' has {len(event.params)} value(s), not {len(names)}."
        values = ", ".join(value.text for value, _ in event.params)
        raise error(name.place, cause, f"Write: on {name.text}({values})")
    params = [(own, declared) for own, (_, declared) in zip(names, event.params, strict=False)]
    event.extensions.append(_routine(symbols, "procedure", rule, member, params))


def _link_addition(symbols: Symbols, rule: ResolvedRule, member: Member) -> None:
    target, adds = _target(symbols, rule, member.node.parts[0]), member.kind == "add"
    while target.previous:
        target = target.previous
    has_clauses = target.kind != "function"
    for entry in entries(member.node):
        if (entry.kind in _CLAUSES) != (adds and has_clauses) or (
            entry.kind == "entry" and bool(entry.parts[1]) != (adds and target.result == types.SUM)
        ):
            raise error(entry.place, f"This does not suit '{target.name}'.", _form(target, adds))
    # Only the values that it uses, so that a clause about the actor can rule him out early.
    used = {node.text for node in member.node.walk() if node.kind == "variable"}
    params = [param for param in (*target.given, *target.params) if param[0].text in used]
    kind = "condition" if adds and has_clauses else "function"
    routine = _routine(symbols, kind, rule, member, params)
    if kind == "function":
        by_name = not adds and target.result.item is None
        routine.result = types.list_of(types.TEXT) if by_name else target.result
    routine.target = target
    target.extensions.append(routine)
    if not adds and target.result.item is None:
        _check_dropped(target, member.node)


def _target(symbols: Symbols, rule: ResolvedRule, name: Node) -> Routine:
    called = symbols.routines["call"]
    known = symbols.routines["verb"] | {
        text: each
        for text, each in called.items()
        if each.kind == "condition"
        or (each.kind == "function" and (each.result == types.SUM or each.result.item))
    }
    if name.text in known:
        return known[name.text]
    lists = [key for key, (declared, _) in symbols.params.items() if declared.item]
    if name.text in called or {name.text, f"{rule.id}.{name.text}"} & symbols.params.keys():
        cause = f"'{name.text}' has no terms, clauses or items."
        hint = "Replace it; a new function or procedure can call the old one as previous(...)."
    else:
        cause = f"There is no sum, list, condition or verb called '{name.text}'."
        elsewhere = [key for key in lists if key.endswith(f".{name.text}")]
        hint = f"Write {elsewhere[0]}." if elsewhere else suggest(name.text, [*known, *lists])
    raise error(name.place, cause, hint or "See a rule's logic with: cadsl rule ID --logic")


def _form(target: Routine, adds: bool) -> str:
    if target.kind != "function":
        clause = 'Write a clause: require TEST else "why"'
        return clause if adds else "Name the condition that the clause requires."
    if target.result == types.SUM:
        return 'Write a term: "name": -1 if TEST' if adds else 'Name the term: "name" if TEST'
    return "Write an item, or: ITEM if TEST"


def _check_dropped(target: Routine, drop: Node) -> None:
    """A misspelt name would otherwise drop nothing, in silence."""
    nodes = [node for each in (target, *target.extensions[:-1]) for node in each.node.walk()]
    if target.kind == "function":
        labels = [n.parts[0] for n in nodes if n.kind in ("term", "entry") and n.parts[1]]
        if sum_written_in(target) is None or not all(map(constants.is_word, labels)):
            return
        what, known = "term", [label.text for label in labels]
    else:
        required = [required_condition(node) for node in target.node.walk()]
        what, known = "clause", [name for name in required if name]
    for name, *_ in (entry.parts for entry in entries(drop)):
        text = name.text if name.kind == "variable" or constants.is_word(name) else "..."
        if text not in known:
            hint = suggest(text, known, f"Those with a name are: {', '.join(known) or 'none'}.")
            raise error(name.place, f"'{target.name}' has no {what} called '{text}'.", hint)


def sum_written_in(function: Routine) -> Node | None:
    """Its `{...}`, if it has just one. Terms join it there, and so come under any cap."""
    written = [node for node in function.node.walk() if node.kind == "terms"]
    return written[0] if function.result == types.SUM and len(written) == 1 else None


def required_condition(node: Node) -> str | None:
    """The name in `require NAME(...)`."""
    named = node.kind == "require" and node.parts[0].kind == "call"
    return node.parts[0].parts[0].text if named else None
