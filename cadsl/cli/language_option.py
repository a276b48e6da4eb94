"""`--lang`. Babel is imported only when it is given."""

from typing import TYPE_CHECKING, Annotated

import typer

from cadsl.versions.library import Library

if TYPE_CHECKING:
    from cadsl.publishing.translator import Translator

Language = Annotated[
    str | None,
    typer.Option("--lang", metavar="CODE", help="Give the rules' words in this language."),
]


def translator_for(library: Library, language: str | None) -> "Translator | None":
    if language is None:
        return None
    from cadsl.publishing.translator import Translator

    return Translator(library, language)
