"""`cadsl serve`."""

import os
import re
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.output import say
from cadsl.cli.sources import Db
from cadsl.faults import Place, error

TOKEN_VARIABLE = "CADSL_TOKEN"


def command(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Beyond loopback, a token is needed.")
    ] = "127.0.0.1",
    names: Annotated[
        list[str] | None,
        typer.Option("--allow-host", metavar="NAME", help="A name for it; may be repeated."),
    ] = None,
    db: Db = None,
    folders: options.Folders = None,
) -> None:
    """Record a match or a dispute by clicking, on a board in your browser.

    Every line is kept in the store as it is played.

    Example: cadsl serve --port 8000
    """
    import socket

    import uvicorn

    from cadsl.server.app import create_app
    from cadsl.server.guards import access_for
    from cadsl.store.matches import Store

    token = os.environ.get(TOKEN_VARIABLE) or None
    if token and not re.fullmatch(r"[A-Za-z0-9_-]{16,200}", token):
        hint = "Use 16 to 200 letters, digits, hyphens and underscores."
        raise error(Place(TOKEN_VARIABLE), "This will not do as a token.", hint)
    access, loader = access_for(host, names or (), token), options.loader_for(folders)
    with Store(db, create=True) as store:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server((host, port), family=family)
        except (OSError, UnicodeError) as problem:
            cause = f"Cannot listen here: {problem}."
            raise error(Place(f"{host}:{port}"), cause, "Try another --port or --host.") from None
        # Or a reply's body waits 40 ms for its headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        shown = f"[{host}]" if ":" in host else host
        query = f"?token={access.token}" if access.token else ""
        say(f"The board is at http://{shown}:{listener.getsockname()[1]}/{query}", bold=True)
        if host in ("0.0.0.0", "::"):
            say(f"On another device, put this machine's address in place of {shown}.")
        say(f"Matches are kept in {store.database.name}. Ctrl-C stops the server.")
        app = create_app(store, loader, access)
        config = uvicorn.Config(
            app, log_level="warning", lifespan="off", ws="none", proxy_headers=False
        )
        uvicorn.Server(config).run([listener])
