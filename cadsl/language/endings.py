"""Works out how a body can end."""

from collections.abc import Callable

from cadsl.language.nodes import PREVIOUS, Node
from cadsl.language.symbols import Routine, Symbols

_MAX_CHAIN = 60


def always_leaves(suite: Node) -> bool:
    """Whether every way through it ends in `return`, `go to` or `finish`."""
    return _always(suite, lambda node: node.kind in ("give", "go", "finish"))


def never_returns(routine: Routine, symbols: Symbols) -> bool:
    """Whether it is a procedure that always ends in another phase, or in the end of the game."""
    known: dict[Routine, bool] = {}

    def holds_for(each: Routine | None, depth: int) -> bool:
        if each is None or each.kind != "procedure" or depth > _MAX_CHAIN:
            return False

        def leaves(node: Node) -> bool:
            if node.kind != "call":
                return node.kind in ("go", "finish")
            name = node.parts[0].text
            previous = each.previous if name == PREVIOUS else None
            return holds_for(symbols.routines["call"].get(name, previous), depth + 1)

        if each not in known:
            known[each], suite = False, each.node.parts[-1]
            returns = any(node.kind == "give" for node in suite.walk())
            known[each] = not returns and _always(suite, leaves)
        return known[each]

    return holds_for(routine, 0)


def _always(node: Node | None, ends: Callable[[Node], bool]) -> bool:
    if node is None:
        return False
    if node.kind == "suite":
        return any(_always(part, ends) for part in node.parts)
    if node.kind == "branch":
        return all(_always(part, ends) for part in node.parts[1:])
    if node.kind == "case":
        _, *arms, otherwise = node.parts
        bodies = [arm.parts[-1] for arm in arms] + [otherwise] * (otherwise is not None)
        return all(_always(body, ends) for body in bodies)
    return ends(node)
