"""`--lang`. Babel is imported only when it is given."""

from typing import Annotated

import typer

from cadsl.language.library import Library
from cadsl.language.rulebook import Rulebook

Language = Annotated[
    str | None,
    typer.Option("--lang", metavar="CODE", help="Give the rules' prose in this language."),
]


class Translator:
    """With no language, it changes nothing."""

    def __init__(self, library: Library, language: str | None) -> None:
        self.library, self.language = library, language
        self._states: dict[str, str] = {}
        self._credit = ""
        if language:
            from cadsl.publishing.translation import require_language

            require_language(library, language)

    def rulebook(self, english: Rulebook) -> Rulebook:
        if not self.language or english.game not in self.library.folders:
            return english
        from cadsl.publishing.translation import Translation

        translation = Translation.load(self.library, english.game, self.language)
        translated, states = translation.rulebook(english)
        self._states, self._credit = {**states}, ", ".join(translation.translators)
        return translated

    def notes(self, rule: str | None) -> tuple[str, ...]:
        """What a reader should know of this rule's wording, in the rulebook last given."""
        state = self._states.get(rule or "")
        if state == "stale":
            return (
                f"The English of '{rule}' has changed since it was translated, so it is shown.",
            )
        if state == "missing":
            return (f"What is not yet translated of '{rule}' is shown in English.",)
        return (f"Translation: {self._credit}.",) if state and self._credit else ()
