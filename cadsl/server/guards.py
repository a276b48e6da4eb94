"""Decides which requests reach the application at all."""

import re
from collections.abc import Iterable
from hmac import compare_digest
from ipaddress import ip_address
from secrets import token_urlsafe
from typing import NamedTuple

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cadsl.board import replies

MAX_BODY = 2**20  # a full match is about 50 kB
COOKIE = "cadsl-token"

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9.-]+))(?::[0-9]{1,5})?")
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Access(NamedTuple):
    """With no `token` the server is for this machine alone. `names` are others that it goes by."""

    token: str | None = None
    names: tuple[str, ...] = ()

    def answers_to(self, host: str) -> bool:
        """Another site can point a name of its own at us, but never a bare address."""
        found = _HOST.fullmatch(host.lower())
        name = found and (found[1] or found[2])
        if not name or is_loopback(name):
            return bool(name)
        try:
            ip_address(name)
        except ValueError:
            if name not in self.names:
                return False
        return self.token is not None

    def admits(self, offered: str | None) -> bool:
        return self.token is None or compare_digest((offered or "").encode(), self.token.encode())


def access_for(host: str, names: Iterable[str] = (), token: str | None = None) -> Access:
    """A server that others can reach, at its address or through a name, always has a token."""
    known = tuple(name.lower() for name in (host, *names) if not is_loopback(name))
    return Access(token or (token_urlsafe(24) if known else None), known)


def refusal(status: int, cause: str, suggestion: str = "") -> JSONResponse:
    return JSONResponse(replies.refusal(status, cause, suggestion).body, status)


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app = app
        self.access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if response := self._turn_away(Request(scope)):
            return await response(scope, receive, with_headers)
        # Counted as it comes, since a request need not say how long it is.
        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] != "http.request":
                return
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > MAX_BODY:
                return await _too_long()(scope, receive, with_headers)
        unread = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self.app(scope, replay, with_headers)

    def _turn_away(self, request: Request) -> Response | None:
        headers, access = request.headers, self.access
        host = headers.get("host", "")
        if not access.answers_to(host):
            hint = "Use the address that 'cadsl serve' printed, or add --allow-host."
            return refusal(403, "This server does not go by that name.", hint)
        if self._is_foreign(request, host):
            return refusal(403, "Another site may not use this server.")
        if access.token and access.admits(request.query_params.get("token")):
            # Out of the address bar, so that a link to a match does not give it away.
            response = RedirectResponse("/", 303)
            response.set_cookie(COOKIE, access.token, httponly=True, samesite="lax")
            return response
        bearer = headers.get("authorization", "").removeprefix("Bearer ")
        if not (access.admits(bearer) or access.admits(request.cookies.get(COOKIE))):
            hint = "Open the address that 'cadsl serve' printed."
            return refusal(401, "This server needs its token.", hint)
        length = headers.get("content-length", "0")
        if not re.fullmatch("[0-9]{1,9}", length) or int(length) > MAX_BODY:
            return _too_long()
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if request.method == "POST" and kind != "application/json":
            return refusal(415, "This request is not JSON.", "Send it as application/json.")
        return None

    @staticmethod
    def _is_foreign(request: Request, host: str) -> bool:
        """A link from elsewhere may open the page, and do nothing else."""
        origin = request.headers.get("origin")
        if origin is not None and origin.lower() not in (
            f"{scheme}://{host.lower()}" for scheme in ("http", "https")
        ):
            return True
        site = request.headers.get("sec-fetch-site", "none")
        return site not in ("none", "same-origin") and request.scope["path"] != "/"


def _too_long() -> Response:
    return refusal(413, f"This request is over {MAX_BODY // 2**20} MB.", "Send less at a time.")
