"""What a verdict says of illegal lines: all of them, the rulings made, and what was meant."""

from collections.abc import Iterable, Iterator

from cadsl.judging import narration
from cadsl.judging.verdict import Breach, Passage, Ruling
from cadsl.logs.arguments import ArgumentReader
from cadsl.logs.lines import Line, Misread
from cadsl.logs.play import PlayReader
from cadsl.logs.reader import Log
from cadsl_engine.answers import Opening
from cadsl_engine.events import RULED, SET, WAIVED
from cadsl_engine.inputs import Input
from cadsl_engine.play import Play
from cadsl_engine.rulings import REWINDS, RULING, kind_of
from cadsl_engine.state import AT


def unruled(play: Play, log: Log) -> tuple[Breach, ...]:
    """The breaches that `keep_going` let through. Each rests on the one before."""
    found = [
        (line, rule, reason, effect)
        for kind, rule, _, data in play.match.events
        if kind == WAIVED and play.match.waivers[data[0]].ruling is None
        for line, reason, effect in [data]
    ]
    breaches: list[Breach] = []
    for line, rule, reason, effect in sorted(found, key=lambda each: each[0]):
        last = breaches[-1] if breaches else None
        rests_on = last and (last.line if last.line < line else last.rests_on)
        breaches.append(Breach(line, rule, reason, log.lines[line].bare, effect, rests_on))
    return tuple(breaches)


def rulings(play: Play, among: narration.Events = None) -> tuple[Ruling, ...]:
    """Those that stand. One that a rewind took back shows only in the story."""
    match = play.match
    waived: dict[int | None, list[str]] = {}
    for kind, _, _, data in match.events if match.waivers else ():
        if kind == WAIVED:
            waived.setdefault(match.waivers[data[0]].ruling, []).append(f"{data[1]} {data[2]}")
    made = []
    for event in among or match.events:
        if event[0] == RULED:
            _, _, line, (kind, _, reason) = event
            told = narration.tell(match, event).partition(": ")[2]
            made.append(Ruling(line, kind, reason, " ".join([told, *waived.get(line, ())])))
    return tuple(made)


def story(play: Play, log: Log, breaches: Iterable[Breach]) -> tuple[Passage, ...]:
    """With the lines that were taken back, and on each line the breach that it rests on."""
    passages = narration.story(play.match, log, (entry.line for entry in play.inputs))
    rewinds = [entry.line for entry in play.inputs if kind_of(entry) == REWINDS]
    lines = {breach.line for breach in breaches}
    if not play.withdrawn and not lines:
        return passages
    told = {passage.line: passage for passage in passages}
    for entry in play.withdrawn:
        text, by = log.lines[entry.line].bare, next(n for n in rewinds if n > entry.line)
        told[entry.line] = Passage(entry.line, text, (f"'{text}' was taken back on line {by}.",))
    marked, rests_on = [], None
    for line in sorted(told):
        marked.append(told[line]._replace(rests_on=rests_on))
        rests_on = line if line in lines else rests_on
    return tuple(marked)


def suggestions(play: Play, log: Log, openings: Iterable[Opening]) -> tuple[str, ...]:
    """The refused line with another verb that is open to its actor, where that would be legal."""
    entry = play.refused[0]
    if entry.who is None or entry.word == RULING:
        return ()
    program, line = play.match.program, log.lines[entry.line]
    verbs = [verb for verb in program.verbs.values() if verb.shape in entry.shapes]
    if not verbs or not verbs[0].slots:
        return ()
    route = [(slot.kind, slot.many) for slot in verbs[0].slots] == [("cell", True)]
    arguments = ArgumentReader(program)
    arguments.pieces = dict.fromkeys(play.match.state.columns[AT])
    reader, found = PlayReader(program, arguments), []
    words = dict.fromkeys(o.verb for o in openings if entry.who in o.who and o.verb != entry.word)
    for word in words:
        for text, other in _respelled(reader, line, word, route):
            events = play.preview(other)
            # A route says where its actor went, so only a verb that takes him there was meant.
            arrival = (AT, entry.who, entry.shapes[verbs[0].shape][0][-1]) if route else None
            if events is not None and (
                not route or any(e[0] == SET and e[3] == arrival for e in events)
            ):
                found.append(text)
                break
    return tuple(found)


def _respelled(
    reader: PlayReader, line: Line, word: str, route: bool
) -> Iterator[tuple[str, Input]]:
    who, _, *values = line.tokens
    for tokens in [values, values[-1:]] if route else [values]:
        other = Line(line.number, "", None, [who, word, *tokens])
        try:
            entry = reader.inputs(other)[0]
        except Misread:
            continue
        yield " ".join([entry.who or who, word, *tokens]), entry
