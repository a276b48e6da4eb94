"""The proposal reports of a site: each proposal measured against the site's own matches."""

from collections.abc import Sequence
from contextlib import suppress

from cadsl.comparison.bot_matches import USUAL_PAIRS, Plan
from cadsl.comparison.meetings import league_meetings
from cadsl.comparison.request import Comparison, Editions, Workers
from cadsl.comparison.totals import Totals
from cadsl.faults import InputError, Place, error, suggest
from cadsl.judging.source import Source
from cadsl.league.folder import tables_with
from cadsl.league.series import TableRow
from cadsl.logs.lines import read_lines
from cadsl.logs.reader import wanted_rules
from cadsl.publishing.reports.comparison import proposal_page
from cadsl.publishing.reports.page import Report
from cadsl.publishing.sections import Section, SiteInputs
from cadsl.publishing.urls import slug
from cadsl.versions.headings import ADOPTS, remark

SHOWN = 5  # incidents on each page


def proposal_section(inputs: SiteInputs, names: Sequence[str] = ()) -> Section:
    """A report on each that is named, and on each of a league's own that is still open."""
    reports: dict[str, Report] = {}
    about, tables = {}, {}
    for game, name in dict.fromkeys([*_named(inputs, names), *_open(inputs)]):
        path = about[game, name] = f"proposals/{game}/{slug(name, set())}.html"
        both = tables_with([name], inputs.loader)
        reports[path], tables[path] = _report(inputs, game, name, both), both[1] if both else []
    files = {path: report.html.encode() for path, report in reports.items()}
    cites = sorted({wanted for report in reports.values() for wanted in report.cites})
    values = {"reports": [*reports.items()], "tables": tables}
    return Section("rulebook/proposals.html", values, files, cites, about)


def _named(inputs: SiteInputs, names: Sequence[str]) -> list[tuple[str, str]]:
    known = [(game, n) for game, family in inputs.families.items() for n in family.parsed.editions]
    for name in names:
        if name not in (everything := [each for _, each in known]):
            cause = f"No game of this site has a proposal called '{name}'."
            hint = suggest(name, everything, "Keep its file in the folder of --rules-folder.")
            raise error(Place("--proposal"), cause, hint)
    return [(game, name) for name in names for game, each in known if each == name]


def _open(inputs: SiteInputs) -> list[tuple[str, str]]:
    """Those in a league's own files that are not in force, and that no season has adopted."""
    found = []
    for game, family in inputs.families.items():
        own = inputs.loader.leagues_files(game, inputs.loader.sources(game, (), Place(game)))
        adopted = {name for text in own.values() for name in remark(text, ADOPTS)}
        adopted.update(family.default.overlays)
        found += [
            (game, name)
            for name, (heading, _) in family.parsed.editions.items()
            if heading.kind == "proposal" and heading.place.file in own and name not in adopted
        ]
    return found


def _report(inputs: SiteInputs, game: str, name: str, tables: list[list[TableRow]]) -> Report:
    comparison = Comparison.of_proposals(Editions(inputs.loader, game, [name]), [name], [])
    logs = [each for each in inputs.matches if _game_of(each) == game]
    tally, workers = Totals(keep=SHOWN), Workers(inputs.jobs)
    for compared in comparison.compare(logs, workers, len(logs), odds=True):
        tally.add(compared)
    starts = league_meetings(inputs.loader.library.league, comparison.books[1])
    impact = comparison.report(tally, Plan(USUAL_PAIRS, starts=starts), workers, asked=False)
    impact.tables = tables
    return proposal_page(comparison, impact, "../../")


def _game_of(source: Source) -> str | None:
    with suppress(InputError):  # the reports of matches tell of it
        return wanted_rules(read_lines(source.read(), source.name), source.name).game
    return None
