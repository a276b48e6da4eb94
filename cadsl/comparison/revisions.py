"""One log under two revisions of a version, whose state, phases and events need share no names.

So neither can take up the other's position. Each plays the whole log, and after each choice and
its dice the two are compared in what a player could claim or see.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from cadsl.comparison.endings import Onlooker, Seen, differing, legality, titles_of
from cadsl.comparison.reruns import Rerun
from cadsl.comparison.results import Compared, Difference, Ending, Kind
from cadsl.faults import InputError
from cadsl.judging.narration import tell
from cadsl.judging.opening import read_as_typed
from cadsl.judging.playthrough import reporting
from cadsl.language.rulebook import Rulebook
from cadsl.logs.lines import Line
from cadsl_engine.builds import expect
from cadsl_engine.errors import Refused
from cadsl_engine.events import ROLLED, SET, WAIVED, Rolled
from cadsl_engine.inputs import ROLLS, Input
from cadsl_engine.play import Play
from cadsl_engine.rulings import RULING
from cadsl_engine.state import AT, SIDE

_OTHER_NUMBERS = "It comes to the same, but the dice are rolled with other numbers."


class _Revision(Onlooker):
    """An illegal line is let through, so that those after it can still be compared."""

    def __init__(self, lines: list[Line], file: str, book: Rulebook, other: Rulebook) -> None:
        mine, theirs = book.program, other.program
        self.book, self.log = book, read_as_typed(lines, file, book).log
        expect(mine, len(lines))
        with reporting(self.log, book):
            self.play = Play(mine, self.log.position, keep_going=True)
        titles = titles_of({k: v for k, v in mine.statistics.items() if k in theirs.statistics})
        super().__init__(book, self.play.match, [*filter(theirs.facts.get, mine.facts)], titles)

    def steps(self) -> Iterator[list[Input]]:
        """The opening position, which has no input; then each choice with what settles it."""
        step: list[Input] = []
        for entry in self.log.entries:
            if isinstance(entry, Input):
                if not step or (entry.word not in (ROLLS, RULING) and entry.line != step[-1].line):
                    yield step
                    step = []
                step.append(entry)
        yield step

    def take(self, inputs: Sequence[Input], last: bool) -> Rerun:
        """Before the last step, the next line shows whether both wait for a roll."""
        with reporting(self.log, self.book):
            if unclear := self.play.extend(inputs):
                raise unclear
            due = last and any(o.required and o.verb == ROLLS for o in self.play.openings())
        events = self.match.events
        first = len(events) if inputs else 0
        while first and events[first - 1][2] >= inputs[0].line:
            first -= 1
        waived = (Refused(e[1], e[3][1], e[3][0]) for e in events[first:] if e[0] == WAIVED)
        waiting = "Play waits for a roll." if due else ""
        return Rerun(events[first:], self.match.checkpoint(), next(waived, None), waiting)

    def sentences(self, seen: Seen) -> dict[str, str]:
        """Each with the rule that it cites."""
        return {tell(self.match, event): event[1] for event in seen.story if event[0] != WAIVED}


def compare_revisions(lines: list[Line], file: str, before: Rulebook, after: Rulebook) -> Compared:
    with suppress(InputError):  # the earlier revision may lack the phrases that the log uses
        lines = read_as_typed(lines, file, after).lines
    both = old, new = _Revision(lines, file, before, after), _Revision(lines, file, after, before)
    steps, columns = list(zip(old.steps(), new.steps(), strict=False)), old.match.state.columns
    found: list[Difference] = []
    notes, examined, apart = [], 0, set[str]()
    for inputs, twins in steps:
        cells, last = dict(columns[AT]), inputs is steps[-1][0]
        reruns = old.take(inputs, last), new.take(twins, last)
        keys = {data[1] for each in reruns for kind, _, _, data in each.events if kind == SET}
        keys |= {name.partition(".")[0] for name in apart}
        pieces = [piece for piece in columns[SIDE] if last or piece in keys]
        seen = one, other = old.see(reruns[0], pieces), new.see(reruns[1], pieces)
        facts = differing(one, other)
        unlike = (
            facts - apart or one.counts != other.counts or reruns[0].waiting != reruns[1].waiting
        )
        kind: Kind | None = legality(*reruns) or (
            "different" if unlike or not _same_rolls(*seen) else None
        )
        if kind and apart:
            notes.append(
                f"After line {found[-1].line} the two revisions stand in different positions,"
                f" so line {inputs[0].line} and all after it were not compared."
            )
            break
        examined, apart = examined + bool(inputs), facts
        if kind is None:
            continue
        span = [entry.line for entry in inputs] or [old.log.position.line]
        told = old.sentences(one), new.sentences(other)
        own = [
            {s: rule for s, rule in told[side].items() if s not in told[1 - side]}
            for side in (0, 1)
        ]
        ends: list[Ending] = [both[side].ending(seen[side], seen[1 - side], {}) for side in (0, 1)]
        if kind == "different" and not unlike:
            ends = [
                e._replace(summary=" ".join(o) or e.summary) for e, o in zip(ends, own, strict=True)
            ]
        refusal = None if kind == "different" else ends[kind == "illegal"].refusal
        line = refusal.line if refusal else span[0]
        found.append(
            Difference(
                file=file,
                line=line,
                text=old.log.lines[line].bare if line in old.log.lines else "",
                lines=(span[0], span[-1]),
                kind=kind,
                rule=refusal.rule if refusal else next(iter((own[1] or own[0]).values()), None),
                amendments=(),
                chance=Fraction(1),
                before=ends[0],
                after=ends[1],
                note="" if refusal or unlike else _OTHER_NUMBERS,
                weight=Fraction(len(facts)),
                position=ends[0].state | {AT: columns[AT] | cells},
                inputs=tuple(inputs),
                events=tuple(reruns[0].events),
            )
        )
    counts = old.log.by_bots, examined, len(found)
    return Compared(file, (), *counts, tuple(found), notes=tuple(notes), baseline=before.label)


def _same_rolls(one: Seen, other: Seen) -> bool:
    """Where both have a target, a modifier may have moved between it and the total."""
    old, new = ([Rolled(*e[3]) for e in each.story if e[0] == ROLLED] for each in (one, other))
    return len(old) == len(new) and all(
        a.total == b.total if None in (a.needed, b.needed) else a.needed == b.needed
        for a, b in zip(old, new, strict=True)
    )
