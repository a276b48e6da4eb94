"""A countdown, such as a sand timer: whom it is for, and how long he has left."""

import time

from cadsl.board.live import LiveMatch
from cadsl.board.replies import Json
from cadsl.board.standing import standing
from cadsl.faults import Place, error
from cadsl.records.stored import Notes

TIMER = "timer"  # the note


def describe(live: LiveMatch, notes: Notes) -> Json | None:
    timers = [(verb, seconds) for verb, seconds in live.program.timers.items() if seconds]
    if not timers:
        return None
    (verb, seconds), questions = timers[0], standing(live).questions
    offers = [offer for each in questions for offer in each.get("offers", ())]
    sides = [*dict.fromkeys(who for each in offers if each["verb"] == verb for who in each["who"])]
    acting = [side for side in _to_act(live, verb) if side in sides]
    side, left = next(iter(acting), None), None
    if turned := notes.get(TIMER):
        # It is put away once the turn has passed.
        if turned["side"] in sides and turned["acting"] == acting:
            side, left = turned["side"], max(0, round(turned["ends"] - time.time(), 1))
        else:
            notes[TIMER] = None
            live.store.note(live.stored, TIMER, None)
    return {"verb": verb, "seconds": seconds, "sides": sides, "side": side, "left": left}


def turn_over(live: LiveMatch, side: str | None) -> None:
    """With no side, it is put away."""
    timer, turned = describe(live, {}), None
    if side is not None:
        if timer is None or side not in timer["sides"]:
            raise error(Place(live.stored.id), f"{side!r} cannot be timed now.")
        acting = [each for each in _to_act(live, timer["verb"]) if each in timer["sides"]]
        turned = {"side": side, "acting": acting, "ends": time.time() + timer["seconds"]}
    live.store.note(live.stored, TIMER, turned)


def _to_act(live: LiveMatch, verb: str) -> list[str]:
    """Those of the first question that it can cut short. A last option comes before that."""
    questions = [each for each in standing(live).questions if each["sides"]]
    timed = [q for q in questions if any(offer["verb"] == verb for offer in q.get("offers", ()))]
    return next((each["sides"] for each in timed or questions), [])
