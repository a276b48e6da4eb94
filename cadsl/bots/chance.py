"""Seeded chance that is the same on every machine and in every version of Python."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import TypeVar

from cadsl_engine.dice import Die

T = TypeVar("T")


class Chance:
    """Of Python's generator, only `random()` is promised never to change, so all rests on it."""

    def __init__(self, seed: str) -> None:
        self.fraction = Random(seed).random
        self._faces: dict[str, list[str]] = {}

    def below(self, limit: int) -> int:
        return int(self.fraction() * limit) if limit > 0 else 0

    def face(self, die: Die) -> str:
        """In order of value, so that one draw gives like results on unlike dice."""
        if (faces := self._faces.get(die.name)) is None:
            ranked = sorted(die.values, key=die.values.__getitem__)
            faces = self._faces[die.name] = [f for f in ranked for _ in range(die.weights[f])]
        return faces[self.below(len(faces))]

    def shuffled(self, items: Iterable[T]) -> Iterator[T]:
        """Shuffles as it goes, since the first few are usually enough."""
        left = list(items)
        while left:
            index = self.below(len(left))
            left[index], left[-1] = left[-1], left[index]
            yield left.pop()
