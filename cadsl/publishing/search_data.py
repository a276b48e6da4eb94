"""What a rulebook's search page is given."""

from collections.abc import Iterator
from typing import Any

from cadsl.publishing.book import Book
from cadsl.publishing.gettext_files import search_index
from cadsl.publishing.markup import plain_text, script_json
from cadsl.publishing.urls import rule_page
from cadsl.search.index import sentences_in


def search_script(book: Book) -> bytes:
    """A script, as a page that is opened from disk may not fetch data."""
    vocabulary, documents, rarity, weights, phrases = search_index(book.translation, book.rulebook)
    # Lists of pairs, since an object would put the keys that are numbers first.
    data = {
        "stems": [*vocabulary.stems.items()],
        "endings": vocabulary.endings,
        "synonyms": [*vocabulary.synonyms.items()],
        "rarity": [*rarity.items()],
        "weights": [*weights.items()],
        "phrases": phrases,
        "documents": [
            {
                "id": each.id,
                "title": each.title,
                "sentences": each.sentences,
                "path": rule_page(each.id),
                "where": f"{book.numbers[each.id]} \u00b7 {book.chapter_of[each.id].title}",
            }
            for each in documents
        ],
        "pages": [*_other_pages(book)],
    }
    return f"const searchIndex = {script_json(data)};\n".encode()


def _other_pages(book: Book) -> Iterator[dict[str, Any]]:
    """A glossary entry is found by its title alone, and a league's page by its text too."""
    pages = [(f"glossary.html#{a.anchor}", a.title, a.content, False) for a in book.glossary]
    pages += [(page.path, page.title, page.text, True) for page in book.league]
    for path, title, text, searched in pages:
        sentences = sentences_in(plain_text(text))
        yield {"path": path, "title": title, "sentences": sentences, "searched": searched}
