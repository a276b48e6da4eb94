"""A game's prose in another language, from gettext files. What they lack stays in English."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from babel import Locale, UnknownLocaleError
from babel.core import get_locale_identifier, parse_locale
from babel.lists import format_list
from babel.messages.catalog import Catalog
from babel.messages.pofile import PoFileError, read_po

from cadsl.faults import Fault, InputError, Place, error, suggest
from cadsl.files import read_text, split_lines
from cadsl.language import prose
from cadsl.language.rule_text import WRITTEN, worded
from cadsl.language.rulebook import Block, Rule, Rulebook
from cadsl.search.index import Index, index_of
from cadsl.versions.library import Library
from cadsl_engine.values import listed

ENGLISH = "en"
FOLDER = "translations"
# Contexts for words that belong to no one rule: the templates' own, short titles and reasons, and
# the sentences of play. Their entries are known by their English alone.
SITE, LABEL, SENTENCE = SHARED = "site", "label", "sentence"

_SOFT_BREAK = re.compile(r"(?<=[^\n|])\n(?![\n|]| *(?:[-*]|\d+\.) ) *")

State = Literal["translated", "missing", "stale"]


class TranslatedText(NamedTuple):
    text: str
    fuzzy: bool


class Translation:
    """Entries are found by their context, so one whose English has changed is known to be stale."""

    def __init__(self, language: str = ENGLISH) -> None:
        self.language = language
        self.translators: list[str] = []
        self.entries: dict[str, dict[str, TranslatedText]] = {}

    @classmethod
    def load(cls, library: Library, game: str, language: str) -> "Translation":
        """A league's own file, if it has one, is read after the shipped one and overrides it."""
        made = cls(language_code(language))
        for path in catalog_files(library, game, made.language):
            made._add(read_catalog(path), path)
        return made

    def _add(self, catalog: Catalog, path: Path) -> None:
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
            known = self.entries.setdefault(message.context or "", {})
            if text or english not in known:
                known[english] = TranslatedText(text, message.fuzzy)
        if faults:
            raise InputError(faults)
        name = re.sub(r"\s*<.*", "", catalog.last_translator or "")
        if name not in ("", "FULL NAME", *self.translators):
            self.translators.append(name)

    def state(self, context: str, english: str) -> State:
        known, english = self.entries.get(context, {}), unwrapped(english)
        if english in known:
            text, fuzzy = known[english]
            return "missing" if not text else "stale" if fuzzy else "translated"
        reworded = context not in SHARED and any(each.text for each in known.values())
        return "stale" if reworded else "missing"

    def text(self, context: str, english: str) -> str:
        """A stale entry gives the English: it may tell of a rule that no longer holds."""
        translated = self.state(context, english) == "translated"
        return self.entries[context][unwrapped(english)].text if translated else english

    def label(self, english: str) -> str:
        return self.text(LABEL, english)

    def patterns(self) -> dict[str, str]:
        """For `Words`: each translated pattern, by its English."""
        entries = self.entries.get(SENTENCE, {})
        return {english: text for english, (text, fuzzy) in entries.items() if text and not fuzzy}

    def site_words(self) -> dict[str, str]:
        return {english: self.text(SITE, english) for english in self.entries.get(SITE, {})}

    def block(self, block: Block, rulebook: Rulebook) -> str:
        text = self.text(context_of(block), block.text)
        translated = text != block.text
        word = (lambda english: self.text(SENTENCE, english)) if translated else str
        params = prose.worded_params(rulebook.params, rulebook.program, word)
        return prose.fill(text, block.rule, params, self._join if translated else listed)

    def index(self, translated: Rulebook) -> Index:
        """For searching a rulebook that is in this language."""
        name = Locale.parse(self.language).get_language_name(ENGLISH) or ""
        return index_of(translated, name.lower(), lambda block: self.block(block, translated))

    def _join(self, items: list[str], word: str) -> str:
        return format_list(items, "or" if word == "or" else "standard", self.language)

    def rulebook(self, english: Rulebook) -> tuple[Rulebook, dict[str, State]]:
        """The same logic in other words, and how far each rule is translated."""
        if self.language == ENGLISH:
            return english, dict.fromkeys(english.rules, "translated")
        blocks: dict[str, list[Block]] = {rule: [] for rule in english.rules}
        for block in prose_blocks(english):
            blocks[block.rule].append(block)
        rules = {
            name: self._rule(rule, blocks[name], english) for name, rule in english.rules.items()
        }
        states: dict[str, State] = {}
        for name, own in blocks.items():
            found = {self.state(context_of(block), block.text) for block in own}
            states[name] = (
                "stale" if "stale" in found else "missing" if "missing" in found else "translated"
            )
        return english._replace(rules=rules), states

    def _rule(self, rule: Rule, blocks: list[Block], rulebook: Rulebook) -> Rule:
        titled = rule._replace(title=self.text(f"{rule.id} title", rule.title))
        return worded(titled, blocks, lambda b: self.block(b, rulebook), rulebook.program.switches)


def prose_blocks(rulebook: Rulebook) -> Iterator[Block]:
    return (block for block in rulebook.blocks if block.kind in WRITTEN)


def unwrapped(text: str) -> str:
    """Each paragraph on one line, so that filling it afresh makes no translation stale."""
    return _SOFT_BREAK.sub(" ", text)


def context_of(block: Block) -> str:
    """Such as `dice text season-6`: each version that rewrites a text has an entry of its own."""
    return " ".join(filter(None, (block.rule, block.kind, block.name, block.version)))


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
