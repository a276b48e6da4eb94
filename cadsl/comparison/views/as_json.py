"""Results as JSON. Exact numbers are fractions in strings, such as "5/12"."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from cadsl.comparison.bot_matches import Simulated
from cadsl.comparison.intervals import CONFIDENCE
from cadsl.comparison.results import Compared, Difference, Ending, RuleChange, RulesNamed, Shift
from cadsl.comparison.totals import Impact, Totals
from cadsl.comparison.trial import Vetting
from cadsl.comparison.views.diff import release_notes
from cadsl.comparison.views.proposal import limits
from cadsl.comparison.views.rates import per_match
from cadsl.comparison.views.summary import summary
from cadsl.comparison.views.who_gains import choices_by_role

Json = dict[str, Any]


def diff_json(
    rules: tuple[RulesNamed, RulesNamed],
    changes: list[RuleChange],
    logs: Iterable[Compared],
    tally: Totals,
) -> Iterator[str]:
    """One object, in pieces, so that no list of incidents has to be held."""
    head = _versions(*rules) | {"rules": [_rule(change) for change in changes]}
    yield json.dumps(head)[:-1] + ', "incidents": ['
    incidents = (incident for log in logs for incident in log.incidents)
    for number, incident in enumerate(incidents):
        yield ", " * bool(number) + json.dumps(_incident(incident))
    yield "], " + json.dumps(_counts(tally))[1:] + "\n"


def proposal_json(impact: Impact) -> Json:
    tally = impact.recorded
    return {
        "proposals": impact.proposals,
        "title": impact.title,
        "summary": summary(impact),
        "changes_choices": impact.changes_choices,
        "choices": _choices(impact) if impact.changes_choices else None,
        **_versions(impact.before, impact.after),
        "rules": [_rule(change) for change in impact.changes],
        **_counts(tally),
        "incidents": [_incident(incident) for incident in tally.telling],
        **_chances(impact),
        "stand_in": impact.stand_in and _counts(impact.stand_in) | _chances(impact.best_measured),
        "simulated": impact.simulated and _simulated(impact.simulated, impact),
        "trial": impact.trial and _trial(impact.trial),
        "limits": limits(tally),
    }


def _chances(impact: Impact) -> Json:
    tally, expectations = impact.recorded, impact.recorded.expectations
    return {
        "opportunities": expectations.total.opportunities,
        "opportunities_changed": expectations.moved,
        "opportunities_unreckoned": tally.unreckoned,
        "expected": {
            key[0]: _shift(shift) for key, shift in sorted(expectations.total.shifts.items())
        },
        "per_match": {
            measure: {"change": change, "margin": tally.margin(measure)}
            for measure, change in (per_match(impact).items() if tally.of_matches else ())
        },
        "by_attribute": [
            {
                "purpose": purpose,
                "attribute": attribute,
                "rating": rating,
                "opportunities": account.opportunities,
                "expected": [
                    {"measure": measure, "side": whose, **_shift(shift)}
                    for (measure, whose), shift in sorted(account.shifts.items())
                ],
            }
            for (purpose, attribute, rating), account in sorted(expectations.by_rating.items())
        ],
    }


def _versions(before: RulesNamed, after: RulesNamed) -> Json:
    return {"game": before.game, "before": before.label, "after": after.label}


def _choices(impact: Impact) -> Json:
    tally, gained, lost = choices_by_role(impact)
    return {
        "found_in": "simulated" if impact.sample else "logs",
        "matches": tally.matches,
        "gained": gained,
        "lost": lost,
    }


def _counts(tally: Totals) -> Json:
    return {
        "matches": tally.matches,
        "matches_by_bots": tally.by_bots,
        "matches_skipped": tally.skipped,
        "baselines": dict(tally.baselines),
        "examined": tally.examined,
        "reached": tally.reached,
        "in_play": tally.in_play,
        "matches_in_play": tally.matches_in_play,
        "flips": tally.flips,
        "possible_flips": tally.possible,
        "expected_flips": str(tally.expected_flips),
        "matches_flipped": tally.matches_flipped,
        "not_comparable": tally.kinds["not-comparable"],
        "kinds": dict(sorted(tally.kinds.items())),
        "remarks": [*tally.remarks, *release_notes(tally)],
    }


def _rule(change: RuleChange) -> Json:
    return {
        "rule": change.rule,
        "title": change.title,
        "kind": change.kind,
        "logic": change.logic,
        "amendments": [each._asdict() for each in change.amendments],
        "before": {"text": change.text_before, "logic": change.logic_before},
        "after": {"text": change.text_after, "logic": change.logic_after},
        "reaches": list(change.reaches),
    }


def _incident(incident: Difference) -> Json:
    return {
        "file": incident.file,
        "line": incident.line,
        "text": incident.text,
        "lines": incident.lines,
        "kind": incident.kind,
        "rule": incident.rule,
        "amendments": [each._asdict() for each in incident.amendments],
        "chance": str(incident.chance) if incident.chance else None,
        "before": incident.before and _outcome(incident.before),
        "after": incident.after and _outcome(incident.after),
        "note": incident.note,
        "headlines": [f"{each.title}: {each.text}" for each in incident.headlines],
    }


def _outcome(outcome: Ending) -> Json:
    return {
        "rules": outcome.rules.label,
        "summary": outcome.summary,
        "story": outcome.story,
        "facts": outcome.facts,
        "statistics": outcome.statistics,
        "odds": {
            fact: {value: str(chance) for value, chance in odds.items()}
            for fact, odds in outcome.odds.items()
        },
        "refusal": outcome.refusal and outcome.refusal._asdict(),
    }


def _shift(shift: Shift) -> Json:
    return {"before": str(shift.before), "after": str(shift.after), "change": str(shift.change)}


def _trial(trial: Vetting) -> Json:
    trouble = trial.trouble
    return {
        "examples": trial.examples,
        "untrue_examples": [each._asdict() for each in trial.untrue],
        "matches_by_bots": trial.matches,
        "unplayed": trial.unplayed or None,
        "fault": trouble
        and {**trouble.place._asdict(), "cause": trouble.cause, "log": trouble.saved},
    }


def _simulated(simulated: Simulated, impact: Impact) -> Json:
    return {
        "played_by": "bots",
        "first_seed": simulated.first_seed,
        "pairs": simulated.pairs,
        "unfinished": simulated.unfinished,
        "alike": simulated.alike,
        "stopped_by": simulated.stopped,
        "new_actions": {word: simulated.actions[word] for word in impact.outline.new_actions},
        "confidence": CONFIDENCE,
        "effects": [effect._asdict() for effect in simulated.effects],
        "leads": [lead._asdict() for lead in simulated.leads],
    }
