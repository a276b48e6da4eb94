"""Puts the server together: the guard, the page's files, the API and its faults."""

from collections.abc import Callable

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from cadsl.faults import InputError
from cadsl.files import data_folder
from cadsl.server import downloads, games, matches
from cadsl.server.club import Club, NoSuchMatch
from cadsl.server.guards import Access, Guard, refusal
from cadsl.server.wire import describe_faults
from cadsl.store.errors import Stale, StoreError
from cadsl.store.matches import Store
from cadsl.versions.loader import Loader

API = "/api/v1"

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_STATUS = {Stale: 409, NoSuchMatch: 404, StoreError: 503}


def create_app(store: Store, loader: Loader, access: Access) -> Guard:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.club = Club(store, loader)
    for module in (games, matches, downloads):
        app.include_router(module.router, prefix=API)
    # Each file has a route of its own, so no path in a request ever reaches the disk.
    site = data_folder("site")
    for path in [site / "assets" / "base.css", *sorted((site / "board").iterdir())]:
        if path.suffix in _TYPES:
            address = "/" if path.suffix == ".html" else f"/board/{path.name}"
            app.add_route(address, _serving(path.read_bytes(), _TYPES[path.suffix]))

    @app.exception_handler(InputError)
    def unusable(_: Request, problem: InputError) -> Response:
        status = next((code for kind, code in _STATUS.items() if isinstance(problem, kind)), 422)
        return JSONResponse({"faults": describe_faults(problem)}, status)

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, problem: RequestValidationError) -> Response:
        first = problem.errors()[0]
        return refusal(400, f"Cannot use {'.'.join(map(str, first['loc']))!a}: {first['msg']}.")

    @app.exception_handler(HTTPException)
    def unrouted(_: Request, problem: HTTPException) -> Response:
        return refusal(problem.status_code, f"{problem.detail}.")

    return Guard(app, access)


def _serving(content: bytes, media_type: str) -> Callable[[Request], Response]:
    return lambda _: Response(content, media_type=media_type)
