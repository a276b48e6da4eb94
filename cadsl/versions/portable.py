"""A compiled rulebook as JSON, which any Python can load in any folder, with no compiler.

A tuple is `{"tuple": items}`, and likewise a list, a dict and each record that a rulebook's
annotations name. Nothing else can be made from it. A rule file is known by its number in `files`.
The second line holds the code's origins, which are many and seldom read. The code itself follows.
"""

import json
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from functools import cache, cached_property
from typing import Any, get_args

from cadsl.language.rulebook import Rulebook
from cadsl_engine.program import Origin

FILE = "file"  # the field in which a record names a rule file
_dumped = json.JSONEncoder(separators=(",", ":")).encode
_PLAIN = {"tuple": tuple, "list": list, "dict": dict, "frozenset": frozenset}


def dumps(rulebook: Rulebook, files: Sequence[str] = ()) -> bytes:
    numbers = {file: number for number, file in enumerate(files)}

    def packed(value: Any) -> Any:
        if value is None or isinstance(value, str | int):
            return value
        name = type(value).__name__
        if name == "dict":
            return {name: [[packed(key), packed(each)] for key, each in value.items()]}
        parts = (
            [getattr(value, each.name) for each in fields(value)] if is_dataclass(value) else value
        )
        items = [each if type(each) is str else packed(each) for each in parts]
        if name not in _PLAIN and (at := _records()[name][1]) is not None:
            items[at] = numbers.get(items[at], items[at])
        return {name: items}

    program = rulebook.program
    rows = [(rule, numbers.get(file, file), *at) for rule, file, *at in program.origins]
    rest = rulebook._replace(program=program._replace(code="", origins=()))
    return "\n".join([_dumped(packed(rest)), _dumped(rows), program.code]).encode()


def loads(content: bytes, files: Sequence[str] = ()) -> Rulebook:
    """`files` are the names that the rule files have here."""
    records = _records()

    def unpacked(pairs: list[tuple[str, Any]]) -> Any:
        ((name, items),) = pairs
        if name in _PLAIN:
            return _PLAIN[name](items)
        record, at = records[name]
        if at is not None and type(items[at]) is int:
            items[at] = files[items[at]]
        return tuple.__new__(record, items) if issubclass(record, tuple) else record(*items)

    rest, rows, code = content.split(b"\n", 2)
    rulebook: Rulebook = json.loads(rest, object_pairs_hook=unpacked)
    program = rulebook.program._replace(code=code.decode(), origins=_Origins(rows, files))
    return rulebook._replace(program=program)


class _Origins(Sequence[Origin]):
    def __init__(self, text: bytes, files: Sequence[str]) -> None:
        self._text, self._files = text, files

    @cached_property
    def _all(self) -> tuple[Origin, ...]:
        return tuple(
            Origin(rule, self._files[file] if isinstance(file, int) else file, line, column)
            for rule, file, line, column in json.loads(self._text)
        )

    def __getitem__(self, at: Any) -> Any:
        return self._all[at]

    def __len__(self) -> int:
        return len(self._all)

    def __eq__(self, other: object) -> bool:
        return self._all == other


@cache
def _records() -> dict[str, tuple[Any, int | None]]:
    """Each record that a rulebook can hold, and which of its fields is a file."""
    found: dict[str, tuple[Any, int | None]] = {}
    waiting: list[Any] = [Rulebook]
    while waiting:
        kind = waiting.pop()
        if not (hasattr(kind, "_fields") or is_dataclass(kind)):
            waiting += get_args(kind)
        elif kind.__name__ not in found:
            names = [*kind.__annotations__]
            found[kind.__name__] = kind, names.index(FILE) if FILE in names else None
            waiting += kind.__annotations__.values()
    return found
