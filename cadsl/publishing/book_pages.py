"""The pages of one rulebook, and which of them an overlay leaves as its version has them."""

from collections.abc import Iterator

from cadsl.language.rulebook import Rule
from cadsl.publishing.book import Book, Page
from cadsl.publishing.urls import rule_page


def pages_of(book: Book) -> Iterator[Page]:
    for name, shows in _single_pages(book).items():
        if shows:
            yield Page(f"{name}.html", name, shows)
    for chapter in book.chapters:
        shows = [_shown_of(book, rule) for rule in chapter.rules]
        yield Page(chapter.path, "chapter", shows, {"chapter": chapter})
    for rule in book.rules.values():
        odds = [aid for aid in book.odds or book.plain.odds if aid.content.rule == rule.id]
        changed_odds = any(aid not in book.plain.odds for aid in odds)
        yield Page(
            rule_page(rule.id), "rule", (_shown_of(book, rule), changed_odds), {"rule": rule}
        )
    for repeal in book.english.repealed:
        if repeal.rule not in book.rules:
            yield Page(rule_page(repeal.rule), "repealed", repeal, {"repeal": repeal})
    for page in book.league:
        yield Page(page.path, "league", page.text, {"own": page})


def _single_pages(book: Book) -> dict[str, object]:
    """A page with nothing to show is left out."""
    quick = [(name, book.rules[name].text) for aid in book.quick for name in aid.content]
    terms = [(name, rule.text) for name, rule in book.sequence_terms.values()]
    on = book.english.program.switches
    return {
        "index": book.folder,
        "changes": book.before and book.folder,
        "board": book.material.board,
        "search": True,
        "how-to-play": book.lessons or book.plain.lessons,
        "quick-guide": [*quick, *book.sequences, *terms],
        "glossary": book.glossary,
        "odds": book.odds or book.plain.odds,
        "readings": [rule.readings for rule in book.with_readings],
        "sources": [(on[n], s) for rule in book.with_switches for n, s in rule.switches.items()],
        "corrections": [rule.corrections for rule in book.with_corrections],
    }


def _shown_of(book: Book, rule: Rule) -> object:
    return rule.id, rule.text, rule.readings, rule.notation, rule.switches, rule.changes
