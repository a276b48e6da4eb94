"""The branches of one call, tried in turn, and the chance of the one in hand."""

from math import lcm
from typing import Any, Generic, TypeVar

from cadsl.comparison.unknowns import Parts, Space, repeated
from cadsl_engine.dice import Die
from cadsl_engine.values import Value

T = TypeVar("T")

# A value with the numerator and denominator of its chance: far quicker than a `Fraction`.
Weighed = tuple[T, int, int]


class Sums(Generic[T], dict[tuple[T, int], int]):
    """Numerators, by value and denominator."""

    def weighed(self) -> list[Weighed[T]]:
        common = lcm(*[under for _, under in self])
        sums: dict[T, int] = {}
        for (value, under), over in self.items():
            sums[value] = sums.get(value, 0) + over * (common // under)
        return [(value, over, common) for value, over in sums.items()]


class Trial:
    """A run repeats the decisions in its `path`, then takes first options and notes the rest.

    `alive` holds the ways of the dice so far that agree with every decision.
    """

    __slots__ = ("alive", "empty", "over", "path", "space", "taken", "under", "unexplored")

    def __init__(self, empty: Space) -> None:
        self.empty = empty
        self.unexplored: list[list[int]] = [[]]

    def start(self) -> None:
        self.path, self.taken, self.space = self.unexplored.pop(), 0, self.empty
        self.alive = self.over = self.under = 1

    @property
    def fresh(self) -> bool:
        """Whether no earlier run came this way."""
        return self.taken == len(self.path)

    def count(self, sums: Sums[T], found: list[Weighed[T]]) -> None:
        """Add what this branch leads to, by its own chance."""
        space = self.space
        mine, whole = self.over * space.weight(self.alive), self.under * space.total
        for value, over, under in found:
            key = value, whole * under
            sums[key] = sums.get(key, 0) + mine * over

    def weigh(self, options: list[Weighed[T]]) -> T:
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

    def cast(self, die: Die) -> tuple[Any, Any]:
        """Add a die to the ways, and give its face and its number."""
        size = self.space.size
        self.space, face, number = self.space.with_die(die)
        self.alive = repeated(self.alive, size, self.space.size)
        return face, number

    def _pick(self, options: int) -> int:
        path, taken = self.path, self.taken
        self.taken = taken + 1
        if taken < len(path):
            return path[taken]
        for other in range(1, options):
            self.unexplored.append([*path, other])
        path.append(0)
        return 0
