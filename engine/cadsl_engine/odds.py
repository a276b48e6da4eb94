"""Every way in which the rolls now due can fall, found by running the rules on each."""

from collections.abc import Generator
from fractions import Fraction

from cadsl_engine.log_source import LogSource
from cadsl_engine.play import Play, run
from cadsl_engine.primitives import total
from cadsl_engine.questions import Roll

MAX_OUTCOMES = 50_000

Branch = tuple[tuple[str, ...], Fraction]


class TooManyOutcomes(Exception):
    """The rolls to come can fall in more ways than we are willing to try."""


class _Dealer(LogSource):
    """Past the end of the log, deals a branch's faces and then opens new branches."""

    def __init__(self, play: Play, branch: Branch, unexplored: list[Branch]) -> None:
        super().__init__(play.match, play.inputs, play.bookmark)
        self.faces, self.chance = branch
        self.dealt = 0
        self.unexplored = unexplored

    def unrolled(self, roll: Roll) -> str:
        if self.dealt == len(self.faces):
            first, *rest = [
                ((*self.faces, face), self.chance * chance) for face, chance in _outcomes(roll)
            ]
            self.unexplored += rest
            self.faces, self.chance = first
        self.dealt += 1
        self.match.budget.tick(1_000)  # so that endless rerolls meet the step limit early
        return self.faces[self.dealt - 1]


def futures(play: Play, most: int = MAX_OUTCOMES) -> Generator[Fraction, None, None]:
    """Yield the chance of each outcome while `play.match` stands at its next required choice."""
    unexplored: list[Branch] = [((), Fraction(1))]
    relied = dict(play.match.relied)
    try:
        for _ in range(most):
            dealer = _Dealer(play, unexplored.pop(), unexplored)
            run(dealer)
            yield dealer.chance
            if not unexplored:
                return
        raise TooManyOutcomes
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
