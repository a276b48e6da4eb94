"""Saves a page that stands alone."""

from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli.output import say
from cadsl.faults import Place, error
from cadsl.writing import save

Html = Annotated[
    Path | None,
    typer.Option("--html", metavar="OUT.html", help="Also write it as a page, with boards."),
]


def check_page(path: Path | None) -> None:
    """Before any long work. Without the suffix, `--html final.match` could write over a log."""
    if path and path.suffix.lower() not in (".html", ".htm"):
        cause = "The name of this page must end in .html."
        raise error(Place(str(path)), cause, "Name it, say, report.html.")
    if path and not path.parent.is_dir():
        raise error(Place(str(path)), "There is no such folder.", "Make the folder first.")


def save_page(path: Path, html: str) -> None:
    content = html.encode()
    save(path, content)
    say(f"Wrote {path} ({len(content) // 1000:,} kB).", err=True)
