"""Reads a line's tokens as the typed values that the rules declare for it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from sys import intern

from cadsl.faults import suggest
from cadsl.logs.lines import Misread
from cadsl_engine.program import Program, Slot, Word
from cadsl_engine.values import Cell, Value, listed

_INT = r"(-?[0-9]{1,9})"
_NUMBER = re.compile(_INT)
_CELL = re.compile(f"{_INT},{_INT}")
_PIECE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,3})")


class ArgumentReader:
    """`pieces` holds the ids that the position has listed so far."""

    def __init__(self, program: Program) -> None:
        roster = program.roster
        self.pieces: dict[str, None] = {}
        self.recruiting = False  # with neutral pieces about, play may bring in new ones
        self._cell_name = program.board.cell_name.lower()
        self._sides: dict[str, str | None] = {mark: side for side, mark in roster.sides.items()}
        if roster.neutral:
            self._sides[roster.neutral] = None

    def piece_id(self, token: str) -> tuple[str, str | None] | None:
        """The id and side that a token spells, listed or not."""
        found = _PIECE.fullmatch(token)
        if found is None or found[1].upper() not in self._sides:
            return None
        return intern(f"{found[1].upper()}{int(found[2])}"), self._sides[found[1].upper()]

    def id_hint(self) -> str:
        marks = [f"{mark}8 ({side})" for mark, side in self._sides.items() if side]
        return f"Ids are written like {listed(marks, 'or')}."

    def form(self, written: Sequence[Word], tokens: Sequence[str], at: int) -> tuple[Value, ...]:
        """Read all the tokens from `at` on as one written form."""
        values: list[Value] = []
        for number, word in enumerate(written):
            if at >= len(tokens):
                raise Misread(at, "This line stops too soon.", f"Add {self.describe(word)}.")
            slot = word[0]
            if isinstance(slot, str) or len(word) > 1:
                values += self._pattern(word, tokens[at], at)
                at += 1
            elif slot.many:
                end = max(at + 1, len(tokens) - (len(written) - number - 1))
                values.append(tuple([self.value(slot, tokens[n], n) for n in range(at, end)]))
                at = end
            else:
                values.append(self.value(slot, tokens[at], at))
                at += 1
        if at < len(tokens):
            hint = "Remove it, or put # before a comment."
            raise Misread(at, f"Did not expect {quote(tokens[at])} here.", hint)
        return tuple(values)

    def value(self, slot: Slot, token: str, at: int) -> Value:
        kind = slot.kind
        if kind in ("cell", "place") and (cell := read_cell(token)):
            return cell
        lower = token.lower()
        if kind in ("cell", "place", "piece", "actor") and (found := self.piece_id(token)):
            if found[0] not in self.pieces and not self.recruiting:
                hint = f"List it above the play; so far there are: {', '.join(self.pieces)}."
                cause = f"{found[0]} is not in the position."
                raise Misread(at, cause, hint if self.pieces else "List it above the play.")
            return found[0]
        if lower in slot.words:
            return lower
        if kind == "int" and _NUMBER.fullmatch(token):
            return int(token)
        if kind == "bool" and lower in ("yes", "no"):
            return lower == "yes"
        if kind in ("text", "word"):
            return unquote(token, at)
        hint = f"Write {self.describe((slot,))}."
        hint = suggest(token, slot.words, hint) if slot.words else hint
        raise Misread(at, f"Cannot read {quote(token)} as the {slot.name}.", hint)

    def describe(self, word: Word) -> str:
        slot = word[0]
        if isinstance(slot, str) or len(word) > 1:
            return repr("".join(p if isinstance(p, str) else p.name.upper() for p in word))
        piece = f"an id such as {next(iter(self.pieces), next(iter(self._sides), '') + '8')}"
        cell = f"a {self._cell_name} such as 3,2"
        return {
            "int": "a whole number",
            "bool": "yes or no",
            "text": "text in double quotes",
            "cell": cell,
            "place": f"{cell} or {piece}",
            "piece": piece,
            "actor": listed([piece, *slot.words], "or"),
        }.get(slot.kind, listed(slot.words, "or"))

    def _pattern(self, word: Word, token: str, at: int) -> list[int]:
        parts = [re.escape(part) if isinstance(part, str) else _INT for part in word]
        if found := re.fullmatch("".join(parts), token.lower()):
            return [int(number) for number in found.groups()]
        raise Misread(at, f"Did not expect {quote(token)} here.", f"Write {self.describe(word)}.")


@lru_cache(maxsize=8192)
def read_cell(token: str) -> Cell | None:
    found = _CELL.fullmatch(token)
    return (int(found[1]), int(found[2])) if found else None


def quote(token: str) -> str:
    return repr(token if len(token) <= 40 else token[:40] + "...")


def unquote(token: str, at: int) -> str:
    if not token.startswith('"'):
        return token
    if len(token) < 2 or not token.endswith('"'):
        raise Misread(at, "These quotes are never closed.", "Close them on the same line.")
    return token[1:-1]
