"""Puts the server together: the guard, the page's files, and the board behind `/api/v1`."""

import json
from base64 import b64decode
from collections.abc import Callable
from operator import call
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, StreamingResponse
from starlette.exceptions import HTTPException

from cadsl.board.api import BoardApi
from cadsl.board.live_matches import SlowWork
from cadsl.files import data_folder
from cadsl.records.stored import MatchStore
from cadsl.server.guards import Access, Guard, refusal
from cadsl.server.streams import Streams
from cadsl.versions.loader import Loader

API = "/api/v1"

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def create_app(
    store: MatchStore,
    loader: Loader,
    access: Access,
    slowly: SlowWork = call,
    stopping: Callable[[], bool] = lambda: False,
    languages: bytes | None = None,
) -> Guard:
    """Streams end once the server is `stopping`. `languages` is the page's `languages.js`."""
    app, board = FastAPI(openapi_url=None, redirect_slashes=False), BoardApi(store, loader, slowly)
    streams = Streams(board, stopping)
    # Each file has a route of its own, so no path in a request ever reaches the disk.
    site = data_folder("site")
    for path in [site / "assets" / "base.css", *sorted((site / "board").iterdir())]:
        if path.suffix in _TYPES:
            address = "/" if path.suffix == ".html" else f"/board/{path.name}"
            content = (path.name == "languages.js" and languages) or path.read_bytes()
            app.add_route(address, _serving(content, _TYPES[path.suffix]))

    @app.get(API + "/matches/{id}/stream")
    async def stream(id: str) -> Response:
        reply = await run_in_threadpool(board.ask, "GET", f"/matches/{quote(id)}/head")
        if reply.status != 200:
            return JSONResponse(reply.body, reply.status)
        if streams.full:
            return refusal(503, "Too many pages are open on this server.", "Close some.")
        events = streams.events(reply.body.pop("id"), reply.body)
        # The header keeps a proxy from holding events back.
        return StreamingResponse(events, 200, {"x-accel-buffering": "no"}, "text/event-stream")

    @app.api_route(API + "/{route:path}", methods=["GET", "POST"])
    async def ask(request: Request, route: str) -> Response:
        try:
            body = json.loads(await request.body()) if request.method == "POST" else None
        except (ValueError, RecursionError):
            return refusal(400, "Cannot use 'body': it is not JSON.")
        address = f"/{quote(route)}?{request.query_params}"
        reply = await run_in_threadpool(board.ask, request.method, address, body)
        if not reply.is_file:
            return JSONResponse(reply.body, reply.status)
        headers = {"content-disposition": f'attachment; filename="{reply.body["name"]}"'}
        return Response(b64decode(reply.body["base64"]), reply.status, headers, reply.body["type"])

    @app.exception_handler(HTTPException)
    def unrouted(_: Request, problem: HTTPException) -> Response:
        return refusal(problem.status_code, f"{problem.detail}.")

    return Guard(app, access)


def _serving(content: bytes, media_type: str) -> Callable[[Request], Response]:
    return lambda _: Response(content, media_type=media_type)
