"""A game's prose in another language. What it lacks stays in English."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from cadsl.judging import phrases
from cadsl.language import prose
from cadsl.language.rule_text import WRITTEN, worded
from cadsl.language.rulebook import Block, Rule, Rulebook
from cadsl_engine.values import listed

ENGLISH = "en"
# Contexts for words that belong to no one rule: the templates' own, the board's, short titles and
# reasons, and the sentences of play. Their entries are known by their English alone.
SITE, BOARD, LABEL, SENTENCE = SHARED = "site", "board", "label", "sentence"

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

    def to_json(self) -> bytes:
        """For a browser, which has no Babel to read gettext with."""
        return json.dumps(
            [self.language, self.translators, self.entries], ensure_ascii=False
        ).encode()

    @classmethod
    def from_json(cls, content: bytes) -> "Translation":
        made = cls()
        made.language, made.translators, entries = json.loads(content)
        for context, known in entries.items():
            made.entries[context] = {english: TranslatedText(*t) for english, t in known.items()}
        return made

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
        return self._texts(SENTENCE)

    def _texts(self, context: str) -> dict[str, str]:
        entries = self.entries.get(context, {})
        return {english: text for english, (text, fuzzy) in entries.items() if text and not fuzzy}

    def site_words(self) -> dict[str, str]:
        return {english: self.text(SITE, english) for english in self.entries.get(SITE, {})}

    def board_words(self) -> dict[str, str]:
        """The page's own, and those of the game that are no sentence, such as its attributes."""
        names = {english: text for english, text in self.patterns().items() if english.islower()}
        return names | self._texts(BOARD)

    def block(self, block: Block, rulebook: Rulebook) -> str:
        text = self.text(context_of(block), block.text)
        if "{" not in text:
            return text
        translated = text != block.text
        word = (lambda english: self.text(SENTENCE, english)) if translated else str
        params = prose.worded_params(rulebook.params, rulebook.program, word)
        return prose.fill(text, block.rule, params, self._join if translated else listed)

    def _join(self, items: list[str], word: str) -> str:
        *others, last = items
        pattern = self.text(SENTENCE, phrases.OR if word == "or" else phrases.AND)
        before = (
            self.text(SENTENCE, phrases.COMMA).replace("{a}", "").replace("{b}", "").join(others)
        )
        return pattern.replace("{a}", before).replace("{b}", last) if others else last

    def rulebook(self, english: Rulebook) -> tuple[Rulebook, dict[str, State]]:
        """The same logic in other words, and how far each rule is translated."""
        if self.language == ENGLISH or not self.entries:
            return english, dict.fromkeys(
                english.rules, "translated" if self.language == ENGLISH else "missing"
            )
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
        translated = english._replace(
            rules=rules,
            text=self.text("game text", english.text),
            editions={
                n: e._replace(title=self.label(e.title)) for n, e in english.editions.items()
            },
            translations=self._texts(LABEL) | self.patterns(),
            translators=tuple(self.translators),
        )
        return translated, states

    def _rule(self, rule: Rule, blocks: list[Block], rulebook: Rulebook) -> Rule:
        titled = rule._replace(title=self.text(f"{rule.id} title", rule.title))
        return worded(titled, blocks, lambda b: self.block(b, rulebook), rulebook.program.switches)


def prose_blocks(rulebook: Rulebook) -> Iterator[Block]:
    return (block for block in rulebook.blocks if block.kind in WRITTEN)


@lru_cache(maxsize=4096)
def unwrapped(text: str) -> str:
    """Each paragraph on one line, so that filling it afresh makes no translation stale."""
    return _SOFT_BREAK.sub(" ", text)


def context_of(block: Block) -> str:
    """Such as `dice text season-6`: each version that rewrites a text has an entry of its own."""
    return " ".join(filter(None, (block.rule, block.kind, block.name, block.version)))
