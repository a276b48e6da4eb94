"""Every way in which the rolls now due can fall, found by running the rules on each."""

from collections.abc import Generator
from fractions import Fraction

from cadsl_engine.log_source import LogSource
from cadsl_engine.play import Play, run
from cadsl_engine.primitives import total
from cadsl_engine.questions import Answer, Choice, Roll

MAX_OUTCOMES = 50_000
MAX_DICE = 100  # in one outcome; rerolling until a tie is broken has no last die
MAX_WORK = 10_000_000  # steps of the rules, over all outcomes
_QUESTION = 10  # the steps that a question or an event is worth

Branch = tuple[tuple[str, ...], Fraction]


class TooManyOutcomes(Exception):
    """The rolls to come can fall in more ways than we are willing to try. It says which limit."""


class _Dealer(LogSource):
    """Past the end of the log, deals a branch's faces and then opens new branches."""

    def __init__(self, play: Play, branch: Branch, unexplored: list[Branch], work: int) -> None:
        super().__init__(play.match, play.inputs, play.bookmark)
        self.faces, self.chance = branch
        self.dealt = 0
        self.unexplored = unexplored
        self.work = work
        self._steps = self.match.budget.steps

    def choose(self, choice: Choice) -> Answer | None:
        self.count_work()
        answer = super().choose(choice)
        self._steps = self.match.budget.steps
        return answer

    def roll(self, roll: Roll) -> str | None:
        self.count_work()
        face = super().roll(roll)
        self._steps = self.match.budget.steps
        return face

    def unrolled(self, roll: Roll) -> str:
        if self.dealt == MAX_DICE:
            raise TooManyOutcomes(f"more than {MAX_DICE} dice may be rolled one after another")
        if self.dealt == len(self.faces):
            first, *rest = [
                ((*self.faces, face), self.chance * chance) for face, chance in _outcomes(roll)
            ]
            self.unexplored += rest
            self.faces, self.chance = first
        self.dealt += 1
        self.match.budget.refill()  # as it would be by the line that gave this die
        return self.faces[self.dealt - 1]

    def count_work(self, events: int = 0) -> None:
        """Work is counted and not timed, so that every machine refuses the same logs."""
        self.work += max(0, self._steps - self.match.budget.steps) + _QUESTION * (1 + events)
        self._steps = self.match.budget.steps
        if self.work > MAX_WORK:
            raise TooManyOutcomes(f"following them takes more than {MAX_WORK:,} steps")


def futures(play: Play, most: int = MAX_OUTCOMES) -> Generator[Fraction, None, None]:
    """Yield the chance of each outcome while `play.match` stands at its next required choice."""
    unexplored: list[Branch] = [((), Fraction(1))]
    relied, work = dict(play.match.relied), 0
    try:
        for _ in range(most):
            dealer = _Dealer(play, unexplored.pop(), unexplored, work)
            run(dealer)
            dealer.count_work(len(play.match.events) - play.bookmark.checkpoint.events)
            work = dealer.work
            yield dealer.chance
            if not unexplored:
                return
        raise TooManyOutcomes(f"they can fall in more than {most:,} ways")
    finally:
        play.settle()
        play.match.relied = relied


def _outcomes(roll: Roll) -> list[tuple[str, Fraction]]:
    """A check falls two ways at most, so one face stands for all that are like it."""
    weights = roll.die.weights
    groups = [[face] for face in weights]
    if roll.check:
        needed = roll.needed(total(roll.terms()) if roll.terms else 0) or ()
        groups = [list(needed), [face for face in weights if face not in needed]]
    faces = sum(weights.values())
    return [(g[0], Fraction(sum(weights[face] for face in g), faces)) for g in groups if g]
