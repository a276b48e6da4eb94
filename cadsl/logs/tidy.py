"""Respells a line that the strict reader refused, wherever it can mean only one thing."""

import re
from collections.abc import Container, Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from cadsl.logs.arguments import ArgumentReader, quote, read_cell
from cadsl.logs.given import GIVEN
from cadsl.logs.leads import heading_sender
from cadsl.logs.lines import COMMENT, PLAIN, QUOTED, Line, Misread, past_speaker, scan, straightened
from cadsl.logs.play import CLAIM, STAR
from cadsl.logs.spellings import folded, short_names, verb_spellings
from cadsl_engine.inputs import DECLINES, ROLLS
from cadsl_engine.program import Program, Word
from cadsl_engine.rulings import REWINDS, RULING, SETS, STANDS
from cadsl_engine.state import AT
from cadsl_engine.values import listed

LONGEST = 4  # tokens that may spell one word or name

_PAIR = r"(-?[0-9]+)\s*,\s*(-?[0-9]+)"
_LOOSE = (  # compiled when first used, which a clean log never does
    rf"(?P<quoted>{QUOTED})|(?P<comment>{COMMENT})|(?P<gap>-+>|[,;\u2192])"
    rf"|(?P<cell>\(\s*{_PAIR}\s*\)|\[\s*{_PAIR}\s*\]|{_PAIR}(?=$|[\s,;#?!)\u2192]|->|\.(?!\d)))"
    r'|(?P<dashed>[0-9]+ +- +[0-9]+(?![\d,]))|=|["\u201c].*|[^\s"#,;=\u2192\u201c]+'
)
_STARS = ("star", ":star", "\u2b50", "\u2605", "\u2606", "\U0001f31f", "\u2731", "\\*")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_FACES = dict.fromkeys(_STARS, STAR) | {word: str(n) for n, word in enumerate(_NUMBERS, 1)}
_BEFORE_DICE = ("a", "an", "and", "then", "again", "another", "natural")
SMALL_WORDS = ("a", "an", "and", "at", "on", "onto", "the", "then", "to")


class Token(NamedTuple):
    text: str
    start: int


class Ambiguous(Misread):
    def __init__(self, token: Token, cause: str, suggestion: str) -> None:
        super().__init__(0, cause, suggestion)
        self.column = token.start + 1


