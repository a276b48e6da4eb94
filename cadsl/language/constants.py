"""Values that are known without running anything: parameters, defaults, faces of dice."""

from collections import Counter
from collections.abc import Iterable

from cadsl.faults import error
from cadsl.language import types
from cadsl.language.nodes import Node
from cadsl.language.types import Type
from cadsl_engine.dice import Die
from cadsl_engine.limits import MAX_LIST
from cadsl_engine.values import Value

MAX_FACES = 100

LITERALS: dict[str, tuple[Type, Value]] = {
    "yes": (types.BOOL, True),
    "no": (types.BOOL, False),
    "none": (types.NONE, None),
}


def constant(node: Node) -> tuple[Type, Value]:
    if node.kind == "integer":
        return types.INT, int(node.text)
    if node.kind == "minus" and node.parts[1].kind == "integer":
        return types.INT, -int(node.parts[1].text)
    if node.kind == "literal":
        return LITERALS[node.text]
    if is_word(node):
        return types.word(node.text), node.text
    if node.kind == "items" and len(node.parts) <= MAX_LIST:
        item, values = types.NONE, []
        for part in node.parts:
            found, value = constant(part)
            if found.item or (shared := types.common(item, found, ())) is None:
                cause = "A fixed list holds numbers only, or words only."
                raise error(part.place, cause, "Make it like the others.")
            item = shared
            values.append(value)
        return types.list_of(item), tuple(values)
    hint = "Write a number, yes, no, none, a word in quotes or a list; or use a function."
    raise error(node.place, "This has to be a fixed value.", hint)


def is_word(node: Node) -> bool:
    return node.kind == "template" and len(node.parts) == 1


def amended_list(items: Node, changes: Iterable[Node]) -> Node:
    """A fixed list after each `add to` and `drop from`."""
    parts = list(items.parts)
    for change in changes:
        for entry in change.parts[1].parts:
            if entry.kind != "entry" or any(entry.parts[1:]):
                cause = "This list is fixed, so it takes plain items and no 'if'."
                raise error(entry.place, cause, 'Write the item alone, as in: "snapshot"')
            item = entry.parts[0]
            kept = [part for part in parts if constant(part)[1] != constant(item)[1]]
            if change.kind == "omit" and len(kept) == len(parts):
                held = ", ".join(str(constant(part)[1]) for part in parts) or "nothing"
                raise error(item.place, "The list has no such item.", f"It holds {held}.")
            parts = kept if change.kind == "omit" else [*parts, item]
    return items._replace(parts=tuple(parts))


def number(node: Node) -> int:
    minus, digits = node.parts
    return int(digits.text) * (-1 if minus else 1)


def die(node: Node, rule: str) -> Die:
    name, *listed = node.parts
    faces: list[tuple[str, int]] = []
    for entry in listed:
        first, second = entry.parts
        if entry.kind == "symbol":
            if first.text.split() != [first.text] or first.text.lstrip("-").isdigit():
                raise error(first.place, "A symbol is one word, and no number.", 'Try "*".')
            faces.append((first.text.lower(), number(second)))
        else:
            low, high = number(first), number(second or first)
            faces += [(str(face), face) for face in range(low, min(high, low + MAX_FACES) + 1)]
    if not 0 < len(faces) <= MAX_FACES:
        raise error(name.place, f"A die has 1 to {MAX_FACES} faces.", "Check its ranges.")
    return Die(name.text, rule, dict(faces), dict(Counter(face for face, _ in faces)))
