"""Reads the lines of play: choices, dice and claims."""

import re
from collections.abc import Callable, Iterable, Iterator
from sys import intern
from typing import NamedTuple

from cadsl.faults import suggest
from cadsl.logs.arguments import ArgumentReader, quote, read_cell
from cadsl.logs.lines import Line, Misread
from cadsl_engine.answers import usage
from cadsl_engine.inputs import DECLINES, ROLLS, Input
from cadsl_engine.program import Program, Slot, Verb
from cadsl_engine.rulings import RULING, is_hook
from cadsl_engine.values import Value, listed, show

CLAIM = "claim"
STAR = "*"  # always readable, so that a die without one makes it illegal and not a misprint
_DENIALS = ("no", "not", "wasn't", "isn't", "never")
_FILLERS = ("a", "an", "the", "it", "it's", "that", "there", "is", "was", "by", "for", "to")


class Claim(NamedTuple):
    """What someone says is true. A piece may stand for its cell if `of_cell` is set.

    A `named` claim says, by yes or no, whether something happened: `offside`, or `H9.offside`.
    """

    line: int
    fact: str
    value: str
    of_cell: bool
    named: bool = False


class PlayReader:
    def __init__(self, program: Program, arguments: ArgumentReader) -> None:
        self.program = program
        self.arguments = arguments
        roster = program.roster
        self._actor = Slot("one who acts", "actor", words=(*roster.sides, *roster.officials))
        self._symbols = {STAR, *(face for die in program.dice.values() for face in die.values)}
        self._verbs: dict[str, dict[str, Verb]] = {}
        verbs = [verb for verb in program.verbs.values() if not is_hook(verb)]
        for verb in verbs:
            self._verbs.setdefault(verb.word, {}).setdefault(verb.shape, verb)
        self._to_cells = {
            word: (intern(word), verb.shape, verb.slots[0].many)
            for word, (verb, *others) in ((w, [*v.values()]) for w, v in self._verbs.items())
            if not others and word not in (ROLLS, DECLINES) and _takes_cells(verb)
        }
        self._bare = [verb.word for verb in verbs if verb.actor is None]

    def past_cells(self, lines: Iterable[Line], add: Callable[[Input], None]) -> Iterator[Line]:
        """Most lines of a long log are a piece, a verb and cells. Adds those; gives the rest."""
        pieces, to_cells = self.arguments.pieces, self._to_cells
        for line in lines:
            tokens = () if line.starts else line.tokens
            if len(tokens) > 2 and tokens[1] in to_cells and tokens[0] in pieces:
                word, shape, many = to_cells[tokens[1]]
                cells = (
                    (read_cell(tokens[2]),) if len(tokens) == 3 else (*map(read_cell, tokens[2:]),)
                )
                if all(cells) and (many or len(cells) == 1):
                    shapes = {shape: (cells,) if many else cells}
                    add(Input(line.number, intern(tokens[0]), word, shapes))
                    continue
            yield line

    def inputs(self, line: Line) -> list[Input]:
        """A line is one input, or one for each die on it."""
        tokens = line.tokens
        if tokens[0].lower() in self._bare:
            return [self._choice(line, None, 0)]
        who = self._who(tokens[0])
        word = tokens[1].lower() if len(tokens) > 1 else ""
        if word == ROLLS:
            faces = [self._face(tokens, at) for at in range(2, max(3, len(tokens)))]
            return [Input(line.number, who, ROLLS, {ROLLS: (face,)}) for face in faces]
        if word == DECLINES:
            self.arguments.form([], tokens, 2)
            return [Input(line.number, who, DECLINES, {})]
        if word not in self._verbs:
            cause = f"There is no verb {quote(word)}." if word else f"{who} does nothing here."
            raise Misread(1, cause, suggest(word, [ROLLS, DECLINES, *self._verbs]))
        return [self._choice(line, who, 1)]

    def begins(self, word: str | None) -> bool:
        """Whether a line of play can begin with this word."""
        return word in self._actor.words or word in self._bare

    def claim(self, line: Line) -> Claim:
        tokens, facts = line.tokens, self.program.facts
        if len(tokens) < 2:
            raise Misread(1, "This claims nothing.", "Write: claim FACT VALUE")
        if named := self._named_claim(line):
            return named
        owner, _, name = tokens[1].lower().rpartition(".")
        known = [each for each, fact in facts.items() if fact.per_piece == bool(owner)]
        if name not in known:
            asked = [each.names[0] for each in self.program.wording if each.kind == CLAIM]
            hint = suggest(name, [*known, *(() if owner else asked)])
            if name in facts:
                hint = "Leave the id out." if owner else f"Say whose, as in ID.{name}."
            raise Misread(1, f"There is no fact {quote(tokens[1])}.", hint)
        whose = self.arguments.value(Slot("piece", "piece"), owner, 1) + "." if owner else ""
        (word,) = facts[name].written
        if [token.lower() for token in tokens[2:]] == [show(None)] and len(word) == 1:
            return Claim(line.number, whose + name, show(None), False)
        values = iter(self.arguments.form([word], tokens, 2))
        value = "".join(part if isinstance(part, str) else show(next(values)) for part in word)
        of_cell = isinstance(word[0], Slot) and word[0].kind == "cell" and "," not in value
        return Claim(line.number, whose + name, value, of_cell)

    def _named_claim(self, line: Line) -> Claim | None:
        """Such as `claim no foul`, or `claim H9 was offside`."""
        words = [word for token in line.tokens[1:] for word in token.split(".") if word]
        sides = self.program.roster.sides
        subjects = [w for w in words if self.arguments.piece_id(w) or w.lower() in sides]
        rest = [w.lower() for w in words if w not in subjects and w.lower() not in _FILLERS]
        said = " ".join(word for word in rest if word not in _DENIALS).replace("-", " ")
        for each in self.program.wording:
            names = [name.replace("-", " ") for name in (*each.names, *each.opposites)]
            # `H8.sent-off no` is about a fact.
            if (
                each.kind == CLAIM
                and said in names
                and len(subjects) < 2
                and rest[-1] not in _DENIALS
            ):
                denied = sum(word in _DENIALS for word in rest) + (
                    names.index(said) >= len(each.names)
                )
                whose = "".join(f"{self._who(subject)}." for subject in subjects)
                return Claim(line.number, whose + each.names[0], show(denied % 2 == 0), False, True)
        return None

    def _who(self, token: str) -> str:
        if token in self.arguments.pieces:
            return token
        if self.arguments.piece_id(token) or token.lower() in self._actor.words:
            who: str = self.arguments.value(self._actor, token, 0)
            return who
        starts = [*self._actor.words, CLAIM, RULING, *self._bare, *self.program.roster.kinds]
        hint = f"Begin with an id, or with {listed(list(dict.fromkeys(starts)), 'or')}."
        if token.lower() in ("game", "rules", "with", *self.program.headers):
            hint, starts = f"A header has a colon: '{token.lower()}:'.", []
        elif re.fullmatch(r"\d+:\d\d", token):
            hint, starts = "A time may only stand before a line of play, as its timestamp.", []
        raise Misread(0, f"A line cannot begin with {quote(token)}.", suggest(token, starts, hint))

    def _face(self, tokens: list[str], at: int) -> str:
        if at < len(tokens) and tokens[at].lower() in self._symbols:
            return tokens[at].lower()
        (number,) = self.arguments.form([(Slot("face of a die", "int"),)], tokens[: at + 1], at)
        return str(number)

    def _choice(self, line: Line, who: str | None, at: int) -> Input:
        word = line.tokens[at].lower()
        shapes: dict[str, tuple[Value, ...]] = {}
        misreads = []
        for shape, verb in self._verbs[word].items():
            try:
                if not _may_use(verb, who, self._actor):
                    actor = verb.actor and self.arguments.describe((verb.actor,))
                    hint = f"Begin the line with {actor or repr(word)}."
                    raise Misread(0, f"'{word}' is not for {who} to write.", hint)
                shapes[shape] = self.arguments.form(verb.written, line.tokens, at + 1)
            except Misread as misread:
                misreads.append(misread.with_traceback(None))  # or it would hold every caller
        if shapes:
            return Input(line.number, who, word, shapes)
        furthest = max(misreads, key=lambda misread: misread.index)
        forms = dict.fromkeys(
            f"'{word} {usage(v)}".strip() + "'" for v in self._verbs[word].values()
        )
        if len(forms) > 1 and furthest.index == at + 1:
            furthest.suggestion = f"Write {listed(list(forms), 'or')}."
        raise furthest


def _takes_cells(verb: Verb) -> bool:
    by_piece = verb.actor is not None and verb.actor.kind != "side"
    one = len(verb.slots) == 1 and verb.written == (verb.slots,)
    return by_piece and one and verb.slots[0].kind in ("cell", "place")


def _may_use(verb: Verb, who: str | None, anyone: Slot) -> bool:
    if verb.actor is None or who is None:
        return verb.actor is None and who is None
    return who in verb.actor.words if who in anyone.words else verb.actor.kind != "side"
