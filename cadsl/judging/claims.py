"""Tests a claim against where play stands, and against the rolls that are still due."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from cadsl.judging.incident import Incident, fitting, incident_around, last_incident, side_of
from cadsl.judging.narration import last_told
from cadsl.judging.verdict import ClaimResult, Grounds
from cadsl.logs.play import Claim
from cadsl_engine.errors import Refused, Unstated
from cadsl_engine.events import ROLLED, SET, RawEvent
from cadsl_engine.inputs import ROLLS
from cadsl_engine.match import Match
from cadsl_engine.play import Play
from cadsl_engine.program import Program, WordingLine
from cadsl_engine.state import AT
from cadsl_engine.values import show

if TYPE_CHECKING:
    from fractions import Fraction

UNKNOWN = "unknown"
WHO = "who"  # in a named claim's events, the value that a claim may name
OUTCOMES = {"true": "true-claim", "false": "false-claim", "undecided": "undecided"}


class _Found(NamedTuple):
    actual: str
    at: int  # among the events since the position
    rule: str | None
    remark: str | None = None
    doubted: str | None = None


def assess(play: Play, claim: Claim, *, final: bool) -> ClaimResult:
    """Dice can overturn a claim that holds only if it is `final`: nothing is played after it."""
    match = play.match
    if not claim.named:
        actual, held = match.fact(claim.fact), holds(match, claim)
        open_to_dice = final or not held
    else:
        actual = _answer(play, claim)[0]
        held = actual == claim.value
        open_to_dice = actual == show(False) and (final or not held)
    result = ClaimResult(claim.line, claim.fact, claim.value, actual, "true" if held else "false")
    result = result._replace(holds=held)
    open_to_dice = open_to_dice and any(o.required and o.verb == ROLLS for o in play.openings())
    if actual == UNKNOWN and claim.named:
        return result._replace(status="undecided")
    if not open_to_dice:
        return result
    chance = _chance(play, claim)
    if chance == held:
        return result
    return result._replace(status="undecided", chance=None if chance is None else str(chance))


def grounds_of(play: Play, claim: Claim, result: ClaimResult) -> Grounds:
    """With the incident that settled the claim, and the rule that did."""
    match, program = play.match, play.match.program
    events, facts, reason, doubted = _played(play), match.facts(), None, None
    if claim.named:
        _, at, rule, reason, doubted = _answer(play, claim)
    else:
        at, rule = (len(events) - 1, None) if result.status == "true" else _last_change(play, claim)
    incident = incident_around(program, events, at)
    lead = Incident(program, incident, facts).first("headline")
    pending = tuple(dict.fromkeys(play.openings()))
    if result.status == "undecided" and result.actual != UNKNOWN:
        incident, rule = last_incident(program, events), pending[-1].rule
    elif lead and not rule:
        rule = lead.rule
    declared = program.facts.get(claim.fact.rpartition(".")[2])
    last = [event[1] for event in incident] or [declared.rule if declared else program.roster.rule]
    return Grounds(
        OUTCOMES[result.status],
        claim.line,
        rule=rule or last[-1],
        reason=reason,
        events=incident,
        facts=facts,
        pending=pending,
        claim=result,
        named=claim.named,
        doubted=doubted,
        narrated=last_told(match, incident),
    )


def _played(play: Play) -> list[RawEvent]:
    return play.match.events[play.start.checkpoint.events :]


def holds(match: Match, claim: Claim) -> bool:
    claimed = show(match.state.columns[AT].get(claim.value)) if claim.of_cell else claim.value
    return match.fact(claim.fact) == claimed


def _last_change(play: Play, claim: Claim) -> tuple[int, str | None]:
    """Which event last changed the fact, and under what rule; or else the last roll or event."""
    program, replica, events = play.match.program, play.first_position(), _played(play)
    value, changed = replica.fact(claim.fact), None
    for index, (kind, _, _, data) in enumerate(events):
        if kind == SET:
            replica.state.apply(*data)
            before, value = value, replica.fact(claim.fact)
            changed = index if value != before else changed
    notes = {name for name, happening in program.happenings.items() if happening.note}
    told = [index for index, e in enumerate(events) if e[0] != SET and e[0] not in notes]
    if changed is None:
        last = [index for index in told if events[index][0] == ROLLED] or told
        return len(events) - 1, events[last[-1]][1] if last else None
    if value == show(None) and told and "." not in claim.fact:
        changed = told[-1]  # whatever emptied it was only the start; this is why it stayed empty
    incident = incident_around(program, events, changed)
    lead = Incident(program, incident, play.match.facts()).first("headline")
    # A rule that keeps some state only reacts. The one to look up is that of the event.
    name = claim.fact.rpartition(".")[2]
    if lead and lead.event and events[changed][1] == program.facts[name].rule:
        reacted = not program.facts[name].per_piece and lead.event[2] <= events[changed][2]
        return changed, lead.rule if reacted else events[changed][1]
    return changed, events[changed][1]


def _lines(program: Program, claim: Claim, kind: str) -> list[WordingLine]:
    name = claim.fact.rpartition(".")[2]
    return [line for line in program.wording if line.kind == kind and line.names[0] == name]


def _test(program: Program, claim: Claim, kind: str) -> Callable[[RawEvent], bool]:
    signs = [sign for line in _lines(program, claim, kind)[:1] for sign in line.signs]
    subject = claim.fact.rpartition(".")[0]

    def meets(event: RawEvent) -> bool:
        ways = (fitting(sign, event[3], {}) for sign in signs if sign.name == event[0])
        whose = [values.get(WHO) for values in ways if values is not None]
        return any(not subject or subject in (who, side_of(program, who)) for who in whose)

    return meets


def _answer(play: Play, claim: Claim) -> _Found:
    """Whether it happened at the last occasion for it."""
    program, events = play.match.program, _played(play)
    line = _lines(program, claim, "claim")[0]
    happened, unknown = _test(program, claim, "claim"), _test(program, claim, "unknown")
    anyone, denial = _test(program, claim._replace(fact=line.names[0]), "claim"), line.text
    for at in range(len(events) - 1, -1, -1):
        kind, rule, _, data = event = events[at]
        denial = "" if anyone(event) else denial
        if happened(event):
            return _Found(show(True), at, line.rule or rule)
        if unknown(event):
            remark = _lines(program, claim, "unknown")[0]
            values = fitting(next(s for s in remark.signs if s.name == kind), data, {}) or {}
            return _Found(UNKNOWN, at, remark.rule or rule, remark.text, values.get(WHO))
        if kind in line.occasions:
            break
    else:
        at = len(events) - 1
    return _Found(show(False), at, line.rule, denial or None)


def _chance(play: Play, claim: Claim) -> "Fraction | None":
    """None if not every outcome can be seen, for then the claim must not be called either way."""
    # Most verdicts never need fractions.
    from fractions import Fraction

    from cadsl.odds.branches import TooManyOutcomes
    from cadsl.odds.due_rolls import chances

    happened, unknown = (_test(play.match.program, claim, kind) for kind in ("claim", "unknown"))

    def settles(event: RawEvent) -> bool:
        return happened(event) or unknown(event)

    def comes_true(match: Match) -> bool | None:
        if not claim.named:
            return holds(match, claim)
        last = match.events[-1]
        return None if unknown(last) else show(happened(last)) == claim.value

    try:
        found = chances(play, comes_true, until=settles if claim.named else None)
    except (TooManyOutcomes, Unstated, Refused):
        return None
    return None if None in found else found.get(True, Fraction(0))
