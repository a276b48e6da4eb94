"""Tells where a disputed point, taken the other way, would change a verdict or its outcome."""

from collections.abc import Iterator, Mapping

from cadsl.judging.playthrough import Playthrough
from cadsl.judging.rejudging import UNREADABLE, Result, judge_again, result_of
from cadsl.judging.verdict import Otherwise
from cadsl.language.prose import plain
from cadsl.language.rulebook import Rulebook
from cadsl.logs.reader import Log

# A whole match was played by one set of rules, so under any other its first disputed point makes
# nonsense of the rest. In a long log only the lines that lead up to the verdict are judged again.
LONG_LOG = 100
LEAD_UP = 15


def otherwise(played: Playthrough, log: Log, rulebook: Rulebook) -> Iterator[Otherwise]:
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

    alone = [name for name in touched if flipping(name).differences(ours)]
    untold = list(alone)
    for source in rulebook.editions.values():
        flips = [name for name, on in source.switches if settings.get(name, on) != on]
        if touched.keys() & flips and (theirs := flipping(*flips)).differences(ours):
            own = [
                name for name in alone if name in flips and not flipping(name).differences(theirs)
            ]
            untold = [name for name in untold if name not in own]
            causes = own or [name for name in alone if name in flips] or touched.keys() & flips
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


def _entry(
    rulebook: Rulebook, overlay: str | None, rules: Mapping[str, str], ours: Result, theirs: Result
) -> Otherwise:
    """`rules` gives the rule of each switch that makes the difference."""
    switches = {name: rulebook.rules[rule].switches[name] for name, rule in rules.items()}
    reading = next((each.against for each in switches.values() if each.against), None)
    said = [each.no if rulebook.program.switches[n] else each.yes for n, each in switches.items()]
    if overlay is None and any(rulebook.program.switches[name] for name in rules):
        lead = "By the usual rules"
    elif overlay is None:
        lead = "On another reading of the rules"
    else:
        title = rulebook.editions[overlay].title
        lead = title if title.startswith("By ") else f"Under '{title}'"
    return Otherwise(
        overlay=overlay,
        reading=reading,
        switches=tuple(rules),
        rule=next(iter(rules.values())),
        verdict=theirs.verdict,
        line=theirs.line,
        reason=theirs.reason,
        facts={name: now for name, now in theirs.facts.items() if ours.facts.get(name) != now},
        sentence=" ".join([f"{lead} {_outcome(ours, theirs)}.", *map(plain, filter(None, said))]),
    )


def _outcome(ours: Result, theirs: Result) -> str:
    if theirs.differences(ours) != ("verdict",):
        return "this ends differently"
    if ours.verdict == "illegal" and theirs.verdict == "legal":
        return "this is legal"
    if ours.verdict == "illegal" and ours.line and (theirs.line or 0) > ours.line:
        return f"line {ours.line} is legal"
    return {
        "legal": "the claim is true",
        "illegal": f"line {theirs.line} is illegal",
        "false-claim": f"the claim on line {theirs.line} is false",
        "undecided": f"the claim on line {theirs.line} is not settled yet",
        UNREADABLE: "the log does not say enough for a verdict",
    }[theirs.verdict]
