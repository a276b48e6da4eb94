"""`cadsl propose`."""

import json
import os
from collections import deque
from typing import Annotated

import typer

from cadsl.cli import comparison_view as view
from cadsl.cli import completion, options
from cadsl.cli.page_file import Html, check_page, save_page
from cadsl.cli.sources import Db
from cadsl.cli.work_options import Jobs, Scheduler
from cadsl.faults import Place, error
from cadsl.versions.library import SUFFIX
from cadsl.versions.loader import choice


def command(
    proposal: Annotated[
        str,
        typer.Argument(
            metavar="PROPOSAL",
            help="Its name or file; join several with +.",
            autocompletion=completion.overlays,
        ),
    ],
    logs: view.Logs = None,
    simulate: Annotated[
        int, typer.Option(metavar="N", min=0, help="Also have bots play N pairs of matches.")
    ] = 0,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The first pair's seed.")] = 1,
    top: Annotated[int, typer.Option(metavar="N", min=0, help="Incidents to show.")] = 5,
    rules: options.Version = None,
    overlays: options.Overlays = None,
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
    """Measure a proposed rule change against recorded matches, and with bots.

    Each log is compared with its own rules, unless --rules names others. Exits with 2 if a log
    cannot be used; the rest are still counted.

    Example: cadsl propose no-jackpot matches/ --simulate 200
    """
    from cadsl.comparison.request import Comparison, Editions, Workers, choices_in
    from cadsl.comparison.totals import Totals
    from cadsl.comparison.views.as_csv import proposal_csv
    from cadsl.comparison.views.as_json import proposal_json
    from cadsl.comparison.views.proposal import proposal_report

    view.one_format(as_json, as_markdown, as_csv)
    check_page(html)
    loader, named = options.loader_for(folders), logs or []
    logs = [name for name in named if not name.endswith(SUFFIX)]
    proposed = choices_in(proposal) + [choice(name) for name in named if name.endswith(SUFFIX)]
    base = [choice(each) for each in ([rules] if rules else []) + (overlays or [])]
    chosen = [*proposed, *base]
    editions = Editions(loader, game or view.game_for(loader, chosen, logs, db), chosen)
    proposed += [name for name in logs if name in editions and not os.path.lexists(name)]
    logs = [name for name in logs if name not in proposed]
    comparison, tally = Comparison.of_proposals(editions, proposed, base), Totals(keep=top)
    if not logs and not simulate:
        hint = "Give it logs or a folder of them, or have bots play with --simulate 200."
        raise error(Place(proposal), "There is nothing to test this on.", hint)
    workers = Workers(jobs, scheduler)
    deque(view.follow(comparison, logs, db, workers, tally, odds=True), maxlen=0)
    impact = comparison.impact(
        tally, comparison.simulate(simulate, seed, workers) if simulate else None
    )
    if html:  # first, since a reader that closes the pipe ends the command
        from cadsl.publishing.reports.comparison import proposal_page

        save_page(html, proposal_page(comparison, impact).html)
    if as_json:
        typer.echo(json.dumps(proposal_json(impact)))
    elif as_csv:
        view.write(proposal_csv(impact))
    else:
        view.show(proposal_report(impact), as_markdown=as_markdown)
    raise typer.Exit(2 if tally.skipped else 0)
