"""What `diff` and `propose` share: finding the game, following the logs, and printing."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from cadsl.cli import sources
from cadsl.cli.output import complain, say, wrapped
from cadsl.faults import InputError, Place, error
from cadsl.judging.chat import printable
from cadsl.versions.loader import Choice, Loader

if TYPE_CHECKING:
    from cadsl.comparison.request import Comparison, Workers
    from cadsl.comparison.results import Compared
    from cadsl.comparison.totals import Totals
    from cadsl.comparison.views.blocks import ReportBlock

Logs = Annotated[
    list[str] | None,
    typer.Argument(metavar="[FILE]...", help="Logs, folders of them, stored ids, or 'store'."),
]
AsMarkdown = Annotated[bool, typer.Option("--markdown", help="Print Markdown, to post.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")]


def one_format(*asked: bool) -> None:
    if sum(asked) > 1:
        raise error(
            Place("cadsl"), "Only one format can be printed.", "Use --json, --markdown or --csv."
        )


def game_for(loader: Loader, chosen: Sequence[Choice], logs: Sequence[str], db: str | None) -> str:
    """The game that has these versions; of several, the one that the first log is of."""
    from cadsl.comparison.request import Editions
    from cadsl.logs.lines import read_lines
    from cadsl.logs.reader import wanted_rules

    games = loader.library.games()
    with suppress(InputError):
        for source in sources.expand([name for name in logs if name != "-"][:1], db=db):
            played = wanted_rules(read_lines(source.read()), source.name).game
            games.sort(key=lambda game: game != played)
            break
    names = [each for each in chosen if isinstance(each, str)]
    for game in games:
        editions = Editions(loader, game, ())
        if not names or any(name in editions for name in names):
            return game
    return games[0]


def follow(
    comparison: "Comparison",
    logs: list[str],
    db: str | None,
    workers: "Workers",
    tally: "Totals",
    *,
    odds: bool,
) -> Generator["Compared", None, None]:
    """Compare each log, add it to the tally, and complain of any that cannot be used."""
    if not logs:
        return
    total = sources.count(logs, db=db)
    shown = tally.keep if odds else None  # a diff tells of every incident
    with closing(
        comparison.compare(sources.expand(logs, db=db), workers, total, odds=odds, shown=shown)
    ) as results:
        for compared in results:
            tally.add(compared)
            complain(InputError(compared.faults))
            yield compared


def write(pieces: Iterable[str]) -> None:
    for piece in pieces:
        typer.echo(printable(piece), nl=False)


def show(blocks: Iterable["ReportBlock"], *, as_markdown: bool) -> None:
    from cadsl.comparison.views.blocks import Bullet, Paragraph, Title, markdown

    if as_markdown:
        for line in markdown(blocks):
            say(line)
        return
    previous: ReportBlock | None = None
    for block in blocks:
        listing = (
            isinstance(block, Bullet) and isinstance(previous, Bullet) and not previous.details
        )
        if previous is not None and not listing and not isinstance(previous, Title):
            say()
        previous = block
        if isinstance(block, Title):
            say(block.text, bold=True)
        elif isinstance(block, Paragraph):
            say(wrapped(block.text, "  "))
        elif isinstance(block, Bullet):
            say(wrapped(block.text, "  ", "    "), colour="cyan" if block.details else None)
            for detail in block.details:
                say(wrapped(detail, "    ", "      "))
            for line in block.code.splitlines():
                say(f"    {line}", colour="red" if line.startswith("-") else "green")
        else:
            for number, cells in enumerate(block.lines()):
                say("  " + "   ".join(cells), bold=not number)
