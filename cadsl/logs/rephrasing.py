"""Finds the clean lines that a line in a player's own words stands for."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from cadsl.logs.arguments import read_cell
from cadsl.logs.lines import Line, Misread, scan
from cadsl.logs.phrases import Phrasebook, Phrasing, filled
from cadsl.logs.play import CLAIM
from cadsl.logs.reader import LogReader
from cadsl.logs.tidy import SMALL_WORDS, Token, tokens_of
from cadsl_engine.inputs import ROLLS
from cadsl_engine.match import Match
from cadsl_engine.rulings import is_hook
from cadsl_engine.state import AT
from cadsl_engine.values import listed

MAX_TOKENS = 60
MAX_BREAKS = 4  # places tried as the end of one of the things that a line says

_JOINERS = ("and", "then", "but", "vs", "v", "versus", "against")
_PRONOUNS = ("he", "she")
_PURPOSE = r"(.* (?:\d+|\*|star)) (?:for|to|on) (?:the |a |an |his |her )?([a-z -]+)"
Words = tuple[str, ...]


class Check(NamedTuple):
    """Something that a line takes for granted, to be tested after the first `at` of its meanings.

    It is a `claim`, or else the `purpose` of the roll that follows.
    """

    at: int
    claim: Words = ()
    message: str = ""
    purpose: str = ""


class Meaning(NamedTuple):
    lines: tuple[Words, ...]
    checks: tuple[Check, ...] = ()

    def then(self, other: "Meaning") -> "Meaning":
        later = [check._replace(at=check.at + len(self.lines)) for check in other.checks]
        return Meaning(self.lines + other.lines, (*self.checks, *later))


class TooLittle(Misread):
    """A phrase that leaves out what may not be guessed."""


class Rephraser:
    """Knows the pieces and names that a `reader` has met."""

    def __init__(self, reader: LogReader, book: Phrasebook) -> None:
        self.reader = reader
        self.tidier = reader.tidier
        self.book = book
        self.kinds = {each.id: each.kind for each in reader.position.entrants}
        self.sides = {each.id: each.side for each in reader.position.entrants if each.side}

    def reworded(self, line: Line, in_position: bool) -> Line | None:
        """The line with a better first word, or as the header that it is `in_position`."""
        tokens = tokens_of(line)
        tokens = tokens[1:] if tokens[1:] and tokens[0].text.lower() == "the" else tokens
        if len(tokens) < 2 or line.key:
            return None
        first = tokens[0].text.lower()
        word = self.book.synonyms.get(first, first)
        of_kind = [piece for piece, kind in self.kinds.items() if kind == word]
        if len(of_kind) == 1 and self.tidier.is_verb(tokens[1].text):
            word = of_kind[0]
        if word != first:
            return _rewritten(line, word, tokens[1].start)
        if not in_position:
            return None
        if self.reader.arguments.piece_id(first) and first.upper() not in self.kinds:
            return self._with_kind(line, tokens)
        for phrase, values in self._matches(tokens):
            if len(phrase.lines) == 1 and not phrase.check:
                header = _rewritten(
                    line, filled(phrase.lines[0], values, self.sides), len(line.text)
                )
                if self._is_header(header):
                    return header
        return None

    def _with_kind(self, line: Line, tokens: list[Token]) -> Line | None:
        """A piece that is listed with no kind, which its attributes may show."""
        roster = self.reader.program.roster
        words = {token.text.lower() for token in self.tidier.values(tokens, names=False)}
        if AT not in words or any(self.tidier.is_verb(token.text) for token in tokens[1:2]):
            return None
        rated = words & roster.attributes.keys()
        kinds = [kind for kind, carried in roster.kinds.items() if rated <= {*carried}]
        if len(kinds) != 1:
            lines = [f"'{kind} {tokens[0].text} ...'" for kind in kinds or roster.kinds]
            raise TooLittle(0, f"Say what {tokens[0].text} is.", f"Write {listed(lines, 'or')}.")
        return _rewritten(line, kinds[0], tokens[0].start)

    def narrowed(self, line: Line) -> Meaning | None:
        """For a line that can be read as it is, only a phrase about certain values says better."""
        return self._phrased(tokens_of(line), narrow=True)

    def meaning(self, line: Line, before: Words) -> Meaning | None:
        """A pronoun is the actor of the line `before`, if that names no other piece."""
        tokens = tokens_of(line)
        if not 0 < len(tokens) <= MAX_TOKENS:
            return None
        pieces = [word for word in before if word in self.kinds]
        if tokens[0].text.lower() in _PRONOUNS and len(pieces) == 1 and pieces[0] == before[0]:
            tokens[0] = Token(before[0], tokens[0].start)
        for at in reversed(range(1, len(tokens))):  # `to H7 who shoots` is `to H7 and H7 shoots`
            if tokens[at].text.lower() == "who" and (named := self.tidier.who([tokens[at - 1]])[0]):
                start = tokens[at].start
                tokens[at : at + 1] = [Token("and", start), Token(named[0].text, start)]
        return self._whole(line, tokens)

    def _whole(self, line: Line, tokens: list[Token]) -> Meaning | None:
        """A line may say several things, and then the first is the longest that can be read."""
        found, who = Meaning(()), list[Token]()
        while tokens:
            for end in reversed([*islice(self._breaks(line, tokens), MAX_BREAKS), len(tokens)]):
                part = [*tokens[:end]]
                while part and part[-1].text.lower() in _JOINERS:
                    part.pop()
                actor = self.tidier.who(part)[0]
                if part and (one := self._single(line, part if actor else who + part)):
                    break
            else:
                return None
            found, who, tokens = found.then(one), actor or who, tokens[end:]
        return found

    def _breaks(self, line: Line, tokens: list[Token]) -> Iterator[int]:
        for at in range(2, len(tokens)):
            before, word = tokens[at - 1].text.lower(), tokens[at].text.lower()
            marked = line.text[: tokens[at].start].rstrip().endswith((",", ";", "."))
            if (marked or before in _JOINERS) and word not in _JOINERS and word[0].isalpha():
                yield at

    def _single(self, line: Line, tokens: list[Token]) -> Meaning | None:
        if found := self._phrased(tokens, narrow=True):
            return found
        if clean := self._clean(line, tokens):
            return Meaning((clean,))
        if found := self._phrased(tokens, narrow=False):
            return found
        if clean := self._clean(line, self._unfilled(tokens)):
            return Meaning((clean,))
        return self._roll(line, tokens)

    def _roll(self, line: Line, tokens: list[Token]) -> Meaning | None:
        said = re.fullmatch(_PURPOSE, " ".join(token.text.lower() for token in tokens))
        clean = self._clean(line, tokens[: said[1].count(" ") + 1] if said else tokens)
        if not clean or clean[1:2] != (ROLLS,):
            return None
        return Meaning((clean,), (Check(0, purpose=said[2]),) if said else ())

    def _phrased(self, tokens: list[Token], *, narrow: bool) -> Meaning | None:
        for phrase, values in self._matches(tokens, narrow=narrow):
            message = filled(phrase.message, values, self.sides)
            if not phrase.lines and not phrase.check:
                if all(map(self._is_value, " ".join(values.values()).split())):
                    raise TooLittle(1, message, "")
                continue
            texts = [*phrase.lines, *[f"{CLAIM} {phrase.check}"] * bool(phrase.check)]
            lines = [tuple(filled(text, values, self.sides).split()) for text in texts]
            if len(lines) == 1 and lines[0][1:2] == (ROLLS,):  # it may say what the roll is for
                roll = Line(0, " ".join(lines[0]), None, list(lines[0]))
                if found := self._roll(roll, tokens_of(roll)):
                    return found
            elif all(map(self._is_play, lines)):
                checks = (Check(0, lines.pop(), message),) if phrase.check else ()
                return Meaning(tuple(lines), checks)
        return None

    def _matches(
        self, tokens: list[Token], *, narrow: bool = False
    ) -> Iterator[tuple[Phrasing, dict[str, str]]]:
        who, rest = self.tidier.who(self._unfilled(tokens))
        words = [self.tidier.cased(t.text) for t in who + self.tidier.values(rest, own=self._own)]
        words = [w if self._is_value(w) else w.lower().replace("\u2019", "'") for w in words]
        said = "".join(f"{word} " for word in words if word not in SMALL_WORDS)
        for phrase in self.book.phrases:
            if (phrase.within or not narrow) and (found := re.fullmatch(phrase.pattern, said)):
                values = {name: text.strip() for name, text in found.groupdict().items()}
                if all(self._is_in(values[name], each) for name, each in phrase.within.items()):
                    yield phrase, values

    def _unfilled(self, tokens: list[Token]) -> list[Token]:
        """Without the fillers between the actor and the first value. Later they may mean more."""
        who, rest = self.tidier.who(tokens)
        end = next((at for at, t in enumerate(rest) if self._is_value(t.text)), len(rest))
        kept: list[Token] = []
        for token in rest[:end]:
            if token.text.lower() not in self.book.fillers:
                kept.append(token)
            elif kept and kept[-1].text.lower() == "the":
                kept.pop()
        while kept[1:] and kept[0].text.lower() in SMALL_WORDS:
            del kept[0]
        return who + kept + rest[end:]

    def _clean(self, line: Line, tokens: list[Token]) -> Words | None:
        if not tokens:
            return None
        words = tuple(map(self.tidier.cased, self.tidier.said(line, tokens).tokens))
        return words if self._is_play(words) else None

    def _is_play(self, words: Words) -> bool:
        play, line = self.reader.play, Line(0, "", None, list(words))
        try:
            return bool(play.claim(line) if words[0] == CLAIM else play.inputs(line))
        except Misread:
            return False

    def _is_header(self, line: Line) -> bool:
        header = self.reader.program.headers.get(line.key or "")
        try:
            return header is not None and bool(
                self.reader.arguments.form(header.written, line.tokens, 0)
            )
        except Misread:
            return False

    def _is_value(self, word: str) -> bool:
        number = word.lstrip("-")[:1].isdigit()
        return number or self.reader.arguments.piece_id(word) is not None

    def _is_in(self, value: str, among: str) -> bool:
        if among in self.reader.program.regions:
            cell = read_cell(value)
            return cell is not None and self._match.in_region(among, cell)
        return self.kinds.get(value) == among

    @cached_property
    def _match(self) -> Match:
        return Match(self.reader.program)

    @cached_property
    def _own(self) -> set[str]:
        """The words of values that have hyphens, which people type with spaces."""
        verbs = [verb for verb in self.reader.program.verbs.values() if not is_hook(verb)]
        return {word for verb in verbs for slot in verb.slots for word in slot.words}


def _rewritten(line: Line, opening: str, rest: int) -> Line:
    """With another opening, up to an offset."""
    start = line.column(-1) - 1
    return scan(line.number, f"{line.text[:start]}{opening} {line.text[rest:]}", start)
