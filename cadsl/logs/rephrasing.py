"""Finds the clean lines that a line in a player's own words stands for."""

import re
from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import combinations, islice
from typing import NamedTuple

from cadsl.logs.arguments import read_cell
from cadsl.logs.lines import Line, Misread, scan
from cadsl.logs.phrases import WHOEVER, Phrasebook, Phrasing, filled
from cadsl.logs.piece_details import details
from cadsl.logs.play import CLAIM
from cadsl.logs.reader import LogReader
from cadsl.logs.tidy import SMALL_WORDS, Token, detail_words, tokens_of
from cadsl_engine.inputs import ROLLS
from cadsl_engine.match import Match
from cadsl_engine.rulings import is_hook
from cadsl_engine.values import listed, show

MAX_TOKENS = 60
MAX_SPARE = 4  # words of one clause that are tried both in and out
MAX_BREAKS = 4  # places tried as the end of one of the things that a line says

_JOINERS = ("and", "then", "but", "vs", "v", "versus", "against")
_PRONOUNS = ("he", "she")
_MAY = ("can", "could", "may")
_ASKING = ("who", "whose", "who's", "what", "what's", "which", "where")
# Around what is claimed, as in `surely that was a ...` and `should he have been ...?`.
_ASSERTING = (
    "as|be|been|counts?|did|does|gets|got|has|have|he|he's|i|is|its|just|say|she|should|so|surely"
    "|that'?s|think|this|was"
)
_PURPOSE = (
    r"(.*? rolls? .*?|.* (?:\d+|\*|star)) (?:(?:for|to|on) |\()(?:(?:the|an?|his|her) )?"
    r"([a-z -]+)\)?"
)
Words = tuple[str, ...]


