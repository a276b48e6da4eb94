"""What lies in a league's folder."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cadsl.faults import InputError, Place, error
from cadsl.files import read_text
from cadsl.language.rulebook import Rulebook
from cadsl.league.cards import (
    NUMBER,
    SUMMARY,
    TEAM,
    TEAM_SPELLINGS,
    CardSet,
    name_of_file,
    read_teams,
)
from cadsl.league.lineup import TeamSheet
from cadsl.league.names import is_short_for, name_key, natural
from cadsl.league.results import ROUND
from cadsl.league.season import LOGS, SeasonCount
from cadsl.league.series import TableRow
from cadsl.league.sheet import read_sheet, whole_number
from cadsl.versions.headings import editions
from cadsl.versions.league_file import LEAGUE_FILE, LeagueFile
from cadsl.versions.loader import Choice, Loader
from cadsl.versions.rule_files import adopted_by
from cadsl_engine.program import Program
from cadsl_engine.state import NAME
from cadsl_engine.values import listed

RESULTS, TEAMS, DISPUTES, SITE = "results.csv", "teams", "disputes", "site"
FULL_TEAM = 5  # rows, beside which a team of one row is likely to be a slip


def team_files(league: LeagueFile) -> list[Path]:
    """`teams.csv`, and the sheets in `teams/`."""
    found = [*league.folder.glob(f"{TEAMS}.*"), *sorted(league.folder.glob(f"{TEAMS}/[!.]*"))]
    return [path for path in found if path.suffix.lower() == ".csv"]


def league_teams(league: LeagueFile | None, program: Program) -> list[CardSet]:
    files = team_files(league) if league else []
    return [team for path in files for team in read_teams(path, program)]


def playable_teams(league: LeagueFile | None, rulebook: Rulebook) -> list[CardSet]:
    """Those that a board can offer: none if their sheet gives only names."""
    with suppress(InputError):
        if league and league.game == rulebook.game:
            return league_teams(league, rulebook.program)
    return []


def find_team(wanted: str, league: LeagueFile | None, program: Program) -> CardSet | None:
    """One of a league's teams, unless a file is meant. A part of its name will do."""
    teams = [] if Path(wanted).is_file() else league_teams(league, program)
    found = [team for team in teams if name_key(team.name) == name_key(wanted)]
    found = found[:1] or [team for team in teams if is_short_for(wanted, team.name)]
    if len(found) > 1:
        either = listed([team.name for team in found], "or")
        raise error(Place(wanted), f"This may be {either}.", "Give the whole name, in quotes.")
    return found[0] if found else None


def add_league_headers(
    sheet: TeamSheet, league: LeagueFile, count: SeasonCount, clubs: Sequence[str]
) -> None:
    """Give a new log the league's headers, and the round of its fixture."""
    fixture = count.next_fixture(clubs)
    if fixture and fixture.round:
        sheet.set_header(f"{ROUND}: {fixture.round.replace('#', '')}")
    for header in league.headers:
        sheet.set_header(header)


def league_logs(league: LeagueFile | None) -> list[str]:
    """The matches that have a log, and the disputes."""
    folders = [league.folder / name for name in (LOGS, DISPUTES)] if league else []
    return [str(path) for each in folders for path in _files(each) if _is_log(path)]


def published_logs(count: SeasonCount, league: LeagueFile) -> list[str]:
    """Those that the results name, and the disputes."""
    named = [row.log for row, _, _ in count.rows if row.log]
    return [*map(str, [*named, *filter(_is_log, _files(league.folder / DISPUTES))])]


