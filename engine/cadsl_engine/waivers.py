"""Lets an illegal line take effect: its failed clauses are recorded and passed over."""

from typing import NamedTuple

from cadsl_engine.errors import Refused
from cadsl_engine.events import WAIVED
from cadsl_engine.primitives import holds
from cadsl_engine.running import RunningMatch
from cadsl_engine.state import AT
from cadsl_engine.values import Cell, Value, show

AS_PLAYED = "It takes effect as played."
OUT_OF_TURN = "It is played out of turn."
ASIDE = "It has no effect."


class Waiver(NamedTuple):
    """Why a line was refused, and how it is let through. `ruling` is None if nobody ruled.

    `made` says which of the forced rolls missed before the line count as successes.
    """

    ruling: int | None
    rule: str
    reason: str
    how: str = AS_PLAYED
    made: tuple[bool, ...] = ()


class Waivers(dict[int, Waiver]):
    """The waiver of each line that has one. A match with none pays nothing for them."""

    __slots__ = ("crowded", "in_use", "match", "testing")

    def __init__(self, match: RunningMatch) -> None:
        super().__init__()
        self.match = match
        self.testing = 0  # above 0, a clause is a question and has to be answered truly
        self.crowded: dict[str, int] = {}  # pieces that a line has put on another's cell
        self.in_use = False

    def record(self, rule: str, line: int, reason: str, effect: str) -> None:
        self.match.emit(rule, WAIVED, (line, reason, effect))

    def check_room(self, line: int | None = None) -> None:
        """A piece may be ruled to have passed through another, but never to have stopped on it."""
        at = self.match.state.columns[AT]
        for piece, cause in list(self.crowded.items()):
            if line in (None, cause):
                del self.crowded[piece]
                for other, cell in at.items():
                    if other != piece and cell is not None and cell == at[piece]:
                        reason = f"{piece} and {other} would both be on {show(cell)}."
                        raise Refused(self[cause].rule, reason, cause)

    def refuse(self, rule: str, reason: str, unclear: bool) -> None:
        line = self.match.acting or self.match.line
        if self.testing or unclear or line not in self:
            raise Refused(rule, reason, unclear=unclear)
        for kind, cited, since, data in reversed(self.match.events):
            if since < line:
                break
            if kind == WAIVED and (cited, data[0]) == (rule, line):
                return  # one rule may be tested on every cell of a route
        self.record(rule, line, reason, AS_PLAYED)

    def holds(self, *question: Value) -> bool:
        self.testing += 1
        try:
            return holds(*question)
        finally:
            self.testing -= 1

    def place(self, piece: str, cell: Cell) -> None:
        """Move a piece by a line that is let through, be it onto another."""
        match = self.match
        at, occupants = match.state.columns[AT], match.state.occupants
        before = at.get(piece)
        # A board with no neighbouring cells is measured, and its points hold any number of pieces.
        if match.board.directions and occupants.get(cell, piece) != piece:
            self.crowded[piece] = match.acting
        match.state.apply(AT, piece, cell)
        if before is not None and before not in occupants:
            occupants.update({spot: other for other, spot in at.items() if spot == before})
