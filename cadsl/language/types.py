"""The types of the rule language. Any value may also be `none`."""

from typing import NamedTuple


class Type(NamedTuple):
    """`words` holds a choice's options, or the words that a quoted literal may be."""

    kind: str
    name: str
    item: "Type | None" = None
    words: tuple[str, ...] = ()
    fields: "tuple[tuple[str, Type], ...]" = ()

    def __str__(self) -> str:
        return self.name


INT = Type("int", "Int")
BOOL = Type("bool", "Bool")
TEXT = Type("text", "Text")
SUM = Type("sum", "Sum")
REGION = Type("region", "Region")
NONE = Type("none", "none")
NOTHING = Type("nothing", "nothing")  # what a procedure gives when it gives no value
UNKNOWN = Type("unknown", "unknown")  # after a fault, so that it is reported only once

WORDY = ("choice", "side", "actor")  # kinds whose values can be written as quoted words
SHOWN = ("int", "bool", "text", "cell", "place", "piece", "word", "none", "unknown", *WORDY)

_WIDER = {"piece": ("actor", "place"), "side": ("actor",), "cell": ("place",)}


def list_of(item: Type) -> Type:
    return Type("list", f"[{item}]", item)


def word(*words: str) -> Type:
    name = "Text" if len(words) == 1 else " or ".join(f'"{each}"' for each in words)
    return Type("word", name, words=words)


def fits(given: Type, wanted: Type) -> bool:
    if given == wanted or given.kind in ("none", "unknown") or wanted.kind == "unknown":
        return True
    if given.item and wanted.item:
        return fits(given.item, wanted.item)
    if wanted.kind == "text":
        return given.kind in ("word", "choice")
    if given.kind == "word":
        return wanted.kind in (*WORDY, "word") and all(each in wanted.words for each in given.words)
    return wanted.kind in _WIDER.get(given.kind, ())


def common(one: Type, other: Type, wider: tuple[Type, ...]) -> Type | None:
    """The narrowest type that holds both, trying those in `wider` last."""
    if one.kind == other.kind == "word":
        return word(*dict.fromkeys(one.words + other.words))
    if one.item and other.item:
        item = common(one.item, other.item, wider)
        return item and list_of(item)
    if NONE in (one, other):
        return other if one == NONE else one
    return next((t for t in (one, other, *wider) if fits(one, t) and fits(other, t)), None)


def widened(given: Type) -> Type:
    """The type of a variable that starts with this value."""
    if given.item:
        return list_of(widened(given.item))
    return TEXT if given.kind == "word" and len(given.words) == 1 else given


def depth(given: Type) -> int:
    """How deeply lists and records nest in it."""
    inner = [given.item] if given.item else [field for _, field in given.fields]
    return 1 + max(map(depth, inner)) if inner else 0


def lists_in(given: Type) -> bool:
    return given.kind in ("list", "sum") or any(lists_in(field) for _, field in given.fields)
