"""One log under two revisions of a version, whose state, phases and events need share no names.

So neither can take up the other's position. Each plays the whole log, and after each choice and
its dice the two are compared in what a player could claim or see.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from cadsl.comparison.amendments import rules_of
from cadsl.comparison.outcomes import MAX_SUMMARY, counts
from cadsl.comparison.results import Compared, Incident, Kind, Outcome, Refusal
from cadsl.judging.narration import tell
from cadsl.judging.replay import reporting
from cadsl.language.rulebook import Rulebook
from cadsl.logs.lines import Line
from cadsl.logs.reader import read_log
from cadsl_engine.events import ROLLED, SET, WAIVED, RawEvent, Rolled
from cadsl_engine.inputs import ROLLS, Input
from cadsl_engine.play import Play
from cadsl_engine.rulings import RULING
from cadsl_engine.state import AT, SIDE
from cadsl_engine.values import Value, listed


class _Seen(NamedTuple):
    """What some lines came to. `refusal` is of the first that is illegal, and was let through."""

    events: list[RawEvent]
    refusal: Refusal | None
    rolls: list[Rolled]
    counts: Counter[tuple[str, str]]
    facts: dict[str, str]


class _Revision:
    def __init__(self, lines: list[Line], file: str, book: Rulebook, other: Rulebook) -> None:
        self.book, self.log = book, read_log(lines, file, book.program)
        with reporting(self.log, book):
            self.play = Play(book.program, self.log.position, keep_going=True)
        self.facts = [fact for n, fact in book.program.facts.items() if n in other.program.facts]
        self.titles: dict[str, list[str]] = {}
        for title, kinds in book.program.statistics.items():
            for kind in kinds if title in other.program.statistics else ():
                self.titles.setdefault(kind, []).append(title)

    def take(self, inputs: Sequence[Input]) -> list[RawEvent]:
        with reporting(self.log, self.book):
            if unclear := self.play.extend(inputs):
                raise unclear
        events = self.play.match.events
        first = len(events) if inputs else 0
        while first and events[first - 1][2] >= inputs[0].line:
            first -= 1
        return events[first:]

    def seen(self, events: list[RawEvent], pieces: Sequence[str]) -> _Seen:
        match = self.play.match
        sides = match.state.columns[SIDE]
        names = [fact.name for fact in self.facts if not fact.per_piece]
        names += [
            f"{p}.{f.name}" for p in pieces if sides.get(p) for f in self.facts if f.per_piece
        ]
        waived = (
            Refusal(data[0], rule, data[1]) for kind, rule, _, data in events if kind == WAIVED
        )
        rolls = [Rolled(*data) for kind, _, _, data in events if kind == ROLLED]
        facts = {name: match.fact(name) for name in names}
        return _Seen(events, next(waived, None), rolls, counts(events, sides, self.titles), facts)

    def due(self) -> str:
        words = {f"'{each.verb}'" for each in self.play.openings() if each.required}
        return f"Play waits for {listed(sorted(words), 'or')}."

    def story(self, seen: _Seen) -> dict[str, str]:
        """Each sentence, with the rule that it cites."""
        match = self.play.match
        events = [e for e in seen.events if e[0] == ROLLED or told(match, e)]
        return {tell(match, event): event[1] for event in events}

    def outcome(self, own: _Seen, other: _Seen, theirs: dict[str, str], facts: set[str]) -> Outcome:
        story, statistics = [*self.story(own)], dict[str, dict[str, int]]()
        for title, side in sorted((own.counts - other.counts) + (other.counts - own.counts)):
            statistics.setdefault(title, {})[side] = own.counts[title, side]
        apart = [each for each in story if each not in theirs][:MAX_SUMMARY]
        return Outcome(
            rules=rules_of(self.book),
            summary=" ".join(apart or [*story[-2:], self.due()]),
            story=tuple(story),
            facts={name: value for name, value in own.facts.items() if name in facts},
            statistics=statistics,
            odds={},
            refusal=own.refusal,
            state={name: dict(each) for name, each in self.play.match.state.columns.items()},
        )


def compare_revisions(lines: list[Line], file: str, before: Rulebook, after: Rulebook) -> Compared:
    old, new = _Revision(lines, file, before, after), _Revision(lines, file, after, before)
    steps = list(zip(_steps(old.log.entries), _steps(new.log.entries), strict=False))
    columns = old.play.match.state.columns
    incidents: list[Incident] = []
    notes, examined, apart = [], 0, set[str]()
    for number, (inputs, twins) in enumerate(steps, 1):
        cells, last = dict(columns[AT]), number == len(steps)
        events = old.take(inputs), new.take(twins)
        written = {data[1] for each in events for kind, _, _, data in each if kind == SET}
        written |= {name.partition(".")[0] for name in apart}
        pieces = [piece for piece in columns[SIDE] if last or piece in written]
        one, other = old.seen(events[0], pieces), new.seen(events[1], pieces)
        facts = {name for name, value in one.facts.items() if other.facts.get(name) != value}
        kind = _kind(one, other, bool(facts - apart) or (last and old.due() != new.due()))
        if kind and apart:
            notes.append(
                f"After line {incidents[-1].line} the two revisions stand in different positions,"
                f" so line {inputs[0].line} and all after it were not compared."
            )
            break
        examined, apart = examined + bool(inputs), facts
        if kind:
            span = (inputs[0].line, inputs[-1].line) if inputs else (old.log.position.line,) * 2
            stories = old.story(one), new.story(other)
            refusal = {"illegal": other.refusal, "legal": one.refusal}.get(kind)
            cited = [
                rule
                for a, b in ((1, 0), (0, 1))
                for said, rule in stories[a].items()
                if said not in stories[b]
            ]
            line = refusal.line if refusal else span[0]
            incidents.append(
                Incident(
                    file=file,
                    line=line,
                    text=old.log.lines[line].bare if line in old.log.lines else "",
                    lines=span,
                    kind=kind,
                    rule=refusal.rule if refusal else next(iter(cited), None),
                    amendments=(),
                    chance=Fraction(1),
                    before=(first := old.outcome(one, other, stories[1], facts)),
                    after=new.outcome(other, one, stories[0], facts),
                    note="",
                    weight=Fraction(len(facts)),
                    position=first.state | {AT: first.state[AT] | cells},
                    inputs=tuple(inputs),
                    events=tuple(one.events),
                )
            )
    return Compared(
        file,
        by_bots=old.log.by_bots,
        examined=examined,
        in_play=len(incidents),
        incidents=tuple(incidents),
        notes=tuple(notes),
        baseline=rules_of(before).label,
    )


def told(match: Value, event: RawEvent) -> bool:
    happening = match.program.happenings.get(event[0])
    return bool(happening and happening.narrate and not happening.note and event[0] != WAIVED)


def _steps(entries: Sequence[object]) -> Iterator[list[Input]]:
    """The opening position, which has no input; then each choice with the lines that settle it."""
    step: list[Input] = []
    for entry in entries:
        if isinstance(entry, Input):
            if not step or (entry.word not in (ROLLS, RULING) and entry.line != step[-1].line):
                yield step
                step = []
            step.append(entry)
    yield step


def _kind(old: _Seen, new: _Seen, unlike: bool) -> Kind | None:
    lines = [each.refusal.line if each.refusal else float("inf") for each in (old, new)]
    if lines[0] != lines[1]:
        return "illegal" if lines[1] < lines[0] else "legal"
    same_rolls = len(old.rolls) == len(new.rolls) and all(map(_same_roll, old.rolls, new.rolls))
    return "different" if unlike or old.counts != new.counts or not same_rolls else None


def _same_roll(one: Rolled, other: Rolled) -> bool:
    """A modifier may move between a roll's total and its target."""
    if one.needed is None or other.needed is None:
        return one.total == other.total
    return one.needed == other.needed
