"""Puts a verdict, or a rule for the terminal, into another language. It judges nothing."""

from dataclasses import replace

from cadsl.judging.answer import credits
from cadsl.judging.verdict import Verdict
from cadsl.judging.words import Words
from cadsl.language.rulebook import Rulebook
from cadsl.publishing.gettext_files import (
    language_code,
    load_translation,
    require_language,
    search_index,
)
from cadsl.publishing.translated_loader import TranslatedLoader, page_words
from cadsl.publishing.translation import State
from cadsl.search.index import Index
from cadsl.versions.library import Library

REMARKS: dict[State, str] = {
    "stale": "The English of '{rule}' has changed since it was translated, "
    "so the English is shown.",
    "missing": "What is not yet translated of '{rule}' is shown in English.",
}


class Translator:
    def __init__(self, library: Library, language: str) -> None:
        require_language(library, language)
        self._tag = language_code(language).replace("_", "-")
        self.loader = TranslatedLoader(
            library, lambda game: load_translation(library, game, language)
        )

    def rulebook(self, english: Rulebook) -> Rulebook:
        """A verdict that is judged by it is worded in its language."""
        return self.loader.translated(english)

    def page_words(self) -> bytes:
        games = map(self.loader.translation, self.loader.library.games())
        return page_words({self._tag: games}, self._tag)

    def index(self, translated: Rulebook) -> Index:
        return search_index(self.loader.translation(translated.game), translated)

    def notes(self, english: Rulebook, rule: str | None) -> list[str]:
        """Who translated, and what a reader should know of this rule's wording."""
        translated, states = self.loader.translation(english.game).rulebook(english)
        words, remark = Words(translated), REMARKS.get(states.get(rule or "", "translated"))
        return [*credits(words), *([words.say(remark, rule=rule)] if remark else [])]

    def verdict(self, verdict: Verdict, english: Rulebook) -> Verdict:
        """Adds the notes, and translates what a verdict quotes from the rules as they said it."""
        say, answer = Words(self.rulebook(english)).retell, verdict.answer
        notes = self.notes(english, answer.rule)
        return replace(
            verdict,
            answer=answer._replace(rests_on=tuple(dict.fromkeys([*answer.rests_on, *notes]))),
            reason=verdict.reason and say(verdict.reason),
            breaches=tuple(each._replace(reason=say(each.reason)) for each in verdict.breaches),
            notes=(*map(say, verdict.notes), *notes),
        )
