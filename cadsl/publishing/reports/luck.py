"""What the dice should have brought: each attempt's exact chance, and how each side rolled."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from cadsl.odds.branches import TooManyOutcomes
from cadsl.odds.due_rolls import chances
from cadsl.publishing.reports.record import Record, fold, tally
from cadsl_engine.dice import Die
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import Rolled, RolledData
from cadsl_engine.inputs import ROLLS
from cadsl_engine.play import Play
from cadsl_engine.program import Reported
from cadsl_engine.state import SIDE

MAX_OUTCOMES = 20_000  # of one attempt: enough for five dice of seven faces
_OBSTACLES = (Refused, RuleFault, Unstated, TooManyOutcomes)


class Throws(NamedTuple):
    """What one kind of die counted, each time that each side rolled it."""

    die: Die
    by_side: dict[str, list[int]]

    @property
    def par(self) -> Fraction:
        values, weights = self.die.values, self.die.weights
        return Fraction(sum(values[f] * n for f, n in weights.items()), sum(weights.values()))


def expected(
    record: Record, score: Reported, attempts: Sequence[tuple[int, str]]
) -> list[Fraction | None]:
    """What each attempt, given as its step and its side, adds to that side's score on average.

    The choices made before its first die are kept. Its dice then fall in every way, up to a miss.
    """
    play = Play(record.program, record.log.position, keep_going=record.verdict.kept_going)
    inputs, lines = record.inputs, [entry.line for entry in record.inputs]
    before, wound, fed = record.blank(), 0, 0
    found: list[Fraction | None] = []
    for number, (step, side) in enumerate(attempts):
        for events in record.events[wound : max(step, 1)]:
            fold(before, events)
        wound, line = max(step, 1), record.lines[step]
        later = next((record.lines[s] for s, _ in attempts[number:] if s > step), None)
        limit = len(inputs) if later is None else bisect_left(lines, later)
        dice = (at for at in range(bisect_right(lines, line), limit) if inputs[at].word == ROLLS)
        stop, place = next(dice, limit), record.sides.index(side)
        held, play.refused = play.refused, []
        try:
            if refusal := play.extend([*held, *inputs[fed:stop]]):
                raise refusal
            ends = chances(
                play,
                partial(tally, declared=score),
                MAX_OUTCOMES,
                until=lambda event: event[0] in record.misses,
            )
        except _OBSTACLES:
            found.append(None)
        else:
            mean = sum((end[place] * chance for end, chance in ends.items()), Fraction(0))
            found.append(mean - tally(before, score)[place])
        fed = stop
    return found


def throws(record: Record) -> list[Throws]:
    """The most used die first."""
    sides = record.end.state.columns[SIDE]
    found: dict[str, Throws] = {}
    for event in record.verdict.events:
        if isinstance(event.data, RolledData):
            roll = Rolled(*event.data)
            die, side = record.program.dice[event.data.die_name], sides.get(roll.who, roll.who)
            if side in record.sides:
                kind = found.setdefault(die.name, Throws(die, {each: [] for each in record.sides}))
                kind.by_side[side].append(roll.die)
    return sorted(found.values(), key=lambda kind: -sum(map(len, kind.by_side.values())))