class Check(NamedTuple):
    """Something that a line takes for granted, to be tested after the first `at` of its meanings.

    It is a `claim`, or else the `purpose` of the roll that follows. If that roll is `unnamed`, its
    first word only holds the place of whoever turns out to be due to make it.
    """

    at: int
    claim: Words = ()
    message: str = ""
    purpose: str = ""
    unnamed: bool = False
    kind: str = ""  # of the piece that makes an unnamed roll, if the line says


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
        """As the piece's line that it is, or as the header that it is `in_position`."""
        tokens = tokens_of(line)
        tokens = tokens[1:] if tokens[1:] and tokens[0].text.lower() == "the" else tokens
        if len(tokens) < 2:
            return None
        first, piece_id = tokens[0].text.lower(), self.reader.arguments.piece_id
        kinds, word = self.reader.program.roster.kinds, self.book.synonyms.get(first, first)
        if word in kinds and piece_id(tokens[1].text) and tokens[1].text.upper() not in self.kinds:
            return self._listing(line, word, tokens[1:])
        if not in_position:
            return None
        if piece_id(first) and first.upper() not in self.kinds:
            return self._with_kind(line, tokens)
        return self._header(line, [Token(word, tokens[0].start), *tokens[1:]])

    def _header(self, line: Line, tokens: list[Token]) -> Line | None:
        matches = (found for fewer in self._pruned(tokens) for found in self._matches(fewer))
        for phrase, values in matches:
            if len(phrase.lines) == 1 and not phrase.check:
                text = filled(phrase.lines[0], values, self.sides)
                if self._is_header(header := _rewritten(line, text)):
                    return header
        return None

    def _listing(self, line: Line, kind: str, tokens: list[Token]) -> Line | None:
        """A piece's line, which may end by saying what a header would."""
        self.reader.arguments.pieces[self.tidier.cased(tokens[0].text)] = None
        end = max(at for at, token in enumerate(tokens) if not at or token.text[-1].isdigit())
        end = next((at for at, t in enumerate(tokens) if t.text == tokens[0].text and at), end)
        header = None
        for at in range(max(end - 1, 1), len(tokens)):
            rest = [Token(token.text.strip("()"), token.start) for token in tokens[at:]]
            if header := self._header(line, [tokens[0], *rest]) or self._header(line, rest):
                tokens = tokens[:at]
                break
        said = [token.text for token in tokens[1:]]
        words = [kind, tokens[0].text, *details(said, self.reader.program, self.book.synonyms)]
        new = _rewritten(line, " ".join(words))
        if header:
            return line.meaning((tuple(self.tidier.piece(new).tokens), tuple(header.bare.split())))
        return new if words != [token.text for token in tokens_of(line)] else None

    def _with_kind(self, line: Line, tokens: list[Token]) -> Line | None:
        """A piece that is listed with no kind, which its attributes or its number may show."""
        program, said = self.reader.program, [token.text for token in tokens[1:]]
        roster = program.roster
        words = details(said, program, self.book.synonyms)
        first = "".join(words[:1])
        if self.tidier.is_verb(first) or (first.islower() and first not in detail_words(program)):
            return None
        lower = {word.lower() for word in words}
        if lower.isdisjoint(detail_words(program)):
            return None
        rated = lower & roster.attributes.keys()
        kinds = [kind for kind, carried in roster.kinds.items() if rated <= {*carried}]
        usual = self.book.kinds.get(int(re.sub(r"\D", "", tokens[0].text)))
        kinds = [usual] if usual in kinds else kinds
        if len(kinds) != 1:
            lines = [f"'{kind} {tokens[0].text} ...'" for kind in kinds or roster.kinds]
            raise TooLittle(0, f"Say what {tokens[0].text} is.", f"Write {listed(lines, 'or')}.")
        return self._listing(line, kinds[0], tokens)

    def narrowed(self, line: Line) -> Meaning | None:
        """For a line that can be read as it is, only a phrase about certain values says better."""
        return self._phrased(tokens_of(line), narrow=True)

    def meaning(self, line: Line, before: Words) -> Meaning | None:
        """A pronoun is the actor of the line `before`, if that names no other piece."""
        tokens = tokens_of(line)
        if not 0 < len(tokens) <= MAX_TOKENS:
            return None
        asked = tokens[-1].text.endswith("?")
        tokens = [Token(t.text.rstrip("?!"), t.start) for t in tokens if t.text.rstrip("?!")]
        if not tokens:
            return None
        first = _plain(tokens[0].text)
        opening = {*self.book.spare, *_JOINERS, *(_MAY if asked else ())}
        while tokens[1:] and tokens[0].text.lower() in opening and not self.tidier.who(tokens)[0]:
            del tokens[0]
        tokens = self._in_own_words(tokens)
        pieces = [word for word in before if word in self.kinds]
        if tokens[0].text.lower() in _PRONOUNS and len(pieces) == 1 and pieces[0] == before[0]:
            tokens[0] = Token(before[0], tokens[0].start)
        for at in reversed(range(1, len(tokens))):  # `to H7 who shoots` is `to H7 and H7 shoots`
            if tokens[at].text.lower() == "who" and (named := self.tidier.who([tokens[at - 1]])[0]):
                start = tokens[at].start
                tokens[at : at + 1] = [Token("and", start), Token(named[0].text, start)]
        if found := self._whole(line, tokens, begun=bool(before)):
            return found
        # An open question only asks for the verdict. "Legal" would seem to answer any other.
        if asked and first in _ASKING and not re.search(r"\d", line.bare):
            return Meaning(())
        who, rest = self.tidier.who(tokens)
        verb = rest[0].text.lower() if who and rest else ""
        known = verb and any(
            re.search(rf"[:|]{re.escape(verb)}[|)]", p.pattern) for p in self.book.phrases
        )
        if known and not self.tidier.is_verb(verb):
            hint = "Give each choice and each die a line, with no more words than it needs."
            raise TooLittle(1, f"Cannot tell what {who[0].text} does here.", hint)
        return None

    def _in_own_words(self, tokens: list[Token]) -> list[Token]:
        """With the game's usual words, and an id for a kind that only one piece is of."""
        found: list[Token] = []
        for token, following in zip(tokens, [*tokens[1:], Token("", 0)], strict=False):
            word = self.book.synonyms.get(token.text.lower(), token.text.lower())
            of_kind = [piece for piece, kind in self.kinds.items() if kind == word]
            by_role = found[-1:] and found[-1].text.lower() in ("the", *_JOINERS)
            if word in self.tidier.actors or (len(of_kind) == 1 and (by_role or not found)):
                del found[len(found) - bool(by_role and found[-1].text.lower() == "the") :]
                token = Token(of_kind[0] if of_kind else word, token.start)
            elif of_kind and not found:
                token = Token(word, token.start)
            elif token.text in self.book.verbs and not self.tidier.who([token])[0]:
                token = Token(self.book.verbs[token.text], token.start)
            if following.text.upper() not in of_kind:
                found.append(token)
        return found

    def _whole(self, line: Line, tokens: list[Token], *, begun: bool) -> Meaning | None:
        """A line may say several things, and then the first is the longest that can be read."""
        found, who = Meaning(()), list[Token]()
        while tokens:
            for end in reversed([*islice(self._breaks(line, tokens), MAX_BREAKS), len(tokens)]):
                part = [*tokens[:end]]
                while part and part[-1].text.lower() in _JOINERS:
                    part.pop()
                actor = self.tidier.who(part)[0]
                if part and (one := self._clause(line, part, [] if actor else who, begun)):
                    break
            else:
                return None
            found, who, tokens, begun = found.then(one), actor or who, tokens[end:], True
        return found

    def _clause(
        self, line: Line, tokens: list[Token], who: list[Token], begun: bool
    ) -> Meaning | None:
        """`who` acted in the clause before. Until play has `begun` there is nothing to claim."""
        for said in [who + tokens, tokens][: 1 + bool(who)]:
            for fewer in self._pruned(said):
                if found := self._single(line, fewer):
                    return found
        claims = (self._claimed(line, fewer) for fewer in self._pruned(tokens) if begun)
        return next(filter(None, claims), None)

    def _pruned(self, tokens: list[Token]) -> Iterator[list[Token]]:
        """As they are, and then with ever more spare words left out.

        One between two cells stays, as it may change their order: `to 4,0 through 3,0`.
        """
        cells = [at for at, token in enumerate(tokens) if read_cell(token.text)] or [0]
        spare = [
            at
            for at, token in enumerate(tokens)
            if token.text.lower() in self.book.spare and not cells[0] < at < cells[-1]
        ][:MAX_SPARE]
        for count in range(min(len(spare) + 1, len(tokens))):
            for dropped in combinations(spare, count):
                yield [token for at, token in enumerate(tokens) if at not in dropped]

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

    def _claimed(self, line: Line, tokens: list[Token]) -> Meaning | None:
        """What is said to have happened is a claim, so the rules still decide it."""
        said = [t for t in tokens if not re.fullmatch(_ASSERTING, _plain(t.text))]
        said = said[1:] if said and said[0].text.lower() == CLAIM else said
        words = said and self._clean(line, [Token(CLAIM, said[0].start), *said])
        claim = words and self.reader.play.claim(Line(0, "", None, list(words)))
        if not claim or not claim.named:
            return None
        denial = ["no"] * (claim.value == show(False))
        return Meaning(((CLAIM, *denial, *claim.fact.replace(".", " ").split()),))

    def _roll(self, line: Line, tokens: list[Token]) -> Meaning | None:
        # Only a kind that a side has one of says enough about who rolls.
        kind = tokens[0].text if [*self.book.kinds.values()].count(tokens[0].text) == 1 else ""
        if unnamed := tokens[0].text in (WHOEVER, kind):
            tokens = [Token(self.tidier.actors[-1], 0), *tokens[1:]]
        said = re.fullmatch(_PURPOSE, " ".join(token.text.lower() for token in tokens))
        clean = self._clean(line, tokens[: said[1].count(" ") + 1] if said else tokens)
        if not clean or clean[1:2] != (ROLLS,):
            return None
        check = Check(0, purpose=said[2] if said else "", unnamed=unnamed, kind=kind)
        return Meaning((clean,), (check,) if said or unnamed else ())

    def _phrased(self, tokens: list[Token], *, narrow: bool) -> Meaning | None:
        for phrase, values in self._matches(tokens, narrow=narrow):
            message = filled(phrase.message, values, self.sides)
            if not phrase.lines and not phrase.check:
                if all(map(self._is_value, " ".join(values.values()).split())):
                    raise TooLittle(1, message, "")
                continue
            texts = [*phrase.lines, *[f"{CLAIM} {phrase.check}"] * bool(phrase.check)]
            lines = [tuple(filled(text, values, self.sides).split()) for text in texts]
            if all(words[1:2] == (ROLLS,) for words in lines):  # each may say what it is for
                rolls = [Line(0, " ".join(words), None, list(words)) for words in lines]
                found = [self._roll(roll, tokens_of(roll)) for roll in rolls]
                # A piece rolls one die at a time, so its `3,2` is a cell.
                cell = any(read_cell(w) for each in lines if each[0] in self.kinds for w in each)
                if all(found) and not cell:
                    return reduce(Meaning.then, filter(None, found))
            elif all(map(self._is_play, lines)):
                checks = (Check(0, lines.pop(), message),) if phrase.check else ()
                return Meaning(tuple(lines), checks)
        return None

    def _matches(
        self, tokens: list[Token], *, narrow: bool = False
    ) -> Iterator[tuple[Phrasing, dict[str, str]]]:
        who, rest = self.tidier.who(self._unfilled(tokens))
        words = [self.tidier.cased(t.text) for t in who + self.tidier.values(rest, own=self._own)]
        words = [w if self._is_value(w) else _plain(w) for w in words]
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


def _rewritten(line: Line, text: str) -> Line:
    start = line.column(-1) - 1
    return scan(line.number, line.text[:start] + text, start)


def _plain(word: str) -> str:
    return word.lower().replace("\u2019", "'")
