"""Reads the position at the top of a log: its headers and its pieces."""

from collections import defaultdict

from cadsl.faults import suggest
from cadsl.logs.arguments import ArgumentReader, quote, unquote
from cadsl.logs.lines import Line, Misread
from cadsl_engine.inputs import Entrant, Position, Setting
from cadsl_engine.program import Program, Slot
from cadsl_engine.state import AT, NAME
from cadsl_engine.values import Value, listed

RULE_HEADERS = ("game", "rules", "with")
PLAYED_BY, BOTS = "played-by", "bots"
# They describe a match and never bear on its verdict. A game may take any of them for its own.
ABOUT_HEADERS = ("title", "date", "event", "venue", "round", "source", "note", PLAYED_BY)


class PositionReader:
    def __init__(self, program: Program, arguments: ArgumentReader) -> None:
        self.program = program
        self.arguments = arguments
        self.about: dict[str, str] = {}
        self.names: dict[str, str] = {}
        own = program.headers
        self.headers = dict.fromkeys([*RULE_HEADERS, *program.roster.sides, *own, *ABOUT_HEADERS])
        self.free_text = {name for name in self.headers if name not in own}
        given = {name: field.slot for name, field in program.fields.items() if field.given}
        # For each kind, a name and a number as they have been read before.
        self._usual: dict[str, dict[tuple[str, ...], tuple[str, int]]] = defaultdict(dict)
        self._slots = {
            kind: {AT: Slot(AT, "cell")} | {name: Slot(name, "int") for name in carried} | given
            for kind, carried in program.roster.kinds.items()
        }
        self._entrants: list[Entrant] = []
        self._settings: list[Setting] = []
        self._seen: dict[str, int] = {}

    def position(self, last_line: int) -> Position:
        return Position(last_line, self.names, tuple(self._entrants), tuple(self._settings))

    def header(self, line: Line) -> None:
        key, sides = line.key or "", self.program.roster.sides
        if key not in self.headers:
            raise Misread(-1, f"There is no header '{key}:'.", suggest(key, self.headers))
        self._once(f"{key}:", line, -1)
        self._check_alone(line)
        if key in sides:
            if not line.tokens:
                raise Misread(0, "This side has no name.", "Name it, or remove the line.")
            if line.tokens[0] in (verb.word for verb in self.program.verbs.values()):
                cause = f"This may name {key}, or be a line of play."
                raise Misread(
                    0, cause, "Put a name in double quotes; in play, leave the colon out."
                )
            self.names[key] = " ".join(unquote(t, n) for n, t in enumerate(line.tokens))
        elif header := self.program.headers.get(key):
            values = self.arguments.form(header.written, line.tokens, 0)
            self._settings.append(Setting(line.number, key, values))
        elif key in ABOUT_HEADERS:
            self.about[key] = " ".join(token.strip('"') for token in line.tokens)

    def piece(self, line: Line) -> Entrant:
        tokens, kind = line.tokens, line.tokens[0].lower()
        found = self.arguments.piece_id(tokens[1]) if len(tokens) > 1 else None
        if found is None:
            raise Misread(1, f"A {kind} needs an id.", self.arguments.id_hint())
        piece, side = found
        self._once(piece, line, 1)
        # Known even if the rest of the line is faulty, so that one slip is reported once.
        self.arguments.pieces[piece] = None
        self.arguments.recruiting |= side is None
        values: dict[str, Value] = {}
        at = 2
        if at < len(tokens) and tokens[at].startswith('"'):
            values[NAME] = unquote(tokens[at], at)
            at += 1
        usual = self._usual[kind]
        while at < len(tokens):
            name, value = usual.get((*tokens[at : at + 2],), (NAME, None))
            if value is not None and name not in values:
                values[name] = value
                at += 2
                continue
            slot = self._slot(kind, tokens[at], at)
            if slot.name in values:
                raise Misread(at, f"{piece} is given '{slot.name}' twice.", "Keep one.")
            values[slot.name] = True if slot.kind == "bool" else self._value(slot, tokens, at + 1)
            if slot.kind == "int":
                usual[tokens[at], tokens[at + 1]] = slot.name, values[slot.name]
            at += 1 if slot.kind == "bool" else 2
        self._entrants.append(Entrant(line.number, piece, side, kind, values))
        return self._entrants[-1]

    def _check_alone(self, line: Line) -> None:
        """A second header would otherwise pass for a part of the first one's text."""
        for at, token in enumerate(line.tokens):
            word, colon, _ = token.lower().partition(":")
            spaced = line.tokens[at + 1 : at + 2] == [":"]
            # Prose may well say `venue:`, and no verdict turns on that.
            harmless = line.key in ABOUT_HEADERS and word in ABOUT_HEADERS
            if (colon or spaced) and word in self.headers and not harmless:
                cause = f"There are two headers on this line: '{line.key}:' and '{word}:'."
                hint = "Give each a line of its own, or put the text in double quotes."
                raise Misread(at, cause, hint)

    def _slot(self, kind: str, token: str, at: int) -> Slot:
        roster, name = self.program.roster, token.lower()
        slots = self._slots[kind]
        if name in slots:
            return slots[name]
        if name in roster.attributes:
            hint = f"Leave it out: a {kind} has {listed(roster.kinds[kind])}."
            raise Misread(at, f"A {kind} has no {name}.", hint)
        hint = suggest(name, slots) + " A name goes in double quotes." * (at == 2)
        raise Misread(at, f"Did not expect {quote(token)} here.", hint)

    def _value(self, slot: Slot, tokens: list[str], at: int) -> Value:
        (value,) = self.arguments.form([(slot,)], tokens[: at + 1], at)
        if slot.kind == "cell" and isinstance(value, str):
            raise Misread(at, "A position needs coordinates here.", "Write them as x,y.")
        low, high = self.program.roster.attributes.get(slot.name, (None, None))
        if low is not None and not low <= value <= high:
            raise Misread(
                at, f"There is no {slot.name} of {value}.", f"It runs from {low} to {high}."
            )
        return value

    def _once(self, what: str, line: Line, at: int) -> None:
        if self._seen.setdefault(what, line.number) != line.number:
            raise Misread(at, f"'{what}' is already on line {self._seen[what]}.", "Keep one.")
