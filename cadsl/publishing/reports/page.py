"""What every kind of report comes to, and how it cites a rule."""

from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from cadsl.language.rulebook import Rule, Rulebook
from cadsl.publishing.editions import ChosenRules
from cadsl.publishing.markup import markdown
from cadsl.publishing.urls import rule_url, rulebook_url


class Listing(NamedTuple):
    """What a list of matches says of one, beside its title, which has a match's score."""

    date: str = ""
    round: str = ""
    headline: str = ""
    is_match: bool = False
    rule: str = ""  # the title of the one that decided it
    rule_path: str = ""  # from the top of the site, if that has the rule


class Report(NamedTuple):
    """A site that holds it must also hold the rulebooks that it `cites`."""

    title: str
    summary: str
    html: str
    cites: tuple[ChosenRules, ...]
    listing: Listing = Listing()


class Citations:
    """Links to one rulebook's rules: in the site at `root`, or else to copies on the page."""

    def __init__(self, rulebook: Rulebook, root: str | None, prefix: str = "rule") -> None:
        self.rulebook, self.root, self.prefix = rulebook, root, prefix
        self._cited: set[str] = set()

    @property
    def cites(self) -> tuple[ChosenRules, ...]:
        return () if self.root is None else (ChosenRules.of(self.rulebook),)

    @property
    def home(self) -> str | None:
        return None if self.root is None else self.root + rulebook_url(self.rulebook)

    def address(self, rule: str) -> str | None:
        if rule not in self.rulebook.rules:
            return None
        if self.root is not None:
            return self.root + rule_url(self.rulebook, rule)
        self._cited.add(rule)
        return f"#{self.prefix}-{quote(rule)}"

    def link(self, rule: str) -> Markup:
        address = self.address(rule)
        if address is None:
            return Markup.escape(rule)
        title = self.rulebook.rules[rule].title
        return Markup('<a class="cite" href="{}">{}</a>').format(address, title)

    def prose(self, text: str) -> Markup:
        """The rules that it links to are cited too."""
        return markdown(text, self.address, top=4)

    def copies(self) -> list[tuple[Rule, Markup]]:
        """The rules cited so far. Their own links lead only to each other."""
        return [
            (rule, markdown(rule.text, lambda to: self.address(to) if to in self._cited else None))
            for rule in self.rulebook.rules.values()
            if rule.id in self._cited
        ]
