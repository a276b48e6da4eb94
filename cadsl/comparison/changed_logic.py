"""Where two versions' logic differs, as routines to watch while a match runs.

Play that enters none of them, from the same state, goes the same way under both versions.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from types import CodeType
from typing import NamedTuple

from cadsl.comparison.topics import side_facts
from cadsl.language import extensions
from cadsl.language.nodes import EXTENSIONS, Key
from cadsl.language.resolution import PRESENTATION, PROSE, Resolution
from cadsl.language.rulebook import Rulebook
from cadsl.language.symbols import Symbols
from cadsl.odds.reckoner import reckoned
from cadsl_engine.builds import keeping
from cadsl_engine.dice import Die
from cadsl_engine.match import Match
from cadsl_engine.observer import Observer, Run
from cadsl_engine.program import Program
from cadsl_engine.questions import Roll

_CALLED = ("function", "condition", "procedure")  # they share the kind `call` in a key
_PART = "part"  # the kind of an addition, a reaction, a switch's setting or a `previous`
_BUILT_IN = ("param", "choice", "record", "region", "switch", _PART)  # to whatever mentions them
_CARRIERS = (*_BUILT_IN, "event", "state")  # those two are mentioned only for `on` and `until`
_PLAIN_TEXT = re.compile(r'"[^"{]*"')
_REQUIRED = re.compile(r"\brequire\b(.*)")
_NAME = re.compile(r"\.?[A-Za-z][\w-]*(?:\.[\w-]+)*")


class _Declaration(NamedTuple):
    rule: str
    kind: str
    logic: str
    words: frozenset[str]
    routine: str | None  # its compiled name, if it has one
    required: frozenset[str]  # the words of its `require` clauses


class Declarations(dict[Key, _Declaration]):
    """A version's logic. `mentions` errs towards too much: a name counts wherever it stands."""

    def __init__(self, rulebook: Rulebook, resolution: Resolution) -> None:
        self.rulebook, self.program, symbols = rulebook, rulebook.program, Symbols(resolution)
        extensions.link(symbols)
        compiled = {routine.node.place: routine for routine in symbols.all_routines()}
        parts: dict[Key, set[Key]] = {}  # what belongs to each declaration, though written apart
        keys = {}
        for rule in resolution.rules.values():
            for (kind, name), member in () if rule.tactics else rule.members.items():
                if kind in (*PROSE, *PRESENTATION):
                    continue
                key = "call" if kind in _CALLED else kind, name
                if kind in (*EXTENSIONS, "setting") or "#" in name:
                    whole = {"on": "event", "setting": "switch"}.get(kind, key[0])
                    key, name = (_PART, f"{rule.id} {kind} {name}"), name.partition("#")[0]
                    kinds = ["call", "verb", "choice", "param"] if whole in EXTENSIONS else [whole]
                    for target in [("param", f"{rule.id}.{name}"), *((k, name) for k in kinds)]:
                        parts.setdefault(target, set()).add(key)
                elif kind in ("param", "officials"):
                    key = kind, f"{rule.id}.{name}"
                elif kind == "state" and (until := member.node.parts[4]):
                    for event in until.parts:
                        parts.setdefault(("event", event.text), set()).add(key)
                words = _NAME.findall(_PLAIN_TEXT.sub("", member.logic).replace(" . ", "."))
                routine = compiled.get(member.node.place)
                identifier, keys[member.node.place] = routine.identifier if routine else None, key
                clauses = _REQUIRED.findall(re.sub(r'"[^"\n]*"|#.*', "", member.source))
                tests = " ".join(each.partition(" else")[0] for each in clauses)
                required = frozenset(re.findall(rf"{_NAME.pattern}|[0-9]+|[<>=!]+", tests))
                found = frozenset(words), identifier, required
                self[key] = _Declaration(rule.id, kind, member.logic, *found)
        self._parts = parts
        self.mentions = {k: self.named(k, self[k].words) | parts.get(k, set()) for k in self}
        # Of verbs that are written alike the first takes a line; and additions act in turn.
        self.order = [("verb", name) for name in self.program.verbs]
        self.order += [
            keys[m.node.place] for _, m in resolution.extensions() if m.node.place in keys
        ]

    def named(self, key: Key, words: frozenset[str]) -> set[Key]:
        """What these words can mean, in this declaration."""
        found: set[Key] = set()
        for path in (word.split(".") for word in words):
            found |= {(kind, path[0]) for kind in ("call", "region", "choice", "record", "switch")}
            found |= {("event", path[0])} & self._parts.keys() if key[0] != "state" else set()
            found.add(("param", f"{self[key].rule}.{path[0]}"))
            found |= {("param", ".".join(path[:end])) for end in range(2, len(path) + 1)}
        return (found & self.keys()) - {key}

    def users(self, used: set[Key], through: tuple[str, ...]) -> set[Key]:
        """All that mentions one of `used`, directly or by way of these kinds of declaration."""
        found: set[Key] = set()
        while (
            new := {k for k, names in self.mentions.items() if not names.isdisjoint(used)} - found
        ):
            found |= new
            used = {key for key in new if key[0] in through or self[key].kind in through}
        return found


