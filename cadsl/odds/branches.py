"""The branches of one piece of play, tried in turn, and the chance of the one in hand."""

from collections.abc import Iterable, Iterator, Sequence
from math import gcd
from typing import TypeVar

from cadsl_engine.dice import Die
from cadsl_engine.values import Value

T = TypeVar("T")

MAX_KEPT = 2**18  # bits, over the sets of ways whose weights one space remembers

# A value with the numerator and denominator of its chance: far quicker than a `Fraction`.
Weighed = tuple[T, int, int]

# Each value that something can have, with the ways of the dice that give it: one bit for each way.
Parts = tuple[tuple[Value, int], ...]


class TooManyOutcomes(Exception):
    """The rolls to come can fall in more ways than we are willing to try. It says which limit."""


class _Weights(dict[int, int]):
    """The weight of each set of ways, kept since the rules draw the same lines again and again."""

    __slots__ = ("room", "ways")

    def __init__(self, size: int, ways: dict[int, int]) -> None:
        self.room, self.ways = MAX_KEPT // size, ways

    def __missing__(self, some: int) -> int:
        found = sum([weight * (ways & some).bit_count() for weight, ways in self.ways.items()])
        if len(self) < self.room:
            self[some] = found
        return found


class Space:
    """The ways in which some dice can fall. `ways` gives those that have each weight."""

    __slots__ = ("size", "total", "weights")

    def __init__(self, size: int, total: int, ways: dict[int, int]) -> None:
        self.size, self.total, self.weights = size, total, _Weights(size, ways)


NO_DICE = Space(1, 1, {1: 1})


class Sums(dict[T, int]):
    """The chance of each value, as a numerator over `under`."""

    under = 1

    def add(self, found: Iterable[tuple[T, int]], over: int, under: int) -> None:
        """Add these numerators, each times `over / under`."""
        if self.under != under:
            over *= self.admit(under)
        for value, share in found:
            self[value] = self.get(value, 0) + share * over

    def admit(self, under: int) -> int:
        """Make the denominator a multiple of this one, and say which."""
        if not self:
            self.under = under
        elif self.under % under:
            more = under // gcd(under, self.under)
            self.under *= more
            for value, over in self.items():
                self[value] = over * more
        return self.under // under

    def weighed(self) -> list[Weighed[T]]:
        return [(value, over, self.under) for value, over in self.items()]


class Branches:
    """Each turn of a loop over it goes to a branch that an earlier turn noted, and notes others.

    `alive` holds the ways of the dice that lead to this branch, and `over / under` is the chance
    of all that was weighed. `ahead` holds the options that it has still to repeat, the next last.
    They are its `path`, which leads from `root`: wherever its owner goes back to for a new turn.
    """

    __slots__ = ("ahead", "alive", "over", "path", "root", "space", "under", "unexplored")

    def __init__(self, space: Space = NO_DICE) -> None:
        self.unexplored: list[tuple[Value, tuple[Value, ...], Space, int, int, int]] = []
        self.root: Value = None
        self.path: tuple[Value, ...] = ()
        self.ahead: list[Value] = []
        self.space, self.alive, self.over, self.under = space, (1 << space.size) - 1, 1, 1

    def __iter__(self) -> Iterator[None]:
        yield
        while self.turn():
            yield

    def turn(self) -> bool:
        """Go to the next branch, if there is one."""
        if not self.unexplored:
            return False
        self.root, self.path, self.space, self.alive, self.over, self.under = self.unexplored.pop()
        if self.path or self.ahead:
            self.ahead = [*self.path[::-1]]
        return True

    def count(self, sums: Sums[T], value: T) -> None:
        """Add what this branch leads to."""
        over, under = self.over * self.space.weights[self.alive], self.under * self.space.total
        if sums.under != under:
            over *= sums.admit(under)
        sums[value] = sums.get(value, 0) + over

    def count_all(self, sums: Sums[T], found: Iterable[tuple[T, int]], under: int) -> None:
        """Likewise, if it leads to several things with these numerators."""
        space = self.space
        sums.add(found, self.over * space.weights[self.alive], self.under * space.total * under)

    def weigh(self, options: Sequence[Weighed[T]]) -> T:
        value: T
        if self.ahead:
            value = self.ahead.pop()
            return value
        for value, over, under in options[:0:-1]:
            chance = self.over * over, self.under * under
            self.unexplored.append(
                (self.root, (*self.path, value), self.space, self.alive, *chance)
            )
        value, over, under = options[0]
        self.path += (value,)
        self.over *= over
        self.under *= under
        return value

    def decide(self, parts: Parts) -> Value:
        """Go on with the largest part, so that the turns to come know the most about their dice."""
        alive, found, most = self.alive, None, 0
        for value, ways in parts:
            if ways := ways & alive:
                if ways == alive:
                    return value
                if ways.bit_count() > most.bit_count():
                    found, most, ways = value, ways, most
                if ways:
                    later = self.root, self.path, self.space, ways, self.over, self.under
                    self.unexplored.append(later)
        self.alive = most
        return found

    def split(self, ways: int) -> bool:
        """As `decide`, between some of the ways that are alive and the rest."""
        rest = self.alive ^ ways
        if taken := ways.bit_count() >= rest.bit_count():
            ways, rest = rest, ways
        self.unexplored.append((self.root, self.path, self.space, ways, self.over, self.under))
        self.alive = rest
        return taken

    def widen(self, space: Space) -> None:
        self.alive, self.space = repeated(self.alive, self.space.size, space.size), space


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
