"""The requests that have lines written for a player: by a bot, or to give up his options."""

import secrets
from collections.abc import Callable, Sequence

from cadsl.board.live import BY_A_BOT, Appended, LiveMatch
from cadsl.board.live_matches import LiveMatches
from cadsl.board.replies import Json
from cadsl.board.standing import standing
from cadsl.board.turn import leading
from cadsl.board.view import BOTS, describe, write_reply
from cadsl.bots import next_lines
from cadsl.faults import Place, error, suggest
from cadsl_engine.errors import Unstated

MAX_ANSWERS = 8  # of a bot to one request, so that its play can be watched
MAX_DECLINES = 50


def play_bot(
    matches: LiveMatches, id: str, head: str, sides: Sequence[str], play_on: bool = False
) -> Json:
    """To `play_on` is to answer for as long as the question that leads is for these sides."""

    def answer(live: LiveMatch) -> list[str]:
        verbs, alone = None, False
        if play_on:
            questions = standing(live).questions
            at = leading(questions)
            if at is None or not {*sides} & {*questions[at]["sides"]}:
                return []
            offers = questions[at].get("offers", ())
            verbs = [each["verb"] for each in offers if not (each["closes"] or each["seldom"])]
            # A turn is theirs to end, even if the other side may cut in on it.
            closers = {who for each in offers if each["closes"] for who in each["who"]}
            alone = {*questions[at]["sides"]} <= {*sides} or (bool(closers) and closers <= {*sides})
        lines = next_lines(live.play, sides, secrets.randbits(32), skip_to=verbs, alone=alone)
        return [line + BY_A_BOT for line in lines]

    with matches.open(id, head) as live:
        _check_sides(live, sides)
        return _write_while(live, answer, MAX_ANSWERS if play_on else 1)


def choose_bots(matches: LiveMatches, id: str, sides: Sequence[str]) -> Json:
    with matches.open(id) as live:
        _check_sides(live, sides)
        matches.store.note(live.stored, BOTS, [*dict.fromkeys(sides)])
        return {"match": describe(live, len(live.lines))}


def give_up(matches: LiveMatches, id: str, head: str) -> Json:
    """Declines every option until something is required, or the period that was ending has."""

    def decline(live: LiveMatch) -> list[str]:
        now = standing(live)
        last = next((each for each in reversed(now.questions) if not each["required"]), None)
        if last is None or (ending and not now.ending):
            return []
        return (now.questions[0] if ending else last)["decline"] or []

    with matches.open(id, head) as live:
        ending = standing(live).ending
        return _write_while(live, decline, MAX_DECLINES)


def _write_while(live: LiveMatch, propose: Callable[[LiveMatch], list[str]], most: int) -> Json:
    head, written, last = live.stored.head, list[str](), Appended()
    for _ in range(most):
        try:
            lines = [] if live.illegal else propose(live)
        except Unstated as gap:
            lines, last = [], Appended(gap=gap)
        if not lines:
            break
        if (last := live.append(lines)).since is None:
            if not written:
                return write_reply(live, lines, last)
            break  # the next request meets it again
        written += lines
    return write_reply(live, written, Appended(live.changed_since(head)) if written else last)


def _check_sides(live: LiveMatch, sides: Sequence[str]) -> None:
    roster = live.program.roster
    known = [*roster.sides, *roster.officials]
    for side in sides:
        if side not in known:
            raise error(Place(live.stored.id), f"There is no side {side!r}.", suggest(side, known))
