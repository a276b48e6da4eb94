"""The languages of a site, and where each one lies in it."""

from collections.abc import Sequence
from typing import NamedTuple

from babel import Locale

from cadsl.publishing.translation import (
    ENGLISH,
    Translation,
    catalog_files,
    language_code,
    languages_of,
)
from cadsl.versions.library import Library


class Language(NamedTuple):
    """`translations` has the games that are written in it, and `words` the templates' own."""

    tag: str
    name: str
    direction: str
    folder: str
    translations: dict[str, Translation]
    words: dict[str, str]


def site_languages(library: Library, games: Sequence[str], wanted: Sequence[str]) -> list[Language]:
    """The first lies at the top and has every game. Each other has a folder, and its own games."""
    codes = map(language_code, wanted or (ENGLISH, *languages_of(library, games)))
    found: dict[Locale, Language] = {}
    for code in codes:
        locale, tag = Locale.parse(code), code.replace("_", "-")
        own = [g for g in games if not found or code == ENGLISH or catalog_files(library, g, code)]
        if locale in found or not own:
            continue
        translations = {game: Translation.load(library, game, code) for game in own}
        # The templates' own words need translating only once, in any game's file.
        entries = [entry for each in translations.values() for entry in each.site_words().items()]
        name = locale.display_name or tag
        found[locale] = Language(
            tag,
            name[:1].upper() + name[1:],
            locale.text_direction,
            f"{tag}/" if found else "",
            translations,
            {english: text for english, text in entries if english != text},
        )
    return [*found.values()]
