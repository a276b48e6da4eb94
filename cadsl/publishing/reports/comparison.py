"""The pages of `cadsl propose` and `cadsl diff`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

from markupsafe import Markup

from cadsl.comparison.request import Comparison
from cadsl.comparison.results import Difference, Ending, RuleChange
from cadsl.comparison.totals import Impact, Totals
from cadsl.comparison.views import diff as wording
from cadsl.comparison.views import proposal
from cadsl.comparison.views.blocks import NumberTable, ReportBlock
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
    tally, editions = impact.recorded, comparison.books[1].editions
    simulated = impact.simulated
    summary = f"A proposal, against {impact.before.label}"
    html, cites = _page(
        "proposal",
        comparison,
        root,
        impact.changes,
        tally,
        title=impact.title,
        about=[editions[name].text for name in impact.proposals],
        recorded=list(proposal.recorded_blocks(replace(tally, telling=[]))),
        chances=list(proposal.chance_blocks(tally)),
        shifts=charts.shift_bars(tally),
        simulated=list(proposal.simulated_blocks(simulated, impact)) if simulated else [],
        intervals=charts.interval_bars(simulated) if simulated else [],
        limits=proposal.limits(tally) if tally.matches or tally.skipped else [],
    )
    return Report(impact.title, summary, html, tuple(w for each in cites for w in each.cites))


def diff_page(comparison: Comparison, changes: list[RuleChange], tally: Totals) -> str:
    # The most telling were kept, and are shown in the order of play.
    shown = sorted(tally.telling, key=lambda incident: (incident.file, incident.line))
    before, after = comparison.books
    title = f"From {before.label} to {after.label}"
    return _page("diff", comparison, None, changes, replace(tally, telling=shown), title=title)[0]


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
        shades=_shades,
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


def _shades(table: NumberTable) -> dict[str, int]:
    """For each cell that is a change, its size as a percentage of the table's largest."""
    cells: Iterable[str] = (cell for row in table.rows for cell in row[1:])
    sizes = {c: abs(float(c.replace(",", ""))) for c in cells if c[0] in "+-" and " " not in c}
    return {cell: round(100 * size / (max(sizes.values()) or 1)) for cell, size in sizes.items()}
