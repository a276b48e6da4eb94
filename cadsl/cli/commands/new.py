"""`cadsl new`."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.output import say
from cadsl.cli.series_view import count_all, show_remarks
from cadsl.faults import Fault, InputError, Place, error, suggest
from cadsl.judging.replay import judge, open_log
from cadsl.language.rulebook import Rulebook
from cadsl.league import lineup
from cadsl.league.cards import Card, CardSet, card_files, find_cards, read_cards
from cadsl.league.folder import add_league_headers, find_team, playable_teams
from cadsl.league.results import ResultRow
from cadsl.league.season import SeasonCount
from cadsl.versions.league_file import LeagueFile
from cadsl.versions.loader import Loader
from cadsl.versions.seasons import in_force
from cadsl.writing import create
from cadsl_engine.values import listed

_NEW = "the new log"


def command(
    teams: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TEAM...]", help="For each side, a team's or a set's name, or a CSV file."
        ),
    ] = None,
    deck: Annotated[
        str | None, typer.Option(metavar="SET", help="Cards that the sides will pick from.")
    ] = None,
    deal: Annotated[
        int | None, typer.Option(metavar="SEED", help="Deal the deck to the sides at random.")
    ] = None,
    official: Annotated[
        str | None, typer.Option(metavar="NAME", help="An official's card, by its name.")
    ] = None,
    headers: Annotated[
        list[str] | None,
        typer.Option("--header", metavar="'KEY: VALUE'", help="A header; may be repeated."),
    ] = None,
    after: Annotated[
        list[str] | None,
        typer.Option(metavar="LOG", help="Earlier logs, their folder, or a results sheet."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a new file, instead of printing.")
    ] = None,
    game: options.GameName = None,
    rules: options.Version = None,
    overlays: options.Overlays = None,
    folders: options.Folders = None,
) -> None:
    """Write the start of a .match file from teams or a deck; with neither, the usual fixture.

    Example: cadsl new leith my-team.csv --out friday.match
    """
    loader = options.loader_for(folders)
    game = game or loader.library.default_game()
    version, extras = options.choices(rules, overlays)
    rulebook = loader.load(game, version, extras)
    sides = list(rulebook.program.roster.sides)
    _check_usage(rulebook, teams or [], deck, deal, bool(after))
    league = loader.library.league if teams and loader.library.default_game() == game else None
    sets = [_read(each, league, loader, rulebook) for each in teams or ([deck] if deck else [])]
    count = count_all(SeasonCount(loader, game), after or ()) if after or league else None
    series, clubs = count.series if count else None, [each.name for each in sets]
    if count:
        show_remarks(count, err=True)
    # The latest rules may not have begun by the day of this match.
    day = _day(headers or [], count.next_fixture(clubs) if count else None)
    seasons = loader.seasons(game)
    if not version and seasons and (own := in_force(seasons, day)) and own != seasons[0]:
        version, extras = own.name, [*own.overlays, *extras]
        rulebook = loader.load(game, version, extras)
    sheet = lineup.TeamSheet(rulebook)
    if sets:
        sheet.clear()
    if official:
        sheet.appoint(_official(official, sets, loader, rulebook))
    if league and count:
        add_league_headers(sheet, league, count, clubs)
    for header in headers or ():
        sheet.set_header(header)
    if deck and deal is None:
        sheet.add_deck(sets[0])
    elif sets:
        # Whole squads are wanted even for an overlay whose own fixture has small sides.
        plain = loader.load(game, version or rulebook.version)
        patterns = {side: lineup.places(plain.fixtures, plain.program, side) for side in sides}
        dealt = {} if deal is None else lineup.deal(sets[0], patterns, deal)
        for at, side in enumerate(sides):
            name, cards = ("", dealt[side]) if dealt else (sets[at].name, sheet.pieces(sets[at]))
            sheet.add_team(
                side, name, lineup.arranged(cards, patterns[side], plain.program), series
            )
    text = sheet.text()
    try:
        verdict = judge(*open_log(text, _NEW, loader, version, extras))
    except InputError as problem:
        raise InputError(_quoting(fault, text) for fault in problem.faults) from None
    due = dict.fromkeys(f"{listed(o.who[:2], 'or')} {o.verb} {o.detail}" for o in verdict.pending)
    _write(text + "".join(f"\n# Next: {line.strip()}" for line in due) + "\n", out)


def _day(headers: list[str], fixture: ResultRow | None) -> str:
    """That of a `date:` header, or of the fixture, or else today."""
    for key, _, value in (header.partition(":") for header in headers):
        if key.strip().lower() == "date":
            return value
    return (fixture and not fixture.postponed and fixture.day) or date.today().isoformat()


def _check_usage(
    rulebook: Rulebook, teams: list[str], deck: str | None, deal: int | None, after: bool
) -> None:
    sides = list(rulebook.program.roster.sides)
    for wrong, cause, hint in (
        (teams and deck, "Teams and a deck do not go together.", "Give one or the other."),
        (deal is not None and not deck, "There is no deck to deal.", "Add --deck SET."),
        (after and not teams, "--after is for teams that have played before.", "Name the teams."),
        (
            teams and len(teams) != len(sides),
            f"A match takes {len(sides)} teams, not {len(teams)}.",
            f"Give one each for {listed(sides)}; 'cadsl cards' lists those that ship.",
        ),
        (
            not (teams or deck or rulebook.fixtures),
            f"{rulebook.title} has no fixture to start from.",
            "Give a team for each side.",
        ),
    ):
        if wrong:
            raise error(Place("cadsl new"), cause, hint)


def _read(wanted: str, league: LeagueFile | None, loader: Loader, rulebook: Rulebook) -> CardSet:
    found = find_team(wanted, league, rulebook.program)
    if found is None:
        teams = [team.name for team in playable_teams(league, rulebook)]
        path = find_cards(wanted, loader.library, rulebook.game, teams)
        found = read_cards(path, rulebook.program)
    for note in found.notes:
        say(note, err=True)
    return found


def _official(name: str, given: list[CardSet], loader: Loader, rulebook: Rulebook) -> Card:
    program = rulebook.program
    known = [read_cards(p, program) for p in card_files(loader.library, rulebook.game).values()]
    cards = [
        c for each in (*given, *known) for c in each.cards if c.kind not in program.roster.kinds
    ]
    for card in cards:
        if card.name.casefold() == name.casefold():
            return card
    hint = suggest(name, [card.name for card in cards])
    raise error(Place("--official"), f"No official's card has the name '{name}'.", hint)


def _quoting(fault: Fault, text: str) -> Fault:
    """The log was never written, so show the line in place of its number."""
    if fault.place.file != _NEW or not fault.place.line:
        return fault
    line = text.split("\n")[fault.place.line - 1]
    return fault._replace(place=Place(f"{_NEW}, at '{line[:40]}'"))


def _write(text: str, out: Path | None) -> None:
    if out is None:
        say(text.removesuffix("\n"))
        return
    create(out, text.encode())
    say(f"Wrote {out}.")
