"""A live match as JSON. Nothing here looks further back than the lines that it is asked for."""

from collections.abc import Sequence
from functools import cache

from cadsl.board import clock, countdown, news, undoing
from cadsl.board.live import Appended, LiveMatch
from cadsl.board.naming import words_of
from cadsl.board.questions import describe_gap
from cadsl.board.replies import Json
from cadsl.board.standing import standing
from cadsl.board.stored_matches import digest, title
from cadsl.board.verdicts import describe_refusal, verdict_of
from cadsl.judging import narration
from cadsl.judging.words import Words
from cadsl_engine.events import SET
from cadsl_engine.inputs import ROLLS, Input
from cadsl_engine.match import Match
from cadsl_engine.state import KIND, NAME, SIDE

BOTS = "bots"  # the note that lists their sides


def describe(live: LiveMatch, since: int = 1) -> Json:
    match, stored, columns = live.play.match, live.stored, live.play.match.state.columns
    now, notes, last = standing(live), live.store.notes(stored), undoing.last_done(live)
    lines = _log(live, since, now.settled)
    return {
        **{key: getattr(stored, key) for key in ("id", "head", "name", "game", "version")},
        "title": title(live, notes),
        "overlays": stored.overlays,
        "sides": {side: columns[NAME][side] for side in live.program.roster.sides},
        "verdict": verdict_of(live),
        "may_stand": _may_stand(live),
        "over": now.over,
        "ending": now.ending,
        "facts": now.facts,
        "pieces": {piece: _piece(match, piece) for piece in columns[SIDE]},
        "questions": now.questions,
        "turn": news.describe(live, now, first_event(match, since)),
        "undo": undoing.undo_target(live, last),
        "undoes": last and live.lines[last - 1],
        "redo": undoing.redo_target(live) is not None,
        "bots": notes.get(BOTS, []),
        "clock": clock.describe(live, notes),
        "timer": countdown.describe(live, notes),
        "notes": digest(notes),  # after those two, which bring their notes up to date
        "log": {"from": since, "position": live.log.position.line, "lines": lines},
        "picture": now.picture,
    }


def write_reply(live: LiveMatch, lines: Sequence[str], outcome: Appended) -> Json:
    return {
        "lines": lines,
        "stored": outcome.since is not None,
        "refusal": outcome.refusal and describe_refusal(live, outcome.refusal, lines),
        "needs": outcome.gap and describe_gap(live.program, outcome.gap),
        "match": None if outcome.since is None else describe(live, outcome.since),
    }


def first_event(match: Match, line: int) -> int:
    """Where the events of this line and those after it begin."""
    at = len(match.events)
    while at and match.events[at - 1][2] >= line:
        at -= 1
    return at


def told(match: Match, start: int, end: int | None = None) -> dict[int, list[str]]:
    """These events in words, by line."""
    said: dict[int, list[str]] = {}
    for event in match.events[start:end]:
        if event[0] != SET:
            said.setdefault(event[2], []).append(narration.tell(match, event))
    return said


def _log(live: LiveMatch, since: int, settled: int) -> list[Json]:
    match = live.play.match
    said, unless = told(match, first_event(match, since), settled), told(match, settled)
    # A piece keeps its id here, since a draft may give its name to another later on.
    words = words_of(live)
    sides = {key: name for key, name in words.names.items() if key in live.program.roster.sides}
    retell = cache(Words(words.rulebook, sides).retell)
    withdrawn = {entry.line for entry in live.play.withdrawn} | live.log.retracted
    return [
        {"text": text, "told": [*map(retell, said.get(number, []))]}
        | {"unless": [*map(retell, unless.get(number, []))]}
        | {"withdrawn": number in withdrawn}
        for number, text in enumerate(live.lines[since - 1 :], since)
    ]


def _piece(match: Match, piece: str) -> Json:
    columns = match.state.columns
    carried = match.program.roster.kinds[columns[KIND][piece]]
    attributes = {name: columns[name].get(piece) for name in carried}
    return {key: columns[key][piece] for key in (NAME, SIDE, KIND)} | {"attributes": attributes}


def _may_stand(live: LiveMatch) -> bool:
    """Whether a ruling written now would be about the illegal line."""
    if not live.illegal:
        return False
    later = [e for e in live.log.entries if e.line > live.illegal.line and isinstance(e, Input)]
    return all(entry.word == ROLLS for entry in later)
