"""Builds an answer one value at a time: what may come next, and the lines that say it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cadsl.board.live import LiveMatch
from cadsl.board.visitor import QuestionVisitor
from cadsl.faults import Place, error, suggest
from cadsl.logs.arguments import ArgumentReader
from cadsl.logs.lines import Misread
from cadsl_engine.answers import write
from cadsl_engine.errors import Unstated
from cadsl_engine.match import Match
from cadsl_engine.play import run
from cadsl_engine.program import Verb
from cadsl_engine.questions import Choice, Option, Roll, Waiting
from cadsl_engine.state import AT
from cadsl_engine.values import Value, show
from cadsl_engine.walker import is_able, is_free, next_items


class AnswerStep(NamedTuple):
    """Each of the `choices` is the items to add: one, or a route's cells up to its new end.

    With `free`, other values may be legal too. `lines` is None until every slot has a value.
    """

    choices: list[list[str]]
    free: bool
    lines: list[str] | None
    gap: Unstated | None = None


def step(
    live: LiveMatch, name: str, who: str | None, spelled: Sequence[Sequence[str]], slot: int | None
) -> AnswerStep:
    """List the values for `slot`: the next one, or the last if that is a list to be added to.

    A verb that is not on offer gets no choices, but it is spelled, so that it can be judged.
    """
    verb = _verb(live, name, who, len(spelled), slot)
    values = _values(live, verb, spelled)
    actor = (who,) if verb.actor else ()
    whole = len(values) == len(verb.slots)
    found = AnswerStep([], True, [write(verb, (*actor, *values))] if whole else None)

    def visit(visitor: QuestionVisitor, question: Choice | Roll) -> None:
        nonlocal found
        options = question.options if isinstance(question, Choice) else ()
        for index, option in enumerate(options):
            if option[0].name == name and who in option[1] and is_able(visitor.match, option, who):
                if slot is not None:
                    found = _with_choices(found, visitor.match, option, actor, values, slot)
                scribe = visitor.scribe()
                if whole and scribe.answer(options, index, (*actor, *values)):
                    found = found._replace(lines=scribe.lines)
                raise Waiting

    if not live.illegal:
        with live.trying() as play:
            run(QuestionVisitor(play, visit))
    return found


def _verb(live: LiveMatch, name: str, who: str | None, given: int, slot: int | None) -> Verb:
    verbs, place = live.program.verbs, Place(live.stored.id)
    if name not in verbs:
        raise error(place, f"There is no verb {name!r}.", suggest(name, verbs))
    verb = verbs[name]
    if (verb.actor is None) != (who is None):
        raise error(place, f"'{name}' is written {'by someone' if verb.actor else 'by nobody'}.")
    if who is not None and not re.fullmatch(r"[\w-]+", who):
        raise error(place, f"{who!r} is nobody's id.")
    growing = slot == given - 1 and 0 < given <= len(verb.slots) and verb.slots[given - 1].many
    if given > len(verb.slots) or not (slot is None or growing or slot == given < len(verb.slots)):
        raise error(place, f"These values do not fit '{name}', which has {len(verb.slots)}.")
    return verb


def _values(live: LiveMatch, verb: Verb, spelled: Sequence[Sequence[str]]) -> tuple[Value, ...]:
    reader, (low, high) = ArgumentReader(live.program), live.program.board[2:]
    reader.pieces = dict.fromkeys(live.play.match.state.columns[AT])
    values = []
    for slot, tokens in zip(verb.slots, spelled, strict=False):
        try:
            items = tuple(reader.value(slot, token, 0) for token in tokens)
        except Misread as misread:
            raise error(Place(live.stored.id), misread.cause, misread.suggestion) from None
        on_board = all(
            isinstance(item, tuple) and all(low[n] <= item[n] <= high[n] for n in (0, 1))
            for item in items
        )
        if not items or (items[1:] and not slot.many) or (slot.kind == "cell" and not on_board):
            raise error(Place(live.stored.id), f"This is no value for the {slot.name}.")
        values.append(items if slot.many else items[0])
    return tuple(values)


def _with_choices(
    found: AnswerStep,
    match: Match,
    option: Option,
    actor: tuple[Value, ...],
    values: tuple[Value, ...],
    index: int,
) -> AnswerStep:
    slot, chosen = option[0].slots[index], (*actor, *values[:index])
    try:
        choices = next_items(match, option, chosen, values[index] if values[index:] else ())
    except Unstated as gap:
        return found._replace(gap=gap)
    free = is_free(match, slot) or slot.kind == "int"
    return found._replace(choices=[list(map(show, items)) for items in choices], free=free)
