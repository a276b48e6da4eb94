"""`cadsl propose`."""

import json
import os
from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cadsl.cli import bot_options, completion, options
from cadsl.cli import comparison_view as view
from cadsl.cli.output import say
from cadsl.cli.page_file import Html, check_page, save_page
from cadsl.cli.sources import Db
from cadsl.cli.work_options import Jobs, Scheduler
from cadsl.faults import Place, error
from cadsl.versions.library import SUFFIX
from cadsl.versions.loader import choice

if TYPE_CHECKING:
    from cadsl.comparison.request import Comparison
    from cadsl.comparison.totals import Impact
    from cadsl.language.rulebook import Rulebook


def command(
    proposal: Annotated[
        str | None,
        typer.Argument(
            metavar="PROPOSAL",
            help="Its name or file; join several with +.",
            autocompletion=completion.overlays,
        ),
    ] = None,
    logs: view.Logs = None,
    vary: Annotated[
        str | None,
        typer.Option(metavar="RULE.PARAM=A,B", help="Try these values of a number side by side."),
    ] = None,
    simulate: bot_options.Pairs = None,
    teams: bot_options.Teams = None,
    within: bot_options.Within = None,
    seconds: bot_options.Seconds = None,
    trial: Annotated[
        bool, typer.Option(help="Run the rulebook's examples under it, and a match by bots.")
    ] = True,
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
    full: Annotated[
        bool, typer.Option("--full", help="With --markdown, the whole report.")
    ] = False,
    as_csv: view.AsCsv = False,
    html: Html = None,
) -> None:
    """Measure a proposed rule change against recorded matches, and with bots.

    Each log is compared with its own rules, unless --rules names others. Exits with 2 if a log
    cannot be used (the rest are still counted) or a rule fails as bots play, and with 1 if they
    find no way to play on.

    Example: cadsl propose no-jackpot matches/ --simulate 200
    """
    from cadsl.comparison.request import Comparison, Editions, Workers, choices_in
    from cadsl.comparison.totals import Totals
    from cadsl.comparison.varying import variants
    from cadsl.league.folder import league_logs, tables_with

    view.one_format(as_json, as_markdown, as_csv)
    check_page(html)
    if proposal is None and vary is None:
        hint = "Name one or its file, or try some values with --vary steal.target=8,9."
        raise error(Place("cadsl propose"), "There is no proposal to measure.", hint)
    loader, named = options.loader_for(folders), logs or []
    if vary and proposal and "+" not in proposal:  # the first argument may then be a log
        named = [proposal, *named]
        proposal = None
    logs = [name for name in named if not name.endswith(SUFFIX)]
    proposed = choices_in(proposal) if proposal is not None else []
    proposed += [choice(name) for name in named if name.endswith(SUFFIX)]
    base = [choice(each) for each in ([rules] if rules else []) + (overlays or [])]
    chosen = [*proposed, *base]
    editions = Editions(loader, game or view.game_for(loader, chosen, logs, db), chosen)
    proposed += [name for name in logs if name in editions and not os.path.lexists(name)]
    logs = [name for name in logs if name not in proposed] or league_logs(loader.library.league)
    comparison, workers = (
        Comparison.of_proposals(editions, proposed, base),
        Workers(jobs, scheduler),
    )
    if tables := tables_with(proposed, loader) if proposed else []:
        cause = "It would change the league's table."
        say(
            f"{cause} To see it, run: cadsl table --with {' --with '.join(map(str, proposed))}",
            err=True,
        )
    asked = bool(simulate) or (simulate is None and (within, seconds, teams) != (None,) * 3)
    if not logs and not asked and not (trial and loader.library.league):
        hint = "Give it logs or a folder of them, or have bots play with --simulate 200."
        raise error(Place(proposal or "--vary"), "There is nothing to test this on.", hint)
    plan = bot_options.plan_for(comparison, loader, simulate, seed, teams or [], within, seconds)

    def measured(each: Comparison) -> "Impact":
        tally = Totals(keep=top)
        deque(view.follow(each, logs, db, workers, tally, odds=True), maxlen=0)
        impact = each.report(tally, plan, workers, asked=asked, trial=trial)
        impact.tables = [] if vary else tables
        return impact

    form = "json" if as_json else "csv" if as_csv else "markdown" if as_markdown else "text"
    form = "chat" if as_markdown and not full else form
    if vary is None:
        impact = measured(comparison)
        status = max(bot_options.save_mishap(impact), 2 * bool(impact.recorded.skipped))
        _show(comparison, impact, form, html)
        raise typer.Exit(status)
    if "-" in logs:
        raise error(Place("--vary"), "A piped log can be read only once.", "Save it in a file.")
    param, made = variants(vary, comparison.books[1])
    unwritten = {each.name + SUFFIX: each.source.encode() for each in made}
    editions = Editions(loader, editions.game, chosen, unwritten)
    impacts = {
        each.value: measured(Comparison.of_proposals(editions, [*proposed, each.name], base))
        for each in made
    }
    status = max(
        max(bot_options.save_mishap(e), 2 * bool(e.recorded.skipped)) for e in impacts.values()
    )
    _show_variants(param, comparison.books[1], impacts, form, html)
    raise typer.Exit(status)


def _show(comparison: "Comparison", impact: "Impact", form: str, html: Path | None) -> None:
    from cadsl.comparison.views.as_csv import proposal_csv
    from cadsl.comparison.views.as_json import proposal_json
    from cadsl.comparison.views.proposal import proposal_report
    from cadsl.comparison.views.summary import chat_message

    if html:  # first, since a reader that closes the pipe ends the command
        from cadsl.publishing.reports.comparison import proposal_page

        save_page(html, proposal_page(comparison, impact).html)
    if form == "json":
        typer.echo(json.dumps(proposal_json(impact)))
    elif form == "csv":
        view.write(proposal_csv(impact))
    elif form == "chat":
        say(chat_message(impact))
    else:
        view.show(proposal_report(impact), as_markdown=form == "markdown")


def _show_variants(
    param: str, rules: "Rulebook", impacts: dict[int, "Impact"], form: str, html: Path | None
) -> None:
    from cadsl.comparison.views.as_csv import variants_csv
    from cadsl.comparison.views.as_json import proposal_json
    from cadsl.comparison.views.variants import variants_message, variants_report

    (rule, _, name), now = param.rpartition("."), rules.params[param]
    title = f"{rules.rules[rule].title}: values for {name.replace('-', ' ')}, which is now {now}"
    blocks = list(variants_report(title, impacts))
    if html:
        from cadsl.publishing.reports.comparison import variants_page

        save_page(html, variants_page(blocks))
    if form == "json":
        values = [{"value": value, **proposal_json(each)} for value, each in impacts.items()]
        typer.echo(json.dumps({"vary": param, "now": now, "values": values}))
    elif form == "csv":
        view.write(variants_csv(impacts))
    elif form == "chat":
        say(variants_message(title, impacts))
    else:
        view.show(blocks, as_markdown=form == "markdown")
