"""Which rulebooks a site holds, and what each one changed."""

from typing import NamedTuple

from cadsl.checking.check import editions_of
from cadsl.comparison.changed_rules import resolve, rule_changes
from cadsl.comparison.results import RuleChange
from cadsl.faults import Place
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
    """One game's versions and overlays."""

    def __init__(self, loader: Loader, game: str) -> None:
        self.name, self._loader = game, loader
        self.parsed: Game = parse_game(game, loader.sources(game, [], Place(game)))
        latest = next((season.name for season in loader.seasons(game)), None)
        self.default = ChosenRules(game, latest or self.parsed.default(), ())

    def versions(self) -> list[str]:
        return self.parsed.names(("version",))

    def editions(self) -> list[ChosenRules]:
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
        before = self._loader.beneath(after, before)
        old, new = (resolve(self._loader, book) for book in (before, after))
        found = {change.rule: change for change in rule_changes(before, after, (old, new))}
        for name, rule in after.rules.items():
            # A text also changes when it shows a parameter of another rule, and that one has.
            if name not in found and (was := before.rules[name].text) != rule.text:
                found[name] = RuleChange(
                    name, rule.title, "amended", False, (), was, rule.text, "", "", {}
                )
        return {name: found[name] for name in after.rules | before.rules if name in found}
