"""The report of `cadsl propose`."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from cadsl.comparison.impact import Impact, Tally
from cadsl.comparison.ledger import Account, Ledger
from cadsl.comparison.paired import CONFIDENCE, Simulated
from cadsl.comparison.views.blocks import Block, Entry, Heading, Paragraph, Table
from cadsl.comparison.views.differences import counted, incident_entry, remarks, rule_entry
from cadsl_engine.values import listed

MAX_COLUMNS = 3  # of measures, in a table by attribute


def proposal_report(impact: Impact) -> Iterator[Block]:
    yield Heading(f"Proposal: {impact.title}", 1)
    yield from (rule_entry(change, full=False) for change in impact.changes)
    if not any(change.logic for change in impact.changes):
        yield Paragraph("It changes no logic, so it can change no outcome.")
    tally = impact.recorded
    if tally.matches:
        yield from _recorded(tally)
        yield from _chances(tally)
    if impact.simulated is not None:
        yield from _simulated(impact.simulated, impact)
    if tally.matches or tally.skipped:
        yield Heading("Limits")
        yield from map(Entry, limits(tally))
        yield from remarks(tally)


def limits(tally: Tally) -> list[str]:
    found = [
        "Players would have chosen differently under other rules. The figures from the logs keep"
        " their choices as they were.",
        "Each incident is judged from its recorded position. After a changed outcome the rest of a"
        " match is fiction, so no final score is revised.",
        f"{counted(tally.kinds['not-comparable'], 'incident')} could not be compared, and the"
        f" chances of {tally.unreckoned:,} could not be worked out.",
    ]
    if tally.by_bots:
        found.append(f"Bots played {tally.by_bots:,} of the logs, and people play otherwise.")
    if tally.skipped:
        found.append(f"{counted(tally.skipped, 'log')} could not be used.")
    return found


def _recorded(tally: Tally) -> Iterator[Block]:
    bots = "" if not tally.by_bots else f", {tally.by_bots:,} of them played by bots"
    yield Heading(f"In {counted(tally.matches, 'recorded match', 'recorded matches')}{bots}")
    yield Paragraph(
        f"Against {listed(list(tally.baselines))}, the change came into play in"
        f" {counted(tally.in_play, 'incident')} of {tally.examined:,}, in"
        f" {counted(tally.matches_in_play, 'match', 'matches')}. With the same dice,"
        f" {counted(tally.flips, 'outcome flips', 'outcomes flip')}, in"
        f" {counted(tally.matches_flipped, 'match', 'matches')}."
        + f" Of those, {tally.kinds['illegal']:,} would be illegal." * bool(tally.kinds["illegal"])
        + (
            f" Another {tally.possible:,} may flip, on dice that the logs do not settle:"
            f" {float(tally.expected_flips):,.1f} flips are to be expected in all."
        )
        * bool(tally.possible)
    )
    if tally.telling:
        yield Heading("The most telling incidents", 3)
        yield from map(incident_entry, tally.telling)


def _chances(tally: Tally) -> Iterator[Block]:
    ledger = tally.ledger
    if not ledger.total.opportunities:
        return
    yield Heading("The exact chances")
    yield Paragraph(
        f"The chances change at {ledger.moved:,} of"
        f" {counted(ledger.total.opportunities, 'opportunity', 'opportunities')}."
        + " This is what to expect of them all, over every way that the dice could fall."
        * bool(ledger.moved)
    )
    rows = [
        (
            measure,
            f"{float(shift.before):,.3f}",
            f"{float(shift.after):,.3f}",
            _signed(shift.change),
            _signed(shift.change / tally.matches),
        )
        for (measure, _), shift in sorted(ledger.total.shifts.items())
        if shift.change
    ]
    if rows:
        yield Table(("Expected", "now", "proposed", "change", "per match"), rows)
    tables = list(_by_attribute(ledger))
    if tables:
        yield Heading("Who gains", 3)
        yield Paragraph(
            "The change for every 100 opportunities, by the roller's attribute: for his own side,"
            " or against it."
        )
        yield from tables


def _by_attribute(ledger: Ledger) -> Iterator[Table]:
    for (purpose, attribute), group in groupby(sorted(ledger.by_rating), key=lambda key: key[:2]):
        accounts = {key[2]: ledger.by_rating[key] for key in group}
        if not (columns := _most_moved(list(accounts.values()))):
            continue
        rows = [
            (
                str(rating),
                f"{account.opportunities:,}",
                *(_per_hundred(account, column) for column in columns),
            )
            for rating, account in accounts.items()
        ]
        yield Table((f"{purpose}: {attribute}", "rolls", *map(" ".join, columns)), rows)


def _most_moved(accounts: list[Account]) -> list[tuple[str, str]]:
    moved: dict[tuple[str, str], Fraction] = {}
    for account in accounts:
        for key, shift in account.shifts.items():
            moved[key] = moved.get(key, 0) + abs(shift.change)
    ranked = sorted((key for key in moved if moved[key]), key=lambda key: (-moved[key], key))
    # One side's gain of a measure is often just the other's loss of it.
    first = {measure: (measure, whose) for measure, whose in reversed(ranked)}
    return [key for key in ranked if key in first.values()][:MAX_COLUMNS]


def _per_hundred(account: Account, key: tuple[str, str]) -> str:
    change = account.shifts[key].change if key in account.shifts else Fraction(0)
    return _signed(100 * change / account.opportunities, 1)


def _simulated(simulated: Simulated, impact: Impact) -> Iterator[Block]:
    yield Heading("Whole matches, played by bots")
    yield Paragraph(
        f"{counted(simulated.pairs, 'pair')} of matches under {impact.before.label} and"
        f" {impact.after.label}, each pair from one seed, starting at {simulated.first_seed}."
        " Bots do not adapt to a rule as people would."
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
        yield Table(("Per match", "now", "proposed", "change", interval, "clear of 0"), rows)
        yield Paragraph("By luck alone, about one interval in twenty is clear of 0.")


def _signed(number: Fraction | float, places: int = 3) -> str:
    return f"{float(number):+,.{places}f}" if number else "0"
