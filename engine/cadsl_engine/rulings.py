"""Rulings: inputs by which a table keeps an illegal line, corrects a fact, or goes back.

A ruling is an `Input` whose word is `ruling`. Its one shape holds the reason, then the rest.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cadsl_engine.inputs import ROLLS, Input
from cadsl_engine.program import Program, Slot, Verb, Word
from cadsl_engine.state import AT, MATCH
from cadsl_engine.values import Value

RULING = "ruling"
STANDS, SETS, REWINDS = "stands", "set", "rewind"
HOOK = "set-"  # a verb called `set-FACT`, which no question offers, corrects that fact


class FactSetter(NamedTuple):
    """How a fact is set: by the routine `run`, or with none by writing the state of its name."""

    name: str
    rule: str
    per_piece: bool
    written: tuple[Word, ...]
    run: str | None


def stands(line: int, reason: str) -> Input:
    return Input(line, None, RULING, {STANDS: (reason,)})


def rewind(line: int, target: int, reason: str) -> Input:
    """Back to just after the line `target`."""
    return Input(line, None, RULING, {REWINDS: (reason, target)})


def correct(line: int, fact: str, values: tuple[Value, ...], spelled: str, reason: str) -> Input:
    """`fact` is such as `score` or `H8.at`, and `spelled` is how the values were written."""
    return Input(line, None, RULING, {SETS: (reason, fact, values, spelled)})


def is_hook(verb: Verb) -> bool:
    return verb.name.startswith(HOOK)


def kind_of(entry: Input) -> str | None:
    return next(iter(entry.shapes)) if entry.word == RULING else None


def corrections(program: Program) -> dict[str, FactSetter]:
    """What `ruling set` can set in this game. A piece's own are keyed with a dot before them."""
    found = [FactSetter(AT, program.roster.rule, True, ((Slot(AT, "cell"),),), None)]
    for name, field in program.fields.items():
        own, fact = field.owner == "piece", program.facts.get(name)
        slot = fact.written[0][0] if fact and fact.per_piece == own else None
        if field.given and own:
            found.append(FactSetter(name, field.rule, own, ((field.slot,),), None))
        elif (
            isinstance(slot, Slot)
            and slot.kind == field.slot.kind
            and (own or field.owner == MATCH)
        ):
            found.append(FactSetter(name, field.rule, own, ((slot,),), None))
    for name, header in program.headers.items():
        if name in program.facts and not program.facts[name].per_piece:
            found.append(FactSetter(name, header.rule, False, header.written, header.run))
    for name, verb in program.verbs.items():
        if is_hook(verb):
            own = bool(verb.actor and verb.slots)
            written = verb.written if own or not verb.actor else ((verb.actor,),)
            found.append(FactSetter(name[len(HOOK) :], verb.rule, own, written, verb.run))
    return {"." * each.per_piece + each.name: each for each in found}


def standing(record: Sequence[Input]) -> tuple[list[Input], list[Input]]:
    """Split all the inputs made into those that stand, and those that a rewind took back."""
    kept: list[Input] = []
    withdrawn: list[Input] = []
    limit = record[-1].line if record else 0
    for at in range(len(record) - 1, -1, -1):
        entry, kind = record[at], kind_of(record[at])
        # Going back to a line that was ruled to stand keeps that ruling.
        if entry.line <= limit or (kind == STANDS and at and record[at - 1].line <= limit):
            kept.append(entry)
            if kind == REWINDS:
                limit = entry.shapes[REWINDS][1]
        else:
            withdrawn.append(entry)
    return kept[::-1], withdrawn[::-1]


def reach(inputs: Sequence[Input], at: int) -> int:
    """The first line that the `stands` at this index may be about: it looks back over dice."""
    while at and inputs[at - 1].word != RULING:
        at -= 1
        if inputs[at].word != ROLLS:
            break
    return inputs[at].line
