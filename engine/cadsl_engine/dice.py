"""Dice. The engine never rolls one: it only knows their faces."""

from typing import NamedTuple


class Die(NamedTuple):
    """`values` maps each face to what it counts, and `weights` to how often the die bears it."""

    name: str
    rule: str
    values: dict[str, int]
    weights: dict[str, int]

    def __hash__(self) -> int:
        return hash(self.name)
