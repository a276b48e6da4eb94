"""Puts one sentence into a game's words, with its players' names, in one language.

What the rules said in play is matched with the pattern that it came from, so that only its gaps are
reworded, and no wording comes near the logic. A sentence stays English unless wholly translated.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

from cadsl.judging import phrases
from cadsl.language.rulebook import Rulebook
from cadsl_engine import messages
from cadsl_engine.program import SUMMARY_KINDS
from cadsl_engine.rulings import is_hook
from cadsl_engine.values import Value, show

MAX_DEPTH = 40  # of phrases within phrases, as in a long list

_GAP = re.compile(r"\{([^{}]*)\}")
_QUOTED = re.compile(r"""("[^"]*"|(?<!\w)'[^']*'(?!\w))""")
_PIECE = re.compile(r"\b[A-Z]{1,3}\d+\b")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?!]) ")
_NUMBER = re.compile(r"[-+]?\d[\d,:/-]*")


class Phrase(NamedTuple):
    """A pattern with its values, which may be phrases in turn."""

    pattern: str
    values: Mapping[str, Value] = {}


class Verbatim(str):
    """A value that is shown just as it is."""


class _Untranslated(Exception):
    pass


def joined(items: Sequence[Value], last: str = phrases.AND) -> Value:
    if len(items) < 2:
        return items[0] if items else None
    rest = joined(items[1:], last)
    return Phrase(last if len(items) == 2 else phrases.COMMA, {"a": items[0], "b": rest})


def patterns(rulebook: Rulebook) -> Iterator[str]:
    """All that `Words` may ask a translation for."""
    program = rulebook.program
    yield from (*phrases.ALL, *messages.ALL, *program.sentences)
    yield from (ln.text for ln in program.wording if ln.text and ln.kind not in SUMMARY_KINDS)
    roster, words = program.roster, Words(rulebook._replace(translations={}))
    yield from map(
        words.name, (*roster.sides, *roster.officials, *roster.attributes, *roster.kinds)
    )
    verbs = [verb.word for verb in program.verbs.values() if not is_hook(verb)]
    yield from map(words.verb, verbs)
    # A roll may be called after a verb or a word, and need another form.
    called = {*verbs, *(line.text for line in program.wording if line.kind in ("word", "verb"))}
    yield from (f"the {each}" for each in program.sentences if each in called)


