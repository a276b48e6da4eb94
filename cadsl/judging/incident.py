"""Cuts the last incident out of a run of events, and finds which lines of wording it meets."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cadsl_engine.events import ROLLED, SET, RawEvent, Rolled
from cadsl_engine.program import ROLL, SIDE_OF, Program, Sign, WordingLine
from cadsl_engine.values import Value, show

MAX_EVENTS = 60  # of an incident; only the latest are kept
MAX_TRIES = 5_000  # for one line of wording, since rule files come from strangers

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

Values = dict[str, Value]


class Met(NamedTuple):
    """A line of wording, the values that it names, and the first event that it mentions."""

    line: WordingLine
    values: Values
    event: RawEvent | None

    @property
    def rule(self) -> str | None:
        return self.line.rule or (self.event[1] if self.event else None)


def last_incident(
    program: Program, events: Sequence[RawEvent], end: int | None = None
) -> tuple[RawEvent, ...]:
    """From the last event before `end` that `begins` one. Changes of state are left out."""
    begins, found = _beginnings(program), list[RawEvent]()
    for index in range((len(events) if end is None else end) - 1, -1, -1):
        if (event := events[index])[0] != SET:
            found.append(event)
            if event[0] in begins or len(found) == MAX_EVENTS:
                break
    return tuple(found[::-1])


def incident_around(program: Program, events: Sequence[RawEvent], at: int) -> tuple[RawEvent, ...]:
    begins = _beginnings(program)
    later = (index for index in range(at + 1, len(events)) if events[index][0] in begins)
    return last_incident(program, events, next(later, None))


def _beginnings(program: Program) -> set[str]:
    return {line.signs[0].name for line in program.wording if line.kind == "begins"}


def side_of(program: Program, who: Value) -> str | None:
    sides = program.roster.sides
    letters = str(who).rstrip("0123456789")
    return next((side for side in sides if side == who or sides[side] == letters), None)


def fitting(sign: Sign, row: Sequence[Value], known: Values) -> Values | None:
    """`known` with the names that this row fills in, or None if it does not fit."""
    if len(row) < len(sign.values):
        return None
    values = dict(known)
    for name, value in zip(sign.values, row, strict=False):
        wanted = name[1:-1] if name.startswith('"') else values.setdefault(name, value)
        if name != "_" and wanted != value and _shown(wanted) != _shown(value):
            return None
    return values


def _shown(value: Value) -> Value:
    return value if isinstance(value, tuple) and len(value) != 2 else show(value)


class Incident:
    def __init__(
        self, program: Program, events: Sequence[RawEvent], facts: Mapping[str, str]
    ) -> None:
        self.program, self.events, self.facts = program, events, facts
        self._tries = 0
        present = {*(event[0] for event in events), ROLL}
        # Most lines begin with an event that did not happen.
        self._lines = [
            line
            for line in program.wording
            for sign in line.signs[:1]
            if sign.name in present or sign.absent or not "A" <= sign.name[0] <= "Z"
        ]

    def first(self, kind: str) -> Met | None:
        """The first line of this kind that is met, by the latest events that meet it."""
        lines = (line for line in self._lines if line.kind == kind)
        return next((met for line in lines for met in self._meetings(line)), None)

    def every(self, kind: str) -> list[Met]:
        """In the order written, and for each line in the order of its events."""
        lines = (line for line in self._lines if line.kind == kind)
        return [met for line in lines for met in [*self._meetings(line)][::-1]]

    def _meetings(self, line: WordingLine) -> Iterator[Met]:
        self._tries = 0
        return (Met(line, *found) for found in self._solve(line.signs, {}, None))

    def _solve(
        self, signs: Sequence[Sign], known: Values, first: RawEvent | None
    ) -> Iterator[tuple[Values, RawEvent | None]]:
        if not signs:
            yield known, first
        elif not signs[0].absent:
            for values, event in self._ways(signs[0], known):
                yield from self._solve(signs[1:], values, first or event)
        elif next(self._ways(signs[0], known), None) is None:
            yield from self._solve(signs[1:], known, first)

    def _ways(self, sign: Sign, known: Values) -> Iterator[tuple[Values, RawEvent | None]]:
        if not sign.name[0].isalpha():
            if _compares(sign, known):
                yield known, None
            return
        for row, event in self._rows(sign, known):
            self._tries += 1
            if self._tries <= MAX_TRIES and (values := fitting(sign, row, known)) is not None:
                yield values, event

    def _rows(self, sign: Sign, known: Values) -> Iterator[tuple[Sequence[Value], RawEvent | None]]:
        subject = known.get(sign.values[0]) if sign.values else None
        if sign.name == SIDE_OF:
            yield (subject, side_of(self.program, subject)), None
        elif sign.name in self.facts:
            yield (self.facts[sign.name],), None
        elif f"{subject}.{sign.name}" in self.facts:
            yield (subject, self.facts[f"{subject}.{sign.name}"]), None
        for event in reversed(self.events):
            if event[0] == sign.name:
                yield event[3], event
            elif event[0] == ROLLED and sign.name == ROLL:
                roll = Rolled(*event[3])
                made = roll.needed is not None and roll.face in roll.needed
                yield (roll.purpose, roll.who, roll.total, roll.face, made), event


def _compares(sign: Sign, known: Values) -> bool:
    left, right = (v[1:-1] if v.startswith('"') else show(known.get(v)) for v in sign.values)
    if sign.name not in _COMPARISONS:
        return (left == right) == (sign.name == "==")
    try:
        return bool(_COMPARISONS[sign.name](int(left), int(right)))
    except ValueError:
        return False
