"""The course of a match, by its `report` lines: the time, the score, and what stood out."""

from collections import Counter
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from cadsl.drawing.scene import Spot
from cadsl.drawing.stage import markers, way_of
from cadsl.publishing.reports.commentary import Commentator
from cadsl.publishing.reports.luck import expected
from cadsl.publishing.reports.record import Record, fold, read, tally
from cadsl_engine.events import SET, Event
from cadsl_engine.inputs import ROLLS
from cadsl_engine.match import Match
from cadsl_engine.program import Reported
from cadsl_engine.state import AT, SIDE


class Moment(NamedTuple):
    """`side` is whom it concerns; for a point, who gained it. An attempt may have a `chance`.

    `way` is the direction in which that side was playing, across the board: 1, -1, or 0 if none.
    """

    step: int
    line: int
    kind: Reported
    side: str | None
    pieces: list[str]
    at: Spot | None
    text: str
    rule: str
    chance: Fraction | None = None
    scored: bool = False
    way: int = 0


class Course:
    """`times` and `scores` are as each step left them. `shares` counts lines of play by side."""

    def __init__(self, record: Record) -> None:
        self.record, self._commentator = record, Commentator(record)
        self.times: list[list[str]] = []
        self.scores: list[tuple[int, ...]] = []
        self.shares: dict[Reported, Counter[str | None]] = {
            each: Counter() for each in record.declared("share")
        }
        self.moments: list[Moment] = []
        self.odds = next(iter(record.declared("odds")), None)
        self._follow()
        self._join_calls()
        self._credit()

    @cached_property
    def roles(self) -> dict[int, list[str]]:
        """Of the moments in each step that has any."""
        found: dict[int, list[str]] = {}
        for moment in self.moments:
            found.setdefault(moment.step, []).append(moment.kind.role)
        return found

    def of(self, *roles: str) -> list[Moment]:
        return [moment for moment in self.moments if moment.kind.role in roles]

    def time(self, moment: Moment) -> str:
        """As its line began, since a whistle moves the clock on."""
        return ", ".join(self.times[max(moment.step - 1, 0)])

    def _kinds(self) -> dict[str, list[Reported]]:
        """By event. Where a statistic counts the attempts, they are just those that it counts.

        Any other event that is declared as an attempt is then a `call`, from which one may come.
        """
        record, kinds = self.record, dict[str, list[Reported]]()
        counted = record.program.statistics
        tallied = [each for each in record.declared("attempt") if each.title in counted]
        for declared in record.declared("point", "attempt", "highlight"):
            if declared in tallied:
                declared = declared._replace(names=tuple(counted[declared.title]))
            elif tallied and declared.role == "attempt":
                declared = declared._replace(role="call")
            for name in declared.names:
                kinds.setdefault(name, []).append(declared)
        return kinds

    def _follow(self) -> None:
        record, match = self.record, self.record.blank()
        kinds = self._kinds()
        clocks, scores = record.declared("time"), record.declared("score")
        played = {entry.line for entry in record.inputs}
        for step, events in enumerate(record.events):
            for share, counts in self.shares.items() if record.lines[step] in played else ():
                counts[read(match, share)] += 1
            for event in events:
                if event.kind == SET:
                    fold(match, [event])
                for kind in kinds.get(event.kind, ()):
                    self.moments.append(self._moment(match, step, event, kind))
            shown = [(clock.title, read(match, clock)) for clock in clocks]
            self.times.append([f"{t} {v}".strip() for t, v in shown if v not in (None, "none")])
            self.scores.append(tally(match, scores[0]) if scores else ())

    def _moment(self, match: Match, step: int, event: Event, kind: Reported) -> Moment:
        columns = match.state.columns
        words = [each for each in event.data if isinstance(each, str)]
        pieces = [each for each in words if each in columns[SIDE]]
        first = event.data[0] if event.data and isinstance(event.data[0], str) else ""
        side = first if first in self.record.sides else columns[SIDE].get(first)
        at = columns[AT].get(first) or next((m["at"] for m in markers(match) if m["at"]), None)
        text = self._commentator.tell(event)
        line, way = self.record.lines[step], way_of(match, side) if side else 0
        return Moment(
            step, line, kind, side, pieces, at, text, self._commentator.rule(event), way=way
        )

    def _join_calls(self) -> None:
        """An attempt that came of a call takes its place, with the chance reckoned there."""
        joined: list[Moment] = []
        starts: dict[int, int] = {}
        for moment in self.moments:
            tried, start = moment.kind.role in ("attempt", "call"), moment.step
            last = max(starts, default=None) if moment.kind.role == "attempt" else None
            if (
                last is not None
                and joined[last].kind.role == "call"
                and self._led_to(joined[last], moment, moment.side)
            ):
                start = starts.pop(last)
                del joined[last]
            if tried and moment.side:
                starts[len(joined)] = start
            joined.append(moment)
        self.moments = joined
        if self.odds:
            attempts = [(step, joined[number].side or "") for number, step in starts.items()]
            for number, chance in zip(
                starts, expected(self.record, self.odds, attempts), strict=True
            ):
                joined[number] = joined[number]._replace(chance=chance)

    def _credit(self) -> None:
        """A point goes to the side whose score rose, and to its attempt if that was the last."""
        attempt: int | None = None
        for number, moment in enumerate(self.moments):
            if moment.kind.role == "attempt":
                attempt = number
            elif moment.kind.role == "point":
                before, after = self.scores[max(moment.step - 1, 0)], self.scores[moment.step]
                sides = zip(self.record.sides, before, after, strict=False)
                rose = [side for side, old, new in sides if new > old]
                side = rose[0] if len(rose) == 1 else moment.side
                self.moments[number] = moment._replace(side=side)
                if attempt is not None and self._led_to(self.moments[attempt], moment, side):
                    self.moments[attempt] = self.moments[attempt]._replace(scored=True)

    def _led_to(self, attempt: Moment, point: Moment, side: str | None) -> bool:
        """No miss may come between the two, nor any side's choice once the dice have begun."""
        record, pieces = self.record, self.record.end.state.columns[SIDE]
        since = record.events[attempt.step + 1 : point.step + 1]
        if any(event.kind in record.misses for events in since for event in events):
            return False
        between = [e for e in record.inputs if attempt.line < e.line <= point.line]
        chosen = [e.word != ROLLS and (e.who in pieces or e.who in record.sides) for e in between]
        return attempt.side == side and chosen == sorted(chosen, reverse=True)
