"""The report of `cadsl propose`."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import PurePath

from cadsl.comparison.bot_matches import Simulated
from cadsl.comparison.gainers import VISIBLE, by_roll, per_roll
from cadsl.comparison.intervals import CONFIDENCE, FEW
from cadsl.comparison.results import FOR, Difference, Expectations, ShiftSums
from cadsl.comparison.topics import Topics
from cadsl.comparison.totals import Impact, Totals
from cadsl.comparison.trial import Vetting
from cadsl.comparison.views.blocks import Bullet, NumberTable, Paragraph, ReportBlock, Title
from cadsl.comparison.views.diff import counted, incident_entry, remarks, rule_entry, signed
from cadsl.comparison.views.rates import logs_named
from cadsl.comparison.views.summary import summary, warnings
from cadsl_engine.values import listed

MAX_MEASURES = 3  # in a table by attribute
MAX_RATINGS = 6

_STOPPED = {
    "width": " Play stopped once the interval was as narrow as asked.",
    "time": " Play stopped when the time was up.",
    "crash": " Play stopped when a rule failed.",
}


def proposal_report(impact: Impact) -> Iterator[ReportBlock]:
    yield Title(f"Proposal: {impact.title}", 1)
    yield Paragraph(" ".join(summary(impact)))
    yield from map(Paragraph, warnings(impact))
    yield from [Title("The change")] * bool(impact.changes)
    yield from (rule_entry(change, full=False) for change in impact.changes)
    if telling := telling_incidents(impact):
        yield Title("The most telling incidents")
        yield from (incident_entry(each, ("Now", "Proposed")) for each in telling)
    for part in report_parts(impact):
        yield from part
    yield from remarks(impact.recorded)


def telling_incidents(impact: Impact) -> list[Difference]:
    """That a recorded move would be illegal tells nothing, since another would have been made."""
    telling = impact.recorded.telling or impact.best_measured.recorded.telling
    return [e for e in telling if not impact.changes_choices or e.kind not in ("illegal", "legal")]


def report_parts(impact: Impact) -> list[list[ReportBlock]]:
    """The figures behind the summary. Each part begins with its title."""
    tally = impact.recorded
    recorded = [_recorded_blocks(impact)] if tally.matches else []
    recorded += [_recorded_blocks(impact.best_measured)] if impact.stand_in else []
    recorded += [] if impact.changes_choices else [_chance_blocks(impact.best_measured)]
    played = [_simulated_blocks(impact.simulated, impact)] if impact.simulated else []
    parts = [*played, *recorded] if impact.led_by_bots else [*recorded, *played]
    parts += [_trial_blocks(impact.trial)] if impact.trial else []
    tally = tally if tally.matches or tally.skipped else impact.best_measured.recorded
    if tally.matches or tally.skipped:
        parts.append(iter([Title("Limits"), *map(Bullet, limits(tally))]))
    return [blocks for part in parts if (blocks := list(part))]


def _trial_blocks(trial: Vetting) -> Iterator[ReportBlock]:
    yield Title("Before the vote")
    if trouble := trial.trouble:
        file, line, _ = trouble.place
        saved = f" The log is in {trouble.saved}." * bool(trouble.saved)
        yield Paragraph(f"{PurePath(file).name}, line {line}: {trouble.cause}{saved}")
    elif trial.unplayed:
        yield Paragraph(f"Bots could not play it. {trial.unplayed}")
    elif trial.matches:
        played = counted(trial.matches, "match", "matches")
        yield Paragraph(f"Bots played {played} with it, and found no fault in it.")
    untrue = f"{len(trial.untrue):,}" if trial.untrue else "none"
    if trial.examples:
        yield Paragraph(f"It makes {untrue} of the rulebook's {trial.examples:,} examples untrue.")
    for each in trial.untrue:
        yield Bullet(f"{each.rule_title} ({each.rule}): “{each.title}”")


def limits(tally: Totals) -> list[str]:
    found = [
        "Players would have chosen differently under other rules. The figures from the logs keep"
        " their choices as they were.",
        "Each incident is judged from its recorded position. After a changed outcome the rest of a"
        " match is fiction, so no final score is revised.",
    ]
    if lost := tally.kinds["not-comparable"]:
        found.append(f"{counted(lost, 'incident')} could not be compared.")
        found += [f"{each.file}:{each.line}: {each.note}" for each in tally.lost]
    elif not tally.unreckoned:
        found.append("Every incident could be compared.")
    if tally.unreckoned:
        found.append(
            f"The exact chances leave out {counted(tally.unreckoned, 'incident')}, for which they"
            " could not be worked out under both versions."
        )
    if tally.by_bots:
        found.append(f"Bots played {_share(tally)} of the matches, and people play otherwise.")
    if tally.skipped:
        found.append(f"{counted(tally.skipped, 'log')} could not be used.")
    return found


def _most_moved(accounts: list[ShiftSums]) -> list[tuple[str, str]]:
    """The measures to show for one attribute, each for the roller's side or against it."""
    moved: dict[tuple[str, str], Fraction] = {}
    for account in accounts:
        for key, shift in account.shifts.items():
            # One side's gain is often just the other's loss, and then its own is the plainer.
            moved[key] = moved.get(key, 0) + abs(shift.change) * (2 if key[1] == FOR else 1)
    ranked = sorted((key for key in moved if moved[key]), key=lambda key: (-moved[key], key))
    first = {measure: (measure, whose) for measure, whose in reversed(ranked)}
    return [key for key in ranked if key in first.values()][:MAX_MEASURES]


