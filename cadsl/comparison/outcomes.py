"""Sets two runs of one incident side by side: do they differ, how, and whose doing is it?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from cadsl.comparison.rehearsal import Call, Run
from cadsl.comparison.results import Kind, Outcome, Refusal
from cadsl.comparison.shadow import Shadow
from cadsl.judging.narration import tell
from cadsl_engine.events import ROLLED, SET, RawEvent, Rolled
from cadsl_engine.state import AT, SIDE
from cadsl_engine.values import Value, show

MAX_SUMMARY = 4  # sentences


class Take(NamedTuple):
    """A run as an onlooker would see it."""

    run: Run
    facts: dict[str, str]
    counts: Counter[tuple[str, str]]


def gist(events: Iterable[RawEvent]) -> list[Value]:
    """Events without what may differ for no consequence: a citation, or the mark on a face."""
    return [_gist(event) for event in events]


def alike(one: Run, other: Run) -> bool:
    """Whether they are the same at a glance. If not, they may still come to the same."""
    return _halt(one) == _halt(other) and gist(one.events) == gist(other.events)


def written(run: Run) -> dict[tuple[str, str], Value]:
    return {data[:2]: data[2] for kind, _, _, data in run.events if kind == SET}


def take(
    shadow: Shadow,
    run: Run,
    facts: Sequence[str],
    pieces: Sequence[str],
    titles: dict[str, list[str]],
) -> Take:
    """`titles` gives the statistics that each kind of event counts towards."""
    match = shadow.match
    match.state.restore(run.end.state)
    declared, columns = match.program.facts, match.state.columns
    read = {name: match.fact(name) for name in facts if not declared[name].per_piece}
    for piece in pieces:
        read[f"{piece}.{AT}"] = show(columns[AT].get(piece))
        if columns[SIDE].get(piece):
            names = [f"{piece}.{name}" for name in facts if declared[name].per_piece]
            read |= {name: match.fact(name) for name in names}
    return Take(run, read, counts(run.events, columns[SIDE], titles))


def counts(
    events: Iterable[RawEvent], sides: dict[str, Value], titles: dict[str, list[str]]
) -> Counter[tuple[str, str]]:
    return Counter(
        (title, side)
        for kind, _, _, data in events
        for title in titles.get(kind, ())
        if (side := sides.get(data[0], data[0])) is not None
    )


def verdict(before: Take, after: Take, ignored: Iterable[str]) -> Kind | None:
    """None if they come to the same. `ignored` facts differed before the incident began."""
    old, new = before.run, after.run
    old_line, new_line = _halt(old)[0], _halt(new)[0]
    if old_line != new_line:
        first, other = (new, old) if new_line < old_line else (old, new)
        line = min(old_line, new_line)
        told = iter(_seen(first.events))
        # Once dice have sent play another way, later lines are not illegal: they lapse.
        rolled = {each[:3] for each in _seen(first.events) if each[0] == ROLLED}
        earlier = _seen(event for event in other.events if event[2] < line)
        if all(each in told for each in earlier if each[0] != ROLLED or each[:3] in rolled):
            return "illegal" if first is new else "legal"
        return "different"
    if _halt(old) != _halt(new) or before.counts != after.counts:
        return "different"
    if differing(before, after) - set(ignored):
        return "different"
    stories = [Counter(_gist(e) for e in run.events if _told(e)) for run in (old, new)]
    return "different" if stories[0] != stories[1] and written(old) != written(new) else None


def differing(one: Take, other: Take) -> set[str]:
    return {name for name, value in one.facts.items() if other.facts.get(name, value) != value}


def blame(before: Run, after: Run) -> tuple[str, ...]:
    """The rules of the last changed routine to act differently before the two runs part."""
    parting = _parting(before, after)
    unpaired = list(after.calls)
    suspects: list[tuple[bool, int, tuple[str, ...]]] = []
    for call in before.calls:
        twin = next((each for each in unpaired if each.watched.key == call.watched.key), None)
        if twin is not None:
            unpaired.remove(twin)
            if _doing(before, call) != _doing(after, twin):
                suspects.append(_rank(call, parting))
    return max(suspects, key=lambda each: each[:2])[2] if suspects else ()


def outcome(
    shadow: Shadow, own: Take, other: Take, ways: Sequence[tuple[Take, Fraction]], varied: set[str]
) -> Outcome:
    """`ways` are all this version's, and `varied` the facts that differ in any of them."""
    match, run = shadow.match, own.run
    match.state.restore(run.end.state)
    happenings = match.program.happenings
    events = [e for e in run.events if e[0] == ROLLED or (_told(e) and not happenings[e[0]].note)]
    theirs = Counter(gist(other.run.events))
    plain = [tell(match, event) for event in events if event[0] != ROLLED]
    apart = [tell(match, e) for e in events if e[0] != ROLLED and not theirs[_gist(e)]]
    apart = apart[:MAX_SUMMARY] + [run.waiting] * _halt(run)[1]
    odds: dict[str, dict[str, Fraction]] = {}
    for name in (name for name in own.facts if name in varied):
        spread: dict[str, Fraction] = {}
        for way, chance in ways:
            value = way.facts.get(name, show(None))
            spread[value] = spread.get(value, 0) + chance
        if len(spread) > 1:
            odds[name] = dict(sorted(spread.items(), key=lambda item: -item[1]))
    statistics: dict[str, dict[str, int]] = {}
    for title, side in sorted((own.counts - other.counts) + (other.counts - own.counts)):
        statistics.setdefault(title, {})[side] = own.counts[title, side]
    different = differing(own, other)
    refusal = run.refusal and Refusal(run.refusal.line or 0, run.refusal.rule, run.refusal.reason)
    return Outcome(
        rules=shadow.rules,
        summary=" ".join(apart)
        or _quiet(run, other.run)
        or " ".join(plain[-2:])
        or "Play goes on.",
        story=tuple(tell(match, event) for event in events),
        facts={name: value for name, value in own.facts.items() if name in different},
        statistics=statistics,
        odds=odds,
        refusal=refusal or None,
        state=shadow.columns(),
    )


def _quiet(run: Run, other: Run) -> str:
    """What to say of a run in which nothing happens that does not in the other."""
    theirs = gist(other.events)
    for event in run.events:
        if event[0] == ROLLED and _gist(event) not in theirs and _gist(event)[3] is False:
            return f"{event[3][0]}'s roll for the {event[3][1]} fails."
    return ""


def _gist(event: RawEvent) -> Value:
    if event[0] != ROLLED:
        return event[0], event[3]
    roll = Rolled(*event[3])
    return ROLLED, roll.who, roll.purpose, None if roll.needed is None else roll.face in roll.needed


def _told(event: RawEvent) -> bool:
    return event[0] not in (SET, ROLLED)


def _seen(events: Iterable[RawEvent]) -> list[Value]:
    return [_gist(event) for event in events if event[0] != SET or event[3][0] == AT]


def _halt(run: Run) -> tuple[float, bool]:
    """The line that was refused, and whether play waits for a choice that nobody made."""
    line = (run.refusal.line or 0) if run.refusal else float("inf")
    return line, bool(run.waiting) and run.refusal is None


def _parting(one: Run, other: Run) -> int:
    pairs = enumerate(zip(gist(one.events), gist(other.events), strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one.events), len(other.events)))


def _doing(run: Run, call: Call) -> Value:
    return call.result, gist(run.events[call.first : call.last])


def _rank(call: Call, parting: int) -> tuple[bool, int, tuple[str, ...]]:
    in_time = call.first <= parting
    return in_time, call.first if in_time else -call.first, call.watched.rules
