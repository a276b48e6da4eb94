"""Finds the small changes that can be made to a version's logic."""

from collections.abc import Iterator
from typing import NamedTuple

from cadsl.faults import Place
from cadsl.language.nodes import Member, Node
from cadsl.language.resolution import Resolution

Route = tuple[int, ...]  # the way down from a member's node, by the index of each part

_PLAYED = ("phase", "verb", "header", "setup", "fact")
_CALLED = ("function", "condition", "procedure", "region")
DECLARED = ("board", "attribute", "die", "state")
_FOR_SHOW = ("message", "emit", "rely", "bar", "candidates")
_PURPOSE = 3  # the part of a roll that says what it is for
_SWAPS = {
    "<": ("<=", ">="),
    "<=": ("<", ">"),
    ">": (">=", "<="),
    ">=": (">", "<"),
    "==": ("!=",),
    "!=": ("==",),
}


class Mutant(NamedTuple):
    """`new` takes the place of the node at `route` in a member; None drops it."""

    place: Place
    change: str
    rule: str
    key: tuple[str, str]
    member: Place
    route: Route
    new: Node | None

    def applied(self, node: Node, depth: int = 0) -> Node:
        at = self.route[depth]
        last = depth + 1 == len(self.route)
        part = self.new if last else self.applied(node.parts[at], depth + 1)
        kept = () if part is None else (part,)
        return node._replace(parts=(*node.parts[:at], *kept, *node.parts[at + 1 :]))


class Spot(NamedTuple):
    """A node of logic. `statement` is where the code that holds it is said to be written."""

    node: Node
    route: Route
    statement: Place


class Logic:
    """The members that a verdict can turn on: not those that serve only prose, pictures or bots."""

    def __init__(self, resolution: Resolution) -> None:
        self.members: dict[Place, tuple[str, tuple[str, str], Member]] = {}
        self.readers: dict[Place, list[tuple[Place, Place]]] = {}  # of a param: member, statement
        named, waiting = {}, []
        for rule in resolution.rules.values():
            for key, member in () if rule.tactics else rule.members.items():
                entry = rule.id, key, member
                if member.kind in (*_PLAYED, *DECLARED):
                    waiting.append(entry)
                elif member.kind == "param":
                    named["param", f"{rule.id}.{member.name}"] = entry
                elif member.kind in _CALLED:
                    named["region" if member.kind == "region" else "call", member.name] = entry
        while waiting:
            owner, _, member = entry = waiting.pop()
            if self.members.setdefault(member.node.place, entry) is not entry:
                continue
            for node, _, statement in spots(member.node):
                for used in (named[name] for name in _names(node, owner) if name in named):
                    place = used[2].node.place
                    if place not in self.readers:
                        waiting.append(used)
                    self.readers.setdefault(place, []).append((member.node.place, statement))


def mutants_of(rule: str, key: tuple[str, str], member: Member) -> Iterator[Mutant]:
    for node, route, _ in spots(member.node):
        for place, change, new in _changes(node):
            yield Mutant(place, change, rule, key, member.node.place, route, new)


def spots(member: Node) -> Iterator[Spot]:
    last = member.parts[-1]
    body = last.parts[0] if last and last.kind == "formula" else last
    return _spots(member, (), (body or member).place)


def _spots(node: Node, route: Route, statement: Place) -> Iterator[Spot]:
    yield Spot(node, route, statement)
    for at, part in enumerate(node.parts):
        purpose = node.kind in ("roll", "idle_roll") and at == _PURPOSE
        if isinstance(part, Node) and not purpose and not _for_show(part):
            begins = node.kind == "suite" or part.kind == "branch"
            yield from _spots(part, (*route, at), part.place if begins else statement)


def _for_show(node: Node) -> bool:
    """Wording, or an `if` that only chooses what to say."""
    if node.kind != "branch":
        return node.kind in _FOR_SHOW
    test, *arms = node.parts
    inner = [s for arm in arms if arm for s in (arm.parts if arm.kind == "suite" else [arm])]
    return test.kind not in ("roll", "call") and all(map(_for_show, inner))


def _names(node: Node, rule: str) -> list[tuple[str, str]]:
    if node.kind == "call":
        return [("call", node.parts[0].text)]
    if node.kind == "variable":
        return [("region", node.text), ("param", f"{rule}.{node.text}")]
    if node.kind == "dot" and all(n.kind in ("dot", "variable", "word") for n in node.walk()):
        return [("param", node.text)]
    return []


def _changes(node: Node) -> Iterator[tuple[Place, str, Node | None]]:
    def word(text: object) -> Node:
        return Node("word", (str(text),), node.place)

    if node.kind in ("integer", "number"):
        *sign, digits = node.parts
        for other in (int(digits.text) + 1, int(digits.text) - 1):
            new = node._replace(parts=(*sign, word(other)))
            yield digits.place, f"{digits.text} becomes {other}", new
    elif node.kind == "compare":
        left, operator, right = node.parts
        for swap in _SWAPS[operator.text]:
            new = node._replace(parts=(left, word(swap), right))
            yield operator.place, f"'{operator.text}' becomes '{swap}'", new
    elif node.kind == "inside":
        yield node.place, "'in' becomes 'not in'", node._replace(kind="outside")
    elif node.kind == "outside":
        yield node.place, "'not in' becomes 'in'", node._replace(kind="inside")
    elif node.kind == "require":
        yield node.place, "the 'require' is dropped", None
