"""`cadsl diff`."""

from contextlib import closing
from typing import Annotated

import typer

from cadsl.cli import comparison_view as view
from cadsl.cli import completion, options
from cadsl.cli.page_file import Html, check_page, save_page
from cadsl.cli.sources import Db
from cadsl.cli.work_options import Jobs, Scheduler

MAX_DRAWN = 40  # incidents on a page, at about 20 kB each


def command(
    first: Annotated[
        str,
        typer.Argument(
            metavar="V1", help="A version, such as season-5.", autocompletion=completion.editions
        ),
    ],
    second: Annotated[
        str,
        typer.Argument(
            metavar="V2",
            help="Another, a proposal, or both: season-7+core.",
            autocompletion=completion.editions,
        ),
    ],
    logs: view.Logs = None,
    logic: Annotated[
        bool, typer.Option("--logic", help="Print the old text and the changed logic too.")
    ] = False,
    game: options.GameName = None,
    folders: options.Folders = None,
    db: Db = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: options.AsJson = False,
    as_markdown: view.AsMarkdown = False,
    as_csv: view.AsCsv = False,
    html: Html = None,
) -> None:
    """Show the rules that differ between two versions, and the incidents judged differently.

    Exits with 2 if a log cannot be used; the rest are still compared.

    Example: cadsl diff season-5 season-6 dispute.match
    """
    from cadsl.comparison.changed_rules import rules_of
    from cadsl.comparison.request import Comparison, Editions, Workers, choices_in
    from cadsl.comparison.totals import Totals
    from cadsl.comparison.views.as_csv import diff_csv
    from cadsl.comparison.views.as_json import diff_json
    from cadsl.comparison.views.diff import diff_report

    view.one_format(as_json, as_markdown, as_csv)
    check_page(html)
    loader, logs, one, other = (
        options.loader_for(folders),
        logs or [],
        *map(choices_in, (first, second)),
    )
    chosen = [*one, *other]
    editions = Editions(loader, game or view.game_for(loader, chosen, logs, db), chosen)
    comparison, tally = (
        Comparison.of_versions(editions, one, other),
        Totals(MAX_DRAWN if html else 0),
    )
    rules, changes = (
        (rules_of(comparison.books[0]), rules_of(comparison.books[1])),
        comparison.changes(),
    )
    with closing(
        view.follow(comparison, logs, db, Workers(jobs, scheduler), tally, odds=False)
    ) as found:
        if as_json:
            view.write(diff_json(rules, changes, found, tally))
        elif as_csv:
            view.write(diff_csv(changes, found))
        else:
            report = diff_report(rules, changes, found if logs else None, tally, full=logic)
            view.show(report, as_markdown=as_markdown)
    if html:
        from cadsl.publishing.reports.comparison import diff_page

        save_page(html, diff_page(comparison, changes, tally))
    raise typer.Exit(2 if tally.skipped else 0)
