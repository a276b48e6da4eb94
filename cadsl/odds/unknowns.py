"""Dice left undecided until the rules look at them.

An `Unknown` stands in for a roll's number or face. Sums of them stay undecided; a comparison splits
the ways in which the dice can fall in two. So a contest is played once for each thing that can come
of it, and not once for each pair of faces. An unknown never changes, and remembers each sum and
comparison, since the same ones come up at every contest.
"""

import operator
from collections.abc import Callable
from typing import NoReturn

from cadsl.odds.branches import NO_DICE, Branches, Parts, Space, repeated
from cadsl_engine.dice import Die
from cadsl_engine.observer import Run
from cadsl_engine.values import Value

MAX_BITS = 2**31  # worked through in one reckoning

Operator = Callable[[Value, Value], Value]


class Opaque(Exception):
    """The rules used an unknown in a way that needs a plain value."""


class Unknowns:
    """Makes unknowns, which the `branches` in hand decide.

    `bits` measures the work done in one reckoning, and `held` what is remembered of them all.
    """

    branches: Branches

    def __init__(self) -> None:
        self.bits = self.held = 0
        self._made: dict[tuple[Space, Parts, type], Unknown] = {}
        self._given: dict[tuple[Value, ...], tuple[Value, Value]] = {}
        self._cast: dict[tuple[Space, str], tuple[Unknown, Unknown]] = {}

    def begin(self) -> None:
        """Another reckoning."""
        self.bits, self._given = 0, {}
        if self.held > MAX_BITS // 8:
            self.forget()

    def forget(self) -> None:
        for each in self._made.values():
            each.known.clear()  # they hold each other
        self.held, self._made, self._cast, self._given = 0, {}, {}, {}

    def make(self, space: Space, ways: dict[Value, int]) -> "Unknown":
        """Equal ones are one, so that what is known of a total serves whoever rolls it."""
        key = space, (*ways.items(),), type(next(iter(ways)))  # to Python, yes equals 1
        if key not in self._made:
            self._made[key] = Unknown(self, space, key[1])
        return self._made[key]

    def cast(self, die: Die) -> tuple["Unknown", "Unknown"]:
        """Add a die to the ways, and give its face and its number."""
        key = before, _ = self.branches.space, die.name
        if key not in self._cast:
            size, faces = before.size, dict[str, int]()
            numbers: dict[int, int] = {}
            weights: dict[int, int] = {}
            for at, (face, weight) in enumerate(die.weights.items()):
                faces[face] = (1 << size) - 1 << size * at
                numbers[die.values[face]] = numbers.get(die.values[face], 0) | faces[face]
                for old, ways in before.weights.ways.items():
                    weights[old * weight] = weights.get(old * weight, 0) | ways << size * at
            space = Space(size * len(faces), before.total * sum(die.weights.values()), weights)
            self.spend(space, 2 * len(faces), 2 * len(faces))
            self._cast[key] = self.make(space, faces), self.make(space, numbers)
        self.branches.widen(self._cast[key][0].space)
        return self._cast[key]

    def spend(self, space: Space, parts: int, held: int) -> None:
        self.bits += (space.size + 1_000) * parts
        self.held += (space.size + 1_000) * held
        if self.bits > MAX_BITS:
            raise Opaque

    def tabulated(self, formula: Run) -> Run:
        """Work a function out once for all ways, so that its own cases open no branches."""

        def tabulating(*arguments: Value) -> Value:
            # Branch after branch passes the very same rolls, which are kept so that ids are too.
            if (key := (formula, *map(id, arguments))) not in self._given:
                self._given[key] = self._applied(formula, arguments), arguments
            return self._given[key][0]

        return tabulating

    def _applied(self, formula: Run, arguments: tuple[Value, ...]) -> Value:
        held: list[Unknown] = []
        key = formula, _shape(arguments, held)
        if not held:
            return formula(*arguments)
        known = held[0].known
        if key not in known:
            space = max((each.space for each in held), key=_size)
            known[key] = self._tabulate(formula, arguments, space)
        return known[key]

    def _tabulate(self, formula: Run, arguments: tuple[Value, ...], space: Space) -> "Unknown":
        outer, self.branches = self.branches, Branches(space)
        results: dict[Value, int] = {}
        try:
            for _ in self.branches:
                self.spend(space, 100, 5)
                for value, ways in _parts(formula(*arguments), space):
                    if ways := ways & self.branches.alive:
                        results[value] = results.get(value, 0) | ways
        finally:
            self.branches = outer
        if None in results:
            raise Opaque  # the rules may test for none by identity
        return self.make(space, results)


