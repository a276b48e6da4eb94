"""What the parts of a match may use of the whole, which imports them."""

from collections.abc import Callable, Container
from typing import Protocol

from cadsl_engine.boards import Board
from cadsl_engine.events import RawEvent
from cadsl_engine.limits import Budget
from cadsl_engine.program import Program
from cadsl_engine.questions import AnswerSource
from cadsl_engine.state import State
from cadsl_engine.values import Value


class RunningMatch(Protocol):
    program: Program
    state: State
    board: Board
    budget: Budget
    source: AnswerSource
    fraction: Callable[[], float]
    events: list[RawEvent]
    watched: Container[str]
    line: int
    acting: int
    proposals: list[tuple[int, tuple[Value, ...]]]

    def rely(self, rule: str, reading: str) -> None: ...
    def put(self, rule: str, column: str, key: str | None, value: Value) -> None: ...
    def emit(self, rule: str, kind: str, data: tuple[Value, ...]) -> None: ...