class Words:
    """`names` has those of pieces and sides. `translations` stands in for the rulebook's."""

    def __init__(
        self,
        rulebook: Rulebook,
        names: Mapping[str, str] = {},
        translations: Mapping[str, str] = {},
    ) -> None:
        self.rulebook, self.names = rulebook, names
        self.translations = translations or rulebook.translations
        program = rulebook.program
        self._namesakes = Counter(names.values())
        self._called = {
            (line.kind, name): line.text for line in program.wording[::-1] for name in line.names
        }
        for side in program.roster.sides:
            self._called.setdefault(("word", side), side.capitalize())
        for attribute in (each for each in program.roster.attributes if "-" in each):
            self._called.setdefault(("word", attribute), attribute.replace("-", " "))
        for official in program.roster.officials:
            self._called.setdefault(("word", official), f"the {official}")

    def say(self, pattern: str, /, **values: Value) -> str:
        """A sentence from a pattern such as `{piece} has already moved.`"""
        said = self.part(pattern, **values)
        opening = _GAP.match(pattern)
        named = opening and str(values.get(opening[1])) in self.names
        return said if named else said[:1].upper() + said[1:]

    def part(self, pattern: str, /, **values: Value) -> str:
        """As `say`, for words that do not begin a sentence."""
        try:
            return self._phrase(Phrase(pattern, values), bool(self.translations), 0)
        except _Untranslated:
            return self._phrase(Phrase(pattern, values), False, 0)

    def retell(self, text: str) -> str:
        """What the rules or the engine said, which may be several sentences."""
        return " ".join(self.say(each.pattern, **each.values) for each in self.recognise(text))

    def translated(self, text: str) -> str:
        """As `retell`, for where English is given just as the rules said it."""
        return self.retell(text) if self.translations and text else text

    def recognise(self, text: str) -> list[Phrase]:
        left, found = _BETWEEN_SENTENCES.split(text), []
        while left:
            for count in range(min(len(left), 4), 0, -1):
                if phrase := self._matched(" ".join(left[:count])):
                    break
            found.append(phrase or Phrase("{said}", {"said": self._with_names(left[0])}))
            del left[:count]
        return found

    def verb(self, word: str) -> str:
        """Such as `take a shot`, in English: `say` translates it."""
        return self._called.get(("verb", word)) or word.replace("-", " ")

    def noun(self, word: str) -> str | None:
        """What a `word` line calls it, in English."""
        return self._called.get(("word", word))

    def is_listed(self, word: str) -> bool:
        """Whether a verb is worth a mention among what can be played next."""
        return ("unlisted", word) not in self._called

    def is_general(self, rule: str | None) -> bool:
        """Whether a rule only hands out turns, so that citing it would explain nothing."""
        return ("general", rule) in self._called

    def fact(self, name: str, value: str) -> str:
        """A sentence for `score` or `H8.at` having this value."""
        piece, _, fact = name.rpartition(".")
        pattern = self._called.get(("fact", f"{fact} {value}")) or self._called.get(("fact", fact))
        plain = phrases.PIECES_FACT if piece else phrases.FACT
        return self.say(
            pattern or plain, piece=piece, value=value, fact=Verbatim(fact.replace("-", " "))
        )

    def name(self, key: str) -> str:
        """What a piece or a side is called."""
        try:
            return self._value(key, bool(self.translations), 0)
        except _Untranslated:
            return self._value(key, False, 0)

    @cached_property
    def _ranked(self) -> tuple[list[str], list[str]]:
        return _ranked(self.rulebook.program.sentences)

    def _matched(self, text: str) -> Phrase | None:
        patterns, fixed = self._ranked
        for pattern in compress(patterns, map(text.__contains__, fixed)):
            values = _gaps(parts := _GAP.split(pattern), text)
            # A gap runs on into another sentence only inside quotation marks.
            bare = (v for gap, v in (values or {}).items() if f'"{{{gap}}}"' not in pattern)
            if values is not None and not any(". " in _QUOTED.sub("", each) for each in bare):
                first = "" if parts[0] else values[parts[1]].lower().removeprefix("the ")
                if ("word", first) in self._called:
                    values[parts[1]] = first  # it began a sentence
                if pattern in messages.OUT_OF_PLACE and "verb" in values:
                    values["verb"] = Phrase(self.verb(values["verb"]))
                if pattern in (phrases.SETS, phrases.SETS_LISTED):
                    state = Verbatim(self.fact(values["fact"], values["value"]))
                    return Phrase(phrases.RULED_SO, values | {"state": state})
                return Phrase(pattern, values)
        return None

    def _phrase(self, phrase: Phrase, foreign: bool, depth: int) -> str:
        pattern, values = phrase
        quoted = {gap for span in _QUOTED.findall(pattern) for gap in _GAP.findall(span)}
        if foreign and self.translations.get(pattern):
            pattern = self.translations[pattern]
        elif foreign and re.search(r"[^\W\d]", _GAP.sub("", pattern)):
            raise _Untranslated
        for gap in sorted(quoted):
            if f"'{{{gap}}}'" in pattern and ("word", str(values.get(gap))) in self._called:
                pattern = pattern.replace(f"'{{{gap}}}'", f"{{{gap}}}")
                quoted.remove(gap)

        def fill(gap: re.Match[str]) -> str:
            value = values.get(gap[1], Verbatim(gap[0]))
            if foreign and gap[1] == "purpose" and f"the {value}" in self.translations:
                return self.translations[f"the {value}"]
            return show(value) if gap[1] in quoted else self._value(value, foreign, depth + 1)

        return _GAP.sub(fill, pattern)

    def _value(self, value: Value, foreign: bool, depth: int) -> str:
        if isinstance(value, Verbatim):
            return value
        if isinstance(value, Phrase):
            return self._phrase(value, foreign, depth)
        if isinstance(value, tuple) and [*map(type, value)] != [int, int]:
            return self._value(joined(value[: MAX_DEPTH // 2]), foreign, depth)
        text = show(value)
        if name := self.names.get(text):
            return f"{name} ({text})" if self._namesakes[name] > 1 else name
        if called := self._called.get(("word", text)):
            return self._phrase(Phrase(called), foreign, depth)
        if _NUMBER.fullmatch(text) or _PIECE.fullmatch(text) or not text or depth > MAX_DEPTH:
            return text
        if foreign and self.translations.get(text):
            return self.translations[text]
        inner = self._matched(text) if " " in text else None
        if inner := inner or _fragment(text):
            return self._phrase(inner, foreign, depth)
        if foreign and text != text.upper() and text[:1].islower():
            raise _Untranslated
        return self._with_names(text)

    def _with_names(self, text: str) -> Verbatim:
        parts = _QUOTED.split(text)
        parts[::2] = [_PIECE.sub(lambda id: self.name(id[0]), part) for part in parts[::2]]
        return Verbatim("".join(parts))


@lru_cache(maxsize=16)
def _ranked(sentences: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The patterns, the most particular first, and the longest run of fixed words in each."""
    every = (*sentences, *messages.ALL, *phrases.RETOLD)
    fixed = zip(every, _GAP.sub("\0", "\n".join(every)).split("\n"), strict=True)
    ranked = sorted(fixed, key=lambda each: each[1].count("\0") - len(each[1]))
    return [each for each, _ in ranked], [max(words.split("\0"), key=len) for _, words in ranked]


def _fragment(text: str) -> Phrase | None:
    for pattern in phrases.FRAGMENTS:
        if (values := _gaps(_GAP.split(pattern), text)) is not None:
            return Phrase(pattern, values)
    term, _, number = text.rpartition(" ")
    return (
        Phrase(phrases.TERM, {"a": term, "b": number})
        if term and _NUMBER.fullmatch(number)
        else None
    )


def _gaps(parts: list[str], text: str) -> dict[str, Value] | None:
    """`parts` alternates fixed words and the names of gaps. Each gap takes as little as it can."""
    if not text.startswith(parts[0]) or not text.endswith(parts[-1]):
        return None
    values, at = {}, len(parts[0])
    for index in range(1, len(parts), 2):
        words = parts[index + 1]
        last = index + 2 == len(parts)
        end = len(text) - len(words) if last else text.find(words, at + 1)
        if end < at + (not last or index == 1):
            return None
        values[parts[index]], at = text[at:end], end + len(words)
    return values if at == len(text) else None
