"""`cadsl link`."""

import re
from typing import Annotated
from urllib.parse import quote

import typer

from cadsl.cli import options
from cadsl.cli.output import say
from cadsl.cli.sources import Db, find_source
from cadsl.faults import Place, error
from cadsl.judging.pinning import with_pin
from cadsl.logs.links import CHAT_LENGTH, link_to
from cadsl.versions.league_file import LEAGUE_FILE

PLACEHOLDER = "https://example.org/"  # where a new league's site is said to be


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A log, a link or a stored id; - is the input.")
    ],
    site: Annotated[
        str | None,
        typer.Option(
            "--site", metavar="URL", help="A site that was built with --board; or the league's."
        ),
    ] = None,
    rules: options.Version = None,
    overlays: options.Overlays = None,
    folders: options.Folders = None,
    db: Db = None,
) -> None:
    """Print a link that opens a log on a site's board. The link holds the log and its pin.

    Nothing is sent or fetched. Any command takes such a link in place of a file.

    Example: cadsl link dispute.match --site https://example.org/league/
    """
    loader = options.loader_for(folders)
    league = loader.library.league
    top = _top_of(
        site or (league.site if league else ""),
        league.place if league and not site else Place("--site"),
    )
    source = find_source(file, db=db)
    log, rulebook, notes = source.open(loader, *options.choices(rules, overlays))
    link = top + link_to(with_pin(source.read(), log, rulebook))
    for note in notes:
        say(note, err=True)
    if not site and top.startswith(PLACEHOLDER):
        say(f"This link leads nowhere until {LEAGUE_FILE} has your site's address.", err=True)
    if len(link) >= CHAT_LENGTH:
        cause = f"This link has {len(link):,} characters, and a chat may cut it off."
        say(f"{cause} Send the file instead: the board opens it too.", err=True)
    typer.echo(link)


def _top_of(site: str, place: Place) -> str:
    """Its front page's address will do, or its board's."""
    found = re.fullmatch(r"(https?://[^/?#\s]+)([^?#]*)([?#].*)?", site.strip(), re.IGNORECASE)
    if not found:
        hint = "Give it whole, as in https://example.org/league/"
        raise error(
            place, "This is not the address of a site." if site else "No site is named.", hint
        )
    folder = re.sub(r"/[^/]*\.html$", "", found[2]).rstrip("/")
    return found[1] + quote(folder, "/%~") + "/"
