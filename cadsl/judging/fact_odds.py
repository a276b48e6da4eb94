"""The odds of a fact where a log ends: what `cadsl odds` reports."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from cadsl.faults import Place, error, suggest
from cadsl.judging.narration import names_in
from cadsl.judging.replay import Finding, play_through, reporting
from cadsl.language.rulebook import Rulebook
from cadsl.logs.play import Claim
from cadsl.logs.reader import Log
from cadsl.odds.branches import TooManyOutcomes
from cadsl.odds.due_rolls import chances
from cadsl_engine.answers import Opening
from cadsl_engine.inputs import ROLLS
from cadsl_engine.match import Match
from cadsl_engine.state import SIDE


class Odds(NamedTuple):
    """`due` is the first roll to come, and `passed_over` the options declined on the way to it.

    A log with an `illegal` line has no chances.
    """

    fact: str
    chances: dict[str, Fraction]
    due: Opening | None = None
    passed_over: tuple[Opening, ...] = ()
    illegal: Finding | None = None
    names: Mapping[str, str] = {}

    def as_json(self) -> dict[str, Any]:
        """What `cadsl odds --json` prints."""
        if found := self.illegal:
            return {
                "verdict": "illegal",
                "line": found.line,
                "rule": found.rule,
                "reason": found.reason,
            }
        return {"odds": {value: str(chance) for value, chance in self.chances.items()}}


def odds(log: Log, rulebook: Rulebook, fact: str) -> Odds:
    """The odds of a fact where the log ends. Its claims play no part."""
    play, finding, _ = play_through(_without_claims(log), rulebook)[:3]
    fact = _known_fact(play.match, fact, Place(log.file))
    names = names_in(play.match)
    if finding is not None:
        return Odds(fact, {}, illegal=finding, names=names)
    with reporting(log, rulebook):
        try:
            found = chances(play, lambda match: match.fact(fact))
        except TooManyOutcomes as limit:
            cause = f"Exact odds of the rolls that are due are past the limit: {limit}."
            hint = "Write the first of those dice into the log, and ask again."
            raise error(log.place(max(log.lines)), cause, hint) from None
        openings = list(dict.fromkeys(play.openings()))
    due = next((each for each in openings if each.required and each.verb == ROLLS), None)
    return Odds(
        fact, found, due, tuple(each for each in openings if not each.required), names=names
    )


def _without_claims(log: Log) -> Log:
    return log._replace(entries=tuple(e for e in log.entries if not isinstance(e, Claim)))


def _known_fact(match: Match, given: str, place: Place) -> str:
    """A fact's name as the rules spell it, from one in any letter case."""
    facts = match.program.facts
    pieces = {piece.lower(): piece for piece in match.state.columns[SIDE]}
    whose, _, name = given.strip().lower().rpartition(".")
    fact = next((each for each in facts.values() if each.name.lower() == name), None)
    if fact is None:
        raise error(place, f"There is no fact called '{name}'.", suggest(name, facts))
    if not fact.per_piece:
        if whose:
            raise error(place, f"'{fact.name}' is a fact of the match.", f"Write '{fact.name}'.")
        return fact.name
    if not whose:
        example = f"{next(iter(pieces.values()), 'PIECE')}.{fact.name}"
        raise error(place, f"'{fact.name}' is a fact of a piece.", f"Say whose, as in {example}.")
    if whose not in pieces:
        raise error(place, f"The log lists no '{whose.upper()}'.", suggest(whose, pieces.values()))
    return f"{pieces[whose]}.{fact.name}"
