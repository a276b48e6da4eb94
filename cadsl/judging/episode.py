"""Finds the lines that belong with one line: a choice, and the dice that follow from it."""

from bisect import bisect_right
from collections.abc import Sequence

from cadsl.drawing.incident import IncidentDrawing
from cadsl.judging.trace import Trace
from cadsl_engine.inputs import DECLINES, ROLLS, Input
from cadsl_engine.play import Play
from cadsl_engine.rulings import RULING

REACH = 6  # choices on either side of a line that may belong with it


class Episode:
    """`lines` are those that were played of it, and `is_last` says that no choice follows."""

    def __init__(self, play: Play, inputs: Sequence[Input], line: int, illegal: bool) -> None:
        officials = play.match.program.roster.officials
        self._inputs = inputs
        # Dice, rulings and whatever an official reports belong with the choice before them.
        self._choices = choices = [
            entry.line
            for entry in inputs
            if entry.word not in (ROLLS, DECLINES, RULING) and entry.who not in officials
        ]
        end = max(line, play.match.line, *(entry.line for entry in inputs[-1:])) + 1
        bounds = [0, *choices, end]
        first = bisect_right(choices, line)
        last = first + 1
        low, high = max(first - REACH, 0), min(last + REACH, len(bounds) - 1)
        self.trace = Trace(play, inputs, bounds[low], bounds[high] - 1)
        self.incident = IncidentDrawing(play.match)
        if illegal and bounds[first] == line and line not in self.trace.taken:
            first -= 1  # it was out of place, so what came before is why
        while first > low and self._joins(bounds[first]):
            first -= 1
        while last < high and self._joins(bounds[last]):
            last += 1
        stop = end if illegal else bounds[last]
        played = inputs[: self.trace.source.cursor]
        self.lines = {entry.line for entry in played if bounds[first] <= entry.line < stop}
        self.is_last = stop == end

    def _joins(self, line: int) -> bool:
        """Whether this is an option taken while something sent along a path is still on its way."""
        taken = self.trace.taken
        for entry in reversed([entry for entry in self._inputs if entry.line <= line]):
            if entry.line not in taken or entry.line not in self._choices:
                return False
            if entry.line < line and self.incident.has_path(entry):
                return not self.incident.marker_moves(entry.line, line)
            if taken[entry.line].required:
                return False
        return False
