"""What the dice should have brought: each attempt's exact chance, and how each side rolled."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from cadsl.odds.due_rolls import chances
from cadsl.publishing.reports.record import Record, fold, tally
from cadsl_engine.dice import Die
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import ROLLED, Rolled
from cadsl_engine.inputs import ROLLS
from cadsl_engine.odds import TooManyOutcomes
from cadsl_engine.play import Play
from cadsl_engine.program import Reported
from cadsl_engine.questions import Roll, Waiting
from cadsl_engine.state import SIDE
from cadsl_engine.values import Value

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
            with _stopping(play, record.misses):
                ends = chances(play, partial(tally, declared=score), MAX_OUTCOMES, merge=True)
        except _OBSTACLES:
            found.append(None)
        else:
            mean = sum((end[place] * chance for end, chance in ends.items()), Fraction(0))
            found.append(mean - tally(before, score)[place])
        fed = stop
    return found


@contextmanager
def _stopping(play: Play, misses: Collection[str]) -> Iterator[None]:
    """Past the last input, play goes no further than any of these events."""
    match = play.match

    def emit(rule: str, kind: str, data: tuple[Value, ...]) -> None:
        match.emit(rule, kind, data)
        if kind in misses and match.line == play.inputs[-1].line:
            raise Waiting

    match.routines["emit"] = emit
    try:
        yield
    finally:
        match.routines["emit"] = match.emit


def throws(record: Record) -> list[Throws]:
    """The most used die first."""
    declared, sides = list(record.program.dice.values()), record.end.state.columns[SIDE]
    only = declared[0] if len(declared) == 1 else None
    dice = {} if only else _dice_used(record)
    found: dict[str, Throws] = {}
    for event in record.verdict.events:
        if event.kind == ROLLED:
            roll = Rolled(*event.data)
            die, side = dice.get((event.line, roll.purpose), only), sides.get(roll.who, roll.who)
            if die and side in record.sides:
                kind = found.setdefault(die.name, Throws(die, {each: [] for each in record.sides}))
                kind.by_side[side].append(roll.die)
    return sorted(found.values(), key=lambda kind: -sum(map(len, kind.by_side.values())))


def _dice_used(record: Record) -> dict[tuple[int, str], Die]:
    """By line and purpose. An event gives only the face, so play is run again and overheard."""
    play = Play(record.program, record.log.position, keep_going=record.verdict.kept_going)
    match, used = play.match, {}

    def overheard(*question: Value) -> Value:
        answer, roll = match.roll(*question), Roll(*question)
        used[match.line, roll.purpose] = roll.die
        return answer

    match.routines["roll"] = overheard
    play.extend(record.inputs)
    return used
