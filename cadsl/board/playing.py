"""The requests that open a match and play it."""

import secrets
from base64 import b64decode
from collections.abc import Sequence
from typing import Annotated

from cadsl.board import answering, view
from cadsl.board.declarations import declarations
from cadsl.board.live import Appended, LiveMatch
from cadsl.board.live_matches import LiveMatches
from cadsl.board.preview import foresee
from cadsl.board.questions import describe_gap, open_now
from cadsl.board.replies import Json, Reply
from cadsl.bots import next_lines
from cadsl.faults import Place, error, suggest
from cadsl.files import decode
from cadsl.records.judging import add_log
from cadsl_engine.errors import Unstated
from cadsl_engine.inputs import ROLLS


def list_matches(matches: LiveMatches, most: Annotated[int, range(1, 10_001)] = 50) -> Json:
    with matches.lock:
        found = [match.as_json() for match in matches.store.newest(most)]
        return {"matches": found, "total": matches.store.count()}


def add_match(
    matches: LiveMatches,
    name: Annotated[str, range(1, 201)] = "board.match",
    text: str | None = None,
    base64: str | None = None,
) -> Reply:
    """A file comes as `base64`, since its encoding is not known."""
    if (text is None) == (base64 is None):
        raise error(Place(name), "Give the log as either 'text' or 'base64'.")
    try:
        content = b64decode(base64 or "", validate=True)
    except ValueError:
        raise error(Place(name), "This is not base64.") from None
    with matches.lock:
        text = decode(content, name) if text is None else text
        stored, added = add_log(matches.store, text, name, matches.loader)
        return Reply(stored.as_json(), 201 if added else 200)


def get_match(matches: LiveMatches, id: str) -> Json:
    with matches.open(id) as live:
        return view.describe(live)


def get_declarations(matches: LiveMatches, id: str) -> Json:
    with matches.open(id) as live:
        return declarations(live.rulebook)


def add_lines(
    matches: LiveMatches,
    id: str,
    head: str,
    lines: Annotated[Sequence[str], range(1, 501)],
    keep_illegal: bool = False,
) -> Json:
    with matches.open(id, head) as live:
        return _reply(live, lines, live.append(lines, keep_illegal=keep_illegal))


def undo(matches: LiveMatches, id: str, head: str, line: Annotated[int, range(1, 10**9)]) -> Json:
    with matches.open(id, head) as live:
        return _reply(live, *live.undo(line))


def roll(matches: LiveMatches, id: str, head: str, who: str) -> Json:
    with matches.open(id, head) as live:
        due = [each["roll"] for each in open_now(live).questions if "roll" in each]
        wanted = next((each for each in due if each["who"] == who), None)
        if wanted is None:
            raise error(Place(id), f"No roll is open to {who!r}.")
        # Asked first, so that no die is seen and then left unrecorded.
        if wanted["needs"]:
            gap = Unstated(wanted["needs"]["piece"], wanted["needs"]["name"])
            return _reply(live, [], Appended(gap=gap))
        faces = [face for face, weight in wanted["faces"].items() for _ in range(weight)]
        lines = [f"{who} {ROLLS} {secrets.choice(faces)}  # by the server"]
        return _reply(live, lines, live.append(lines))


def play_bot(matches: LiveMatches, id: str, head: str, sides: Sequence[str]) -> Json:
    with matches.open(id, head) as live:
        roster = live.program.roster
        known = [*roster.sides, *roster.officials]
        for side in sides:
            if side not in known:
                raise error(Place(id), f"There is no side {side!r}.", suggest(side, known))
        try:
            lines = [] if live.illegal else next_lines(live.play, sides, secrets.randbits(32))
        except Unstated as gap:
            return _reply(live, [], Appended(gap=gap))
        lines = [line + view.BY_A_BOT for line in lines]
        return _reply(live, lines, live.append(lines) if lines else Appended())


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


def _reply(live: LiveMatch, lines: Sequence[str], outcome: Appended) -> Json:
    return {
        "lines": lines,
        "stored": outcome.since is not None,
        "refusal": outcome.refusal and view.describe_finding(live, outcome.refusal),
        "needs": outcome.gap and describe_gap(live.program, outcome.gap),
        "match": None if outcome.since is None else view.describe(live, outcome.since),
    }