class Unknown:
    __slots__ = ("known", "maker", "parts", "space", "spread")

    def __init__(self, maker: Unknowns, space: Space, parts: Parts) -> None:
        self.maker, self.space, self.parts = maker, space, parts
        self.spread = {space: parts}
        self.known: dict[tuple[Value, ...], Value] = {}  # its maker keeps those named by id

    def value(self) -> Value:
        branches = self.maker.branches
        return branches.decide(self.spread.get(branches.space) or self.over(branches.space))

    def if_settled(self) -> Value:
        """Its value, if it has only one in this branch; or else itself."""
        alive, space = self.maker.branches.alive, self.maker.branches.space
        for value, ways in self.spread.get(space) or self.over(space):
            if ways & alive:
                return value if ways & alive == alive else self
        return self

    def over(self, space: Space) -> Parts:
        """Its parts, once later dice have made a wider space."""
        if space not in self.spread:
            self.maker.spend(space, len(self.parts), len(self.parts))
            size = self.space.size
            self.spread[space] = tuple([(v, repeated(w, size, space.size)) for v, w in self.parts])
        return self.spread[space]

    def combined(self, how: Operator, other: Value) -> "Unknown":
        key = (how, None, id(other)) if type(other) is Unknown else (how, other)
        if (found := self.known.get(key)) is None:
            maker, results = self.maker, dict[Value, int]()
            space = max(self.space, getattr(other, "space", NO_DICE), key=_size)
            mine, theirs = self.over(space), _parts(other, space)
            maker.spend(space, len(mine) * len(theirs), len(mine) + len(theirs))
            for left, some in mine:
                for right, ways in theirs:
                    if ways := ways & some:
                        result = how(left, right)
                        results[result] = results.get(result, 0) | ways
            found = self.known[key] = maker.make(space, results)
        return found

    def holding(self, how: Operator, other: Value, space: Space) -> int:
        """The ways in which a comparison holds."""
        key = (how, space, None, id(other)) if type(other) is Unknown else (how, space, other)
        if key not in self.known:
            self.known[key] = dict(self.combined(how, other).over(space)).get(True, 0)
        ways: int = self.known[key]
        return ways

    def __index__(self) -> int:
        return operator.index(self.value())

    def __bool__(self) -> bool:
        return bool(self.value())

    def __str__(self) -> str:
        return str(self.value())

    def __neg__(self) -> "Unknown":
        return self.combined(operator.mul, -1)

    def __abs__(self) -> "Unknown":
        return self.combined(_absolute, None)

    def __hash__(self) -> int:
        raise Opaque  # as a key, it would outlive the branch that gives it a meaning


def _parts(value: Value, space: Space) -> Parts:
    return value.over(space) if type(value) is Unknown else ((value, (1 << space.size) - 1),)


def _size(space: Space) -> int:
    return space.size


def _absolute(mine: int, _: None) -> int:
    return abs(mine)


def _define(name: str, how: Operator) -> None:
    def flipped(mine: Value, other: Value) -> Value:
        return how(other, mine)

    def compare(self: Unknown, other: Value) -> Value:
        branches = self.maker.branches
        try:
            ways = self.known[how, branches.space, other] & branches.alive
        except (KeyError, Opaque):
            ways = self.holding(how, other, branches.space) & branches.alive
        return ways != 0 and (ways == branches.alive or branches.split(ways))

    if name in ("eq", "ne", "lt", "le", "gt", "ge"):
        setattr(Unknown, f"__{name}__", compare)
    else:
        setattr(Unknown, f"__{name}__", lambda self, other: self.combined(how, other))
        setattr(Unknown, f"__r{name}__", lambda self, other: self.combined(flipped, other))


for _name in ("add", "sub", "mul", "floordiv", "mod", "eq", "ne", "lt", "le", "gt", "ge"):
    _define(_name, getattr(operator, _name))


def _shape(value: tuple[Value, ...], held: list[Unknown]) -> tuple[Value, ...]:
    """A key for some values, with ids in place of the unknowns, which are added to `held`."""
    shape = []
    for each in value:
        if type(each) is Unknown:
            held.append(each)
            shape.append((None, None, id(each)))
        else:
            shape.append(_shape(each, held) if type(each) is tuple else each)
    return tuple(shape)


class _Unread:
    """A number that nobody is expected to look at. Whoever does sets off a closer reckoning."""

    def _look(self, *_: Value) -> NoReturn:
        raise Opaque

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __abs__ = _look
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __lt__ = __le__ = __gt__ = __ge__ = _look
    __eq__ = __ne__ = __hash__ = __bool__ = __index__ = __str__ = _look


UNREAD = _Unread()


def decided(value: Value) -> Value:
    """With a plain value for each unknown, at any depth."""
    try:
        hash(value)  # the quickest way to find that there is none
    except Opaque:
        if value is UNREAD:
            raise
        return value.value() if type(value) is Unknown else tuple(map(decided, value))
    return value
