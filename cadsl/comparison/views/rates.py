"""A report's figures for one match, and how a sentence says them."""

from cadsl.comparison.topics import Topic
from cadsl.comparison.totals import Impact, Totals
from cadsl.comparison.views.diff import counted

LEAST = 0.005  # a match; any less is next to no change


def per_match(impact: Impact) -> dict[str, float]:
    """The expected change in each measure that has one: in a match, or else in all the logs."""
    tally = impact.recorded
    share = tally.played if tally.of_matches else 1
    shifts = tally.expectations.total.shifts.items()
    changes = {measure: float(shift.change / share) for (measure, _), shift in shifts}
    ranked = sorted(changes, key=lambda measure: (impact.topics[measure].rank, measure))
    return {measure: changes[measure] for measure in ranked if changes[measure]}


def rate(topic: Topic, change: float, *, a_match: bool = True) -> str:
    """Such as `one goal fewer every 12 matches`."""
    way = "more" if change > 0 else "fewer"
    if a_match and topic.one and abs(change) < 2 / 3:
        thing = f"more {topic.one}" if change > 0 else f"{topic.one} fewer"
        return f"one {thing} every {round(1 / abs(change)):,} matches"
    return f"{rounded(abs(change))} {way} {topic.many}" + " a match" * a_match


def logs_named(tally: Totals) -> str:
    if not tally.of_matches:
        return counted(tally.matches, "log")
    if tally.by_bots == tally.matches:
        return f"{counted(tally.matches, 'match', 'matches')} played by bots"
    return counted(tally.matches, "recorded match", "recorded matches")


def often(times: float) -> str:
    if times < 2 / 3:
        return f"once every {round(1 / times):,} matches"
    return "once a match" if rounded(times) == "1" else f"{rounded(times)} times a match"


def rounded(size: float) -> str:
    """To two figures, or else whole."""
    return f"{size:,.0f}" if size >= 10 else f"{float(f'{size:.2g}'):.6f}".rstrip("0").rstrip(".")