class Tidier:
    """Knows the game's words, and the names that the position has given so far."""

    def __init__(self, program: Program, arguments: ArgumentReader) -> None:
        self.program = program
        self.arguments = arguments
        self.actors = (*program.roster.sides, *program.roster.officials)
        self.clashes: dict[str, str] = {}  # a name that is also an actor's word, and its bearer
        self.lines: list[Line] = []
        self._names: dict[str, dict[str, str]] = {}
        self._first_words: set[str] = set()

    def learn(self, key: str, name: str) -> None:
        """A piece goes by its whole name or its surname, and a side by its whole name."""
        for short in [folded(name)] if key in self.actors else short_names(name):
            self._names.setdefault(short, {})[key] = name
            self._first_words.add(short.partition(" ")[0])
            if short in self.actors and short != key:
                self.clashes[short] = key

    def check_clashes(self, line: Line) -> None:
        """`ball` is the notation's word, but `Ball` may be a surname."""
        for at, token in enumerate(line.tokens):
            if (word := token.lower()) in self.clashes and token != word:
                bearer = self.clashes[word]
                cause = f"{quote(token)} is a word of the notation, and also the name of {bearer}."
                raise Misread(at, cause, f"Write '{word}' in small letters, or {bearer}.")

    def without_chatter(self, lines: list[Line]) -> list[Line]:
        kept: list[Line] = []
        for line in lines:
            if not line.starts:
                kept.append(line)
            elif len(kept) > 1 and kept[-1].tokens == ["-"] and self._is_heading(kept[-2], line):
                del kept[-2:]
            elif not self._is_chatter(line):
                kept.append(line)
        return kept

    def _is_heading(self, sender: Line, time: Line) -> bool:
        """Discord may put the sender, a dash and the time on a line each."""
        return self._is_chatter(scan(time.number, f"{sender.text} - {time.text.strip()}", 0))

    def _is_chatter(self, line: Line) -> bool:
        """Whether it is only the heading of a chat's message, or a message that is all comment."""
        sender = None if line.key else heading_sender(line.text.translate(PLAIN))
        if sender is None:
            return not (line.key or line.tokens)
        words = folded(sender).split()
        return not any(word in self._verbs or word in (CLAIM, RULING, GIVEN) for word in words)

    def reframed(self, line: Line, headers: Container[str]) -> Line:
        """Settle what a colon ends: a header, a sender's name, or the first word of a line."""
        if line.key in headers:
            return line
        words, colon, _ = line.text[line.starts[0] :].partition(":")
        if colon and (key := "-".join(words.lower().split())) in headers:
            rest = scan(line.number, line.text, line.starts[0] + len(words) + 1, keyed=False)
            return replace(rest, key=key, starts=(line.starts[0], *rest.starts[1:]))
        if line.key and (
            line.key in (CLAIM, RULING, *self.actors) or self.arguments.piece_id(line.key)
        ):
            return scan(line.number, line.text, line.starts[0], keyed=False)
        spoken = past_speaker(line)
        return self.reframed(spoken, headers) if spoken else line

    def piece(self, line: Line) -> Line:
        tokens = [token for token in tokens_of(line) if token.text != "="]
        name, rest = self._unquoted_name(tokens[2:])
        if rest[:1] and rest[0].text.lower() == "on" and "on" not in self._vocabulary:
            rest = rest[1:]
        if rest[:1] and read_cell(rest[0].text):
            rest.insert(0, Token(AT, rest[0].start))
        return line_of(line, tokens[:2] + name + self.values(rest, names=False))

    def _unquoted_name(self, tokens: list[Token]) -> tuple[list[Token], list[Token]]:
        """The words before a piece's place. One that may be a word mistyped is no name."""
        from difflib import get_close_matches

        if tokens and tokens[0].text.startswith('"'):
            return tokens[:1], tokens[1:]
        known = detail_words(self.program)
        stops = {"on", *known, *(word.partition("-")[0] for word in known)}
        texts = [token.text for token in tokens]
        ends = (at for at, text in enumerate(texts) if text.lower() in stops or read_cell(text))
        words = texts[: next(ends, len(texts))]
        if not 0 < len(words) <= 2 * LONGEST or not all(
            word.lstrip("(")[:1].isalpha() for word in words
        ):
            return [], tokens
        name = " ".join(words).strip("()")
        placed = len(words) < len(texts) and (
            texts[len(words)].lower() in (AT, "on") or read_cell(texts[len(words)])
        )
        # A small word may be meant for the rules, unless the log goes on to call somebody so.
        called = not words[-1].islower() or folded(words[-1]) in self._said
        mistyped = any(
            get_close_matches(w.lower(), known, cutoff=0.8) for w in words if w.islower()
        )
        if (
            mistyped
            or not called
            or (not placed and get_close_matches(words[-1].lower(), known, cutoff=0.8))
        ):
            return [], tokens
        return [Token(f'"{name}"', tokens[0].start)], tokens[len(words) :]

    @cached_property
    def _said(self) -> set[str]:
        """The words that begin a line or a clause, or follow a colon."""
        texts = "\n".join(line.text.partition("#")[0] for line in self.lines)
        return set(map(folded, re.findall(r"(?:^|[.,;:]|\bto) *([^\W\d][^\s.,;:]*)", texts, re.M)))

    def header(self, line: Line) -> Line:
        return line_of(line, self.values(tokens_of(line)))

    def play(self, line: Line) -> Line:
        return self.said(line, tokens_of(line))

    def said(self, line: Line, tokens: list[Token]) -> Line:
        """A line of play that is made of these tokens."""
        first = tokens[0].text.lower() if tokens else ""
        if first == GIVEN:
            return line_of(line, tokens[:1] + self.values(tokens[1:]))
        if first in (CLAIM, "claims", RULING):
            at = 2 if first == RULING else 1
            head = [Token(RULING if at == 2 else CLAIM, tokens[0].start), *tokens[1:at]]
            reason = tokens[-1:] if at == 2 and tokens[-1].text.startswith('"') else []
            return line_of(
                line, head + self._statement(tokens[at : len(tokens) - len(reason)]) + reason
            )
        tokens = tokens[1:] if first == "the" and not self._name(tokens) else tokens
        who, rest = self.who(tokens)
        for length in range(min(LONGEST, len(rest)), 0, -1):
            spelling = "".join(token.text for token in rest[:length]).lower()
            if word := self._verbs.get(spelling) or self._verbs.get(spelling.replace("-", "")):
                verb = Token(word, rest[0].start)
                return line_of(line, [*who, verb, *self._arguments(word, rest[length:])])
        return line_of(line, who + rest)

    def is_verb(self, word: str) -> bool:
        return word.lower() in self._verbs

    def cased(self, token: str) -> str:
        """A token of a line that was read, as `cadsl fmt` writes it."""
        owner, dot, fact = token.rpartition(".")
        if token.startswith('"'):
            return token
        if found := self.arguments.piece_id(owner or token):
            return found[0] + (dot + fact.lower() if dot else "")
        return token.lower() if token.lower() in self._vocabulary else token

    @cached_property
    def _verbs(self) -> dict[str, str]:
        return verb_spellings([ROLLS, DECLINES, *(v.word for v in self.program.verbs.values())])

    @cached_property
    def _vocabulary(self) -> set[str]:
        program = self.program
        forms = [
            *(verb.written for verb in program.verbs.values()),
            *(header.written for header in program.headers.values()),
            *(fact.written for fact in program.facts.values()),
            *(((field.slot,),) for field in program.fields.values()),
        ]
        return {
            *(CLAIM, GIVEN, RULING, STANDS, SETS, REWINDS, AT, "yes", "no", "none", *self.actors),
            *self._verbs.values(),
            *program.roster.kinds,
            *program.roster.attributes,
            *program.fields,
            *program.facts,
            *_words(forms),
        }

    def who(self, tokens: list[Token]) -> tuple[list[Token], list[Token]]:
        first = tokens[0].text.lower() if tokens else ""
        if first in self.actors or self.arguments.piece_id(first):
            longer = self._name(tokens, shortest=2)
            return ([longer[0]], tokens[longer[1] :]) if longer else (tokens[:1], tokens[1:])
        if named := self._name(tokens):
            return [named[0]], tokens[named[1] :]
        return [], tokens

    def _arguments(self, word: str, tokens: list[Token]) -> list[Token]:
        if word == ROLLS:
            return [
                Token(_FACES.get(face.lower(), face), token.start)
                for token in tokens
                for face in token.text.split(",")
                if face.lower() not in _BEFORE_DICE
            ]
        verbs = [verb for verb in self.program.verbs.values() if verb.word == word]
        if any(slot.kind == "text" for verb in verbs for slot in verb.slots):
            return tokens
        own = _words(verb.written for verb in verbs)
        values = self.values(tokens, own=own)
        return [t for t in values if t.text.lower() in own or t.text.lower() not in SMALL_WORDS]

    def _statement(self, tokens: list[Token]) -> list[Token]:
        """A fact and its value: `Novak.at 3,2`, `H8 sent off yes`, `score is 1 - 0`."""
        split: list[Token] = []
        for token in tokens:
            owner, dot, fact = token.text.rpartition(".")
            if dot and fact.lower() in self._vocabulary:
                split += [Token(owner, token.start)] * bool(owner)
                split.append(Token(fact, token.start + len(owner) + 1))
            elif token.text.lower() not in ("=", "is", "to"):
                split.append(token)
        tidy = self.values(split)
        if len(tidy) > 2 and self.arguments.piece_id(tidy[0].text):
            return [Token(f"{tidy[0].text}.{tidy[1].text}", tidy[0].start), *tidy[2:]]
        return tidy

    def values(
        self, tokens: list[Token], *, own: Container[str] | None = None, names: bool = True
    ) -> list[Token]:
        """Join what should have hyphens, and put ids for names. `own` words are never names."""
        own = self._vocabulary if own is None else own
        tidy, at = [], 0
        while at < len(tokens):
            token, length, ahead = tokens[at], 1, tokens[at : at + LONGEST]
            for count in range(len(ahead), 1, -1):
                if (joined := "-".join(t.text for t in ahead[:count]).lower()) in own:
                    token, length = Token(joined, token.start), count
                    break
            else:
                word = token.text.lower()
                is_word = (word in own and token.text == word) or self.arguments.piece_id(word)
                if names and (named := self._name(ahead, shortest=2 if is_word else 1)):
                    token, length = named
            tidy.append(token)
            at += length
        return tidy

    def _name(self, tokens: list[Token], shortest: int = 1) -> tuple[Token, int] | None:
        """The id of whoever these tokens begin by naming, and how many tokens name them."""
        if not tokens or folded(tokens[0].text).partition(" ")[0] not in self._first_words:
            return None
        for length in range(min(LONGEST, len(tokens)), shortest - 1, -1):
            texts = [token.text for token in tokens[:length]]
            bearers = self._names.get(folded(" ".join(texts)))
            if not bearers or not all(map(folded, texts)) or any("," in text for text in texts):
                continue
            if len(bearers) > 1:
                those = listed([f"{name} ({key})" for key, name in bearers.items()][:8], "or")
                cause = f"{quote(' '.join(texts))} could be {those}."
                raise Ambiguous(tokens[0], cause, "Write the id.")
            return Token(next(iter(bearers)), tokens[0].start), length
        return None


