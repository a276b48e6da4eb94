"""The report of `cadsl propose`."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from cadsl.comparison.bot_matches import CONFIDENCE, Simulated
from cadsl.comparison.results import FOR, Expectations, ShiftSums
from cadsl.comparison.totals import Impact, Totals
from cadsl.comparison.views.blocks import Bullet, NumberTable, Paragraph, ReportBlock, Title
from cadsl.comparison.views.diff import counted, incident_entry, remarks, rule_entry
from cadsl_engine.values import listed

MAX_MEASURES = 3  # in a table by attribute
MAX_RATINGS = 6
VISIBLE = Fraction(1, 20)  # the least change that one decimal place shows


def proposal_report(impact: Impact) -> Iterator[ReportBlock]:
    yield Title(f"Proposal: {impact.title}", 1)
    yield from (rule_entry(change, full=False) for change in impact.changes)
    if not any(change.logic for change in impact.changes):
        yield Paragraph("It changes no logic, so it can change no outcome.")
    tally = impact.recorded
    if tally.matches:
        yield from recorded_blocks(tally)
        yield from chance_blocks(tally)
    if impact.simulated is not None:
        yield from simulated_blocks(impact.simulated, impact)
    if tally.matches or tally.skipped:
        yield Title("Limits")
        yield from map(Bullet, limits(tally))
        yield from remarks(tally)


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
    else:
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


def recorded_blocks(tally: Totals) -> Iterator[ReportBlock]:
    bots = f" ({_share(tally)} played by bots)" * bool(tally.by_bots)
    yield Title(f"In {counted(tally.matches, 'recorded match', 'recorded matches')}{bots}")
    against = f"Compared with {listed(list(tally.baselines))}"
    if not tally.in_play:
        yield Paragraph(f"{against}, the change never came into play.")
        return
    yield Paragraph(
        f"{against}, the change came into play in {tally.in_play:,} of"
        f" {counted(tally.examined, 'incident')}, in"
        f" {counted(tally.matches_in_play, 'match', 'matches')}. {_flips(tally)}"
    )
    if tally.telling:
        yield Title("The most telling incidents", 3)
        yield from (incident_entry(each, ("Now", "Proposed")) for each in tally.telling)


def _flips(tally: Totals) -> str:
    told = "With the same choices and dice, no outcome is sure to flip."
    if tally.flips:
        flips = counted(tally.flips, "outcome flips", "outcomes flip")
        matches = counted(tally.matches_flipped, "match", "matches")
        told = f"With the same choices and dice, {flips}, in {matches}."
    if illegal := tally.kinds["illegal"]:
        told += f" In {illegal:,} of those, what was played would be illegal."
    if tally.possible:
        told += (
            f" {tally.possible:,}{' more' * bool(tally.flips)} may flip, on dice that the logs do"
            f" not give: expect {float(tally.expected_flips):,.1f} flips in all."
        )
    return told


def chance_blocks(tally: Totals) -> Iterator[ReportBlock]:
    expectations = tally.expectations
    if not expectations.total.opportunities:
        return
    yield Title("The exact chances")
    opportunities = counted(expectations.total.opportunities, "opportunity", "opportunities")
    if not expectations.moved:
        yield Paragraph(f"No statistic's chances change at any of the {opportunities}.")
        return
    yield Paragraph(
        f"The chances change at {expectations.moved:,} of {opportunities} to use the rule. Over"
        " every way that the dice could have fallen, this is what those opportunities add up to."
    )
    rows = [
        (
            measure,
            f"{float(shift.before):,.3f}",
            f"{float(shift.after):,.3f}",
            _signed(shift.change),
            _signed(shift.change / tally.matches),
        )
        for (measure, _), shift in sorted(expectations.total.shifts.items())
        if shift.change
    ]
    if rows:
        yield NumberTable(("Expected", "now", "proposed", "change", "per match"), rows)
    else:
        yield Paragraph("What one side gains the other loses, so no total changes.")
    if tables := list(_by_attribute(expectations)):
        yield Title("Who gains", 3)
        yield Paragraph(
            "The change in every 100 opportunities, by the rating of whoever rolls. Each row is"
            " for the roller's own side or for the other."
        )
        yield from tables


def _by_attribute(expectations: Expectations) -> Iterator[NumberTable]:
    for (purpose, attribute), group in groupby(
        sorted(expectations.by_rating), key=lambda key: key[:2]
    ):
        accounts = _banded({key[2]: expectations.by_rating[key] for key in group})
        rows = []
        for key in _most_moved(list(accounts.values())):
            changes = [_per_hundred(account, key) for account in accounts.values()]
            if max(map(abs, changes)) >= VISIBLE:
                name = f"{key[0]} ({'own' if key[1] == FOR else 'other'})"
                rows.append((name, *(_signed(change, 1) for change in changes)))
        if rows:
            counts = (f"{account.opportunities:,}" for account in accounts.values())
            head = f"{purpose[0].upper()}{purpose[1:]}, by {attribute}", *accounts
            yield NumberTable(head, [*rows, ("Opportunities", *counts)])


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


def _per_hundred(account: ShiftSums, key: tuple[str, str]) -> Fraction:
    change = account.shifts[key].change if key in account.shifts else Fraction(0)
    return 100 * change / account.opportunities


def simulated_blocks(simulated: Simulated, impact: Impact) -> Iterator[ReportBlock]:
    yield Title("Whole matches, played by bots")
    yield Paragraph(
        f"{counted(simulated.pairs, 'pair')} of matches under {impact.before.label} and"
        f" {impact.after.label}, each pair from one seed, starting at {simulated.first_seed}."
        " These are bots' matches, and bots do not adapt to a rule as people would."
        + f" {counted(simulated.unfinished, 'more pair')} did not finish, and had no part in this."
        * bool(simulated.unfinished)
    )
    rows = [
        (
            effect.measure,
            f"{effect.before:,.2f}",
            f"{effect.after:,.2f}",
            _signed(effect.change, 2),
            "unknown"
            if effect.low is None or effect.high is None
            else f"{_signed(effect.low, 2)} to {_signed(effect.high, 2)}",
            "yes" if effect.clear else "no",
        )
        for effect in simulated.effects
    ]
    if rows:
        interval = f"{CONFIDENCE:.0%} interval"
        yield NumberTable(("Per match", "now", "proposed", "change", interval, "beyond luck"), rows)
        yield Paragraph(
            "A change is beyond luck if its interval leaves out 0, though one row in twenty will"
            " do that by chance. Four times the matches make an interval half as wide."
        )


def _signed(number: Fraction | float, places: int = 3) -> str:
    """Only no change at all is a bare 0."""
    text = f"{float(number):+,.{places}f}"
    return "0" if not number else text if text.strip("+-0.") else text[1:]
