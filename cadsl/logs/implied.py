"""Finds the lines that a log leaves unsaid, where the rules declare that they may be."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import permutations, product
from typing import NamedTuple

from cadsl.logs.lines import Line, Misread
from cadsl.logs.phrases import START, Need, filled
from cadsl.logs.reader import LogReader
from cadsl_engine.errors import OutOfTurn, Refused, RuleFault, Unstated
from cadsl_engine.inputs import DECLINES, ROLLS, Input
from cadsl_engine.play import Play

MAX_INPUTS = 150  # each trial plays the log again, so this is for incidents and not whole matches
MAX_DICE = 8  # in a run of rolls that is searched for those who left a line out


class Unsaid(NamedTuple):
    """`lines` belong before the input `at`."""

    at: int
    lines: tuple[tuple[str, ...], ...]


def unsaid_lines(reader: LogReader, inputs: Sequence[Input], needs: Sequence[Need]) -> list[Unsaid]:
    """Each way to give the log's first refused line its turn. There may be none, or several."""
    if len(inputs) > MAX_INPUTS:
        return []
    places = dict(_places(inputs, needs))
    if not places:
        return []
    refusal = _refusal(reader, inputs)
    at = next((at for at in places if refusal and inputs[at].line == refusal.line), None)
    if at is None or not isinstance(refusal, OutOfTurn):
        return []
    if inputs[at].word == ROLLS:
        return _before_rolls(reader, inputs, at, places[at])
    who, found = inputs[at].who or "", set()
    for side in reader.program.roster.sides:
        unsaid = Unsaid(at, (_line(reader, places[at], [who], side),))
        added = _inputs(reader, unsaid, inputs)
        fits = added and not _refusal(reader, added)
        if fits and not isinstance(_refusal(reader, [*added, inputs[at]]), OutOfTurn):
            found.add(unsaid)
    return sorted(found)


def _places(inputs: Sequence[Input], needs: Sequence[Need]) -> Iterator[tuple[int, Need]]:
    """Where a line may be missing. Most clean logs have no such place, and so are not played."""
    for need in needs:
        before, rollers = START, set[str | None]()
        for at, entry in enumerate(inputs):
            rollers = rollers | {entry.who} if entry.word == ROLLS else set()
            if entry.word in need.verbs and before in need.after:
                others = inputs[at + 1 : at + 2]
                contest = rollers | {each.who for each in others if each.word == ROLLS}
                if entry.word != ROLLS or len(contest) > 1:
                    yield at, need
            if entry.word not in (ROLLS, DECLINES) and entry.word not in need.past:
                before = entry.word


def _before_rolls(reader: LogReader, inputs: Sequence[Input], at: int, need: Need) -> list[Unsaid]:
    """Some of a run of rolls may be those of a contest that nobody was named for."""
    first, last = at, at + 1
    while first and inputs[first - 1].word == ROLLS:
        first -= 1
    while last < len(inputs) and inputs[last].word == ROLLS:
        last += 1
    if last - first > MAX_DICE:
        return []
    verb = need.line.split()[1:2]
    named = {each.who for each in inputs[max(first - 2, 0) : first] if [each.word] == verb}
    reach: dict[tuple[int, frozenset[tuple[str, ...]]], tuple[int, Unsaid]] = {}
    for start, end in product(range(first, at + 1), range(at + 1, last + 1)):
        lines = _naming(reader, need, inputs[start:end], named)
        # The other side's line may have been written, and this one may belong before it.
        places = [start, start - 1] if named and start == first else [start]
        for unsaid in (Unsaid(place, order) for place in places for order in permutations(lines)):
            if unsaid.lines and (added := _inputs(reader, unsaid, inputs)):
                refusal = _refusal(reader, [*added, *inputs[unsaid.at : last]])
                stop = refusal.line or 0 if refusal else inputs[last - 1].line + 1
                if stop > inputs[end - 1].line:
                    reach.setdefault((start, frozenset(lines)), (stop, unsaid))
    furthest = max((stop for stop, _ in reach.values()), default=0)
    return [unsaid for stop, unsaid in reach.values() if stop == furthest]


def _naming(
    reader: LogReader, need: Need, rolls: Sequence[Input], named: Container[str | None]
) -> list[tuple[str, ...]]:
    """A line for each side that rolls and is not yet `named`, if there are at most two."""
    sides = {each.id: each.side for each in reader.position.entrants}
    rollers: dict[str, list[str]] = {}
    for who in dict.fromkeys(each.who or "" for each in rolls):
        if (side := sides.get(who)) and side not in named:
            rollers.setdefault(side, []).append(who)
    return [_line(reader, need, who, side) for side, who in rollers.items() if len(rollers) <= 2]


def _line(reader: LogReader, need: Need, who: list[str], side: str) -> tuple[str, ...]:
    sides = {each.id: each.side or "" for each in reader.position.entrants}
    sides |= {each: each for each in reader.program.roster.sides}
    return tuple(filled(need.line, {"who": " ".join(who), "side": side}, sides).split())


def _inputs(reader: LogReader, unsaid: Unsaid, inputs: Sequence[Input]) -> list[Input]:
    """Those up to the end of the unsaid lines, or none if these cannot be read."""
    lines = [Line(inputs[unsaid.at].line, "", None, list(words)) for words in unsaid.lines]
    try:
        return [*inputs[: unsaid.at], *(e for line in lines for e in reader.play.inputs(line))]
    except Misread:
        return []


def _refusal(reader: LogReader, inputs: Sequence[Input]) -> Refused | None:
    """What the position leaves out is no obstacle: the replay will ask for it."""
    with suppress(Unstated):
        try:
            return Play(reader.program, reader.position).extend(inputs)
        except (Refused, RuleFault):
            return Refused("", "")
    return None
