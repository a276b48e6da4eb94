"""A league's part of its site: the table, results, fixtures, absences, scorers and teams."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from cadsl.language.rulebook import Rulebook
from cadsl.league.names import name_key
from cadsl.league.results import SCORE
from cadsl.league.season import CountedRow, SeasonCount
from cadsl.league.series import Club, SquadMember
from cadsl.publishing.editions import ChosenRules
from cadsl.publishing.languages import site_languages
from cadsl.publishing.match_pages import report_paths
from cadsl.publishing.sections import Section, SiteInputs
from cadsl.publishing.templating import render, wording
from cadsl.publishing.urls import root_from, rule_url, slug
from cadsl_engine.events import fold
from cadsl_engine.state import SIDE

FOLDER = "teams"


class ListedMatch(NamedTuple):
    """A fixture has no `score`. `report` is the path of its log's page."""

    round: str
    date: str
    clubs: list[str]
    score: str
    counted: bool
    scorers: list[tuple[str, str, int]]
    remarks: list[str]
    report: str | None
    postponed: bool = False
    by_bots: bool = False


def standings_section(
    inputs: SiteInputs, count: SeasonCount, title: str | None, languages: list[str]
) -> Section:
    series, rulebook, taken = count.series, count.rulebook, set[str]()
    reports = report_paths(inputs.matches)
    listed = [
        _listed(row, count, reports.get(row.row.log.absolute()) if row.row.log else None)
        for row in count.rows
    ]
    clubs = sorted(series.clubs.values(), key=lambda club: name_key(club.name))
    scored = Counter[tuple[str, str]]()
    for match in listed:
        scored.update({(club, name): points for club, name, points in match.scorers})
    matches = [each for each in listed if len(each.clubs) > 1]
    pages = {club.name: f"{FOLDER}/{slug(club.name, taken)}.html" for club in clubs}
    values = {
        "table": series.table(),
        "pages": pages,
        "decisions": count.decisions(),
        "absent": _absent(series.unavailable(), rulebook),
        "fixtures": _by_round([each for each in matches if not (each.score or each.postponed)]),
        "postponed": [each for each in matches if each.postponed],
        "results": _by_round([each for each in matches if each.score])[::-1],
        "scorers": [(club, name, points) for (club, name), points in scored.most_common()],
    }
    files = {}
    for language in site_languages(inputs.loader.library, [count.game], languages, []):
        for club in clubs:
            path = language.folder + pages[club.name]
            files[path] = render(
                "rulebook/team.html",
                root=root_from(path),
                home=root_from(path) + language.folder,
                language=language.tag,
                direction=language.direction,
                _=wording(language.words),
                has_board=inputs.has_board,
                title=title,
                league=values,
                club=club,
                carried=dict.fromkeys(column for each in club.members for column in each.stated),
                scored=scored,
                matches=[each for each in matches if club.name in each.clubs],
            ).encode()
    return Section("rulebook/standings.html", values, files, [ChosenRules.of(rulebook)], first=True)


def _listed(counted: CountedRow, count: SeasonCount, report: str | None) -> ListedMatch:
    row, match, remarks = counted
    clubs = {side: count.series.clubs[name_key(name)] for side, name in row.clubs.items()}
    names = [club.name for club in clubs.values()]
    if match is None:
        return ListedMatch(
            row.round, row.date, names, "", False, [], [*remarks], None, row.postponed
        )
    verdict, program = match.verdict, count.rulebook.program
    # The first kind of point that a report shows is the one credited to a player.
    kinds = next((each.names for each in program.reported if each.role == "point"), ())
    sides = fold(verdict.events).get(SIDE, {})
    scored = Counter(
        (club.name, member.name)
        for event in (verdict.events if match.counted else ())
        if event.kind in kinds
        for piece in event.data
        if (club := clubs.get(sides.get(piece, "")))
        and (member := club.find(re.sub(r"\D", "", piece), _own_name(piece, verdict.names)))
    )
    return ListedMatch(
        row.round,
        row.date,
        names,
        verdict.facts.get(SCORE, "").replace("-", "\u2013"),
        match.counted,
        [(club, name, points) for (club, name), points in scored.items()],
        [*remarks],
        report,
        by_bots=verdict.by_bots,
    )


def _own_name(piece: str, names: dict[str, str]) -> str | None:
    return None if names.get(piece, piece) == piece else names[piece]


def _absent(
    unavailable: list[tuple[Club, SquadMember]], rulebook: Rulebook
) -> list[tuple[str, SquadMember, dict[str, str]]]:
    """Each with the titles and addresses of the rules that keep him out."""
    rules = rulebook.rules
    return [
        (club.name, each, {rules[r].title: rule_url(rulebook, r) for r in each.rules if r in rules})
        for club, each in unavailable
    ]


def _by_round(matches: list[ListedMatch]) -> list[tuple[str, list[ListedMatch]]]:
    return [(name, [*group]) for name, group in groupby(matches, key=lambda each: each.round)]