def _share(tally: Totals) -> str:
    return "all" if tally.by_bots == tally.matches else f"{tally.by_bots:,}"


def _recorded_blocks(impact: Impact) -> Iterator[ReportBlock]:
    tally = impact.recorded
    bots = f" ({tally.by_bots:,} played by bots)" * (0 < tally.by_bots < tally.matches)
    yield Title(f"In {logs_named(tally)}{bots}")
    if tally is impact.stand_in:
        yield Paragraph("They stand in for whole recorded matches, and people play otherwise.")
    against = f"Compared with {listed(list(tally.baselines))}"
    if impact.changes_choices:
        yield Paragraph(
            "These were played with other choices open, so they cannot measure the change."
        )
    elif not tally.in_play:
        yield Paragraph(f"{against}, the change never came into play.")
    else:
        yield Paragraph(
            f"{against}, the change came into play in {tally.in_play:,} of"
            f" {counted(tally.examined, 'incident')}, in"
            f" {_logs(tally, tally.matches_in_play)}. {_flips(tally)}"
        )


def _logs(tally: Totals, count: int) -> str:
    return counted(count, "match", "matches") if tally.of_matches else counted(count, "log")


def _flips(tally: Totals) -> str:
    told = "With the same choices and dice, no outcome is sure to flip."
    if tally.flips:
        flips = counted(tally.flips, "outcome flips", "outcomes flip")
        matches = _logs(tally, tally.matches_flipped)
        told = f"With the same choices and dice, {flips}, in {matches}."
    if illegal := tally.kinds["illegal"]:
        told += f" In {illegal:,} of those, what was played would be illegal."
    if tally.possible:
        told += (
            f" {tally.possible:,}{' more' * bool(tally.flips)} may flip, on dice that the logs do"
            f" not give: expect {float(tally.expected_flips):,.1f} flips in all."
        )
    return told


def _chance_blocks(impact: Impact) -> Iterator[ReportBlock]:
    tally, expectations = impact.recorded, impact.recorded.expectations
    if not expectations.moved:
        return
    yield Title("The exact chances")
    opportunities = counted(expectations.total.opportunities, "opportunity", "opportunities")
    yield Paragraph(
        f"The chances change at {expectations.moved:,} of {opportunities} to use the rule. Over"
        " every way that the dice could have fallen, this is what those opportunities add up to."
    )
    rows = [
        (
            impact.topics[measure].title,
            f"{float(shift.before):,.3f}",
            f"{float(shift.after):,.3f}",
            signed(shift.change),
            signed(shift.change / (tally.played or 1)),
        )
        for (measure, _), shift in sorted(expectations.total.shifts.items())
        if shift.change or measure in impact.outline.statistics
    ]
    if rows:
        each = "per match" if tally.of_matches else "per log"
        yield NumberTable(("Expected", "now", "proposed", "change", each), rows)
    else:
        yield Paragraph("What one side gains the other loses, so no total changes.")
    if tables := list(_by_attribute(expectations, impact.topics)):
        yield Title("Who gains", 3)
        yield Paragraph(
            "The change in every 100 rolls, by the rating of whoever rolls. Each roll answers only"
            " for its own change, given that it is reached, and one incident may have several. Each"
            " row is for the roller's own side or for the other."
        )
        yield from tables


