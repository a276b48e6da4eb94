"""The languages of a site, and where each one lies in it."""

from collections.abc import Sequence
from typing import NamedTuple

from babel import Locale

from cadsl.faults import InputError
from cadsl.publishing.gettext_files import (
    catalog_files,
    language_code,
    languages_of,
    load_translation,
)
from cadsl.publishing.translation import ENGLISH, Translation
from cadsl.versions.library import Library


class Language(NamedTuple):
    """`translations` has the games that are written in it, and `words` the templates' own."""

    tag: str
    name: str
    direction: str
    folder: str
    translations: dict[str, Translation]
    words: dict[str, str]


def site_languages(
    library: Library, games: Sequence[str], wanted: Sequence[str], notes: list[str]
) -> list[Language]:
    """The first lies at the top and has every game. Each other has a folder, and its own games.

    One that nobody asked for is left out if it is empty, or with a note if it is faulty.
    """
    found: dict[Locale, Language] = {}
    for code in map(language_code, wanted or (ENGLISH, *languages_of(library, games))):
        own = [g for g in games if not found or code == ENGLISH or catalog_files(library, g, code)]
        try:
            translations = {game: load_translation(library, game, code) for game in own}
        except InputError as problem:
            if wanted:
                raise
            notes.append(f"The translation '{code}' was left out. {problem.faults[0]}")
            continue
        if own and (wanted or not found or any(map(_has_words, translations.values()))):
            found.setdefault(Locale.parse(code), _language(code, translations, not found))
    return [*found.values()]


def _has_words(translation: Translation) -> bool:
    return any(each.text for known in translation.entries.values() for each in known.values())


def _language(code: str, translations: dict[str, Translation], at_top: bool) -> Language:
    locale, tag = Locale.parse(code), code.replace("_", "-")
    name = locale.display_name or tag
    # The templates' own words need translating only once, in any game's file.
    entries = [entry for each in translations.values() for entry in each.site_words().items()]
    return Language(
        tag,
        name[:1].upper() + name[1:],
        locale.text_direction,
        "" if at_top else f"{tag}/",
        translations,
        {english: text for english, text in entries if english != text},
    )
