"""Legal answers, listed one argument at a time by the clauses that would refuse the others."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cadsl_engine.errors import Refused, Unstated
from cadsl_engine.match import Match
from cadsl_engine.primitives import total
from cadsl_engine.program import Slot, Verb
from cadsl_engine.questions import OPTIONAL, Choice, Option, Roll
from cadsl_engine.state import AT, SIDE
from cadsl_engine.values import Value, listed, show

FEW = 8  # so many answers are worth spelling out
NUMBERS = range(100)  # those tried for an argument that is a number


class Opening(NamedTuple):
    """Something that could be played next. `answers` lists its whole lines, if they are few."""

    rule: str
    required: bool
    who: tuple[str, ...]
    verb: str
    detail: str
    answers: tuple[str, ...] = ()


def accepts(match: Match, option: Option, arguments: tuple[Value, ...]) -> bool:
    """Whether these first arguments, the actor among them, pass every clause that they settle."""
    verb, _, given = option
    relied = dict(match.relied)
    try:
        match.call(verb.guards[len(arguments) - bool(verb.actor)], *given, *arguments)
    except Refused:
        return False
    finally:
        match.relied = relied  # trying an answer is not relying on it
    return True


def next_arguments(match: Match, option: Option, chosen: tuple[Value, ...]) -> Iterator[Value]:
    """The values that may follow those chosen. A list is offered one item long."""
    verb, actors, _ = option
    if verb.actor and not chosen:
        candidates: list[Value] = list(actors)
    else:
        slot = verb.slots[len(chosen) - bool(verb.actor)]
        candidates = _domain(match, slot, chosen[0] if verb.actor else None)
        if slot.many:
            candidates = [(value,) for value in candidates]
    return (value for value in candidates if accepts(match, option, (*chosen, value)))


def legal_answers(
    match: Match, option: Option, chosen: tuple[Value, ...] = ()
) -> Iterator[tuple[Value, ...]]:
    """Every way to complete an answer."""
    verb = option[0]
    if len(chosen) < len(verb.slots) + bool(verb.actor):
        for value in next_arguments(match, option, chosen):
            yield from legal_answers(match, option, (*chosen, value))
    elif accepts(match, option, chosen):
        yield chosen


def write(verb: Verb, arguments: tuple[Value, ...]) -> str:
    """Spell an answer as a line of a log."""
    actor, rest = (arguments[:1], arguments[1:]) if verb.actor else ((), arguments)
    values = dict(zip(verb.slots, rest, strict=True))

    def spell(part: str | Slot) -> str:
        if isinstance(part, str):
            return part
        items = values[part] if part.many else (values[part],)
        return " ".join(f'"{each}"' if part.kind == "text" else show(each) for each in items)

    return " ".join([*actor, verb.word, *("".join(map(spell, word)) for word in verb.written)])


def usage(verb: Verb) -> str:
    """What follows a verb's word, such as `shot TARGET`."""

    def spell(part: str | Slot) -> str:
        return part if isinstance(part, str) else part.name.upper() + "..." * part.many

    return " ".join("".join(map(spell, word)) for word in verb.written)


def choice_openings(match: Match, choice: Choice) -> list[Opening]:
    openings = []
    for option in choice.options:
        verb = option[0]
        able: list[str] = []
        lines: list[str] = []
        complete = not any(slot.many or slot.kind in ("int", "text") for slot in verb.slots)
        for actor in option[1]:
            wanted = FEW + 1 if complete and len(lines) <= FEW else 1
            try:
                found = list(
                    islice(legal_answers(match, option, (actor,) if actor else ()), wanted)
                )
            except Unstated:
                # It turns on something that the position left out, so it may well be open.
                able.append(actor or "")
                complete = False
                continue
            if found:
                able.append(actor or "")
                lines += [write(verb, answer) for answer in found]
        if able:
            few = tuple(lines) if complete and len(lines) <= FEW else ()
            who = tuple(filter(None, able))
            openings.append(Opening(verb.rule, choice.required, who, verb.word, usage(verb), few))
    return openings


def roll_opening(roll: Roll, others: tuple[str, ...]) -> Opening:
    who = (roll.who, *(other for other in others if other != roll.who))
    return Opening(roll.rule, roll.due != OPTIONAL, who, "rolls", describe_roll(roll))


def describe_roll(roll: Roll) -> str:
    """Such as `for the block, needing 5 or 6`."""
    try:
        needed = roll.needed(total(roll.terms()) if roll.terms else 0)
    except Unstated:
        needed = None
    return f"for the {roll.purpose}" + ("" if needed is None else f", {describe_need(needed)}")


def describe_need(faces: tuple[str, ...]) -> str:
    if not faces:
        return "which no face can make"
    numbers = [int(face) for face in faces if face.isdigit()]
    if len(numbers) > 3 and numbers == list(range(numbers[0], numbers[-1] + 1)):
        faces = (f"{numbers[0]} to {numbers[-1]}", *(f for f in faces if not f.isdigit()))
    return f"needing {listed(faces, 'or')}"


def _domain(match: Match, slot: Slot, actor: str | None) -> list[Value]:
    columns = match.state.columns
    if slot.kind in ("cell", "place"):
        cells, origin = match.board.cells(), columns[AT].get(actor or "")
        # Nearest first, since most verbs reach only a little way.
        return sorted(cells, key=lambda c: match.board.distance(origin, c)) if origin else cells
    if slot.kind in ("piece", "actor"):
        return [*columns[SIDE], *slot.words]
    plain: dict[str, list[Value]] = {"int": [*NUMBERS], "bool": [True, False], "text": [""]}
    return plain.get(slot.kind, list(slot.words))
