"""One rulebook as its templates see it. Its paths are from its own folder."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple
from unicodedata import normalize

import networkx
from markupsafe import Markup

from cadsl.checking.aids import PROSE_AIDS
from cadsl.comparison.results import RuleChange
from cadsl.judging.words import Words
from cadsl.language.rulebook import Block, Rule
from cadsl.publishing.contents import Chapter, chapters
from cadsl.publishing.disputed import DisputedPoint, disputed_points, sources
from cadsl.publishing.figures import Figure, Image
from cadsl.publishing.league_pages import LeaguePage
from cadsl.publishing.markup import link_targets, markdown, plain_text
from cadsl.publishing.material import Material, illustrated
from cadsl.publishing.stories import Storyteller
from cadsl.publishing.translation import Translation, context_of
from cadsl.publishing.urls import edition_folder, rule_page, slug


class Aid(NamedTuple):
    title: str
    anchor: str
    content: Any


class Lesson(NamedTuple):
    title: str
    anchor: str
    text: str
    figures: list[Figure]


class Page(NamedTuple):
    """Two books' pages at one path say the same if what they `show` is equal."""

    path: str
    template: str
    shows: object
    values: Mapping[str, Any] = {}


class Book:
    """`changes` are from the book `before` it, and in English."""

    def __init__(
        self,
        material: Material,
        translation: Translation,
        league: Sequence[LeaguePage],
        folder: str,
        pages_of: Callable[["Book"], Iterable[Page]],
    ) -> None:
        """`folder` is its language's."""
        self._pages_of = pages_of
        _, self.published, self.whole = material.wanted
        self.material, self.translation, self.league = material, translation, league
        self.english = material.rulebook
        self.rulebook, self.states = translation.rulebook(self.english)
        self.translated = [*self.states.values()].count("translated")
        self.folder = folder + edition_folder(self.english)
        names = (self.english.version, *self.english.overlays)
        self.edition = self.english.editions[names[-1]]
        self.title = " + ".join(translation.label(self.english.editions[n].title) for n in names)
        self.short_title = translation.label(self.edition.title)
        self.kinds = {self.english.editions[name].kind for name in names}
        self.about = translation.text(f"edition {self.edition.name}", self.edition.text)
        self.credits = translation.text("game text", self.english.text)
        self.teller = Storyteller(Words(self.rulebook, {}, translation.patterns()))
        self.before: Book | None = None
        self.changes: dict[str, RuleChange] = {}
        parts = [(aid.title, aid.content) for aid in self._aids("part")]
        self.chapters = chapters(self.rulebook, parts, translation)
        self.rules = {rule.id: rule for chapter in self.chapters for rule in chapter.rules}
        self.chapter_of = {rule.id: each for each in self.chapters for rule in each.rules}
        self.numbers = {
            rule.id: f"{chapter.number}.{number}"
            for chapter in self.chapters
            for number, rule in enumerate(chapter.rules, 1)
        }
        self.glossary = sorted(self._aids("define"), key=lambda aid: sort_key(aid.title))
        self.quick, self.sequences, self.odds = map(self._aids, ("quick", "sequence", "odds"))
        self.lessons, self.sequence_terms = self._lessons(), self._sequence_terms()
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

    def all_disputed(self) -> list[tuple[Rule, DisputedPoint]]:
        return [(rule, point) for rule in self.with_switches for point in self.disputed(rule)]

    def examples(self, rule: str) -> list[Figure]:
        return self.material.figures.get((rule, ""), [])

    def examples_against(self, switch: str) -> list[Figure]:
        """Those of a disputed point's other side."""
        figures = self.material.figures.items()
        return [figure for (_, name), each in figures if name == switch for figure in each]

    def examples_elsewhere(self, rule: str) -> bool:
        return not illustrated(self.english, rule) and bool(self.plain.examples(rule))

    @cached_property
    def fully_translated(self) -> bool:
        aids = [aid for aid, _ in self.material.aids if aid.kind in PROSE_AIDS]
        states = [self.translation.state(context_of(aid), aid.text) for aid in aids]
        return {*states, *self.states.values()} <= {"translated"}

    @property
    def cover(self) -> Image:
        """Of the examples whose picture is wide, the one with most going on for its size."""
        figures = [figure for rule in self.rules for figure in self.examples(rule)]
        figures = [each for each in figures if each.is_pictured]
        wide = [each for each in figures if 1.2 < each.image.width / each.image.height < 2]
        busiest = max(wide, key=lambda each: each.liveliness / each.image.height, default=None)
        return busiest.image if busiest else self.material.board

    @property
    def blurb(self) -> str:
        """The first sentence of what the game says of itself."""
        return re.split(r"(?<=\S\S\.) ", plain_text(self.credits))[0]

    @property
    def parts(self) -> list[tuple[str, list[Chapter]]]:
        return [(part, [*each]) for part, each in groupby(self.chapters, lambda c: c.part)]

    def _lessons(self) -> list[Lesson]:
        """Each picture belongs to the lesson above it."""
        lessons, written = [Lesson("", "", "", [])], iter(self._aids("lesson"))
        for aid, read in self.material.aids:
            if aid.kind == "lesson" and read:
                lessons.append(Lesson(*next(written), []))
            elif aid.kind == "picture":
                lessons[-1].figures.append(read)
        return [lesson for lesson in lessons if lesson.title or lesson.figures]

    def _sequence_terms(self) -> dict[str, tuple[str, Rule]]:
        """For each choice in a table, its name and the rule that explains it."""
        return {
            choice: (self.translation.label(name) or self.rules[rule].title, self.rules[rule])
            for aid in self.sequences
            for choice, (name, rule) in aid.content.terms.items()
        }

    def _aids(self, kind: str) -> list[Aid]:
        def content(aid: Block, read: Any) -> Any:
            return self.translation.block(aid, self.english) if kind in PROSE_AIDS else read

        taken = {"main", "contents"}
        return [
            Aid(self.translation.label(aid.name), slug(aid.name, taken), content(aid, read))
            for aid, read in self.material.aids
            if aid.kind == kind and read
        ]

    @cached_property
    def pages(self) -> dict[str, Page]:
        return {page.path: page for page in self._pages_of(self)}

    @cached_property
    def own_pages(self) -> dict[str, Page]:
        """Those that are written out. The others lead to its version's."""
        theirs = {} if self.whole else self.plain.pages
        return {
            path: page
            for path, page in self.pages.items()
            if path not in theirs or theirs[path].shows != page.shows
        }

    def nearest(self, path: str) -> str:
        """From the top of the site: this page if it has one of its own, or else its first."""
        return self.folder + (path if path in self.own_pages else "index.html")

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


def sort_key(title: str) -> str:
    """With accents after their letters, and the same on every machine."""
    return normalize("NFKD", title).casefold()
