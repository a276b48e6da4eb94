"""Puts a verdict, or a rule for the terminal, into another language. It judges nothing."""

from dataclasses import replace

from cadsl.judging.answer import answer
from cadsl.judging.verdict import Verdict
from cadsl.judging.words import Words
from cadsl.language.prose import plain
from cadsl.language.rulebook import Rulebook
from cadsl.publishing.translation import State, Translation, require_language
from cadsl.search.index import Index
from cadsl.versions.library import Library

_REMARKS: dict[State, str] = {
    "stale": "The English of '{}' has changed since it was translated, so the English is shown.",
    "missing": "What is not yet translated of '{}' is shown in English.",
}


class Translator:
    def __init__(self, library: Library, language: str) -> None:
        require_language(library, language)
        self.library, self.language = library, language
        self._loaded: dict[str, Translation] = {}

    def _translation(self, game: str) -> Translation:
        if game not in self._loaded:
            self._loaded[game] = Translation.load(self.library, game, self.language)
        return self._loaded[game]

    def rulebook(self, english: Rulebook) -> Rulebook:
        return self._translation(english.game).rulebook(english)[0]

    def index(self, translated: Rulebook) -> Index:
        return self._translation(translated.game).index(translated)

    def sentences(self, game: str) -> dict[str, str]:
        return self._translation(game).patterns()

    def notes(self, english: Rulebook, rule: str | None) -> list[str]:
        """Who translated, and what a reader should know of this rule's wording."""
        translation = self._translation(english.game)
        notes = [f"Translation: {who}." for who in translation.translators]
        state = translation.rulebook(english)[1].get(rule or "", "translated")
        if remark := _REMARKS.get(state):
            notes.append(remark.format(rule))
        return notes

    def verdict(self, verdict: Verdict, english: Rulebook) -> Verdict:
        """The story stays as the rules told it, for `Words` to retell with the players' names."""
        rulebook, sentences = self.rulebook(english), self.sentences(english.game)
        rules, say = rulebook.rules, Words(rulebook, {}, sentences).retell
        credits = self.notes(english, verdict.answer.rule)
        worded = answer(verdict.grounds, rulebook, sentences)
        return replace(
            verdict,
            answer=worded._replace(rests_on=(*worded.rests_on, *credits)),
            reason=verdict.reason and say(verdict.reason),
            citation=verdict.citation and rules[verdict.citation.id],
            breaches=tuple(each._replace(reason=say(each.reason)) for each in verdict.breaches),
            readings=tuple(
                each._replace(text=" ".join(plain(rules[each.rule].readings[each.name]).split()))
                for each in verdict.readings
            ),
            notes=(*map(say, verdict.notes), *credits),
        )
