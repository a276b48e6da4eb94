"""Turns text into the terms that are searched. site/rulebook/ranking.js does the same."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import combining, normalize

from rapidfuzz import process
from rapidfuzz.distance import OSA

_UNSPACED = "\u3040-\u9fff"  # scripts in which each character is searched as a word
_WORD = re.compile(rf"[{_UNSPACED}]|[0-9]+|[^\W\d_{_UNSPACED}]{{2,}}")
MAX_PHRASE = 4
MAX_ENDING = 5


def words_in(text: str) -> list[str]:
    """A lone letter is what an apostrophe left behind, or means nothing."""
    return _WORD.findall(normalize("NFKC", text).lower())


def folded(word: str) -> str:
    return "".join(letter for letter in normalize("NFD", word) if not combining(letter))


class Vocabulary(NamedTuple):
    """Stems are worked out when the index is made, so that a browser needs no stemmer.

    `stems` has each word of the rules, the commonest first. `endings` are what the stemmer took
    off them. `synonyms` maps a phrase of stems to the stems that stand for it, if any do.
    """

    stems: dict[str, str]
    endings: list[str]
    synonyms: dict[str, list[str]]

    def stems_in(self, text: str) -> list[str]:
        return [stem for word in words_in(text) for stem in self._stems_of(folded(word))]

    def terms_in(self, text: str) -> list[str]:
        stems, terms = self.stems_in(text), []
        while stems:
            sizes = range(min(MAX_PHRASE, len(stems)), 0, -1)
            size = next((n for n in sizes if " ".join(stems[:n]) in self.synonyms), 1)
            terms += self.synonyms.get(" ".join(stems[:size]), stems[:1])
            del stems[:size]
        return terms

    def _stems_of(self, word: str) -> list[str]:
        guesses = ([word],) if word in self.stems else self._guesses(word)
        meant = next((each for each in guesses if all(w in self.stems for w in each)), [])
        return [self.stems[each] for each in meant] or [word]

    def _guesses(self, word: str) -> Iterator[list[str]]:
        """Another ending, a small slip, two words run together, a larger slip, half a word."""
        for at in range(len(word) - 1, max(2, len(word) - MAX_ENDING - 1), -1):
            if word[at:] in self.endings:
                yield from ([word[:at]], [word[:at] + "e"])
                yield from [[word[: at - 1]]] * (word[at - 1] == word[at - 2])
        yield from self._near(word, 1 if len(word) > 4 else 0)
        yield from ([word[:at], word[at:]] for at in range(3, len(word) - 1))
        yield from self._near(word, 2 if len(word) > 7 else 0)
        yield from ([known] for known in self.stems if len(word) > 2 and known.startswith(word))

    def _near(self, word: str, slips: int) -> Iterator[list[str]]:
        alike = [known for known in self.stems if known[0] == word[0]]
        if found := process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=slips):
            yield [found[0]]
