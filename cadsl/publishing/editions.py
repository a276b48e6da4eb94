"""Which rulebooks a site holds, and what each one changed."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cadsl.checking.check import editions_of
from cadsl.comparison.changed_rules import resolve, rule_changes
from cadsl.comparison.results import RuleChange
from cadsl.faults import Place, error, suggest
from cadsl.language.resolution import Game
from cadsl.language.rulebook import Rulebook
from cadsl.versions.compiling import parse_game
from cadsl.versions.loader import Loader


class ChosenRules(NamedTuple):
    """A version of a game, with any overlays."""

    game: str
    version: str
    overlays: tuple[str, ...]

    @classmethod
    def of(cls, rulebook: Rulebook) -> "ChosenRules":
        return cls(rulebook.game, rulebook.version, rulebook.overlays)


class Family:
    """One game's versions and overlays. If a league has `chosen` some, a site has only those."""

    def __init__(self, loader: Loader, game: str) -> None:
        self.name, self._loader = game, loader
        self.parsed: Game = parse_game(game, loader.sources(game, [], Place(game)))
        latest = [ChosenRules(game, each.name, each.overlays) for each in loader.seasons(game)]
        self.default = latest[0] if latest else ChosenRules(game, self.parsed.default(), ())
        self.chosen: list[ChosenRules] = []
        self._changes: dict[str, dict[str, RuleChange]] = {}

    def versions(self) -> list[str]:
        return self.parsed.names(("version",))

    def rule_ids(self) -> set[str]:
        """Of every edition, whether or not the site has it."""
        files = (*self.parsed.base, *self.parsed.editions.values())
        shown = [file for heading, file in files if heading.kind not in ("tactics", "guide")]
        return {item.id for file in shown for item in file.items if item.kind == "rule"}

    def editions(self) -> list[ChosenRules]:
        return self.chosen or self.every_edition()

    def choose(self, names: Collection[str]) -> None:
        """Overlays are laid on the current version, unless they need a later one."""
        ancestry = self.parsed.ancestry(self.default.version, Place("--edition"))
        found = [self.default]
        for each in self.every_edition():
            if (each.version, *each.overlays)[-1] in names:
                needs = each.overlays and self.parsed.editions[each.overlays[0]][0].after
                fits = each.overlays and (not needs or needs.text in ancestry)
                found.append(each._replace(version=self.default.version) if fits else each)
        self.chosen = sorted(dict.fromkeys(found), key=self._order)

    def every_edition(self) -> list[ChosenRules]:
        """Versions from the oldest, then overlays and proposals."""
        found = [ChosenRules(self.name, v, tuple(o)) for v, o in editions_of(self.parsed, set())]
        return sorted(found, key=self._order)

    def _order(self, wanted: ChosenRules) -> tuple[bool, int, str]:
        if wanted.overlays:
            return True, 0, wanted.overlays[-1]
        heading = self.parsed.editions[wanted.version][0]
        return False, len(self.parsed.ancestry(wanted.version, heading.place)), heading.date or ""

    def before(self, wanted: ChosenRules) -> ChosenRules | None:
        """The rules that this one amends."""
        if wanted.overlays:
            return wanted._replace(overlays=wanted.overlays[:-1])
        after = self.parsed.editions[wanted.version][0].after
        return wanted._replace(version=after.text) if after else None

    def changes(self, before: Rulebook, after: Rulebook) -> dict[str, RuleChange]:
        if after.label not in self._changes:
            self._changes[after.label] = self._compare(before, after)
        return self._changes[after.label]

    def _compare(self, before: Rulebook, after: Rulebook) -> dict[str, RuleChange]:
        before = self._loader.beneath(after, before)
        old, new = (resolve(self._loader, book) for book in (before, after))
        found = {change.rule: change for change in rule_changes(before, after, (old, new))}
        for name, rule in after.rules.items():
            # A text also changes when it shows a parameter of another rule, and that one has.
            if name not in found and (was := before.rules[name].text) != rule.text:
                found[name] = RuleChange(
                    name, rule.title, "amended", False, (), was, rule.text, "", ""
                )
        return {name: found[name] for name in after.rules | before.rules if name in found}


def _put_in_force(versions: Sequence[str], families: Collection[Family]) -> None:
    for version in versions:
        having = [family for family in families if version in family.versions()]
        if not having:
            known = [name for family in families for name in family.versions()]
            cause = f"No game of this site has a version called '{version}'."
            hint = suggest(version, known, "A draft or an overlay cannot be current.")
            raise error(Place("--current"), cause, hint)
        for family in having:
            family.default = family.default._replace(version=version)


def choose_editions(
    names: Sequence[str], current: Sequence[str], families: Collection[Family]
) -> None:
    """If the current version is not among those named, the latest of them takes its place."""
    known = [name for family in families for name in family.parsed.editions]
    for name in names:
        if name not in known:
            cause = f"No game of this site has a version, overlay or proposal called '{name}'."
            raise error(Place("--edition"), cause, suggest(name, known))
    for family in families:
        versions = [each for each in family.every_edition() if not each.overlays]
        named = [each for each in versions if each.version in {*names} & {*family.versions()}]
        if named and family.default._replace(overlays=()) not in named:
            family.default = named[-1]
    _put_in_force(current, families)
    for family in families if names else ():
        family.choose(names)
