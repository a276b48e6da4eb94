"""A version's logic, declaration by declaration, with the names that each one mentions."""

import re
from typing import NamedTuple

from cadsl.language.resolution import PRESENTATION, PROSE, Resolution
from cadsl.language.rulebook import Rulebook
from cadsl.language.symbols import Symbols
from cadsl.versions.loader import Loader, parse_game

# A kind of declaration and its name. Kinds that are called alike share the kind `call`.
Key = tuple[str, str]

CALL = "call"
_CALLED = ("function", "condition", "procedure")
_PLAIN_TEXT = re.compile(r'"[^"{]*"')
_NAME = re.compile(r"\.?[A-Za-z][\w-]*(?:\.[\w-]+)*")


class Declaration(NamedTuple):
    """`identifier` names its compiled routine, if it has one; `gives` is that one's type."""

    rule: str
    kind: str
    logic: str
    words: tuple[str, ...]
    identifier: str | None
    gives: str | None

    def rolls(self) -> int:
        return self.words.count("roll") + self.words.count("check")

    def forces_a_roll(self) -> bool:
        return self.rolls() > self.words.count("declined") + self.words.count("wanted")


class Outline(NamedTuple):
    """`mentions` errs towards too much: a name counts wherever it stands."""

    rulebook: Rulebook
    declarations: dict[Key, Declaration]
    mentions: dict[Key, frozenset[Key]]

    def users(self, used: set[Key], through: tuple[str, ...]) -> set[Key]:
        """All that mentions one of `used`, directly or by way of these kinds of declaration."""
        found: set[Key] = set()
        while new := {k for k, names in self.mentions.items() if names & used} - found:
            found |= new
            used = {key for key in new if self.declarations[key].kind in through}
        return found


def resolve(loader: Loader, rulebook: Rulebook) -> Resolution:
    """The rules that a rulebook was compiled from."""
    game = parse_game(rulebook.game, loader.sources_in(rulebook.game, rulebook.revision))
    resolution = Resolution(game, rulebook.version, rulebook.overlays, {})
    for rule in resolution.rules.values():
        for key in [key for key in rule.members if " ".join(key) in rulebook.lapsed]:
            if rule.tactics or key[0] == "tactic":
                del rule.members[key]
    return resolution


def outline_of(loader: Loader, rulebook: Rulebook) -> Outline:
    symbols = Symbols(resolve(loader, rulebook))
    compiled = {routine.node.place: routine for routine in symbols.all_routines()}
    declarations: dict[Key, Declaration] = {}
    for rule in symbols.resolution.rules.values():
        for member in () if rule.tactics else rule.members.values():
            if member.kind in (*PROSE, *PRESENTATION):
                continue
            own = member.kind in ("param", "officials")
            name = f"{rule.id}.{member.name}" if own else member.name
            routine = compiled.get(member.node.place)
            words = _NAME.findall(_PLAIN_TEXT.sub("", member.logic).replace(" . ", "."))
            declarations[CALL if member.kind in _CALLED else member.kind, name] = Declaration(
                rule.id,
                member.kind,
                member.logic,
                tuple(words),
                routine.identifier if routine else None,
                routine.result.kind if routine else None,
            )
    mentions = {key: _mentions(each, declarations) - {key} for key, each in declarations.items()}
    return Outline(rulebook, declarations, mentions)


def _mentions(declaration: Declaration, known: dict[Key, Declaration]) -> frozenset[Key]:
    found: set[Key] = set()
    for word in set(declaration.words):
        parts = word.split(".")
        found |= {(kind, parts[0]) for kind in (CALL, "region", "choice", "record")}
        found.add(("param", f"{declaration.rule}.{parts[0]}"))
        found |= {("param", ".".join(parts[:end])) for end in range(2, len(parts) + 1)}
    return frozenset(found & known.keys())
