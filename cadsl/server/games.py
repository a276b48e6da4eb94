"""The routes for what comes before a match: games, fixtures and positions."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse

from cadsl.server import catalogue
from cadsl.server.wire import Body, TheClub, describe_faults

router = APIRouter()

Overlays = Annotated[list[str], Query(alias="with", max_length=8, default_factory=list)]


class Draft(Body):
    text: str


@router.get("/games")
def list_games(club: TheClub) -> JSONResponse:
    with club.lock:
        books = [club.loader.load(game) for game in club.loader.library.games()]
        return JSONResponse({"games": list(map(catalogue.summary, books))})


@router.get("/games/{game}")
def get_game(club: TheClub, game: str, overlays: Overlays, rules: str = "") -> JSONResponse:
    with club.lock:
        rulebook = club.loader.load(game, rules or None, overlays)
        cards = catalogue.cards(club.loader.library, rulebook)
        return JSONResponse(catalogue.declarations(rulebook) | {"cards": cards})


@router.get("/games/{game}/fixtures/{index}")
def get_fixture(
    club: TheClub,
    game: str,
    index: int,
    overlays: Overlays,
    team: Annotated[list[str], Query(default_factory=list)],
    rules: str = "",
) -> JSONResponse:
    with club.lock:
        rulebook = club.loader.load(game, rules or None, overlays)
        return JSONResponse({"text": catalogue.fixture(club.loader, rulebook, index, team)})


@router.post("/positions")
def check_position(club: TheClub, draft: Draft) -> JSONResponse:
    with club.lock:
        picture, problem = catalogue.draft(club.loader, draft.text)
        return JSONResponse(
            {"picture": picture, "faults": describe_faults(problem) if problem else []}
        )
