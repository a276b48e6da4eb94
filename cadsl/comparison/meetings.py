"""The matches that bots play between given teams."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations

from cadsl.bots.simulation import Start
from cadsl.faults import InputError
from cadsl.language.rulebook import Rulebook
from cadsl.league import lineup
from cadsl.league.cards import CardSet
from cadsl.league.folder import playable_teams
from cadsl.versions.league_file import LeagueFile


def meetings(teams: Sequence[CardSet], rulebook: Rulebook) -> tuple[Start, ...]:
    """Every team meets every other, on each side, in rounds so that a short run has them all."""
    program, sides, count = rulebook.program, list(rulebook.program.roster.sides), len(teams)
    patterns = [lineup.places(rulebook.fixtures, program, side) for side in sides]
    starts = []
    for own in sorted(permutations(range(count), len(sides)), key=lambda p: (p[-1] - p[0]) % count):
        meeting, sheet = [teams[number] for number in own], lineup.TeamSheet(rulebook)
        officials = {k: v for k, v in sheet.headers.items() if k in program.roster.officials}
        sheet.clear()
        sheet.headers |= officials
        for side, pattern, cards in zip(sides, patterns, meeting, strict=True):
            arranged = lineup.arranged(sheet.pieces(cards), pattern, program)
            sheet.add_team(side, cards.name, arranged, None)
        starts.append(Start(sheet.text(), " v ".join(each.name for each in meeting)))
    return tuple(starts)


def league_meetings(league: LeagueFile | None, rulebook: Rulebook) -> tuple[Start, ...]:
    """None unless every team of the league can be fielded."""
    with suppress(InputError):
        if teams := playable_teams(league, rulebook):
            return meetings(teams, rulebook)
    return ()
