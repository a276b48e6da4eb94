"""Resolves a version: the base text, with each amendment and overlay applied in turn."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile

from cadsl.faults import Fault, InputError, Place, error, gather, suggest
from cadsl.language.clashes import Clashes
from cadsl.language.nodes import (
    ADDITIVE,
    EXTENSIONS,
    OVERLAYS,
    VERSIONS,
    Heading,
    Item,
    Key,
    Member,
    Node,
    RuleFile,
)
from cadsl.language.rulebook import AIDS, Change

PROSE = (
    "text",
    "also",
    "notation",
    "reading",
    "correction",
    "example",
    "fixture",
    "phrases",
    "wording",
    *AIDS,
)
PRESENTATION = ("statistic", "draw", "timer", "report", "tactic")
_ALLOWED_IN_TACTICS = (
    *PROSE,
    "param",
    "record",
    "region",
    "function",
    "draw",
    "timer",
    "report",
    "tactic",
)


@dataclass
class ResolvedRule:
    """`members` is keyed by kind and name; `authors` says which edition wrote each.

    Further additions under one name, and definitions kept for `previous`, are numbered: `name#2`.
    """

    id: str
    title: str
    chapter: str
    tactics: bool
    place: Place
    members: dict[Key, Member] = field(default_factory=dict)
    authors: dict[Key, str] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)

    def logic(self) -> list[str]:
        ignored = (*PROSE, *PRESENTATION)
        members = [] if self.tactics else self.members.values()
        return sorted(member.logic for member in members if member.kind not in ignored)

    def put(self, member: Member, edition: str) -> None:
        key = member.key(edition)
        if key in self.members:
            numbered = self._numbered(key)
            spare = key[0], f"{key[1]}#{len(numbered) + 2}"
            if member.kind in ADDITIVE:
                key = spare
            elif member.calls_previous():
                old = self.members[key]
                self.members[spare] = old._replace(name=spare[1], logic=f"{spare[1]} {old.logic}")
                self.authors[spare] = self.authors[key]
            else:
                for each in numbered:
                    del self.members[each]
        self.members[key], self.authors[key] = member, edition

    def remove(self, key: Key) -> bool:
        for each in self._numbered(key):
            del self.members[each]
        return self.members.pop(key, None) is not None

    def _numbered(self, key: Key) -> list[Key]:
        keys = ((key[0], f"{key[1]}#{number}") for number in count(2))
        return list(takewhile(self.members.__contains__, keys))


class Game:
    """All of a game's parsed files. A broken amendment stops only the versions that use it."""

    def __init__(self, name: str, files: Iterable[RuleFile]) -> None:
        self.base: list[tuple[Heading, RuleFile]] = []
        self.editions: dict[str, tuple[Heading, RuleFile]] = {}
        self.unnamed: list[Fault] = []
        faults: list[Fault] = []
        games = []
        for file in files:
            if (heading := file.heading) is None:
                self.unnamed += file.faults
            elif heading.kind not in (*VERSIONS, *OVERLAYS):
                faults += file.faults
                self.base.append((heading, file))
                games += [heading] * (heading.kind == "game")
            elif heading.name in self.editions:
                other = self.editions[heading.name][0].place
                cause = f"'{heading.name}' is also declared at {other}."
                faults.append(Fault(heading.place, cause, "Rename one of them."))
            else:
                self.editions[heading.name] = heading, file
        # A file with no heading may be a chapter, and to judge without it would be a guess.
        if faults or self.unnamed:
            raise InputError([*faults, *self.unnamed])
        if len(games) != 1 or games[0].name != name:
            place = games[-1].place if games else Place(name)
            cause = f"The folder '{name}' needs exactly one game, of that name."
            raise error(place, cause, f'Begin its game.cadsl with: game {name} "Title"')
        self.heading = games[0]

    def names(self, kinds: Sequence[str]) -> list[str]:
        return [name for name, (heading, _) in self.editions.items() if heading.kind in kinds]

    def default(self) -> str:
        if self.heading.after is None:
            cause = "This game names no default version."
            raise error(self.heading.place, cause, "Add a line such as: default first-edition")
        return self.find(self.heading.after.text, VERSIONS, self.heading.after.place).name

    def find(self, name: str, kinds: Sequence[str], place: Place) -> Heading:
        if name not in self.names(kinds):
            hint = suggest(name, self.names(kinds))
            if name in self.editions:
                use = "rules" if kinds == OVERLAYS else "with"
                hint = f"It belongs under '{use}:' or --{use}."
            raise error(place, f"{self.heading.title} has no {kinds[0]} called '{name}'.", hint)
        return self.editions[name][0]

    def ancestry(self, version: str, place: Place) -> list[str]:
        """From the base version down to this one."""
        line = [self.find(version, VERSIONS, place)]
        while (after := line[0].after) is not None:
            earlier = self.find(after.text, VERSIONS, after.place)
            if earlier in line:
                cause = "These versions amend each other in a circle."
                raise error(after.place, cause, "Make each amend an earlier one.")
            if line[0].date is None and line[0].kind == "version":
                cause = "A version that amends another needs a date."
                raise error(line[0].place, cause, "Add one, as in: from 2023-03")
            line.insert(0, earlier)
        return [heading.name for heading in line]


