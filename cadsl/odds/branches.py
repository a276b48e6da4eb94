"""The branches of one piece of play, tried in turn, and the chance of the one in hand."""

from collections.abc import Iterator, Sequence
from math import lcm
from typing import TypeVar

from cadsl_engine.dice import Die
from cadsl_engine.values import Value

T = TypeVar("T")

# A value with the numerator and denominator of its chance: far quicker than a `Fraction`.
Weighed = tuple[T, int, int]

# Each value that something can have, with the ways of the dice that give it: one bit for each way.
Parts = tuple[tuple[Value, int], ...]


class TooManyOutcomes(Exception):
    """The rolls to come can fall in more ways than we are willing to try. It says which limit."""


class Space:
    """The ways in which some dice can fall. `weights` gives those that have each weight."""

    __slots__ = ("size", "total", "weights")

    def __init__(self, size: int, total: int, weights: dict[int, int]) -> None:
        self.size, self.total, self.weights = size, total, tuple(weights.items())


NO_DICE = Space(1, 1, {1: 1})


class Sums(dict[tuple[T, int], int]):
    """Numerators, by value and denominator."""

    def weighed(self) -> list[Weighed[T]]:
        common = lcm(*[under for _, under in self])
        sums: dict[T, int] = {}
        for (value, under), over in self.items():
            sums[value] = sums.get(value, 0) + over * (common // under)
        return [(value, over, common) for value, over in sums.items()]


class Branches:
    """Each turn of a loop over it repeats some decisions, then takes first options, noting others.

    `alive` holds the ways of the dice so far that agree with every decision.
    """

    __slots__ = ("alive", "first", "over", "path", "space", "taken", "under", "unexplored")

    def __init__(self, first: Space = NO_DICE) -> None:
        self.first = first
        self.unexplored: list[list[int]] = [[]]

    def __iter__(self) -> Iterator[None]:
        while self.unexplored:
            self.path, self.taken, self.space = self.unexplored.pop(), 0, self.first
            self.alive, self.over, self.under = (1 << self.first.size) - 1, 1, 1
            yield

    @property
    def fresh(self) -> bool:
        """Whether no earlier turn came this way."""
        return self.taken == len(self.path)

    def count(self, sums: Sums[T], found: Sequence[Weighed[T]]) -> None:
        """Add what this branch leads to, by its own chance."""
        mine, whole = 0, self.under * self.space.total
        for weight, ways in self.space.weights:
            mine += self.over * weight * (ways & self.alive).bit_count()
        for value, over, under in found:
            key = value, whole * under
            sums[key] = sums.get(key, 0) + mine * over

    def weigh(self, options: Sequence[Weighed[T]]) -> T:
        value, over, under = options[self._pick(len(options))]
        self.over *= over
        self.under *= under
        return value

    def decide(self, space: Space, parts: Parts) -> Value:
        alive, options = self.alive, []
        for value, ways in parts:
            if space is not self.space:
                ways = repeated(ways, space.size, self.space.size)
            if ways := ways & alive:
                if ways == alive:
                    return value
                options.append((value, ways))
        value, self.alive = options[self._pick(len(options))]
        return value

    def widen(self, space: Space) -> None:
        self.alive, self.space = repeated(self.alive, self.space.size, space.size), space

    def _pick(self, options: int) -> int:
        path, taken = self.path, self.taken
        self.taken = taken + 1
        if taken < len(path):
            return path[taken]
        for other in range(options - 1, 0, -1):
            self.unexplored.append([*path, other])
        path.append(0)
        return 0


def repeated(ways: int, size: int, whole: int) -> int:
    """The same ways, once more dice have raised their number from `size` to `whole`."""
    while size < whole:
        ways |= ways << size
        size *= 2
    return ways & (1 << whole) - 1


def faces_of(die: Die) -> list[Weighed[str]]:
    whole = sum(die.weights.values())
    return [(face, weight, whole) for face, weight in die.weights.items()]


def two_ways(faces: Sequence[Weighed[str]], needed: Sequence[str]) -> list[Weighed[str]]:
    """A check is only made or failed, so one face stands for all that are like it."""
    groups = ([each for each in faces if (each[0] in needed) == made] for made in (True, False))
    return [(g[0][0], sum([over for _, over, _ in g]), g[0][2]) for g in groups if g]
