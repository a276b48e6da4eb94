"""`cadsl report`."""

from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.page_file import check_page, save_page
from cadsl.cli.sources import Db, find_source


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A log or a stored id; - is the input.")
    ],
    out: Annotated[Path, typer.Option("--out", metavar="OUT.html", help="The page to write.")],
    rules: options.Version = None,
    overlays: options.Overlays = None,
    folders: options.Folders = None,
    db: Db = None,
) -> None:
    """Write a match's report as one page to send: the score, the figures and a replay.

    Exits with 0 whatever the verdict, and with 2 if the log cannot be read.

    Example: cadsl report final.match --out report.html
    """
    from cadsl.publishing.reports.match import match_report

    check_page(out)
    source, loader = find_source(file, db=db), options.loader_for(folders)
    save_page(out, match_report(source, loader, *options.choices(rules, overlays)).html)
