"""Odds by playing every face of every die, with no short cut: what the reckoner is held to."""

from collections import Counter
from fractions import Fraction

from cadsl.odds.branches import TooManyOutcomes
from cadsl_engine.log_source import LogSource
from cadsl_engine.play import run
from cadsl_engine.primitives import total


class _Faces(LogSource):
    def __init__(self, play, faces):
        super().__init__(play.match, play.inputs, play.bookmark)
        self.faces, self.wanted = list(faces), {}

    def unrolled(self, roll):
        if self.faces:
            return self.faces.pop(0)
        self.wanted = roll.die.weights
        if roll.check:  # the rules learn only whether it was made, so one face stands for its like
            needed, alike = roll.needed(total(roll.terms()) if roll.terms else 0), {}
            self.wanted = Counter()
            for face, weight in roll.die.weights.items():
                self.wanted[alike.setdefault(face in (needed or ()), face)] += weight
        return super().unrolled(roll)


def enumerated(play, read, most=50_000):
    """`read` may look at the events too."""
    found, waiting = Counter(), [((), Fraction(1))]
    try:
        for _ in range(most):
            faces, chance = waiting.pop()
            run(source := _Faces(play, faces))
            whole = sum(source.wanted.values())
            waiting += [((*faces, f), chance * n / whole) for f, n in source.wanted.items()]
            if not source.wanted:
                found[read(play.match)] += chance
            if not waiting:
                return dict(found)
        raise TooManyOutcomes
    finally:
        play.settle()
