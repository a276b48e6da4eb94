"""Finds the small changes that can be made to a version's logic."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cadsl.faults import Place
from cadsl.language.nodes import Member, Node
from cadsl.language.resolution import Resolution

Route = tuple[int, ...]  # the way down from a member's node, by the index of each part
Name = tuple[str, str]  # a kind of name, and the name
Entry = tuple[str, tuple[str, str], Member]  # a member, after its rule and its key

_PLAYED = ("phase", "verb", "header", "setup", "fact", "on")
_CALLED = ("function", "condition", "procedure")
_ADDITIONS = ("add", "omit")
_ROLLS = ("roll", "idle_roll")
SWITCHES = ("switch", "setting")
READ = ("board", "attribute", "die")  # these decide how a log is read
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
    """`new` takes the place of the node at `route` in a member; None drops it.

    The mutant of a switch has neither: it takes the other side.
    """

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
    """The members that a verdict can turn on: not those that serve only prose, pictures or bots.

    `values` are those with no code of their own: they act in the statements of their `readers`.
    """

    def __init__(self, resolution: Resolution) -> None:
        self.members: dict[Place, Entry] = {}
        self.readers: dict[Place, list[tuple[Place, Place]]] = {}  # member, statement
        self.values: set[Place] = set()
        named: dict[Name, list[Entry]] = {}
        waiting: list[Entry] = []
        for rule in resolution.rules.values():
            for key, member in () if rule.tactics else rule.members.items():
                for name in _called(rule.id, member):
                    named.setdefault(name, []).append((rule.id, key, member))
                if member.kind in (*_PLAYED, *READ, "state"):
                    waiting.append((rule.id, key, member))
                if member.kind in (*READ, *SWITCHES, "state", "param"):
                    self.values.add(member.node.place)
        while waiting:
            owner, _, member = entry = waiting.pop()
            if self.members.setdefault(member.node.place, entry) is not entry:
                continue
            if member.kind == "verb":
                waiting += [e for e in named.get(("call", member.name), ()) if _adds(e)]
            for name, statement in _uses(owner, member.node):
                found = named.get(name, ())
                if name[0] == "param" and all(map(_adds, found)):
                    continue  # it only looks like the name of a parameter
                waiting += found
                for place in (each.node.place for _, _, each in found):
                    self.readers.setdefault(place, []).append((member.node.place, statement))
                    if name[0] == "param":
                        self.values.add(place)


def mutants_of(rule: str, key: tuple[str, str], member: Member) -> Iterator[Mutant]:
    at = member.node.place
    if member.kind in SWITCHES:
        yield Mutant(at, f"the switch '{member.name}' is flipped", rule, key, at, (), None)
    for node, route, _ in spots(member.node):
        for place, change, new in _changes(node):
            yield Mutant(place, change, rule, key, at, route, new)


def spots(member: Node) -> Iterator[Spot]:
    last = member.parts[-1]
    body = last.parts[0] if last and last.kind == "formula" else last
    body = None if member.kind in _ADDITIONS else body
    return _spots(member, (), (body or member).place)


def _spots(node: Node, route: Route, statement: Place) -> Iterator[Spot]:
    yield Spot(node, route, statement)
    for at, part in enumerate(node.parts):
        purpose = node.kind in _ROLLS and at == _PURPOSE
        if isinstance(part, Node) and not purpose and not _for_show(part):
            begins = node.kind == "suite" or part.kind in ("branch", "require")
            yield from _spots(part, (*route, at), part.place if begins else statement)


def _for_show(node: Node) -> bool:
    """Wording, or an `if` that only chooses what to say."""
    if node.kind != "branch":
        return node.kind in _FOR_SHOW
    test, *arms = node.parts
    inner = [s for arm in arms if arm for s in (arm.parts if arm.kind == "suite" else [arm])]
    return test.kind not in ("roll", "call") and all(map(_for_show, inner))


def _adds(entry: Entry) -> bool:
    return entry[2].kind in _ADDITIONS


def _called(rule: str, member: Member) -> list[Name]:
    """The names by which other logic brings a member in. A replaced one goes by its old name."""
    kind, name = member.kind, member.name.partition("#")[0]
    if kind in _ADDITIONS:
        return [("call", name), ("param", name), ("param", f"{rule}.{name}")]
    if kind == "param":
        return [("param", f"{rule}.{name}")]
    if kind in ("region", "state", *SWITCHES):
        return [("value", name)]
    return [("call", name)] if kind in _CALLED else [("die", "")] * (kind == "die")


@lru_cache(maxsize=4096)  # most members are the same in every version
def _uses(rule: str, member: Node) -> list[tuple[Name, Place]]:
    return [(name, spot.statement) for spot in spots(member) for name in _names(spot.node, rule)]


def _names(node: Node, rule: str) -> list[Name]:
    if node.kind == "call":
        return [("call", node.parts[0].text)]
    if node.kind == "variable":
        return [("value", node.text), ("param", f"{rule}.{node.text}")]
    if node.kind == "dot":
        plain = all(n.kind in ("dot", "variable", "word") for n in node.walk())
        return [("value", node.parts[-1].text), *([("param", node.text)] if plain else [])]
    return [("die", "")] * (node.kind in _ROLLS)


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