class Resolution:
    """The rules in force under one version and its overlays."""

    def __init__(
        self, game: Game, version: str, overlays: Sequence[str], places: Mapping[str, Place]
    ) -> None:
        self.game = game
        self.version = version
        self.overlays = tuple(dict.fromkeys(overlays))
        self.rules: dict[str, ResolvedRule] = {}
        self.chapters: dict[str, Heading] = {}
        self.repealed: list[Change] = []
        self.lapsed: list[str] = []
        self._faults: list[Fault] = []
        self._clashes = Clashes()
        place = places.get("overlay", Place(game.heading.name))
        ancestry = self._ancestry = game.ancestry(version, places.get("version", place))
        written = [name for name in self.overlays if name in game.editions]
        for name in written:
            needs = game.find(name, OVERLAYS, place).after
            if needs is not None and needs.text not in (*ancestry, *self.overlays):
                cause = f"'{name}' builds on {needs.text}, which {version} does not include."
                raise error(place, cause, f"Use {needs.text} or later, or leave '{name}' out.")
        for heading, file in game.base:
            self._apply(heading, file, ancestry[0])
        for name in (*ancestry, *written):
            self._apply(*game.editions[name], name)
        if self._faults:
            raise InputError(self._faults)
        for name in self.overlays:
            if name not in written:
                self._switch_on(name, place)

    def switches(self) -> dict[str, bool]:
        members = [member for rule in self.rules.values() for member in rule.members.values()]
        on = [m.name for m in members if m.kind == "setting" and m.node.parts[1].text == "yes"]
        return {member.name: member.name in on for member in members if member.kind == "switch"}

    def extensions(self) -> list[tuple[ResolvedRule, Member]]:
        """In the order in which they act: the base text's, each season's, then the overlays'.

        Overlays go by name, so the order in which a log lists them makes no difference.
        """
        found = [
            (rule.authors[key], rule, member)
            for rule in self.rules.values()
            for key, member in rule.members.items()
            if member.kind in EXTENSIONS
        ]
        ranks = {name: (self._depth(name), name) for name, _, _ in found}
        base = self._ancestry[0]
        found.sort(key=lambda f: (ranks[f[0]], 0 if f[0] == base else f[2].node.place.line))
        return [(rule, member) for _, rule, member in found]

    def _depth(self, edition: str) -> int:
        if edition in self._ancestry:
            return self._ancestry.index(edition)
        needs = self.game.editions[edition][0].after
        earlier = self.overlays[: self.overlays.index(edition)]
        return (
            self._depth(needs.text) + 1 if needs and needs.text in earlier else len(self._ancestry)
        )

    def hash(self) -> str:
        """Over the logic's tokens, so that mending prose, messages or layout breaks no pin."""
        parts = [
            [name, *logic] for name in sorted(self.rules) if (logic := self.rules[name].logic())
        ]
        # Set-ups and the verbs of a menu run in the order written, so that order is logic too.
        members = [member for rule in self.rules.values() for member in rule.members.values()]
        parts.append([member.name for member in members if member.kind in ("setup", "verb", "die")])
        parts += [[rule.id, member.logic] for rule, member in self.extensions()]
        return hashlib.sha256("\n".join(map("\t".join, parts)).encode()).hexdigest()[:16]

    def lapse_tactics(self, faults: Iterable[Fault]) -> bool:
        """Leave out inherited tactics that an amendment broke: bots must never block a verdict."""
        newest, before = (self.version, *self.overlays)[-1], len(self.lapsed)
        places = [fault.place for fault in faults]
        for rule in self.rules.values():
            for key, member in list(rule.members.items()):
                for_bots = member.kind == "tactic" or (rule.tactics and member.kind not in PROSE)
                if for_bots and rule.authors[key] != newest and any(map(member.holds, places)):
                    del rule.members[key]
                    self.lapsed.append(" ".join(key))
        return len(self.lapsed) > before

    def _apply(self, heading: Heading, file: RuleFile, edition: str) -> None:
        self._faults += file.faults
        amending = heading.kind in (*VERSIONS, *OVERLAYS)
        for item in file.items:
            if amending and (clashes := self._clashes.of(heading, item)):
                gather(self._faults, clashes)
            elif item.kind == "rule":
                self._add(heading, item, edition, amending)
            elif not amending:
                cause = f"Only a version, an overlay or a proposal can {item.kind} a rule."
                self._faults.append(Fault(item.place, cause, "Move this to such a file."))
            elif item.id not in self.rules:
                cause = f"There is no rule '{item.id}' to {item.kind}."
                hint = suggest(item.id, self.rules, "To add a rule, write 'rule' instead.")
                gather(self._faults, [Fault(item.place, cause, hint)])
            elif item.kind == "repeal":
                logic = bool(self.rules.pop(item.id).logic())
                self.repealed.append(Change(item.id, edition, "repealed", item.reason or "", logic))
            else:
                self._write(self.rules[item.id], item, edition, "amended")

    def _add(self, heading: Heading, item: Item, edition: str, amending: bool) -> None:
        if item.id in self.rules:
            cause = f"The rule '{item.id}' is already written at {self.rules[item.id].place}."
            self._faults.append(Fault(item.place, cause, "To change it, write 'amend'."))
            return
        chapter, tactics = heading.title, heading.kind in ("tactics", "guide")
        if amending:
            # A new `pass.backheel` joins the chapter of the other `pass.` rules.
            family = item.id.partition(".")[0]
            kin = [rule for rule in self.rules.values() if rule.id.partition(".")[0] == family]
            chapter, tactics = (kin[0].chapter, kin[0].tactics) if kin else (chapter, False)
        self.chapters.setdefault(chapter, heading)
        rule = ResolvedRule(item.id, item.title or "", chapter, tactics, item.place)
        self.rules[item.id] = rule
        self._write(rule, item, edition, "added" if amending else None)
        if ("text", "") not in rule.members:
            cause = f"The rule '{item.id}' has no text."
            self._faults.append(Fault(item.place, cause, "Say it in words, under 'text:'."))

    def _write(self, rule: ResolvedRule, item: Item, edition: str, change: str | None) -> None:
        before, seen = rule.logic(), set()
        rule.title = item.title or rule.title
        for member in item.members:
            key, place = member.key(edition), member.node.place
            if key in seen and key[0] not in ADDITIVE:
                first = rule.members[key].node.place if key in rule.members else item.place
                cause = f"This rule already has the {' '.join(key).strip()}, at {first}."
                self._faults.append(Fault(place, cause, "Rename or remove one of them."))
            elif member.kind == "drop":
                if not rule.remove(key):
                    cause = f"The rule '{rule.id}' has no {' '.join(key)} to drop."
                    hint = suggest(" ".join(key), map(" ".join, rule.members))
                    gather(self._faults, [Fault(place, cause, hint)])
            elif rule.tactics and member.kind not in _ALLOWED_IN_TACTICS:
                cause = f"Tactics and guides cannot declare a {member.kind}."
                self._faults.append(Fault(place, cause, "Move it to a chapter."))
            else:
                if member.kind == "text":  # it replaces what its forerunners added to the old
                    for earlier in self._built_on(edition):
                        rule.remove(("also", earlier))
                rule.put(member, edition)
            seen.add(key)
        if change:
            logic = rule.logic() != before
            rule.changes.append(Change(rule.id, edition, change, item.reason or "", logic))

    def came_before(self, one: Place, other: Place) -> bool:
        """Whether what is written at one place is part of what the other amends."""
        editions = {heading.place.file: name for name, (heading, _) in self.game.editions.items()}
        if other.file not in editions:
            return False
        return one.file not in editions or editions[one.file] in self._built_on(
            editions[other.file]
        )

    def _built_on(self, edition: str) -> list[str]:
        if edition in self._ancestry:
            return self._ancestry[: self._ancestry.index(edition)]
        needs = self.game.editions[edition][0].after
        return self._ancestry + ([needs.text] if needs else [])

    def _switch_on(self, name: str, place: Place) -> None:
        """A switch named where an overlay could be."""
        owner = next((r for r in self.rules.values() if ("switch", name) in r.members), None)
        if owner is None:
            known = [*self.game.names(OVERLAYS), *self.switches()]
            cause = f"{self.game.heading.title} has no overlay called '{name}'."
            raise error(place, cause, suggest(name, known))
        at = owner.members["switch", name].node.place
        setting = Node("setting", (Node("word", (name,), at), Node("word", ("yes",), at)), at)
        member = Member(setting, name, f"switch {name} = yes", f"switch {name} = yes")
        item = Item("amend", owner.id, None, "This switch is on.", (member,), at)
        self._write(owner, item, name, "amended")
