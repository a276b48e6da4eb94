"""The wording of changed rules and of incidents, and the report of `cadsl diff`."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

from cadsl.comparison.results import Amendment, Compared, Difference, Ending, RuleChange, RulesNamed
from cadsl.comparison.totals import Totals
from cadsl.comparison.views.blocks import Bullet, Paragraph, ReportBlock, Title
from cadsl.language.prose import plain

MAX_NAMED = 6  # rules reached; to list more says nothing

KINDS = {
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
    rules: tuple[RulesNamed, RulesNamed],
    changes: list[RuleChange],
    logs: Iterable[Compared] | None,
    tally: Totals,
    *,
    full: bool,
) -> Iterator[ReportBlock]:
    """`tally` is read once `logs` has run out, so it may be filled as they pass."""
    yield Title(f"From {rules[0].label} to {rules[1].label}", 1)
    if not changes:
        yield Paragraph("No rule differs.")
    for logic, title in ((True, "Changes of logic"), (False, "Changes of wording only")):
        if some := [change for change in changes if change.logic == logic]:
            yield Title(title)
            yield from (rule_entry(change, full=full) for change in some)
    if logs is None:
        return
    yield Title("Incidents")
    for log in logs:
        yield from map(incident_entry, log.incidents)
    lost = tally.kinds["not-comparable"]
    found = tally.kinds.total() - lost
    yield Paragraph(
        f"Of {counted(tally.examined, 'incident')} in {counted(tally.matches, 'log')},"
        f" {found or 'none'} {'are' if found > 1 else 'is'} judged differently."
        + f" {lost:,} could not be compared." * bool(lost)
        + " Each is judged from its recorded position, so no final score is revised." * bool(found)
    )
    yield from remarks(tally)


def rule_entry(change: RuleChange, *, full: bool) -> Bullet:
    details = [reason_for(each) for each in change.amendments]
    details = [each[0].upper() + each[1:] for each in details]
    texts = change.text_before, change.text_after
    old, new = (
        re.split(r"\n\n(?:- )?|\n- ", plain(text)) for text in texts
    )  # paragraphs and items
    come = [f"New text: {text}" for text in new if text and text not in old]
    if full or not come:
        details += [f"Old text: {text}" for text in old if text and text not in new]
    details += come
    if 0 < len(change.reaches) <= MAX_NAMED:
        details.append(f"Also felt in: {', '.join(change.reaches)}.")
    code = [f"- {line}" for line in change.logic_before.splitlines()]
    code += [f"+ {line}" for line in change.logic_after.splitlines()]
    headline = f"{change.rule} ({change.title}): {change.kind}"
    return Bullet(headline, tuple(details), "\n".join(code) if full else "")


def incident_entry(incident: Difference, names: tuple[str, str] | None = None) -> Bullet:
    """`names` stand for the two versions, in a report that has given the reasons already."""
    chance = f" ({percent(incident.chance)} likely to differ)" if 0 < incident.chance < 1 else ""
    headline = f"{incident.file}:{incident.line}: {incident.text}: {KINDS[incident.kind]}{chance}"
    details = [
        f"{names[side] if names else each.title}: {each.text}"
        for side, each in enumerate(incident.headlines)
    ]
    for side, outcome in enumerate((incident.before, incident.after)):
        if outcome is not None and not incident.headlines:
            name = names[side] if names else f"Under {outcome.rules.label}"
            details.append(f"{name}: {told(outcome, incident)}")
    if incident.note and not (incident.headlines and incident.kind == "needs-roll"):
        details.append(incident.note)
    reasons = [reason_for(each) for each in incident.amendments if each.rule == incident.rule]
    if incident.rule:
        why = f", {reasons[-1]}" if reasons and not names else "."
        details.append(f"Because of rule {incident.rule}{why}")
    return Bullet(headline, tuple(details))


def told(outcome: Ending, incident: Difference) -> str:
    """A position, or a log under two revisions, has a summary in place of headlines."""
    if incident.headlines:
        return incident.headlines[outcome is incident.after].text
    if outcome.refusal and incident.kind in ("illegal", "legal"):
        return f"Illegal under {outcome.refusal.rule}. {outcome.refusal.reason}"
    return "Legal." if incident.kind in ("illegal", "legal") else outcome.summary


def percent(chance: Fraction) -> str:
    """Only a certainty is called 100%."""
    return (
        "under 1%"
        if chance < 0.005
        else "over 99%"
        if 0.995 <= chance < 1
        else f"{float(chance):.0%}"
    )


def signed(number: Fraction | float, places: int = 3) -> str:
    """Only no change at all is a bare 0."""
    text = f"{float(number):+,.{places}f}"
    return "0" if not number else text if text.strip("+-0.") else text[1:]


def remarks(tally: Totals) -> Iterator[ReportBlock]:
    yield from map(Bullet, (*release_notes(tally), *tally.remarks))
    if tally.unlisted_remarks:
        yield Bullet(f"And {counted(tally.unlisted_remarks, 'more remark')} on single logs.")


def release_notes(tally: Totals) -> list[str]:
    return [
        f"{counted(count, 'log is', 'logs are')} pinned to the rules of release {release}, and"
        f" {'were' if count > 1 else 'was'} measured on today's revision of the rules."
        for release, count in tally.releases.items()
    ]


def reason_for(amendment: Amendment) -> str:
    date = f" ({amendment.date})" if amendment.date else ""
    source = f"{'undoing' if amendment.undone else 'from'} {amendment.version}{date}"
    return f"{source}: {amendment.reason}" if amendment.reason else f"{source}."
