"""Gives rules in another language, so that whatever judges or shows them speaks it."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from cadsl.language.rulebook import Rulebook
from cadsl.publishing.translation import Translation
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader


def page_words(catalogs: Mapping[str, Iterable[Translation]], usual: str) -> bytes:
    """`site/board/languages.js`, with each language's translations, one a game."""
    words = {
        tag: {english: text for each in games for english, text in each.board_words().items()}
        for tag, games in catalogs.items()
    }
    return f"export default {json.dumps({'usual': usual, 'catalogs': words})};\n".encode()


class TranslatedLoader(Loader):
    """`translation` gives a game's, by its name."""

    def __init__(self, library: Library, translation: Callable[[str], Translation]) -> None:
        super().__init__(library)
        self.translation = cache(translation)
        self._translated: dict[int, tuple[Rulebook, Rulebook]] = {}

    def load(self, *arguments: Any, **named: Any) -> Rulebook:
        english = super().load(*arguments, **named)
        if id(english) not in self._translated:  # it is kept, so its id stays its own
            self._translated[id(english)] = english, self.translated(english)
        return self._translated[id(english)][1]

    def translated(self, rulebook: Rulebook) -> Rulebook:
        if rulebook.translations or rulebook.translators:
            return rulebook
        return self.translation(rulebook.game).rulebook(rulebook)[0]
