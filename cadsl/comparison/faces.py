"""What a recorded face would have been on another version's die."""

from fractions import Fraction

from cadsl.comparison.footprint import chances_by_value
from cadsl_engine.dice import Die

Spread = list[tuple[str, Fraction]]

CERTAIN = Fraction(1)

_CARRIED: dict[tuple[object, ...], Spread | None] = {}


def fresh(die: Die) -> Spread:
    faces = sum(die.weights.values())
    return [(face, Fraction(weight, faces)) for face, weight in die.weights.items()]


def carried(face: str, rolled: Die, wanted: Die) -> Spread | None:
    """The faces of `wanted` that this one stands for, or None if it says nothing about that die.

    The value is kept, and the face too as far as its chances allow: a marked 6 is a 6 on a plain
    die, and a plain 6 is either of the sixes on a die that has two.
    """
    if rolled.values == wanted.values and rolled.weights == wanted.weights:
        return [(face, CERTAIN)]
    key = face, _sides(rolled), _sides(wanted)
    if key not in _CARRIED:
        _CARRIED[key] = _carried(face, rolled, wanted)
    return _CARRIED[key]


def _sides(die: Die) -> tuple[object, ...]:
    return *die.values.items(), *die.weights.values()


def _carried(face: str, rolled: Die, wanted: Die) -> Spread | None:
    if chances_by_value(rolled) != chances_by_value(wanted):
        return None
    value = rolled.values[face]
    had = {each: chance for each, chance in fresh(rolled) if rolled.values[each] == value}
    has = {each: chance for each, chance in fresh(wanted) if wanted.values[each] == value}
    kept = min(CERTAIN, has.get(face, Fraction(0)) / had[face])
    spare = {each: has[each] - had.get(each, 0) for each in has if has[each] > had.get(each, 0)}
    moved = [(each, (1 - kept) * share / sum(spare.values())) for each, share in spare.items()]
    return [(each, chance) for each, chance in [(face, kept), *moved] if chance]


def merged(spread: Spread, needed: tuple[str, ...] | None) -> Spread:
    """A check falls two ways at most, so one face stands for all that are like it."""
    groups = ([each for each in spread if (each[0] in (needed or ())) == made] for made in (1, 0))
    return [(group[0][0], sum((c for _, c in group), Fraction(0))) for group in groups if group]
