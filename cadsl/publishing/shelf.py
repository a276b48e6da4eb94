"""All the rulebooks of one game in one language, which link to one another, and their pages."""

from collections.abc import Iterator, Sequence
from datetime import date
from fractions import Fraction
from typing import Any

from babel.dates import format_date

from cadsl.publishing.board_links import example_link
from cadsl.publishing.book import Book
from cadsl.publishing.book_pages import pages_of
from cadsl.publishing.editions import ChosenRules, Family
from cadsl.publishing.highlight import highlight
from cadsl.publishing.languages import Language
from cadsl.publishing.league_pages import read_league
from cadsl.publishing.markup import plain_text
from cadsl.publishing.material import Material
from cadsl.publishing.search_data import search_script
from cadsl.publishing.sections import Section
from cadsl.publishing.templating import render, wording
from cadsl.publishing.translation import ENGLISH
from cadsl.publishing.urls import root_from
from cadsl.publishing.word_diff import word_diff
from cadsl.versions.library import Library


class GameBooks:
    """`listed` are the books that the switcher offers; others are there for a match's sake.

    A language below the top has only the rulebooks in play, and links to the top for the rest.
    """

    def __init__(
        self,
        library: Library,
        family: Family,
        materials: Sequence[Material],
        language: Language,
        languages: Sequence[Language],
        sections: Sequence[Section],
        has_board: bool = False,
    ) -> None:
        self.has_board = has_board
        self.game, self.language, self.languages = family.name, language, languages
        self.translation, self.at_top = language.translations[self.game], not language.folder
        materials = [each for each in materials if each.rulebook.game == self.game]
        league, self._attached = read_league(library, self.game, family.rule_ids())
        self._in_play = family.chosen or [family.default]
        self.books: dict[ChosenRules, Book] = {}
        for each in materials:
            folder = language.folder if each.wanted.rules in self._in_play else ""
            self.books[each.wanted.rules] = Book(each, self.translation, league, folder, pages_of)
        for wanted, book in self.books.items():
            if earlier := family.before(wanted):
                book.before = self.books[earlier]
                book.changes = family.changes(book.before.english, book.english)
        self.written = [
            wanted
            for wanted, book in self.books.items()
            if book.published and (self.at_top or wanted in self._in_play)
        ]
        self.current = self.books[family.default]
        self.title = self.current.english.title
        self.listed = [self.books[wanted] for wanted in family.editions()]
        versions = [each for each in family.every_edition() if not each.overlays]
        self._lineage = [
            *(self.books[each] for each in versions if each in self.books),
            *self.listed,
        ]
        self.reports = {  # for a proposal, the path of its report
            edition: path
            for section in sections
            for (game, edition), path in section.about.items()
            if game == self.game
        }

    def of_kind(self, kind: str) -> list[Book]:
        """Versions come newest first."""
        books = [book for book in self.listed if book.edition.kind == kind]
        return books[::-1] if kind == "version" else books

    def offered(self, kind: str, book: Book, path: str) -> list[Book]:
        """What the switcher lists: every version, and the overlays that have this page too."""
        listed = self.of_kind(kind)
        return [each for each in listed if each.whole or each is book or path in each.own_pages]

    def named(self, edition: str) -> Book | None:
        return next((book for book in self.listed if book.edition.name == edition), None)

    def history(self, rule: str, book: Book) -> list[Book]:
        """The books that changed a rule: earlier ones, this one, and any that came after."""
        return [each for each in dict.fromkeys([*self._lineage, book]) if rule in each.changes]

    def when(self, written: str) -> str:
        """A version's date in the reader's language. It may have no day."""
        language = self.translation.language
        locale = "en_GB" if language == ENGLISH else language
        year, month, *day = map(int, written.split("-"))
        try:
            moment = date(year, month, *(day or [1]))
        except ValueError:
            return written
        return format_date(moment, "long" if day else "LLLL y", locale)

    def render(self, template: str, address: str, /, **values: Any) -> bytes:
        """`address` is from the language's own folder."""
        root = root_from(self.language.folder + address)
        return render(
            f"rulebook/{template}.html",
            root=root,
            home=root + self.language.folder,
            language=self.language.tag,
            direction=self.language.direction,
            translated=self._translated(address, values.get("book")),
            _=wording(self.language.words),
            label=self.translation.label,
            shelf=self,
            has_board=self.has_board,
            example_link=example_link,
            highlight=highlight,
            percent=_percent,
            plain_text=plain_text,
            word_diff=word_diff,
            **values,
        ).encode()

    def _translated(self, address: str, book: Book | None) -> list[tuple[Language, str]]:
        """This page in each language that its game has, or else the list of the game's versions."""
        in_play = book is None or book.material.wanted.rules in self._in_play
        return [
            (
                each,
                each.folder
                + (address if in_play or not each.folder else f"{self.game}/index.html"),
            )
            for each in self.languages
            if self.game in each.translations or address == "index.html"
        ]

    def shared_files(self) -> dict[str, bytes]:
        """Those that belong to no one rulebook."""
        files = {"index.html": self.render("game", f"{self.game}/index.html"), **self._attached}
        return {f"{self.language.folder}{self.game}/{path}": each for path, each in files.items()}

    def files_of(self, wanted: ChosenRules) -> dict[str, bytes]:
        book, files = self.books[wanted], {}
        for path, template, _, values in book.pages.values():
            address = book.folder.removeprefix(self.language.folder) + path
            if path in book.own_pages:
                files[path] = self.render(
                    template, address, book=book, path=path, up=root_from(path), **values
                )
            else:
                target = root_from(address) + book.plain.folder + path
                files[path] = render(
                    "rulebook/redirect.html", target=target, to=book.plain
                ).encode()
        if book.whole:
            files["search.js"] = search_script(book)
        return {book.folder + path: content for path, content in files.items()}

    def notes(self) -> Iterator[str]:
        """What the site's builder should know."""
        for book in self.books.values():
            for aid in book.material.left_out:
                label = book.english.label
                yield f'{aid.place}: "{aid.name}" does not fit {label}, and was left out of it.'
        states = [each for name in self.written for each in self.books[name].states.items()]
        if stale := sorted({rule for rule, state in states if state == "stale"}):
            yield f"{self.title}: the English changed after translation in {', '.join(stale)}."


def _percent(chance: Fraction) -> str:
    """Only what is impossible shows as 0, and only what is certain as 100."""
    whole = int(chance * 100 + Fraction(1, 2))
    return "<1" if chance and not whole else ">99" if chance < 1 and whole == 100 else str(whole)