def detail_words(program: Program) -> set[str]:
    return {AT, *program.roster.attributes, *(n for n, f in program.fields.items() if f.given)}


def tokens_of(line: Line) -> list[Token]:
    plain, tokens = line.text.translate(PLAIN), []
    for found in re.compile(_LOOSE).finditer(plain, line.column(0) - 1):
        text = found[0]
        if found["quoted"]:
            text = straightened(line.text, found)
        elif found["cell"] or found["dashed"]:
            text = "".join(text.strip("()[]").split())
        elif text[0] in '"\u201c':
            text = '"' + text[1:]
        else:
            text = "" if found["gap"] or found["comment"] else text.rstrip(".:!")
        if text:
            tokens.append(Token(text, found.start()))
    return tokens


def line_of(line: Line, tokens: list[Token]) -> Line:
    if not tokens:
        return line
    starts = (line.column(-1) - 1, *(t.start for t in tokens), line.column(len(line.tokens)) - 1)
    return replace(line, tokens=[token.text for token in tokens], starts=starts)


def _words(forms: Iterable[tuple[Word, ...]]) -> set[str]:
    """The fixed words of written forms, and those that their slots take."""
    parts = [part for form in forms for word in form for part in word]
    return {each for part in parts for each in ([part] if isinstance(part, str) else part.words)}
