"""`cadsl workflow`."""

from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli.output import say
from cadsl.writing import create


def command(
    install: Annotated[
        str,
        typer.Option(
            "--install", metavar="SOURCE", help="Where pip gets cadsl: a wheel, or git+URL@TAG."
        ),
    ],
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- ARGUMENT...]", help="Logs and options for 'cadsl site'."),
    ] = None,
    branch: Annotated[
        str, typer.Option("--branch", metavar="NAME", help="A push to it publishes the site.")
    ] = "main",
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The file to write.")] = Path(
        ".github/workflows/site.yml"
    ),
) -> None:
    """Write the workflow that publishes a site, with its board, on GitHub Pages.

    Run it at the top of the league's repository. It replaces no file.

    Example: cadsl workflow --install cadsl-0.2.0-py3-none-any.whl matches
    """
    from cadsl.browser.workflow import pages_workflow

    workflow = pages_workflow(install, branch, arguments or ())
    create(out, workflow.encode(), "Delete it first, or choose another --out.")
    say(f"Wrote {out}. Commit it, and in the settings set the source of Pages to GitHub Actions.")
