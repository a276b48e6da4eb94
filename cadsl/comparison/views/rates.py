"""A report's figures for one match, and how a sentence says them."""

import math

from cadsl.comparison.topics import Topic
from cadsl.comparison.totals import Impact, Totals
from cadsl.comparison.views.diff import counted

LEAST = 0.005  # a match; any less is next to no change
SLIGHT = 0.02  # and so is any less than this, beside a change ten times as large


def per_match(impact: Impact) -> dict[str, float]:
    """The expected change in each measure that has one: in a match, or else in all the logs."""
    tally = impact.recorded
    share = tally.played if tally.of_matches else 1
    shifts = tally.expectations.total.shifts.items()
    changes = {measure: float(shift.change / share) for (measure, _), shift in shifts}
    ranked = sorted(changes, key=lambda measure: (impact.topics[measure].rank, measure))
    return {measure: changes[measure] for measure in ranked if changes[measure]}


def notable(impact: Impact) -> dict[str, float]:
    """Those changes that are worth a voter's attention."""
    changes = per_match(impact)
    least = max(LEAST, min(SLIGHT, max(map(abs, changes.values()), default=0) / 10))
    return {measure: change for measure, change in changes.items() if abs(change) >= least}


def rate(topic: Topic, change: float, *, a_match: bool = True) -> str:
    """Such as `one goal fewer every 12 matches`."""
    size, span = _in_matches(abs(change)) if a_match else (rounded(abs(change)), "")
    if size == "1" and topic.one:
        return (f"one more {topic.one}" if change > 0 else f"one {topic.one} fewer") + span
    return f"{size} {'more' if change > 0 else 'fewer'} {topic.many}{span}"


def between(topic: Topic, low: float, high: float) -> str:
    """An interval for one match, as whole numbers for a hundred."""
    least, most = math.floor(round(100 * low, 6)), math.ceil(round(100 * high, 6))
    if least < 0 < most:
        return f"between {-least:,} fewer and {most:,} more {topic.many}"
    least, most = sorted((abs(least), abs(most)))
    return f"between {least:,} and {most:,} {'more' if high > 0 else 'fewer'} {topic.many}"


def logs_named(tally: Totals) -> str:
    if not tally.of_matches:
        return counted(tally.matches, "log")
    if tally.by_bots == tally.matches:
        return f"{counted(tally.matches, 'match', 'matches')} played by bots"
    return counted(tally.matches, "recorded match", "recorded matches")


def often(times: float) -> str:
    size, span = _in_matches(times)
    return {"1": "once", "2": "twice"}.get(size, f"{size} times") + span


def _in_matches(size: float) -> tuple[str, str]:
    """Less than one in a match is told as a whole number in several."""
    if size >= 0.95:
        return rounded(max(size, 1)), " a match"
    every = round(1 / size)
    if size < 0.25 or (every > 1 and abs(every * size - 1) <= 0.1):
        return "1", f" every {every:,} matches"
    return str(round(10 * size)), " every 10 matches"


def rounded(size: float) -> str:
    """To two figures, or else whole."""
    return f"{size:,.0f}" if size >= 10 else f"{float(f'{size:.2g}'):.6f}".rstrip("0").rstrip(".")