def count_league(count: SeasonCount, league: LeagueFile) -> None:
    for path in team_files(league):
        _enrol(count, path)
    enrolled = {*count.series.clubs}
    count.add_sheet(league.folder / RESULTS)
    count.notes += [
        f"{club.seen[0]}: '{club.name}' is not listed with the league's teams, but is in the table."
        for key, club in count.series.clubs.items()
        if enrolled and key not in enrolled
    ]
    named = {row.log.resolve() for row, _, _ in count.rows if row.log}
    count.notes += [
        f"{path}: no row of {RESULTS} names this file, so it is passed over."
        for path in _files(league.folder / LOGS)
        if path.resolve() not in named
    ]
    count.notes += [*passed_over(league.folder / DISPUTES), *_idle_overlays(count, league)]


def tables_with(proposals: Sequence[Choice], loader: Loader) -> list[list[TableRow]]:
    """The league's table now and under these, if they differ and count the same matches."""
    if (league := loader.library.league) is None:
        return []
    counts = SeasonCount(loader), SeasonCount(loader, overlays=proposals)
    try:
        for count in counts:
            count_league(count, league)
    except InputError:  # which is for `cadsl table` to report
        return []
    now, then = ([match.counted for match in count.series.matches] for count in counts)
    before, after = (count.series.table() for count in counts)
    return [before, after] if now == then and before != after else []


def passed_over(folder: Path) -> list[str]:
    return [
        f"{path}: its name does not end in .match, so it is passed over."
        for path in _files(folder)
        if not _is_log(path)
    ]


def _idle_overlays(count: SeasonCount, league: LeagueFile) -> list[str]:
    """An overlay is a house rule that is being played, so its author expects it to count."""
    rulebook, loader = count.rulebook, count.loader
    sources = loader.sources(count.game, (), league.place)
    in_force = {*rulebook.overlays, *adopted_by(rulebook.version, sources)}
    return [
        f"{file}: this is not in force. If it should be, add it to {LEAGUE_FILE}:"
        f' overlays = ["{name}"]'
        for name, file in editions(loader.leagues_files(count.game, sources)).items()
        if name in rulebook.editions.keys() - in_force and rulebook.editions[name].kind == "overlay"
    ]


def _is_log(path: Path) -> bool:
    return path.suffix.lower() == ".match"


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*"), key=lambda each: natural(str(each))):
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts):
            yield path


def _enrol(count: SeasonCount, path: Path) -> None:
    """A table needs only the names, so a sheet of teams may leave the ratings out."""
    kinds = count.rulebook.program.roster.kinds
    known = TEAM_SPELLINGS | {f"{kind} {NAME}": NAME for kind in kinds}
    text, absent = read_text(path), ("No row names the columns.", f"Head them: {TEAM}, {NAME}.")
    sheet = read_sheet(text, str(path), known, [TEAM, NAME], absent, ())
    if NAME not in sheet.columns:
        sheet = read_sheet(text, str(path), known | dict.fromkeys(kinds, NAME), [TEAM], absent, ())
    count.notes += sheet.notes
    team, listings = name_of_file(path), dict[str, list[Place]]()
    for row in sheet.rows:
        if NAME in sheet.columns and not sheet.cell(row, NAME) and row is sheet.rows[-1]:
            continue  # a footnote
        if SUMMARY.fullmatch(label := sheet.cell(row, TEAM)) and not sheet.cell(row, NAME):
            count.notes.append(f"{sheet.place(row)}: '{label}' is a summary row, not a team.")
            continue
        team = sheet.cell(row, TEAM).replace('"', "'") or team
        name, number = (
            sheet.cell(row, NAME).replace('"', "'"),
            whole_number(sheet.cell(row, NUMBER)),
        )
        members = [("" if number is None else str(number), name)] if name else []
        count.series.enrol(team, members, str(path))
        listings.setdefault(name_key(team), []).append(sheet.place(row))
    if any(len(places) >= FULL_TEAM for places in listings.values()):
        count.notes += [
            f"{places[0]}: '{count.series.clubs[key].name}' is in the table, though it has only"
            " this row. If it is not a team, mend or remove the row."
            for key, places in listings.items()
            if len(places) == 1
        ]
