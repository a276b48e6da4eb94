"""`cadsl serve`."""

import os
import re
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.language_option import Language, translator_for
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
    language: Language = None,
) -> None:
    """Record a match or a dispute by clicking, on a board in your browser.

    Every line is kept in the store as it is played.

    Example: cadsl serve --port 8000
    """
    from cadsl.server import joining
    from cadsl.server.guards import access_for
    from cadsl.server.running import BoardServer, listen
    from cadsl.store.matches import Store

    token = os.environ.get(TOKEN_VARIABLE) or None
    if token and not re.fullmatch(r"[A-Za-z0-9_-]{16,200}", token):
        hint = "Use 16 to 200 letters, digits, hyphens and underscores."
        raise error(Place(TOKEN_VARIABLE), "This will not do as a token.", hint)
    access, loader = access_for(host, names or (), token), options.loader_for(folders)
    languages = None
    if translator := translator_for(loader.library, language):
        loader, languages = translator.loader, translator.page_words()
    with Store(db, create=True) as store:
        listener, server = listen(host, port), BoardServer(store, loader, access, languages)
        server.stop_at_signals()
        port = listener.getsockname()[1]
        say(f"The board is at {joining.address(host, port, access)}", bold=True)
        others = [joining.address(each, port, access) for each in joining.hosts_for_others(host)]
        if others:
            say(f"On another device, scan this or open {' or '.join(others)}")
            for row in joining.qr_code(others[0]).splitlines():
                typer.secho(row, fg="bright_white", bg="black")
        elif host in joining.EVERYWHERE:
            say("This machine is on no network, so no other device can join.")
        say(f"Matches are kept in {store.database.name}. Ctrl-C stops the server.")
        server.run(listener)
