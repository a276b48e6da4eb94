"""Dice left undecided until the rules look at them.

An `Unknown` stands in for a roll's number or face. Sums of them stay undecided; a comparison splits
the ways in which the dice can fall in two. So a duel is played once for each thing that can come of
it, and not once for each pair of faces.

Each way is one bit of an integer, and all ways are equally likely.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from cadsl_engine.values import Value


class Opaque(Exception):
    """The rules used an unknown in a way that needs a plain value."""


class Ways(Protocol):
    """`size` ways in all, of which `alive` are those that agree with all decided so far."""

    size: int
    alive: int

    def decide(self, parts: dict[Value, int]) -> Value:
        """Take one of these values, and keep only the ways that give it."""


def repeated(ways: int, size: int, times: int) -> int:
    """The same ways, once a new die has multiplied them."""
    return ways * (((1 << size * times) - 1) // ((1 << size) - 1))


class Unknown:
    __slots__ = ("_parts", "_size", "_ways")

    def __init__(self, ways: Ways, parts: dict[Value, int]) -> None:
        self._ways, self._size, self._parts = ways, ways.size, parts

    def parts(self) -> dict[Value, int]:
        """For each value, the ways that give it."""
        size = self._ways.size
        if self._size != size:
            stretch = repeated(1, self._size, size // self._size)
            self._parts = {value: ways * stretch for value, ways in self._parts.items()}
            self._size = size
        return self._parts

    def value(self) -> Value:
        return self._ways.decide(self.parts())

    def _combined(self, other: Value, how: Callable[[Any, Any], Any]) -> dict[Value, int]:
        alive, results = self._ways.alive, dict[Value, int]()
        theirs = other.parts().items() if isinstance(other, Unknown) else ((other, alive),)
        for mine, some in self.parts().items():
            if some := some & alive:
                for value, ways in theirs:
                    if ways := ways & some:
                        result = how(mine, value)
                        results[result] = results.get(result, 0) | ways
        return results

    def __index__(self) -> int:
        return operator.index(self.value())

    def __bool__(self) -> bool:
        return bool(self.value())

    def __str__(self) -> str:
        return str(self.value())

    def __neg__(self) -> "Unknown":
        return Unknown(self._ways, self._combined(-1, operator.mul))

    def __abs__(self) -> "Unknown":
        return Unknown(self._ways, self._combined(None, lambda mine, _: abs(mine)))

    def __hash__(self) -> int:
        raise Opaque  # as a key, it would outlive the run that it belongs to


def _arithmetic(how: Callable[[Any, Any], Any]) -> Callable[[Unknown, Value], Unknown]:
    return lambda self, other: Unknown(self._ways, self._combined(other, how))


def _comparison(how: Callable[[Any, Any], Any]) -> Callable[[Unknown, Value], Any]:
    return lambda self, other: self._ways.decide(self._combined(other, how))


def _flipped(how: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda mine, other: how(other, mine)


for _name in ("add", "sub", "mul", "floordiv", "mod"):
    setattr(Unknown, f"__{_name}__", _arithmetic(getattr(operator, _name)))
    setattr(Unknown, f"__r{_name}__", _arithmetic(_flipped(getattr(operator, _name))))
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Unknown, f"__{_name}__", _comparison(getattr(operator, _name)))


def undecided(value: Value) -> bool:
    kind = type(value)
    return kind is Unknown or (kind is tuple and any(map(undecided, value)))


def decided(value: Value) -> Value:
    kind = type(value)
    if kind is tuple:
        return tuple(map(decided, value))
    return value.value() if kind is Unknown else value
