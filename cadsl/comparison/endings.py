"""Sets two plays of one incident side by side: do they differ, how, and whose doing is it?"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

from cadsl.comparison.changed_rules import rules_of
from cadsl.comparison.reruns import ChangedCall, Rerun
from cadsl.comparison.results import Columns, Ending, Kind, Refusal
from cadsl.judging.narration import tell
from cadsl.language.rulebook import Rulebook
from cadsl_engine.events import ROLLED, SET, WAIVED, RawEvent, Rolled
from cadsl_engine.match import Checkpoint, Match
from cadsl_engine.state import AT, SIDE
from cadsl_engine.values import Value, show

MAX_SUMMARY = 4  # sentences


@dataclass
class Seen:
    """A rerun as an onlooker would see it. `story` is its rolls and the events that are told."""

    rerun: Rerun
    story: list[RawEvent]
    counts: Counter[tuple[str, str]]
    read: Callable[[], dict[str, str]] = dict

    @cached_property
    def facts(self) -> dict[str, str]:
        """Most reruns that differ are told apart without them."""
        return self.read()


class Onlooker:
    """Reads these `facts` in a version's match; `titles` are the statistics of each event."""

    def __init__(
        self, book: Rulebook, match: Match, facts: Sequence[str], titles: dict[str, list[str]]
    ) -> None:
        self.rules, self.match, self.titles = rules_of(book), match, titles
        self._personal = [name for name in facts if book.program.facts[name].per_piece]
        self._general = [name for name in facts if name not in self._personal]
        self._untold = {SET, *(name for name, each in book.program.happenings.items() if each.note)}

    def see(self, rerun: Rerun, pieces: Sequence[str]) -> Seen:
        story = [event for event in rerun.events if event[0] not in self._untold]
        counts = self.counts(rerun.events, rerun.end)
        return Seen(rerun, story, counts, partial(self._facts, rerun.end, pieces))

    def _facts(self, end: Checkpoint, pieces: Sequence[str]) -> dict[str, str]:
        match = self.match
        match.state.take_up(end.state)
        read, at = match.facts(self._general, ()), match.state.columns[AT]
        for piece in pieces:
            read[f"{piece}.{AT}"] = show(at.get(piece))
            read |= match.facts(self._personal, [piece])
        return read

    def counts(self, events: Iterable[RawEvent], end: Checkpoint) -> Counter[tuple[str, str]]:
        sides = self.match.state.column_in(end.state, SIDE)
        return Counter(
            (title, side)
            for kind, _, _, data in events
            for title in self.titles.get(kind, ())
            if (side := sides.get(data[0], data[0])) is not None
        )

    def columns(self) -> Columns:
        return {name: dict(column) for name, column in self.match.state.columns.items()}

    def ending(self, own: Seen, other: Seen, odds: dict[str, dict[str, Fraction]]) -> Ending:
        match, rerun, theirs = self.match, own.rerun, gist(other.story)
        different, refused = differing(own, other), rerun.refusal
        match.state.restore(rerun.end.state)  # only now, since reading facts moves it
        told = [(event, tell(match, event)) for event in own.story if event[0] != WAIVED]
        plain = [said for event, said in told if event[0] != ROLLED]
        apart = [said for event, said in told if event[0] != ROLLED and _gist(event) not in theirs]
        apart = apart[:MAX_SUMMARY] + [rerun.waiting] * _halt(rerun)[1]
        failed = [
            f"{roll[1]}'s roll for the {roll[2]} fails."
            for roll in gist(own.story)
            if roll[0] == ROLLED and roll[3] is False and roll not in theirs
        ]
        statistics: dict[str, dict[str, int]] = {}
        for title, side in sorted((own.counts - other.counts) + (other.counts - own.counts)):
            statistics.setdefault(title, {})[side] = own.counts[title, side]
        return Ending(
            rules=self.rules,
            summary=" ".join(apart or failed[:1] or plain[-2:]) or "Play goes on.",
            story=tuple(said for _, said in told),
            facts={name: value for name, value in own.facts.items() if name in different},
            statistics=statistics,
            odds=odds,
            refusal=Refusal(refused.line or 0, refused.rule, refused.reason) if refused else None,
            state=self.columns(),
        )


