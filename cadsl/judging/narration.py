"""Tells events in plain words, and counts them, as the rule files say to."""

from collections.abc import Container, Iterable, Sequence
from itertools import chain, compress
from operator import itemgetter

from cadsl.judging.verdict import Passage
from cadsl.logs.reader import Log
from cadsl_engine.answers import Opening, describe_need
from cadsl_engine.events import ROLLED, RULED, SET, RawEvent, Rolled
from cadsl_engine.inputs import ROLLS
from cadsl_engine.match import Match
from cadsl_engine.state import NAME, SIDE
from cadsl_engine.values import listed, show_terms

Events = list[RawEvent] | None  # what `noteworthy` gave, if the caller has it


def noteworthy(match: Match) -> list[RawEvent]:
    """Rolls, rulings, remarks and whatever a statistic counts."""
    program, events = match.program, match.events
    kinds = {ROLLED, RULED, *chain(*program.statistics.values())}
    kinds |= {name for name, happening in program.happenings.items() if happening.remark}
    return [*compress(events, map(kinds.__contains__, map(itemgetter(0), events)))]


def names_in(match: Match) -> dict[str, str]:
    """Of the pieces and sides that have one."""
    return {key: name for key, name in match.state.columns[NAME].items() if key != name}


def tell_roll(roll: Rolled, sides: Container[str]) -> str:
    """Such as `H8 rolls for the shot: shooting 5, outside the area -1, die 4 = 8.`"""
    die = f"die {roll.face}" if roll.face == str(roll.die) else f"{roll.face} (counts {roll.die})"
    told = f"{show_terms(roll.terms)}, {die} = {roll.total}" if roll.terms else die
    if roll.needed is not None:
        told += f", {describe_need(roll.needed)}"
    who = roll.who.capitalize() if roll.who in sides else roll.who
    who = f"The {who}" if who.islower() else who
    return f"{who} rolls for the {roll.purpose}: {told}."


def tell_opening(opening: Opening) -> str:
    """Its whole lines if they are few, or else their form, such as `A1 step HEX`."""
    if opening.detail and 0 < len(opening.answers) <= 2:
        return listed(opening.answers, "or")
    if opening.verb == ROLLS:  # the detail is of the first one's roll alone
        first, *others = dict.fromkeys(opening.who)
        instead = f" ({listed(others, 'or')} may roll first)" if others else ""
        return f"{first} {ROLLS} {opening.detail}{instead}"
    who = listed(opening.who, "or") if opening.who else ""
    return f"{who} {opening.verb} {opening.detail}".strip()


def tell(match: Match, event: RawEvent) -> str:
    kind, _, _, data = event
    if kind == ROLLED:
        return tell_roll(Rolled(*data), match.program.roster.sides)
    sentence: str = match.call(match.program.happenings[kind].narrate, *data)
    return sentence[:1].upper() + sentence[1:]


def last_told(match: Match, events: Sequence[RawEvent]) -> list[str]:
    """What the last line to have any effect led to, without its dice."""
    happenings = match.program.happenings
    spoken = (e for e in events if e[0] not in (ROLLED, SET) and not happenings[e[0]].note)
    told = [(event[2], said) for event in spoken if (said := tell(match, event))]
    return [said for line, said in told if line == told[-1][0]]


def story(match: Match, log: Log, lines: Iterable[int]) -> tuple[Passage, ...]:
    told: dict[int, list[str]] = {line: [] for line in lines}
    happenings = match.program.happenings
    for event in match.events:
        kind, _, line, _ = event
        if kind != SET and line in told and (kind == ROLLED or not happenings[kind].note):
            told[line].append(tell(match, event))
    return tuple(Passage(line, log.lines[line].bare, tuple(said)) for line, said in told.items())


def notes(match: Match, until: int | None = None, among: Events = None) -> tuple[str, ...]:
    """The remarks made up to a line, or else all of them."""
    remarks = {name for name, happening in match.program.happenings.items() if happening.remark}
    made = [
        e for e in among or match.events if e[0] in remarks and (until is None or e[2] <= until)
    ]
    distinct = {(event[0], event[3]): event for event in made}.values()
    return tuple(filter(None, dict.fromkeys(tell(match, event) for event in distinct)))


def statistics(match: Match, among: Events = None) -> dict[str, dict[str, int]]:
    program, sides = match.program, match.state.columns[SIDE]
    counts = {title: dict.fromkeys(program.roster.sides, 0) for title in program.statistics}
    titles: dict[str, list[str]] = {}
    for title, kinds in program.statistics.items():
        for kind in kinds:
            titles.setdefault(kind, []).append(title)
    for kind, _, _, data in among or noteworthy(match):
        for title in titles.get(kind, ()):
            if (side := sides.get(data[0], data[0])) is not None:
                counts[title][side] += 1
    return counts
