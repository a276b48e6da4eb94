"""The routes that open a match and play it."""

import secrets
from base64 import b64decode
from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse
from pydantic import Field

from cadsl.bots import next_lines
from cadsl.faults import Place, error, suggest
from cadsl.files import decode
from cadsl.server import answering, catalogue, view
from cadsl.server.live import LiveMatch, Outcome
from cadsl.server.preview import preview
from cadsl.server.questions import describe_gap, open_now
from cadsl.server.wire import Body, TheClub
from cadsl.store.judging import add_log
from cadsl_engine.errors import Unstated
from cadsl_engine.inputs import ROLLS

router = APIRouter(prefix="/matches")


class NewMatch(Body):
    """A file comes as `base64`, since its encoding is not known."""

    name: str = Field("board.match", min_length=1, max_length=200)
    text: str | None = None
    base64: str | None = None


class AtHead(Body):
    head: str


class Lines(AtHead):
    lines: list[str] = Field(min_length=1, max_length=500)
    keep_illegal: bool = False


class Undo(AtHead):
    line: int = Field(ge=1)


class Roller(AtHead):
    who: str


class Bot(AtHead):
    sides: list[str]


class Partial(AtHead):
    verb: str | None = None
    who: str | None = None
    values: list[Annotated[list[str], Field(max_length=100)]] = Field(default_factory=list)
    slot: int | None = None
    preview: bool = False
    odds: bool = True


@router.get("")
def list_matches(club: TheClub, most: Annotated[int, Query(ge=1, le=10_000)] = 50) -> JSONResponse:
    with club.lock:
        found = [match.as_json() for match in club.store.newest(most)]
        return JSONResponse({"matches": found, "total": club.store.count()})


@router.post("")
def add_match(club: TheClub, new: NewMatch) -> JSONResponse:
    if (new.text is None) == (new.base64 is None):
        raise error(Place(new.name), "Give the log as either 'text' or 'base64'.")
    try:
        content = b64decode(new.base64 or "", validate=True)
    except ValueError:
        raise error(Place(new.name), "This is not base64.") from None
    with club.lock:
        text = decode(content, new.name) if new.text is None else new.text
        stored, added = add_log(club.store, text, new.name, club.loader)
        return JSONResponse(stored.as_json(), 201 if added else 200)


@router.get("/{id}")
def get_match(club: TheClub, id: str) -> JSONResponse:
    with club.match(id) as live:
        return JSONResponse(view.describe(live))


@router.get("/{id}/game")
def get_declarations(club: TheClub, id: str) -> JSONResponse:
    with club.match(id) as live:
        return JSONResponse(catalogue.declarations(live.rulebook))


@router.post("/{id}/lines")
def add_lines(club: TheClub, id: str, body: Lines) -> JSONResponse:
    with club.match(id, body.head) as live:
        return _reply(live, body.lines, live.append(body.lines, keep_illegal=body.keep_illegal))


@router.post("/{id}/undo")
def undo(club: TheClub, id: str, body: Undo) -> JSONResponse:
    with club.match(id, body.head) as live:
        return _reply(live, *live.undo(body.line))


@router.post("/{id}/roll")
def roll(club: TheClub, id: str, body: Roller) -> JSONResponse:
    with club.match(id, body.head) as live:
        due = [each["roll"] for each in open_now(live).questions if "roll" in each]
        wanted = next((each for each in due if each["who"] == body.who), None)
        if wanted is None:
            raise error(Place(id), f"No roll is open to {body.who!r}.")
        # Asked first, so that no die is seen and then left unrecorded.
        if wanted["needs"]:
            gap = Unstated(wanted["needs"]["piece"], wanted["needs"]["name"])
            return _reply(live, [], Outcome(gap=gap))
        faces = [face for face, weight in wanted["faces"].items() for _ in range(weight)]
        lines = [f"{body.who} {ROLLS} {secrets.choice(faces)}  # by the server"]
        return _reply(live, lines, live.append(lines))


@router.post("/{id}/bot")
def play_bot(club: TheClub, id: str, body: Bot) -> JSONResponse:
    with club.match(id, body.head) as live:
        roster = live.program.roster
        known = [*roster.sides, *roster.officials]
        for side in body.sides:
            if side not in known:
                raise error(Place(id), f"There is no side {side!r}.", suggest(side, known))
        try:
            lines = [] if live.illegal else next_lines(live.play, body.sides, secrets.randbits(32))
        except Unstated as gap:
            return _reply(live, [], Outcome(gap=gap))
        lines = [line + view.BY_A_BOT for line in lines]
        return _reply(live, lines, live.append(lines) if lines else Outcome())


@router.post("/{id}/answer")
def build_answer(club: TheClub, id: str, body: Partial) -> JSONResponse:
    with club.match(id, body.head) as live:
        found = answering.Step([], False, [])
        if body.verb is not None:
            found = answering.step(live, body.verb, body.who, body.values, body.slot)
        lines = found.lines if body.preview else None
        return JSONResponse(
            {
                "choices": found.choices,
                "free": found.free,
                "lines": found.lines,
                "needs": found.gap and describe_gap(live.program, found.gap),
                "preview": None if lines is None else preview(live, lines, with_odds=body.odds),
            }
        )


def _reply(live: LiveMatch, lines: Sequence[str], outcome: Outcome) -> JSONResponse:
    return JSONResponse(
        {
            "lines": lines,
            "stored": outcome.since is not None,
            "refusal": outcome.refusal and view.describe_finding(live, outcome.refusal),
            "needs": outcome.gap and describe_gap(live.program, outcome.gap),
            "match": None if outcome.since is None else view.describe(live, outcome.since),
        }
    )
