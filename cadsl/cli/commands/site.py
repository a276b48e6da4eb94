"""`cadsl site`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from cadsl.cli import completion, options
from cadsl.cli.output import say
from cadsl.cli.sources import Db, expand
from cadsl.cli.work_options import Jobs
from cadsl.faults import Place, error


def _repeated(flag: str, value: str, effect: str, offer: Callable[..., Any] | None = None) -> Any:
    told = f"{effect}; may be repeated."
    return typer.Option(flag, metavar=value, help=told, autocompletion=offer)


def command(
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="The folder to write it in; a league's is site."),
    ] = None,
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="Logs, folders or stored matches to report on."),
    ] = None,
    games: Annotated[
        list[str] | None, _repeated("--game", "GAME", "Only this game", completion.games)
    ] = None,
    title: Annotated[
        str | None, typer.Option("--title", metavar="TEXT", help="The front page's heading.")
    ] = None,
    current: Annotated[
        list[str] | None,
        _repeated("--current", "VERSION", "In force, if not the default", completion.versions),
    ] = None,
    editions: Annotated[
        list[str] | None,
        _repeated("--edition", "NAME", "Only this version, overlay or proposal, in full"),
    ] = None,
    proposals: Annotated[
        list[str] | None,
        _repeated("--proposal", "NAME", "Report on this proposal too", completion.overlays),
    ] = None,
    languages: Annotated[
        list[str] | None, _repeated("--lang", "CODE", "Only this language")
    ] = None,
    board: Annotated[
        bool, typer.Option("--board", help="Add the board, which runs in the visitor's browser.")
    ] = False,
    runtime: Annotated[
        Path | None,
        typer.Option(
            "--runtime", metavar="DIR", help="Copy the npm package pyodide from here into the site."
        ),
    ] = None,
    folders: options.Folders = None,
    db: Db = None,
    jobs: Jobs = None,
) -> None:
    """Build a static site: every version's rulebook, and a report of each match given.

    In a league's folder, it is that league's: its table, results, teams and the rules in force.
    It deletes no page, and replaces only files that it wrote itself.

    Example: cadsl site --out public replays/league
    """
    from cadsl.browser.board_files import FOLDER
    from cadsl.browser.runtime import copied_runtime, official_runtime
    from cadsl.browser.site import with_board
    from cadsl.cli.series_view import count_all, show_remarks
    from cadsl.league.folder import SITE, published_logs
    from cadsl.league.season import SeasonCount
    from cadsl.publishing.gettext_files import require_language
    from cadsl.publishing.output import write_site
    from cadsl.publishing.proposal_pages import proposal_section
    from cadsl.publishing.sections import SectionMaker
    from cadsl.publishing.site import build_site
    from cadsl.publishing.standings_pages import standings_section

    if runtime and not board:
        raise error(Place("--runtime"), "This goes with --board.", "Add that, or leave this out.")
    pyodide = copied_runtime(runtime) if runtime else official_runtime()
    loader = options.loader_for(folders)
    sections: list[SectionMaker] = []
    if league := loader.library.league:
        count = count_all(SeasonCount(loader), ())
        show_remarks(count, err=True)
        out, title = out or league.folder / SITE, title or league.name or None
        games, languages = games or [league.game], languages or [*league.languages]
        # A season of the league's own may not have begun, so the one before it is still needed.
        seasons = loader.seasons(count.game)
        earlier = [each.name for each in seasons[1:2] if seasons[0].own]
        editions = editions or [*earlier, count.rulebook.version] * (league.game in games)
        files = [*published_logs(count, league), *(files or ())]
        sections.append(partial(standings_section, count=count, title=title, languages=languages))
    if out is None:
        raise error(Place("--out"), "No folder is named for the site.", "Add --out DIR.")
    for game in games or ():
        loader.library.require(game, Place("--game"))
    for language in languages or ():
        require_language(loader.library, language)
    site = build_site(
        loader,
        games or loader.library.games(),
        expand(files or (), db=db),
        languages=languages or (),
        title=title,
        current=[version.lower() for version in current or ()],
        editions=[name.lower() for name in editions or ()],
        sections=[
            *sections,
            partial(proposal_section, names=[name.lower() for name in proposals or ()]),
        ],
        jobs=jobs,
        has_board=board,
    )
    site = with_board(site, pyodide) if board else site
    earlier = write_site(out, site.files, (FOLDER,) * board)
    left = [name for name in earlier if name.endswith((".html", ".pdf"))]
    for note in site.notes:
        say(note, err=True)
    if left:
        others = f" and {len(left) - 1:,} more" * (len(left) > 1)
        say(f"Still there from an earlier build: {out / left[0]}{others}.", err=True)
    say(f"Wrote {len(site.files):,} files. Open {out / 'index.html'}")
    if board:
        say("The board needs a web server. To try it, run 'python -m http.server' in that folder.")
