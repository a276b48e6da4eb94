"""Tests a claim against where play stands, and against the rolls that are still due."""

from cadsl.judging.verdict import ClaimResult
from cadsl.logs.play import Claim
from cadsl_engine.errors import Refused, Unstated
from cadsl_engine.events import ROLLED, SET
from cadsl_engine.match import Match
from cadsl_engine.play import Play
from cadsl_engine.state import AT
from cadsl_engine.values import show


def assess(play: Play, claim: Claim) -> ClaimResult:
    actual = play.match.fact(claim.fact)
    if holds(play.match, claim):
        status = "true"
    else:
        status = "undecided" if _could_come_true(play, claim) else "false"
    return ClaimResult(claim.line, claim.fact, claim.value, actual, status)


def deciding_rule(play: Play, claim: Claim) -> str:
    """The rule that last changed the fact; if none has, that of the last roll or event."""
    match, replica = play.match, play.first_position()
    events = match.events[play.start.checkpoint.events :]
    value, changed_by = replica.fact(claim.fact), None
    for kind, rule, _, data in events:
        if kind == SET:
            replica.state.apply(*data)
            before, value = value, replica.fact(claim.fact)
            changed_by = rule if value != before else changed_by
    rolled = [rule for kind, rule, _, _ in events if kind == ROLLED]
    notes = {name for name, happening in match.program.happenings.items() if happening.note}
    told = [rule for kind, rule, _, _ in events if kind != SET and kind not in notes]
    declared = match.program.facts[claim.fact.rpartition(".")[2]].rule
    if changed_by and value == show(None) and told and "." not in claim.fact:
        return told[-1]  # whatever emptied it was only the start; this is why it stayed empty
    return changed_by or (rolled or told or [declared])[-1]


def holds(match: Match, claim: Claim) -> bool:
    claimed = show(match.state.columns[AT].get(claim.value)) if claim.of_cell else claim.value
    return match.fact(claim.fact) == claimed


def _could_come_true(play: Play, claim: Claim) -> bool:
    # Most verdicts never need fractions.
    from cadsl.odds.branches import TooManyOutcomes
    from cadsl.odds.due_rolls import is_possible

    try:
        return is_possible(play, lambda match: holds(match, claim))
    except (TooManyOutcomes, Unstated, Refused):
        return True  # we could not see every outcome, so we must not call the claim false
