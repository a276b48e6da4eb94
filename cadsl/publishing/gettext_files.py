"""Finds and reads the gettext files of a game. All that a translation needs of Babel is here."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.core import get_locale_identifier, parse_locale
from babel.messages.catalog import Catalog
from babel.messages.pofile import PoFileError, read_po

from cadsl.faults import Fault, InputError, Place, error, suggest
from cadsl.files import read_text, split_lines
from cadsl.language import prose
from cadsl.language.rulebook import Rulebook
from cadsl.publishing.translation import ENGLISH, TranslatedText, Translation
from cadsl.search.index import Index, index_of
from cadsl.versions.library import Library

FOLDER = "translations"


def load_translation(library: Library, game: str, language: str) -> Translation:
    """A league's own file, if it has one, is read after the shipped one and overrides it."""
    made = Translation(language_code(language))
    for path in catalog_files(library, game, made.language):
        _add(made, read_catalog(path), path)
    return made


def _add(translation: Translation, catalog: Catalog, path: Path) -> None:
    faults = []
    for message in catalog:
        english, text = message.id, message.string
        if not english or not isinstance(english, str) or not isinstance(text, str):
            continue
        wrong = prose.references(english) ^ prose.references(text)
        if text and wrong and not message.fuzzy:
            cause = f"This translation and its English differ in {', '.join(sorted(wrong))}."
            hint = "Keep every {parameter} and every link's (target) as it is."
            faults.append(Fault(Place(str(path), message.lineno or 1), cause, hint))
        known = translation.entries.setdefault(message.context or "", {})
        if text or english not in known:
            known[english] = TranslatedText(text, message.fuzzy)
    if faults:
        raise InputError(faults)
    name = re.sub(r"\s*<.*", "", catalog.last_translator or "")
    if name not in ("", "FULL NAME", *translation.translators):
        translation.translators.append(name)


def search_index(translation: Translation, translated: Rulebook) -> Index:
    """For searching a rulebook that is in this language."""
    name = Locale.parse(translation.language).get_language_name(ENGLISH) or ""
    return index_of(translated, name.lower(), lambda block: translation.block(block, translated))


def language_code(given: str) -> str:
    """As it was given, but for its case and hyphens: `zh-tw` is `zh_TW`."""
    if _locale(given) is None:
        cause = f"'{given}' is not the code of a language."
        raise error(Place("--lang"), cause, "Use one such as fr or pt_BR.")
    return get_locale_identifier(parse_locale(given.replace("-", "_")))


def _locale(code: str) -> Locale | None:
    """One language has many codes, such as `zh_TW` and `zh-Hant-TW`."""
    try:
        return Locale.parse(code.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return None


def _catalogs(library: Library, game: str) -> list[Path]:
    folders = [folder / FOLDER for folder in library.folders.get(game, ())]
    return [path for each in folders for path in sorted(each.glob("*.po")) if _locale(path.stem)]


def catalog_files(library: Library, game: str, language: str) -> list[Path]:
    return [path for path in _catalogs(library, game) if _locale(path.stem) == _locale(language)]


def languages_of(library: Library, games: Iterable[str]) -> list[str]:
    return sorted({language_code(path.stem) for game in games for path in _catalogs(library, game)})


def require_language(library: Library, language: str) -> None:
    code, known = language_code(language), [ENGLISH, *languages_of(library, library.games())]
    if _locale(code) not in map(_locale, known):
        hint = f"{suggest(code, sorted(known))} Or start one with: cadsl translate {code}"
        raise error(Place("--lang"), f"No game has a translation into '{code}'.", hint)


def read_catalog(path: Path) -> Catalog:
    # The file is decoded as any of ours is, whatever its header says.
    text = "\n".join(split_lines(read_text(path)))
    text = re.sub(r"charset=[\w-]+", "charset=utf-8", text, count=1)
    try:
        return read_po(io.BytesIO(text.encode()), abort_invalid=True)
    except (PoFileError, ValueError, LookupError) as problem:
        line = problem.lineno + 1 if isinstance(problem, PoFileError) else 1
        cause = f"This is not valid gettext: {problem}."
        raise error(Place(str(path), line), cause, "Mend it, or open it in a PO editor.") from None
