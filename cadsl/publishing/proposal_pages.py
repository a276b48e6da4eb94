"""The proposal reports of a site: each proposal measured against the site's own matches."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cadsl.comparison.request import Comparison, Editions, Workers
from cadsl.comparison.totals import Totals
from cadsl.faults import Place, error, suggest
from cadsl.judging.source import Source
from cadsl.logs.lines import read_lines
from cadsl.logs.reader import wanted_rules
from cadsl.publishing.editions import Family
from cadsl.publishing.reports.comparison import proposal_page
from cadsl.publishing.reports.page import Report
from cadsl.versions.loader import Loader

SHOWN = 5  # incidents on each page


class Measured(NamedTuple):
    game: str
    name: str
    path: str
    report: Report


def proposal_pages(
    loader: Loader,
    families: Iterable[Family],
    names: Sequence[str],
    sources: Sequence[Source],
    jobs: int | None,
) -> list[Measured]:
    place, pages = Place("--proposal"), []
    known = {family.name: family.parsed.editions for family in families}
    for name in dict.fromkeys(names):
        games = [game for game, editions in known.items() if name in editions]
        if not games:
            hint = suggest(name, [each for editions in known.values() for each in editions])
            raise error(place, f"No game of this site has a proposal called '{name}'.", hint)
        logs = {game: [each for each in sources if _game_of(each) == game] for game in games}
        if not any(logs.values()):
            cause = f"There is no match of {games[0]} to measure '{name}' against."
            raise error(place, cause, "Give some logs, or a folder of them.")
        for game in filter(logs.get, games):
            comparison = Comparison.of_proposals(Editions(loader, game, [name]), [name], [])
            tally = Totals(keep=SHOWN)
            for compared in comparison.compare(
                logs[game], Workers(jobs), len(logs[game]), odds=True
            ):
                tally.add(compared)
            report = proposal_page(comparison, comparison.impact(tally), "../../")
            pages.append(Measured(game, name, f"proposals/{game}/{name}.html", report))
    return pages


def _game_of(source: Source) -> str | None:
    return wanted_rules(read_lines(source.read(), source.name), source.name).game
