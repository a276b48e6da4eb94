"""Where a match stands for its players, who may yet use the options that a replay declines."""

from contextlib import suppress
from typing import NamedTuple

from cadsl.board import pictures
from cadsl.board.live import LiveMatch, once_a_head
from cadsl.board.questions import open_now
from cadsl.board.replies import Json
from cadsl_engine.errors import Unstated
from cadsl_engine.match import Match


class Standing(NamedTuple):
    """A period of play is `ending` if only the open options keep it from its end."""

    questions: list[Json]
    settled: int
    facts: dict[str, str]
    picture: Json
    over: bool
    ending: bool


@once_a_head
def standing(live: LiveMatch) -> Standing:
    match, (questions, settled) = live.play.match, open_now(live)
    facts, over = _facts(match), match.over and not questions
    told = {name for each in live.program.reported for name in each.names}
    if questions and (match.over or any(event[0] in told for event in match.events[settled:])):
        would_be_over = match.over
        with live.trying() as play:
            checkpoint = play.bookmark.checkpoint
            match.state.restore(checkpoint.state)
            match.state.apply_all(match.events[checkpoint.events : settled])
            now = _facts(match)
            if would_be_over or period(live, now) != period(live, facts):
                return Standing(questions, settled, now, pictures.standing(match), False, True)
    return Standing(questions, settled, facts, pictures.standing(match), over, False)


def period(live: LiveMatch, facts: dict[str, str]) -> list[str | None]:
    """The facts that tell the time, but for the clock's own."""
    program = live.program
    clocks = {program.verbs[name].word for name in program.timers}
    times = [each.names[0] for each in program.reported if each.role == "time"]
    return [facts.get(name) for name in times if name not in clocks]


def _facts(match: Match) -> dict[str, str]:
    facts = {}
    for name, fact in match.program.facts.items():
        with suppress(Unstated):
            if not fact.per_piece:
                facts[name] = match.fact(name)
    return facts
