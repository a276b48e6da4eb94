"""The wording of changed rules and of incidents, and the report of `cadsl diff`."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from cadsl.comparison.impact import Tally
from cadsl.comparison.results import Amendment, Compared, Incident, Outcome, RuleChange, Rules
from cadsl.comparison.views.blocks import Block, Entry, Heading, Paragraph
from cadsl.language.prose import plain
from cadsl_engine.values import listed

MAX_NAMED = 6  # rules reached, facts, or values of a fact

_KINDS = {
    "different": "a different outcome",
    "illegal": "now illegal",
    "legal": "now legal",
    "may-differ": "may differ",
    "needs-roll": "needs a roll that nobody made",
    "not-comparable": "cannot be compared",
}


def counted(number: int, thing: str, things: str = "") -> str:
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"


def diff_report(
    rules: tuple[Rules, Rules],
    changes: list[RuleChange],
    logs: Iterable[Compared] | None,
    tally: Tally,
    *,
    full: bool,
) -> Iterator[Block]:
    """`tally` is read once `logs` has run out, so it may be filled as they pass."""
    yield Heading(f"From {rules[0].label} to {rules[1].label}", 1)
    if not changes:
        yield Paragraph("No rule differs.")
    for logic, title in ((True, "Changes of logic"), (False, "Changes of wording only")):
        if some := [change for change in changes if change.logic == logic]:
            yield Heading(title)
            yield from (rule_entry(change, full=full) for change in some)
    if logs is None:
        return
    yield Heading("Incidents")
    for log in logs:
        yield from map(incident_entry, log.incidents)
    lost = tally.kinds["not-comparable"]
    found = tally.kinds.total() - lost
    yield Paragraph(
        f"{counted(found, 'incident')} of {tally.examined:,} judged differently, in"
        f" {counted(tally.matches, 'log')}; {lost:,} could not be compared."
        + " Each is judged from its recorded position, so no final score is revised."
        * bool(found)
    )
    yield from remarks(tally)


def rule_entry(change: RuleChange, *, full: bool) -> Entry:
    details = [_reason(each) for each in change.amendments]
    old, new = (plain(text).split("\n\n") for text in (change.text_before, change.text_after))
    if full or change.kind == "added":
        details += [f"Was: {text}" for text in old if text and text not in new]
    details += [f"Now: {text}" for text in new if text and text not in old]
    if change.reaches:
        near = [rule for rule, steps in change.reaches.items() if steps == 1][:MAX_NAMED]
        rest = len(change.reaches) - len(near)
        details.append(f"Reaches: {', '.join(near)}" + f", and {rest} more" * bool(rest) + ".")
    code = [f"- {line}" for line in change.logic_before.splitlines()]
    code += [f"+ {line}" for line in change.logic_after.splitlines()]
    headline = f"{change.rule} ({change.title}): {change.kind}"
    return Entry(headline, tuple(details), "\n".join(code) if full else "")


def incident_entry(incident: Incident) -> Entry:
    chance = f" (differs with chance {incident.chance})" if 0 < incident.chance < 1 else ""
    headline = f"{incident.file}:{incident.line}: {incident.text}: {_KINDS[incident.kind]}{chance}"
    details = [incident.note] if incident.note else []
    for outcome in (incident.before, incident.after):
        if outcome is not None:
            details.append(f"{outcome.rules.label}: {told(outcome, incident)}")
    reasons = [_reason(each) for each in incident.amendments if each.rule == incident.rule]
    if incident.rule:
        details.append(f"Rule {incident.rule}" + (f", {reasons[-1]}" if reasons else "."))
    return Entry(headline, tuple(details))


def told(outcome: Outcome, incident: Incident) -> str:
    if outcome.refusal and incident.kind in ("illegal", "legal"):
        return f"Illegal under {outcome.refusal.rule}. {outcome.refusal.reason}"
    if incident.kind in ("illegal", "legal"):
        return "Legal."
    few = {name: odds for name, odds in outcome.odds.items() if len(odds) <= MAX_NAMED}
    if incident.kind == "needs-roll" and few:
        odds = [f"{name} {_spread(each)}" for name, each in few.items()]
        return f"{'; '.join(odds[:MAX_NAMED])}. For example: {outcome.summary}"
    facts = [f"{name} {value}" for name, value in outcome.facts.items()][:MAX_NAMED]
    lapse = f" Line {outcome.refusal.line} lapses." if outcome.refusal else ""
    return outcome.summary + (f" ({', '.join(facts)})" if facts else "") + lapse


def remarks(tally: Tally) -> Iterator[Block]:
    yield from map(Entry, tally.remarks)
    if tally.unlisted_remarks:
        yield Entry(f"And {counted(tally.unlisted_remarks, 'more remark')} on single logs.")


def _spread(odds: dict[str, Fraction]) -> str:
    return listed([f"{value} ({chance})" for value, chance in odds.items()], "or")


def _reason(amendment: Amendment) -> str:
    date = f" ({amendment.date})" if amendment.date else ""
    source = f"{'without ' * amendment.undone}{amendment.version}{date}"
    return f"{source}: {amendment.reason}" if amendment.reason else f"{source}."
