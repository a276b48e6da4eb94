"""One rulebook as its templates see it. Its paths are from its own folder."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from unicodedata import normalize

import networkx
from markupsafe import Markup

from cadsl.comparison.results import RuleChange
from cadsl.language.rulebook import Block, Rule
from cadsl.publishing.disputed import DisputedPoint, disputed_points, sources
from cadsl.publishing.figures import Image
from cadsl.publishing.league_pages import LeaguePage
from cadsl.publishing.markup import link_targets, markdown, plain_text
from cadsl.publishing.material import Material, illustrated
from cadsl.publishing.translation import Translation
from cadsl.publishing.urls import edition_folder, rule_page, slug


class Chapter(NamedTuple):
    number: int
    title: str
    text: str
    path: str
    rules: list[Rule]


class Aid(NamedTuple):
    title: str
    anchor: str
    content: Any


class Page(NamedTuple):
    path: str
    template: str
    values: Mapping[str, Any] = {}


class Book:
    """`changes` are from the book `before` it, and in English."""

    def __init__(
        self, material: Material, translation: Translation, league: Sequence[LeaguePage]
    ) -> None:
        self.material, self.translation, self.league = material, translation, league
        self.english = material.rulebook
        self.rulebook, self.states = translation.rulebook(self.english)
        self.rules = self.rulebook.rules
        self.folder = edition_folder(self.english)
        names = (self.english.version, *self.english.overlays)
        self.edition = self.english.editions[names[-1]]
        self.title = " + ".join(translation.label(self.english.editions[n].title) for n in names)
        self.short_title = translation.label(self.edition.title)
        self.kinds = {self.english.editions[name].kind for name in names}
        self.about = translation.text(f"edition {self.edition.name}", self.edition.text)
        self.credits = translation.text("game text", self.english.text)
        self.before: Book | None = None
        self.changes: dict[str, RuleChange] = {}
        self.chapters = self._chapters()
        self.chapter_of = {rule.id: each for each in self.chapters for rule in each.rules}
        self.numbers = {
            rule.id: f"{chapter.number}.{number}"
            for chapter in self.chapters
            for number, rule in enumerate(chapter.rules, 1)
        }
        self.glossary = sorted(self._aids("define"), key=lambda aid: sort_key(aid.title))
        self.quick, self.sequences, self.odds = map(self._aids, ("quick", "sequence", "odds"))
        self.with_readings = [rule for rule in self.rules.values() if rule.readings]
        self.with_switches = [rule for rule in self.rules.values() if rule.switches]
        self.with_corrections = [rule for rule in self.rules.values() if rule.corrections]
        self.sources = sources(self.english)

    @property
    def plain(self) -> "Book":
        """Its version, with no overlays."""
        return self.before.plain if self.before and self.english.overlays else self

    def disputed(self, rule: Rule) -> list[DisputedPoint]:
        return disputed_points(self.english, rule, self.plain.english)

    def examples_elsewhere(self, rule: str) -> bool:
        return not illustrated(self.english, rule) and bool(self.plain.material.figures.get(rule))

    @property
    def cover(self) -> Image:
        """Of the examples whose picture is wide, the one with most going on for its size."""
        figures = [figure for each in self.material.figures.values() for figure in each]
        wide = [each for each in figures if 1.2 < each.image.width / each.image.height < 2]
        busiest = max(wide, key=lambda each: each.liveliness / each.image.height, default=None)
        return busiest.image if busiest else self.material.board

    @property
    def blurb(self) -> str:
        """The first sentence of what the game says of itself."""
        return re.split(r"(?<=\S\S\.) ", plain_text(self.credits))[0]

    def _chapters(self) -> list[Chapter]:
        words, taken = self.translation, set[str]()
        return [
            Chapter(
                number,
                words.label(title),
                words.text(f"chapter {title}", text),
                f"chapters/{slug(title, taken)}.html",
                [rule for rule in self.rules.values() if rule.chapter == title],
            )
            for number, (title, text) in enumerate(self.english.chapters.items(), 1)
        ]

    def _aids(self, kind: str) -> list[Aid]:
        def content(aid: Block, read: Any) -> Any:
            return self.translation.block(aid, self.english) if kind == "define" else read

        taken = {"main", "contents"}
        return [
            Aid(self.translation.label(aid.name), slug(aid.name, taken), content(aid, read))
            for aid, read in self.material.aids
            if aid.kind == kind and read
        ]

    @cached_property
    def pages(self) -> dict[str, Page]:
        return {page.path: page for page in self._pages()}

    def _pages(self) -> Iterator[Page]:
        optional = {
            "quick-guide": self.quick or self.sequences,
            "glossary": self.glossary,
            "odds": self.odds or self.plain.odds,
            "readings": self.with_readings,
            "sources": self.with_switches,
            "corrections": self.with_corrections,
            "changes": self.before,
        }
        for name in (
            "index",
            "board",
            "search",
            *(n for n, content in optional.items() if content),
        ):
            yield Page(f"{name}.html", name)
        for chapter in self.chapters:
            yield Page(chapter.path, "chapter", {"chapter": chapter})
        for rule in self.rules.values():
            yield Page(rule_page(rule.id), "rule", {"rule": rule})
        for repeal in self.english.repealed:
            if repeal.rule not in self.rules:
                yield Page(rule_page(repeal.rule), "repealed", {"repeal": repeal})
        for page in self.league:
            yield Page(page.path, "league", {"own": page})

    def prose(self, text: str, up: str) -> Markup:
        """`up` leads from the page to the book's folder. A link to what it lacks is plain words."""
        return markdown(text, lambda target: self._address(target, up), 3)

    def league_prose(self, page: LeaguePage) -> Markup:
        def resolve(target: str) -> str | None:
            return page.links.get(target) or self._address(target, "../")

        return markdown(page.text, resolve, anchored=True)

    def _address(self, rule: str, up: str) -> str | None:
        return up + rule_page(rule) if rule_page(rule) in self.pages else None

    @cached_property
    def _graph(self) -> "networkx.DiGraph[str]":
        """An edge leads from a rule to each that its prose links to or its logic calls on."""
        graph: networkx.DiGraph[str] = networkx.DiGraph()
        graph.add_nodes_from(self.rules)
        for name, rule in self.rules.items():
            texts = (rule.text, *rule.readings.values())
            linked = [target for text in texts for target in link_targets(text)]
            graph.add_edges_from((name, to) for to in (*linked, *rule.uses) if to != name)
        return graph

    def uses(self, rule: Rule) -> list[Rule]:
        return [each for name, each in self.rules.items() if name in self._graph.succ[rule.id]]

    def used_by(self, rule: Rule) -> list[Rule]:
        return [self.rules[name] for name in self._graph.predecessors(rule.id)]

    def title_of(self, rule: str) -> str:
        """One that was repealed has the title that it last had."""
        if rule in self.rules:
            return self.rules[rule].title
        return self.before.title_of(rule) if self.before else rule

    def changed_titles(self) -> list[str]:
        return [self.title_of(name) for name in self.changes]

    def index(self) -> list[Rule]:
        return sorted(self.rules.values(), key=lambda rule: sort_key(rule.title))

    def search_entries(self) -> list[tuple[str, str, str, str, str]]:
        """For each thing to find: its path, its title, its id, where it stands, and its text."""
        entries = []
        for name, rule in self.rules.items():
            text = " ".join(map(plain_text, (rule.text, *rule.readings.values())))
            where = f"{self.numbers[name]} \u00b7 {self.chapter_of[name].title}"
            entries.append((rule_page(name), rule.title, name, where, text))
        for aid in self.glossary:
            entries.append(
                (f"glossary.html#{aid.anchor}", aid.title, "", "", plain_text(aid.content))
            )
        entries += [(p.path, p.title, "", "", plain_text(p.text)) for p in self.league]
        return entries


def sort_key(title: str) -> str:
    """With accents after their letters, and the same on every machine."""
    return normalize("NFKD", title).casefold()
