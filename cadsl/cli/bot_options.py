"""What `propose` has bots do: its options, the plan that they make, and the log of a mishap."""

import math
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cadsl.cli.output import complain, say
from cadsl.faults import Place, error, suggest
from cadsl.files import read_bytes
from cadsl.language.rulebook import Rulebook
from cadsl.versions.loader import Loader
from cadsl.writing import create

if TYPE_CHECKING:
    from cadsl.bots.simulation import Start
    from cadsl.comparison.bot_matches import Plan
    from cadsl.comparison.request import Comparison
    from cadsl.comparison.totals import Impact

Pairs = Annotated[
    int | None,
    typer.Option("--simulate", metavar="N", min=0, help="Have bots play N pairs of matches."),
]
Teams = Annotated[
    list[str] | None,
    typer.Option("--team", metavar="CARDS", help="A team, set or CSV file for bots; repeat it."),
]
Within = Annotated[
    str | None,
    typer.Option(metavar="[STAT=]X", help="Have bots play until a change is known to within X."),
]
Seconds = Annotated[
    float | None, typer.Option(metavar="S", min=0, help="Have bots play for at most this long.")
]


def plan_for(
    comparison: "Comparison",
    loader: Loader,
    pairs: int | None,
    seed: int,
    teams: list[str],
    within: str | None,
    seconds: float | None,
) -> "Plan":
    from cadsl.comparison.bot_matches import MAX_PAIRS, USUAL_PAIRS, Plan

    if pairs is None:
        pairs = USUAL_PAIRS if within is None and seconds is None else MAX_PAIRS
    after = comparison.books[1]
    plan = Plan(pairs, seed, _fixtures(teams, loader, after), seconds=seconds)
    if within is None:
        return plan
    measures = [*comparison.topics().spoken, *after.program.statistics]
    name, _, number = within.rpartition("=")
    measure = next((each for each in measures if name.strip().lower() in ("", each.lower())), None)
    if measure is None:
        cause = f"{after.label} has no statistic called '{name}'."
        raise error(Place("--within"), cause, suggest(name, measures))
    try:
        width = float(number)
    except ValueError:
        width = 0
    if not 0 < width < math.inf:
        cause = f"'{number}' is no number above 0."
        raise error(Place("--within"), cause, f"Write 0.1, or '{measure}=0.1'.")
    return plan._replace(measure=measure, within=width)


def _fixtures(teams: list[str], loader: Loader, rulebook: Rulebook) -> tuple["Start", ...]:
    from cadsl.comparison.meetings import league_meetings, meetings
    from cadsl.league.cards import find_cards, read_cards
    from cadsl.league.folder import find_team, playable_teams

    program, library = rulebook.program, loader.library
    if not teams:
        return league_meetings(library.league, rulebook)
    if len(teams) < len(program.roster.sides):
        cause = f"A match takes {len(program.roster.sides)} teams, not {len(teams)}."
        raise error(Place("--team"), cause, "Give --team once for each; 'cadsl cards' lists some.")
    own = [team.name for team in playable_teams(library.league, rulebook)]
    sets = [
        find_team(each, library.league if own else None, program)
        or read_cards(find_cards(each, library, rulebook.game, own), program)
        for each in teams
    ]
    for note in (note for each in sets for note in each.notes):
        say(note, err=True)
    return meetings(sets, rulebook)


def save_mishap(impact: "Impact") -> int:
    """Write the log of any in the current folder, tell of it, and give the exit code for it."""
    if not impact.trial or not (trouble := impact.trial.trouble):
        return 0
    mishap, content = trouble.mishap, trouble.mishap.log.encode()
    stem = f"{'-'.join(impact.proposals)}-bots-{mishap.seed:04}"
    paths = (Path(f"{stem}{f'-{number}' * (number > 1)}.match") for number in count(1))
    path = next(each for each in paths if not each.exists() or read_bytes(each) == content)
    if not path.exists():
        create(path, content, "Run this in a folder that you may write in.")
    impact.trial = impact.trial._replace(trouble=trouble._replace(saved=str(path)))
    complain(error(trouble.place, trouble.cause, f"The bots' log is in {path}."))
    return 2 if mishap.fault else 1