def _by_attribute(expectations: Expectations, topics: Topics) -> Iterator[NumberTable]:
    for (purpose, attribute), ratings in by_roll(expectations).items():
        accounts = _banded(ratings)
        rows = []
        for key in _most_moved(list(accounts.values())):
            changes = [100 * per_roll(account, key) for account in accounts.values()]
            if max(map(abs, changes)) >= 100 * VISIBLE:
                name = f"{topics[key[0]].title} ({'own' if key[1] == FOR else 'other'})"
                rows.append((name, *(signed(change, 1) for change in changes)))
        if rows:
            counts = (f"{account.opportunities:,}" for account in accounts.values())
            head = f"{purpose[0].upper()}{purpose[1:]}, by {attribute}", *accounts
            yield NumberTable(head, [*rows, ("Rolls", *counts)])


def _banded(accounts: dict[int, ShiftSums]) -> dict[str, ShiftSums]:
    """Ratings that are too many for one table go in bands of equal width."""
    if len(accounts) <= MAX_RATINGS:
        return {str(rating): account for rating, account in accounts.items()}
    lowest, highest = min(accounts), max(accounts)
    width = (highest - lowest) // MAX_RATINGS + 1
    bands: dict[str, ShiftSums] = {}
    for rating, account in accounts.items():
        first = rating - (rating - lowest) % width
        last = min(first + width - 1, highest)
        bands.setdefault(f"{first}-{last}" if last > first else str(first), ShiftSums()).merge(
            account
        )
    return bands


def _simulated_blocks(simulated: Simulated, impact: Impact) -> Iterator[ReportBlock]:
    yield Title("Whole matches, played by bots")
    names = sorted(each.team for each in simulated.leads)
    yield Paragraph(
        f"{counted(simulated.pairs, 'pair')} of matches under {impact.before.label} and"
        f" {impact.after.label}, each pair from one seed, starting at {simulated.first_seed}."
        " These are bots' matches, and bots do not adapt to a rule as people would."
        + f" {counted(simulated.unfinished, 'more pair')} did not finish, and had no part in this."
        * bool(simulated.unfinished)
        + (f" The teams were {listed(names)}." if names else "")
        + _STOPPED.get(simulated.stopped, "")
    )
    for word in impact.outline.new_actions:
        yield Paragraph(f"Bots played “{word}” {counted(simulated.actions[word], 'time')} in all.")
    rows: list[tuple[str, ...]] = [
        (
            impact.topics[effect.measure].title,
            f"{effect.before:,.2f}",
            f"{effect.after:,.2f}",
            signed(effect.change, 2),
            "unknown"
            if effect.low is None or effect.high is None
            else f"{signed(effect.low, 2)} to {signed(effect.high, 2)}",
            "too few" if simulated.pairs < FEW else "yes" if effect.clear else "no",
        )
        for effect in simulated.effects
    ]
    if rows:
        interval = f"{CONFIDENCE:.0%} interval"
        yield NumberTable(("Per match", "now", "proposed", "change", interval, "beyond luck"), rows)
        yield Paragraph(
            f"From {FEW} pairs on, a change is beyond luck if its interval leaves out 0, though one"
            " row in twenty will do that by chance. Four times the matches make an interval half as"
            " wide."
            + " The intervals are widened so as to hold whenever play stops."
            * simulated.open_ended
        )
    if teams := [each for each in simulated.leads if each.margin]:
        rows = [(e.team, signed(e.change, 2), f"{e.margin:,.2f}") for e in teams]
        lead = f"{impact.topics[impact.topics.weightiest].title} for, less against"
        yield NumberTable((lead, "change per match", "give or take"), rows)
    shares = [each.narrowed for each in simulated.effects if each.narrowed is not None]
    if shares and simulated.pairs >= FEW:
        yield Paragraph(
            "Exact chances stand in for the dice as far as that helps, which leaves the intervals"
            f" {min(shares):.0%} to {max(shares):.0%} as wide as they would be."
        )