class ChangedRoutine(NamedTuple):
    """One that acts differently, and the rules whose changes make it so."""

    key: Key
    rules: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ChangedLogic:
    """One version's side of the difference. Routines go by their compiled names."""

    routines: dict[str, ChangedRoutine]
    words: frozenset[str]  # of the verbs that differ
    dice: dict[str, tuple[str, ...]]  # those that fall differently, and the rules to blame
    near: frozenset[str]  # routines that stand in a changed one's rule, or use its result
    rules: frozenset[str]  # those in which changed routines stand
    at_start: tuple[str, ...]  # changed rules that act on the opening position

    def concerns(self, roll: Roll) -> bool:
        """Whether to reckon chances from before this roll. A miss only fixes one more die."""
        return roll.routine in self.near or roll.rule in self.rules or roll.die.name in self.dice

    def watched(self, program: Program) -> frozenset[str]:
        """The same for every observer of a comparison, so that one build serves them all."""
        facts = [program.facts[name].run for name in side_facts(program).values()]
        return reckoned(program).union(self.routines, facts)

    def joined(self, other: "ChangedLogic") -> "ChangedLogic":
        return ChangedLogic(
            self.routines | other.routines,
            self.words | other.words,
            self.dice | other.dice,
            self.near | other.near,
            self.rules | other.rules,
            self.at_start + other.at_start,
        )


class Watcher(Observer):
    """Puts a wrapper round each changed routine."""

    writes_state = False

    def __init__(
        self, program: Program, changed: ChangedLogic, wrap: Callable[[Run, ChangedRoutine], Run]
    ) -> None:
        self.changed, self.wrap, self.routines = changed.routines, wrap, changed.watched(program)

    def call(self, routine: str, run: Run) -> Run:
        return self.wrap(run, self.changed[routine]) if routine in self.changed else run


class BuildUpdater:
    """Gives a watched match a quicker build once one is due. Each change empties its regions."""

    def __init__(self, match: Match, changed: ChangedLogic) -> None:
        self._match, self._watched = match, changed.watched(match.program)
        self._build: CodeType | None = None

    def update(self) -> None:
        if (build := keeping(self._match.program, self._watched)) is not self._build:
            self._build = build
            self._match.observe(self._match.observer)


def edits(own: Declarations, other: Declarations) -> list[Key]:
    """The declarations that are not written alike in both."""
    return [
        k for k in own | other if k not in own or k not in other or own[k].logic != other[k].logic
    ]


def changed_logic(own: Declarations, other: Declarations) -> ChangedLogic:
    """The difference, as `own` meets it."""
    both = own | other
    edited = edits(own, other)
    orders = ([key for key in each.order if key in own and key in other] for each in (own, other))
    edited += [key for key, twin in zip(*orders, strict=True) if key != twin and key not in edited]
    blame = {key: [both[key].rule] for key in edited}
    dice, marked = _dice(own.program.dice, other.program.dice)
    for version in (own, other):
        for cause in edited:
            for key in sorted(_affected(version, cause)):
                blame.setdefault(key, []).append(both[cause].rule)
        for reader in _face_readers(version) if marked else ():
            for key in (reader, *_affected(version, reader)) if reader[0] == _PART else (reader,):
                blame.setdefault(key, []).extend(marked)
    for key in own:
        # The same words can name another rule's parameter once a routine has moved.
        if key in other and key not in blame and own.mentions[key] != other.mentions[key]:
            blame[key] = [own[key].rule]
    changed = {key for key in blame if key[0] in ("call", "phase", "verb")}
    rules = frozenset(both[key].rule for key in changed)
    near = changed | own.users(changed, ("function", "condition", _PART))
    verbs = [each.program.verbs for each in (own, other)]
    at_start = [
        rule
        for key, causes in blame.items()
        if any(
            kind in ("setup", "header", "state")
            for version in (own, other)
            for kind, _ in (key, *version.users({key}, (*_CALLED, _PART, "event")))
        )
        for rule in causes
    ]
    return ChangedLogic(
        routines={
            each.routine: ChangedRoutine(key, tuple(dict.fromkeys(blame[key])))
            for key, each in own.items()
            if key in changed and each.routine
        },
        words=frozenset(v.word for each in verbs for n, v in each.items() if ("verb", n) in blame),
        dice=dice,
        near=frozenset(
            each.routine
            for key, each in own.items()
            if each.routine
            and (key in near or (each.rule in rules and each.words & {"roll", "check"}))
        ),
        rules=rules,
        at_start=tuple(dict.fromkeys(at_start)),
    )


def chances_by_value(die: Die) -> dict[int, Fraction]:
    weights: Counter[int] = Counter()
    for face, weight in die.weights.items():
        weights[die.values[face]] += weight
    return {value: Fraction(weight, weights.total()) for value, weight in weights.items()}


def _affected(version: Declarations, edited: Key) -> set[Key]:
    """Declarations that read the same, but act differently because of an edit."""
    reached: set[Key] = set()
    if edited[0] in _CARRIERS:
        reached = version.users({edited}, _CARRIERS)
    elif edited[0] in ("board", "sides", "officials"):
        reached = {key for key in version if key[0] == "phase"}
    elif edited[0] == "piece":
        reached = {key for key, each in version.items() if "carries" in each.words}
    # A region remembers its cells, so what it calls is not seen to run again.
    called = {key for key in (edited, *reached) if key[0] == "call"}
    regions = {key for key in version.users(called, ("function", _PART)) if key[0] == "region"}
    return reached | version.users(regions, _CARRIERS)


def _dice(
    mine: dict[str, Die], theirs: dict[str, Die]
) -> tuple[dict[str, tuple[str, ...]], list[str]]:
    """The dice that fall differently; and the rules of those that only bear other marks.

    Other marks for the same values matter only to a routine that looks at a roll's face.
    """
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


def _face_readers(version: Declarations) -> list[Key]:
    """What looks at a roll's face, or puts a roll by for a later incident to look at."""
    holders = {key for key, each in version.items() if key[0] == "record" and "Roll" in each.words}
    types = {"Roll", *(name for _, name in holders | version.users(holders, ("record",)))}
    stores = {
        k[1] for k, each in version.items() if k[0] in ("state", "phase") and types & each.words
    }
    return [
        key
        for key, each in version.items()
        if any(word.endswith(".face") or word.rpartition(".")[2] in stores for word in each.words)
    ]
