"""Lets an illegal line take effect: its failed clauses are recorded and passed over."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from cadsl_engine.errors import Refused
from cadsl_engine.events import WAIVED
from cadsl_engine.state import AT
from cadsl_engine.values import Value, show

if TYPE_CHECKING:
    from cadsl_engine.match import Match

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

    def __init__(self, match: "Match") -> None:
        super().__init__()
        self.match = match
        self.testing = 0  # above 0, a clause is a question and has to be answered truly
        self.crowded: dict[str, int] = {}  # pieces that a line has put on another's cell
        self._strict: dict[str, Callable[..., Value]] = {}

    def grant(self, line: int, waiver: Waiver) -> None:
        if not self._strict:
            lenient = {"refuse": self._refuse, "holds": self._holds, "put": self._put}
            self._strict = {name: self.match.routines[name] for name in lenient}
            self.match.routines.update(lenient)
        self[line] = waiver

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

    def _refuse(self, rule: str, reason: str, unclear: bool) -> None:
        line = self.match.acting or self.match.line
        if self.testing or unclear or line not in self:
            self._strict["refuse"](rule, reason, unclear)
        for kind, cited, since, data in reversed(self.match.events):
            if since < line:
                break
            if kind == WAIVED and (cited, data[0]) == (rule, line):
                return  # one rule may be tested on every cell of a route
        self.record(rule, line, reason, AS_PLAYED)

    def _holds(self, *question: Value) -> Value:
        self.testing += 1
        try:
            return self._strict["holds"](*question)
        finally:
            self.testing -= 1

    def _put(self, rule: str, column: str, key: str, value: Value) -> None:
        match = self.match
        if column != AT or match.acting not in self:
            return match.put(rule, column, key, value)
        at, occupants = match.state.columns[AT], match.state.occupants
        before = at.get(key)
        # A board with no neighbouring cells is measured, and its points hold any number of pieces.
        if match.board.directions and occupants.get(value, key) != key:
            self.crowded[key] = match.acting
        match.put(rule, column, key, value)
        if before is not None and before not in occupants:
            occupants.update({cell: piece for piece, cell in at.items() if cell == before})
        return None
