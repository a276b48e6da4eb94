"""What could be played next, and how it is written."""

from itertools import islice
from typing import NamedTuple

from cadsl_engine.errors import RuleFault, Unstated
from cadsl_engine.match import Match
from cadsl_engine.primitives import total
from cadsl_engine.program import Slot, Verb
from cadsl_engine.questions import OPTIONAL, Choice, Option, Roll
from cadsl_engine.values import Value, listed, show
from cadsl_engine.walker import accepts, beginnings, is_listable

FEW = 8  # so many answers are worth spelling out


class Opening(NamedTuple):
    """Something that could be played next. `answers` lists its whole lines, if they are few."""

    rule: str
    required: bool
    who: tuple[str, ...]
    verb: str
    detail: str
    answers: tuple[str, ...] = ()


def write(verb: Verb, arguments: tuple[Value, ...]) -> str:
    """Spell an answer as a line of a log."""
    slots = verb.slots
    if (
        verb.actor and len(slots) == 1 and verb.written == (slots,) and slots[0].kind == "cell"
    ):  # most are
        who, cells = arguments
        return " ".join([who, verb.word, *map(show, cells if slots[0].many else (cells,))])
    first = len(arguments) - len(slots)
    line = f"{arguments[0]} {verb.word}" if first else verb.word
    for word in verb.written:
        line += " "
        for part in word:
            if isinstance(part, str):
                line += part
                continue
            value = arguments[first + slots.index(part)]
            spell = '"{}"'.format if part.kind == "text" else show
            if line[-1] == ":":
                line += f"{value:02}"  # as in 3:05
            else:
                line += " ".join(map(spell, value)) if part.many else spell(value)
    return line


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
    complete = is_listable(match, verb)
    for actor in option[1]:
        chosen = (actor,) if actor else ()
        try:
            if not accepts(match, option, chosen):
                continue
            wanted = FEW + 1 if complete and len(lines) <= FEW else 1
            # What suited the last actor usually suits this one, and saves searching the board.
            alike = [(*chosen, *answer[len(chosen) :]) for answer in found[:1] if wanted == 1]
            found = [answer for answer in alike if accepts(match, option, answer)]
            found = found or list(islice(beginnings(match, option, chosen), wanted))
        except (Unstated, RuleFault):
            # It may well be open. No verdict waits on a line that nobody played, or on a `try`.
            able.append(actor)
            complete = False
            continue
        able += [actor] * bool(found)
        lines += [write(verb, answer) for answer in found if complete]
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
