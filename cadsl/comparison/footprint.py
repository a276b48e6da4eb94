"""Where two versions' logic differs, as routines to watch while a match runs.

Play that enters none of them, from the same state, goes the same way under both versions.
"""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from cadsl.comparison.outline import CALL, Key, Outline
from cadsl_engine.dice import Die

_IN_PLAY = (CALL, "phase", "verb")
_FIXED = ("param", "choice", "record", "region")  # built into whatever mentions them
_EVERYWHERE = ("board", "sides", "officials")
_AT_THE_START = ("setup", "header", "state")


class Watched(NamedTuple):
    """A routine that acts differently, and the rules whose changes make it so."""

    key: Key
    rules: tuple[str, ...]


class Footprint(NamedTuple):
    """One version's side of the difference. Routines go by their compiled names."""

    routines: dict[str, Watched]
    words: frozenset[str]  # of the verbs that differ
    dice: dict[str, tuple[str, ...]]  # those that fall differently, and the rules to blame
    rollers: frozenset[str]  # routines whose rolls a changed one may well judge
    homes: frozenset[str]  # the rules in which changed routines stand
    at_start: tuple[str, ...]  # changed rules that act on the opening position

    def concerns(self, rule: str, die: Die, roller: str) -> bool:
        """Whether to reckon chances from before this roll. A miss only fixes one more die."""
        return roller in self.rollers or rule in self.homes or die.name in self.dice

    def joined(self, other: "Footprint") -> "Footprint":
        return Footprint(
            self.routines | other.routines,
            self.words | other.words,
            self.dice | other.dice,
            self.rollers | other.rollers,
            self.homes | other.homes,
            self.at_start + other.at_start,
        )


def footprint(own: Outline, other: Outline) -> Footprint:
    """The difference, as `own` meets it."""
    both = own.declarations | other.declarations
    edited = [key for key in both if _logic(own, key) != _logic(other, key)]
    blame = {key: [both[key].rule] for key in edited}
    dice, marked = _dice(own, other)
    for outline in (own, other):
        for key, rule in _knock_on(outline, edited, {key: both[key].rule for key in edited}):
            blame.setdefault(key, []).append(rule)
        for key in _face_readers(outline) if marked else ():
            blame.setdefault(key, []).extend(marked)
    for key, declaration in own.declarations.items():
        # The same words can name another rule's parameter once a routine has moved.
        moved = key in other.mentions and own.mentions[key] != other.mentions[key]
        if moved and key not in blame:
            blame[key] = [declaration.rule]
    for name in _reordered(own, other):
        blame.setdefault(("verb", name), []).append(both["verb", name].rule)
    changed = {key for key in blame if key[0] in _IN_PLAY}
    homes = frozenset(both[key].rule for key in changed)
    near = changed | own.users(changed, ("function", "condition"))
    verbs = [each.rulebook.program.verbs for each in (own, other)]
    return Footprint(
        routines={
            declaration.identifier: Watched(key, tuple(dict.fromkeys(blame[key])))
            for key, declaration in own.declarations.items()
            if key in changed and declaration.identifier
        },
        words=frozenset(v.word for each in verbs for n, v in each.items() if ("verb", n) in blame),
        dice=dice,
        rollers=frozenset(
            each.identifier
            for key, each in own.declarations.items()
            if each.identifier and each.rolls() and (key in near or each.rule in homes)
        ),
        homes=homes,
        at_start=_at_start(own, other, blame),
    )


def chances_by_value(die: Die) -> dict[int, Fraction]:
    weights: Counter[int] = Counter()
    for face, weight in die.weights.items():
        weights[die.values[face]] += weight
    return {value: Fraction(weight, weights.total()) for value, weight in weights.items()}


def _logic(outline: Outline, key: Key) -> str | None:
    return outline.declarations[key].logic if key in outline.declarations else None


def _knock_on(outline: Outline, edited: list[Key], rules: dict[Key, str]) -> list[tuple[Key, str]]:
    """Declarations that read the same but act differently, each with a rule that is the cause."""
    found: list[tuple[Key, str]] = []
    declarations = outline.declarations
    for key in edited:
        reached: set[Key] = set()
        if key[0] in _FIXED:
            reached = outline.users({key}, _FIXED)
        elif key[0] in _EVERYWHERE:
            reached = {each for each in declarations if each[0] == "phase"}
        elif key[0] == "piece":
            reached = {each for each, it in declarations.items() if "carries" in it.words}
        # A region remembers its cells, so what it calls is not seen to run again.
        called = {each for each in (key, *reached) if each[0] == CALL}
        regions = {each for each in outline.users(called, ("function",)) if each[0] == "region"}
        reached |= outline.users(regions, _FIXED)
        found += [(each, rules[key]) for each in sorted(reached)]
    return found


def _dice(own: Outline, other: Outline) -> tuple[dict[str, tuple[str, ...]], list[str]]:
    """The dice that fall differently; and the rules of those that only bear other marks.

    Other marks for the same values matter only to a routine that looks at a roll's face.
    """
    mine, theirs = own.rulebook.program.dice, other.rulebook.program.dice
    unlike: dict[str, tuple[str, ...]] = {}
    marked: list[str] = []
    usual = next(iter(theirs.values()), None)
    for number, (name, die) in enumerate(mine.items()):
        for twin in (theirs.get(name, usual), *[usual] * (number == 0)):
            if twin is None or (twin.values, twin.weights) == (die.values, die.weights):
                continue
            if chances_by_value(twin) != chances_by_value(die):
                unlike[name] = tuple(dict.fromkeys([twin.rule, die.rule]))
            else:
                marked.append(twin.rule)
    return unlike, marked


def _face_readers(outline: Outline) -> list[Key]:
    """What looks at a roll's face, or puts a roll by for a later incident to look at."""
    declared = outline.declarations
    holders = {key for key, each in declared.items() if key[0] == "record" and "Roll" in each.words}
    types = {"Roll", *(name for _, name in holders | outline.users(holders, ("record",)))}
    stores = {
        name
        for (kind, name), each in declared.items()
        if kind in ("state", "phase") and types.intersection(each.words)
    }
    return [
        key
        for key, each in declared.items()
        if any(word.endswith(".face") or word.rpartition(".")[2] in stores for word in each.words)
    ]


def _reordered(own: Outline, other: Outline) -> list[str]:
    """Of verbs that are written alike the first takes a line, so their order is logic too."""
    mine, theirs = own.rulebook.program.verbs, other.rulebook.program.verbs
    orders = [name for name in mine if name in theirs], [name for name in theirs if name in mine]
    return [name for name, twin in zip(*orders, strict=True) if name != twin]


def _at_start(own: Outline, other: Outline, blame: dict[Key, list[str]]) -> tuple[str, ...]:
    rules = []
    for key, causes in blame.items():
        users = own.users({key}, ("function", "condition", "procedure"))
        users |= other.users({key}, ("function", "condition", "procedure"))
        if any(kind in _AT_THE_START for kind, _ in (key, *users)):
            rules += causes
    return tuple(dict.fromkeys(rules))
