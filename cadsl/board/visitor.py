"""Walks through the questions that are open where a log stops, with the match standing at each."""

from collections.abc import Callable

from cadsl.bots.scribe import Scribe, Silence
from cadsl_engine.log_source import LogSource
from cadsl_engine.play import Play
from cadsl_engine.questions import Answer, Choice, Face, Roll, Waiting

Visit = Callable[["QuestionVisitor", Choice | Roll], None]


class QuestionVisitor(LogSource):
    """Of several who may roll in any order, `first` does. `together` then names them all."""

    def __init__(self, play: Play, visit: Visit, first: str | None = None) -> None:
        super().__init__(play.match, play.inputs, play.bookmark)
        self.visit = visit
        self.first = first
        self.together: tuple[str, ...] = ()
        self._silences: list[Silence] = []

    def scribe(self) -> Scribe:
        """One that knows which earlier questions a line for this one has to get past."""
        scribe = Scribe(self.match, self.match.line + 1)
        scribe.silences = list(self._silences)
        return scribe

    def choose(self, choice: Choice) -> Answer | None:
        reading = self.peek() is not None
        try:
            answer = super().choose(choice)
        except Waiting:
            self.visit(self, choice)
            raise
        if answer is None and self.next is None and not (reading and self.closed(choice)):
            self.visit(self, choice)
            self._silences.append(Silence(choice, len(self.match.events)))
        return answer

    def roll(self, roll: Roll) -> Face:
        self.openings = []  # a roll is listed here only if it is open
        try:
            return super().roll(roll)
        finally:
            listed, self.openings = self.openings, None
            if listed:
                self.together = listed[0].who
                self.visit(self, roll)

    def next_up(self, actors: tuple[str, ...]) -> str:
        who = super().next_up(actors)
        return self.first if self.next is None and self.first and self.first in actors else who
