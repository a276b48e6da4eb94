"""All the rulebooks of one game, which link to one another, and the pages of each."""

from collections.abc import Mapping, Sequence
from datetime import date
from fractions import Fraction
from typing import Any

from babel.dates import format_date

from cadsl.publishing.book import Book
from cadsl.publishing.editions import ChosenRules, Family
from cadsl.publishing.highlight import highlight
from cadsl.publishing.league_pages import read_league
from cadsl.publishing.markup import plain_text, script_json
from cadsl.publishing.material import Material
from cadsl.publishing.templating import render, wording
from cadsl.publishing.translation import ENGLISH, Translation
from cadsl.publishing.urls import root_from
from cadsl.publishing.word_diff import word_diff
from cadsl.versions.library import Library


class GameBooks:
    """`listed` are the books that the switcher offers; others are there for a match's sake."""

    def __init__(
        self,
        library: Library,
        family: Family,
        materials: Sequence[Material],
        translation: Translation,
        site_words: Mapping[str, str],
    ) -> None:
        self.game, self.translation = family.name, translation
        self._site_words = {**site_words}
        ids = {rule for material in materials for rule in material.rulebook.rules}
        league, files = read_league(library, self.game, ids)
        self.attached = {f"{self.game}/{path}": content for path, content in files.items()}
        self.books = {ChosenRules.of(m.rulebook): Book(m, translation, league) for m in materials}
        for wanted, book in self.books.items():
            if earlier := family.before(wanted):
                book.before = self.books[earlier]
                book.changes = family.changes(book.before.english, book.english)
        self.current = self.books[family.default]
        self.title = self.current.english.title
        self.listed = [self.books[wanted] for wanted in family.editions()]
        self.reports: dict[str, str] = {}  # for a proposal, the path of its report

    def of_kind(self, kind: str) -> list[Book]:
        """Versions come newest first."""
        books = [book for book in self.listed if book.edition.kind == kind]
        return books[::-1] if kind == "version" else books

    def named(self, edition: str) -> Book | None:
        return next((book for book in self.listed if book.edition.name == edition), None)

    def history(self, rule: str, book: Book) -> list[Book]:
        """The books that changed a rule: earlier ones, this one, and any that came after."""
        books = self.listed if book in self.listed else [*self.listed, book]
        return [each for each in books if rule in each.changes]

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
        return render(
            f"rulebook/{template}.html",
            root=root_from(address),
            language=self.translation.language.replace("_", "-"),
            _=wording(self._site_words),
            label=self.translation.label,
            shelf=self,
            highlight=highlight,
            percent=_percent,
            plain_text=plain_text,
            word_diff=word_diff,
            **values,
        ).encode()

    def files_of(self, wanted: ChosenRules) -> dict[str, bytes]:
        book = self.books[wanted]
        files = {
            book.folder + path: self.render(
                template, book.folder + path, book=book, path=path, up=root_from(path), **values
            )
            for path, template, values in book.pages.values()
        }
        # A script, as a page that is opened from disk may not fetch data.
        index = f"const searchEntries = {script_json(book.search_entries())};\n"
        return files | {f"{book.folder}search.js": index.encode()}


def _percent(chance: Fraction) -> str:
    """Only what is impossible shows as 0, and only what is certain as 100."""
    whole = int(chance * 100 + Fraction(1, 2))
    return "<1" if chance and not whole else ">99" if chance < 1 and whole == 100 else str(whole)
