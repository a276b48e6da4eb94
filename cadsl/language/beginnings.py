"""Works out which phases ask a question before they do anything."""

from functools import cache

from cadsl.language.nodes import PREVIOUS, Node
from cadsl.language.symbols import Routine, Symbols

_MAX_CHAIN = 10


def asking_phases(symbols: Symbols) -> tuple[str, ...]:
    """It errs towards too few. Play that stops at a phase's first question need not enter these."""
    called = symbols.routines["call"].items()
    procedures = {name: each for name, each in called if each.kind == "procedure"}
    acting = {*procedures, PREVIOUS}

    def acts(node: Node) -> bool:
        """Leaving aside the blocks inside it."""
        if node.kind == "call" and node.parts[0].text in acting:
            return True
        parts = (part for part in node.parts if isinstance(part, Node) and part.kind != "suite")
        return node.kind == "roll" or any(map(acts, parts))

    def asks(node: Node | None, depth: int) -> bool | None:
        """None if it does nothing at all."""
        if node is None or node.kind in ("bar", "rely"):
            return None
        if node.kind == "suite":
            found = (asks(part, depth) for part in node.parts)
            return next((each for each in found if each is not None), None)
        if node.kind == "call" and not acts(node.parts[1]):
            return begins(procedures.get(node.parts[0].text), depth + 1)
        if node.kind == "branch" and not acts(node.parts[0]):
            return all(asks(part, depth) for part in node.parts[1:])
        return node.kind == "ask" and not acts(node)

    @cache
    def begins(routine: Routine | None, depth: int) -> bool | None:
        if routine is None or routine.extensions or depth > _MAX_CHAIN:
            return False
        return asks(routine.node.parts[-1], depth)

    return tuple(name for name, phase in symbols.routines["phase"].items() if begins(phase, 0))