def titles_of(statistics: dict[str, tuple[str, ...]]) -> dict[str, list[str]]:
    titles: dict[str, list[str]] = {}
    for title, kinds in statistics.items():
        for kind in kinds:
            titles.setdefault(kind, []).append(title)
    return titles


def gist(events: Iterable[RawEvent]) -> list[Value]:
    """Events without what may differ for no consequence: a citation, or the mark on a face."""
    return [_gist(event) for event in events]


def alike(one: Rerun, other: Rerun) -> bool:
    """Whether they are the same at a glance. If not, they may still come to the same."""
    same = one.events == other.events or gist(one.events) == gist(other.events)
    return same and _halt(one) == _halt(other)


def other_numbers(one: Rerun, other: Rerun) -> bool:
    """Whether a roll needs another number, or has another bonus if it has no target."""

    def numbers(rerun: Rerun) -> list[Value]:
        rolls = (Rolled(*event[3]) for event in rerun.events if event[0] == ROLLED)
        return [
            roll.total - roll.die if roll.needed is None else [*filter(str.isdigit, roll.needed)]
            for roll in rolls
        ]

    return numbers(one) != numbers(other)


def written(rerun: Rerun) -> dict[tuple[str, str], Value]:
    return {data[:2]: data[2] for kind, _, _, data in rerun.events if kind == SET}


def differing(one: Seen, other: Seen) -> set[str]:
    return {name for name, value in one.facts.items() if other.facts.get(name, value) != value}


def legality(old: Rerun, new: Rerun) -> Kind | None:
    """Set if one of them has a line refused before the other has."""
    before, after = _halt(old)[0], _halt(new)[0]
    return None if before == after else "illegal" if after < before else "legal"


def kind_of(before: Seen, after: Seen, ignored: Collection[str]) -> Kind | None:
    """None if they come to the same. `ignored` facts differed before the incident began."""
    old, new = before.rerun, after.rerun
    if kind := legality(old, new):
        # Once dice have sent play another way, later lines are not illegal: they lapse.
        stopped, other = (after, before) if kind == "illegal" else (before, after)
        seen = _visible(stopped, float("inf"))
        told, rolled = iter(seen), {each[:3] for each in seen if each[0] == ROLLED}
        earlier = _visible(other, _halt(stopped.rerun)[0])
        same = all(each in told for each in earlier if each[0] != ROLLED or each[:3] in rolled)
        return kind if same else "different"
    if _halt(old) != _halt(new) or before.counts != after.counts:
        return "different"
    if differing(before, after).difference(ignored):
        return "different"
    stories = [Counter(_gist(e) for e in each.story if e[0] != ROLLED) for each in (before, after)]
    return "different" if stories[0] != stories[1] and written(old) != written(new) else None


def blame(before: Rerun, after: Rerun) -> tuple[str, ...]:
    """The rules of the last changed routine to act differently before the two reruns part."""
    old, new = gist(before.events), gist(after.events)
    pairs = enumerate(zip(old, new, strict=False))
    parting = next((at for at, (a, b) in pairs if a != b), min(len(old), len(new)))
    unpaired = list(after.calls)
    suspects: list[ChangedCall] = []
    for call in before.calls:
        if twin := next((each for each in unpaired if each.routine.key == call.routine.key), None):
            unpaired.remove(twin)
            if (
                call.result != twin.result
                or old[call.first : call.last] != new[twin.first : twin.last]
            ):
                suspects.append(call)
    suspects.sort(key=lambda call: (call.first > parting, abs(call.first - parting)))
    return suspects[0].routine.rules if suspects else ()


def _gist(event: RawEvent) -> Value:
    if event[0] != ROLLED:
        return event[0], event[3]
    roll = Rolled(*event[3])
    return ROLLED, roll.who, roll.purpose, None if roll.needed is None else roll.face in roll.needed


def _visible(seen: Seen, line: float) -> list[Value]:
    """The story before a line, and each piece that moved."""
    events = (event for event in seen.rerun.events if event[2] < line)
    return gist(e for e in events if (e[3][0] == AT if e[0] == SET else e in seen.story))


def _halt(rerun: Rerun) -> tuple[float, bool]:
    """The line that was refused, and whether play waits for a choice that nobody made."""
    line = (rerun.refusal.line or 0) if rerun.refusal else float("inf")
    return line, bool(rerun.waiting) and rerun.refusal is None
