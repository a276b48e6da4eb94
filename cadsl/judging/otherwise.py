"""Tells where a disputed point, taken the other way, would change a verdict or its outcome."""

from collections.abc import Iterator, Mapping

from cadsl.judging.answer import alternative, headline
from cadsl.judging.playthrough import Playthrough
from cadsl.judging.rejudging import Result, judge_again, result_of
from cadsl.judging.verdict import Alternative, Otherwise
from cadsl.judging.words import Words
from cadsl.language.rulebook import Rulebook
from cadsl.logs.reader import Log
from cadsl_engine.inputs import ROLLS

# A whole match was played by one set of rules, so under any other its first disputed point makes
# nonsense of the rest. In a long log only the lines that lead up to the verdict are judged again.
LONG_LOG = 100
LEAD_UP = 15


def otherwise(
    played: Playthrough, log: Log, rulebook: Rulebook
) -> Iterator[tuple[Otherwise, Alternative]]:
    """One entry for each source that would differ, and for each other switch that would alone."""
    since, settings = _first_line(played), rulebook.program.switches
    touched = {
        name: rule
        for rule, name, line in sorted(played.passed)
        if since is not None and line >= since and name in rulebook.rules[rule].switches
    }
    if since is None or not touched:
        return
    ours, results = result_of(played), dict[frozenset[str], Result]()

    def flipping(*names: str) -> Result:
        if frozenset(names) not in results:
            program = rulebook.program._replace(flipped=dict.fromkeys(names, since))
            results[frozenset(names)] = judge_again(log, rulebook._replace(program=program))
        return results[frozenset(names)]

    alone = [name for name in touched if _differs(flipping(name), ours)]
    untold = list(alone)
    for source in rulebook.editions.values():
        flips = [name for name, on in source.switches if settings.get(name, on) != on]
        if touched.keys() & flips and _differs(theirs := flipping(*flips), ours):
            own = [
                name for name in alone if name in flips and not flipping(name).differences(theirs)
            ]
            causes = own or [name for name in alone if name in flips] or touched.keys() & flips
            untold = [name for name in untold if name not in causes]
            rules = {name: touched[name] for name in sorted(causes)}
            yield _entry(rulebook, source.name, rules, ours, theirs)
    for name in untold:
        yield _entry(rulebook, None, {name: touched[name]}, ours, flipping(name))


def _first_line(played: Playthrough) -> int | None:
    """Where the lines to judge again begin. None for a whole match that nobody disputes."""
    inputs, finding = played.play.inputs, played.finding
    if len(inputs) <= LONG_LOG:
        return 0
    if finding is None and played.play.match.over:
        return None
    lines = [entry.line for entry in inputs if finding is None or entry.line <= finding.line]
    return min(lines[-LEAD_UP:], default=0)


def _differs(theirs: Result, ours: Result) -> bool:
    """Which choices are open next is no difference, but a roll that is due is."""
    if (differences := theirs.differences(ours)) != ("due",):
        return bool(differences)
    return any(verb == ROLLS for _, verb in theirs.due ^ ours.due)


def _entry(
    rulebook: Rulebook, overlay: str | None, rules: Mapping[str, str], ours: Result, theirs: Result
) -> tuple[Otherwise, Alternative]:
    """`rules` gives the rule of each switch that makes the difference."""
    switches = [rulebook.rules[rule].switches[name] for name, rule in rules.items()]
    other = Alternative(
        overlay, tuple((rule, name) for name, rule in rules.items()), theirs.grounds
    )
    words = Words(rulebook, ours.grounds.names)
    return Otherwise(
        overlay=overlay,
        reading=next((each.against for each in switches if each.against), None),
        switches=tuple(rules),
        rule=next(iter(rules.values())),
        verdict=theirs.verdict,
        line=theirs.line,
        reason=theirs.reason,
        facts={name: now for name, now in theirs.facts.items() if ours.facts.get(name) != now},
        sentence=alternative(other, ours.grounds, words),
        headline=headline(theirs.grounds, words),
    ), other
