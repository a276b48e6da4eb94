"""Dice left undecided until the rules look at them.

An `Unknown` stands in for a roll's number or face. Sums of them stay undecided; a comparison splits
the ways in which the dice can fall in two. So a contest is played once for each thing that can come
of it, and not once for each pair of faces.

Each way is one bit of an integer, so a set of ways is an integer too. An unknown never changes, and
remembers each sum and comparison, since the same ones come up at every contest.
"""

import operator
from collections.abc import Callable
from typing import Any, NoReturn

from cadsl_engine.dice import Die
from cadsl_engine.values import Value

# Each value that an unknown can have, with the ways that give it.
Parts = tuple[tuple[Value, int], ...]


class Opaque(Exception):
    """The rules used an unknown in a way that needs a plain value."""


class Table:
    """Where unknowns lie. `decide` takes one of some parts; `held` is their size in bits."""

    decide: Callable[["Space", Parts], Value]

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.held = 0
        self.empty = Space(self, 1, 1, {1: 1})


class Space:
    """The ways in which some dice can fall. `weights` gives those that have each weight."""

    __slots__ = ("_next", "size", "table", "total", "weights")

    def __init__(self, table: Table, size: int, total: int, weights: dict[int, int]) -> None:
        self.table, self.size, self.total = table, size, total
        self.weights = tuple(weights.items())
        self._next: dict[str, tuple[Space, Unknown, Unknown]] = {}

    def weight(self, ways: int) -> int:
        total = 0
        for weight, some in self.weights:
            total += weight * (ways & some).bit_count()
        return total

    def with_die(self, die: Die) -> tuple["Space", "Unknown", "Unknown"]:
        """The ways with one more die, and that one's face and number."""
        if die.name not in self._next:
            size, faces = self.size, []
            numbers: dict[int, int] = {}
            weights: dict[int, int] = {}
            for at, (face, weight) in enumerate(die.weights.items()):
                faces.append((face, (1 << size) - 1 << size * at))
                numbers[die.values[face]] = numbers.get(die.values[face], 0) | faces[-1][1]
                for before, ways in self.weights:
                    weights[before * weight] = weights.get(before * weight, 0) | ways << size * at
            total = self.total * sum(die.weights.values())
            space = Space(self.table, size * len(faces), total, weights)
            unknowns = Unknown(space, tuple(faces)), Unknown(space, tuple(numbers.items()))
            self._next[die.name] = space, *unknowns
        return self._next[die.name]


def repeated(ways: int, size: int, whole: int) -> int:
    """The same ways, once more dice have raised their number from `size` to `whole`."""
    while size < whole:
        ways |= ways << size
        size *= 2
    return ways & (1 << whole) - 1


class Unknown:
    __slots__ = ("known", "parts", "space")

    def __init__(self, space: Space, parts: Parts) -> None:
        self.space, self.parts = space, parts
        self.known: dict[tuple[Any, ...], tuple[Unknown, Value]] = {}
        space.table.held += (space.size + 1_000) * len(parts)

    def value(self) -> Value:
        return self.space.table.decide(self.space, self.parts)

    def combined(self, how: Callable[[Any, Any], Any], other: Value) -> "Unknown":
        key = (how, None, id(other)) if type(other) is Unknown else (how, other)
        if (found := self.known.get(key)) is None:
            found = self.known[key] = (
                self._combine(how, other),
                other,
            )  # kept, so that its id is too
        return found[0]

    def _combine(self, how: Callable[[Any, Any], Any], other: Value) -> "Unknown":
        if type(other) is not Unknown:
            other = Unknown(self.space.table.empty, ((other, 1),))
        space = max(self.space, other.space, key=lambda each: each.size)
        mine, theirs = (
            [(value, repeated(ways, each.space.size, space.size)) for value, ways in each.parts]
            for each in (self, other)
        )
        results: dict[Value, int] = {}
        for left, some in mine:
            for right, ways in theirs:
                if ways := ways & some:
                    result = how(left, right)
                    results[result] = results.get(result, 0) | ways
        return Unknown(space, tuple(results.items()))

    def __index__(self) -> int:
        return operator.index(self.value())

    def __bool__(self) -> bool:
        return bool(self.value())

    def __str__(self) -> str:
        return str(self.value())

    def __neg__(self) -> "Unknown":
        return self.combined(operator.mul, -1)

    def __abs__(self) -> "Unknown":
        return self.combined(_size, None)

    def __hash__(self) -> int:
        raise Opaque  # as a key, it would outlive the run that gives it a meaning


def _size(mine: int, _: None) -> int:
    return abs(mine)


def _arithmetic(how: Callable[[Any, Any], Any]) -> Callable[[Unknown, Value], Unknown]:
    return lambda self, other: self.combined(how, other)


def _comparison(how: Callable[[Any, Any], Any]) -> Callable[[Unknown, Value], Any]:
    def compare(self: Unknown, other: Value) -> Value:
        result = self.combined(how, other)
        return result.space.table.decide(result.space, result.parts)

    return compare


def _flipped(how: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda mine, other: how(other, mine)


for _name in ("add", "sub", "mul", "floordiv", "mod"):
    setattr(Unknown, f"__{_name}__", _arithmetic(getattr(operator, _name)))
    setattr(Unknown, f"__r{_name}__", _arithmetic(_flipped(getattr(operator, _name))))
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Unknown, f"__{_name}__", _comparison(getattr(operator, _name)))


class _Blur:
    """A number that nobody is expected to look at. Whoever does sets off a closer reckoning."""

    def _look(self, *_: Value) -> NoReturn:
        raise Opaque

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __abs__ = _look
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __lt__ = __le__ = __gt__ = __ge__ = _look
    __eq__ = __ne__ = __hash__ = __bool__ = __index__ = __str__ = _look


BLUR = _Blur()


def undecided(value: Value) -> bool:
    """Whether it holds an unknown at any depth. Hashing is the quickest way to look."""
    try:
        hash(value)
    except Opaque:
        return True
    return False


def decided(value: Value) -> Value:
    kind = type(value)
    if kind is tuple:
        return tuple(map(decided, value))
    if kind is _Blur:
        raise Opaque
    return value.value() if kind is Unknown else value
