"""The pages of `cadsl propose` and `cadsl diff`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

from markupsafe import Markup

from cadsl.comparison.request import Comparison
from cadsl.comparison.results import Difference, Ending, RuleChange
from cadsl.comparison.totals import Impact, Totals
from cadsl.comparison.views import diff as wording
from cadsl.comparison.views import proposal
from cadsl.comparison.views.blocks import ReportBlock
from cadsl.comparison.views.summary import summary, warnings
from cadsl.language.prose import plain
from cadsl.publishing.reports import charts
from cadsl.publishing.reports.boards import two_boards
from cadsl.publishing.reports.page import Citations, Report
from cadsl.publishing.templating import render
from cadsl.publishing.word_diff import word_diff
from cadsl_engine.errors import RuleFault


class Flip(NamedTuple):
    """Each of the `ends` is an outcome with its board."""

    incident: Difference
    file: str
    ends: list[tuple[Ending, Markup]]


def proposal_page(comparison: Comparison, impact: Impact, root: str | None = None) -> Report:
    tally, said = _without_folders(impact.recorded), summary(impact)
    impact = replace(impact, recorded=tally)
    of_matches = impact.best_measured.recorded.of_matches
    caption = "The change in one match" if of_matches else "The change in all these logs"
    if impact.led_by_bots:
        caption = "The change in one match played by bots, with its interval. Grey may be luck"
    html, cites = _page(
        "proposal",
        comparison,
        root,
        impact.changes,
        replace(tally, telling=proposal.telling_incidents(impact)),
        title=impact.title,
        about=impact.outline.about,
        summary=said,
        warnings=warnings(impact),
        unready=bool(impact.trial and impact.trial.trouble),
        bars=charts.chart(impact),
        caption=caption,
        parts=proposal.report_parts(impact),
    )
    wanted = tuple(w for each in cites for w in each.cites)
    return Report(impact.title, " ".join(said[:3]), html, wanted)


def variants_page(blocks: list[ReportBlock]) -> str:
    return render("reports/variants.html", root=None, blocks=blocks, kind_of=_kind_of)


def diff_page(comparison: Comparison, changes: list[RuleChange], tally: Totals) -> str:
    # The most telling were kept, and are shown in the order of play.
    tally = _without_folders(tally)
    shown = sorted(tally.telling, key=lambda incident: (incident.file, incident.line))
    before, after = comparison.books
    title = f"From {before.label} to {after.label}"
    return _page("diff", comparison, None, changes, replace(tally, telling=shown), title=title)[0]


def _without_folders(tally: Totals) -> Totals:
    """A page gets posted, so it does not say where the logs are kept."""
    remarks = [re.sub(r"^(?:[A-Za-z]:)?[^:]*[/\\](?=[^:]*:)", "", each) for each in tally.remarks]
    lost = [each._replace(file=PurePath(each.file).name) for each in tally.lost]
    return replace(tally, remarks=remarks, lost=lost)


def _page(
    template: str,
    comparison: Comparison,
    root: str | None,
    changes: list[RuleChange],
    tally: Totals,
    **values: Any,
) -> tuple[str, Sequence[Citations]]:
    old, new = (
        Citations(comparison.books[0], root, "old-rule"),
        Citations(comparison.books[1], root),
    )
    html = render(
        f"reports/{template}.html",
        root=root,
        old=old,
        new=new,
        changes=changes,
        tally=tally,
        flips=[_flip(comparison, each, number) for number, each in enumerate(tally.telling, 1)],
        remarks=list(wording.remarks(tally)),
        wording=wording,
        plain=_unwrapped,
        word_diff=word_diff,
        kind_of=_kind_of,
        **values,
    )
    return html, (old, new)


def _flip(comparison: Comparison, incident: Difference, number: int) -> Flip:
    outcomes = [each for each in (incident.before, incident.after) if each]
    old, new = (comparison.parcel.load(*each.rules[:3]).program for each in outcomes)
    try:
        boards = two_boards(incident, (old, new), f"The end of incident {number}")
    except RuleFault:  # a `draw` line need not suit a position that other rules led to
        boards = [Markup(), Markup()]
    return Flip(incident, PurePath(incident.file).name, list(zip(outcomes, boards, strict=True)))


def _unwrapped(text: str) -> str:
    """A rule's plain words, with a new line only for a paragraph, an item or a row."""
    return re.sub(r"(?<!\n)\n(?![\n|]|- )", " ", plain(text))


def _kind_of(block: ReportBlock) -> str:
    return type(block).__name__.lower()
