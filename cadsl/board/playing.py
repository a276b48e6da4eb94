"""The requests that play a match."""

import secrets
from collections.abc import Sequence
from typing import Annotated

from cadsl.board import answering, clock, countdown, undoing, view
from cadsl.board.declarations import declarations, is_incident
from cadsl.board.live import REDO, UNDO, Appended
from cadsl.board.live_matches import LiveMatches
from cadsl.board.naming import presented
from cadsl.board.preview import foresee
from cadsl.board.questions import describe_gap
from cadsl.board.replies import Json
from cadsl.board.standing import standing
from cadsl.faults import Place, error
from cadsl.records.stored import TITLE, as_text
from cadsl_engine.errors import Unstated
from cadsl_engine.inputs import ROLLS


def get_match(matches: LiveMatches, id: str, since: str | None = None) -> Json:
    """Its log leaves out what has not changed `since` a head."""
    with matches.open(id) as live:
        return view.describe(live, live.changed_since(since) if since else 1)


def get_declarations(matches: LiveMatches, id: str, known: str = "") -> Json:
    """One who has them for its rules, and gives that pin as `known`, gets only the match's own."""
    with matches.open(id) as live:
        declared = {} if known == live.rulebook.pinned else declarations(presented(live))
        return declared | {"incident": is_incident(live.log, live.rulebook)}


def add_lines(
    matches: LiveMatches,
    id: str,
    head: str,
    lines: Annotated[Sequence[str], range(1, 501)],
    keep_illegal: bool = False,
) -> Json:
    with matches.open(id, head) as live:
        return view.write_reply(live, lines, live.append(lines, keep_illegal=keep_illegal))


def undo(
    matches: LiveMatches, id: str, head: str, line: Annotated[int, range(1, 10**9)] | None = None
) -> Json:
    with matches.open(id, head) as live:
        line = line or undoing.undo_target(live, undoing.last_done(live))
        if line is None:
            raise error(Place(id), "There is nothing to undo.")
        return view.write_reply(live, *live.rewind(line, UNDO))


def redo(matches: LiveMatches, id: str, head: str) -> Json:
    with matches.open(id, head) as live:
        if (line := undoing.redo_target(live)) is None:
            raise error(Place(id), "There is nothing to redo.")
        return view.write_reply(live, *live.rewind(line, REDO))


def roll(matches: LiveMatches, id: str, head: str, who: str) -> Json:
    with matches.open(id, head) as live:
        due = [each["roll"] for each in standing(live).questions if "roll" in each]
        wanted = next((each for each in due if each["who"] == who), None)
        if wanted is None:
            raise error(Place(id), f"No roll is open to {who!r}.")
        # Asked first, so that no die is seen and then left unrecorded.
        if wanted["needs"]:
            gap = Unstated(wanted["needs"]["piece"], wanted["needs"]["name"])
            return view.write_reply(live, [], Appended(gap=gap))
        faces = [face for face, weight in wanted["faces"].items() for _ in range(weight)]
        lines = [f"{who} {ROLLS} {secrets.choice(faces)}  # by the server"]
        return view.write_reply(live, lines, live.append(lines))


def run_clock(
    matches: LiveMatches,
    id: str,
    action: str,
    seconds: Annotated[int, range(60_000)] | None = None,
) -> Json:
    with matches.open(id) as live:
        reply = view.write_reply(live, *clock.operate(live, action, seconds))
        return reply | {"match": reply["match"] or view.describe(live, len(live.lines))}


def run_timer(matches: LiveMatches, id: str, side: str | None = None) -> Json:
    with matches.open(id) as live:
        countdown.turn_over(live, side)
        return {"match": view.describe(live, len(live.lines))}


def name_match(matches: LiveMatches, id: str, title: Annotated[str, range(201)]) -> Json:
    with matches.open(id) as live:
        matches.store.note(live.stored, TITLE, as_text(" ".join(title.split())))
        return {"match": view.describe(live, len(live.lines))}


def build_answer(
    matches: LiveMatches,
    id: str,
    head: str,
    verb: str | None = None,
    who: str | None = None,
    values: Sequence[Annotated[Sequence[str], range(101)]] = (),
    slot: int | None = None,
    preview: bool = False,
    odds: bool = True,
) -> Json:
    with matches.open(id, head) as live:
        found = answering.AnswerStep([], False, [])
        if verb is not None:
            found = answering.step(live, verb, who, values, slot)
        lines = found.lines if preview else None
        return {
            "choices": found.choices,
            "free": found.free,
            "lines": found.lines,
            "needs": found.gap and describe_gap(live.program, found.gap),
            "preview": None if lines is None else foresee(live, lines, with_odds=odds),
        }
