"""Legal answers, listed one argument at a time by the clauses that would refuse the others."""

from collections.abc import Iterable, Iterator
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
_ON_BOARD = ("cell", "place")
_ENDLESS = (*_ON_BOARD, "int", "text")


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
    try:
        match.call(verb.guards[len(arguments) - bool(verb.actor)], *given, *arguments)
    except Refused:
        return False
    return True


def next_arguments(match: Match, option: Option, chosen: tuple[Value, ...]) -> Iterator[Value]:
    """The values that may follow those chosen. A list is offered one item long."""
    return (v for v in candidates(match, option, chosen) if accepts(match, option, (*chosen, v)))


def candidates(match: Match, option: Option, chosen: tuple[Value, ...]) -> Iterable[Value]:
    """The values worth trying next; every legal one is among them."""
    verb, actors, given = option
    if verb.actor and not chosen:
        return actors
    slot = verb.slots[len(chosen) - bool(verb.actor)]
    values: Iterable[Value]
    if slot.name in verb.candidates:
        values = dict.fromkeys(match.call(verb.candidates[slot.name], *given, *chosen))
    else:
        values = _domain(match, slot, chosen[0] if verb.actor else None)
    return ((value,) for value in values) if slot.many else values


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
    words = [*actor, verb.word]
    for word in verb.written:
        spelled = ""
        for part in word:
            if isinstance(part, str):
                spelled += part
            elif spelled.endswith(":"):
                spelled += f"{values[part]:02}"  # as in 3:05
            else:
                items = values[part] if part.many else (values[part],)
                spelled += " ".join([f'"{e}"' if part.kind == "text" else show(e) for e in items])
        words.append(spelled)
    return " ".join(words)


def usage(verb: Verb) -> str:
    """What follows a verb's word, such as `shot TARGET`."""

    def spell(part: str | Slot) -> str:
        return part if isinstance(part, str) else part.name.upper() + "..." * part.many

    return " ".join("".join(map(spell, word)) for word in verb.written)


def choice_openings(match: Match, choice: Choice) -> list[Opening]:
    """What a choice leaves open. An option that can only say "no more" is left out."""
    found = [(o[0], _opening(match, choice, o)) for o in choice.options if not o[0].anytime]
    able = [(verb, opening) for verb, opening in found if opening]
    idle = all(verb.actor and verb.actor.kind == "side" and not verb.written for verb, _ in able)
    return [] if idle and not choice.required else [opening for _, opening in able]


def _opening(match: Match, choice: Choice, option: Option) -> Opening | None:
    verb = option[0]
    able: list[str | None] = []
    lines: list[str] = []
    found: list[tuple[Value, ...]] = []
    # Only a short search can show that the answers found are all that there are.
    complete = not any(
        slot.many
        or (slot.kind in _ENDLESS and slot.name not in verb.candidates)
        or (slot.kind in _ON_BOARD and not match.board.directions)  # off a grid, `try` is a sample
        for slot in verb.slots
    )
    for actor in option[1]:
        chosen = (actor,) if actor else ()
        try:
            if not accepts(match, option, chosen):
                continue
            wanted = FEW + 1 if complete and len(lines) <= FEW else 1
            # What suited the last actor usually suits this one, and saves searching the board.
            alike = [(*chosen, *answer[len(chosen) :]) for answer in found[:1] if wanted == 1]
            found = [answer for answer in alike if accepts(match, option, answer)]
            found = found or list(islice(legal_answers(match, option, chosen), wanted))
        except Unstated:
            # It turns on something that the position left out, so it may well be open.
            able.append(actor)
            complete = False
            continue
        able += [actor] * bool(found)
        lines += [write(verb, answer) for answer in found]
    if not able:
        return None
    few = tuple(lines) if complete and len(lines) <= FEW else ()
    who = tuple(filter(None, able))
    return Opening(verb.rule, choice.required, who, verb.word, usage(verb), few)


def roll_opening(roll: Roll, others: tuple[str, ...]) -> Opening:
    who = tuple(dict.fromkeys([roll.who, *others]))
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


def _domain(match: Match, slot: Slot, actor: str | None) -> Iterable[Value]:
    columns = match.state.columns
    if slot.kind in _ON_BOARD:
        # Nearest first, since most verbs reach only a little way.
        return match.board.cells_around(columns[AT].get(actor or "") or match.board.plan.low)
    if slot.kind in ("piece", "actor"):
        return [*columns[SIDE], *slot.words]
    plain: dict[str, list[Value]] = {"int": [*NUMBERS], "bool": [True, False], "text": [""]}
    return plain.get(slot.kind, list(slot.words))
