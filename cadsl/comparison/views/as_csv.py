"""Results as one table for a spreadsheet. The first column says what each row is."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from cadsl.comparison.results import Compared, Difference, RuleChange, Shift
from cadsl.comparison.totals import Impact
from cadsl.comparison.views.diff import release_notes, told
from cadsl.comparison.views.proposal import limits
from cadsl.comparison.views.summary import summary, warnings
from cadsl.league.sheet import inert_cell

Row = dict[str, str | int | float | Fraction | None]

_ABOUT = ("row", "rule", "kind", "file", "line", "text", "chance", "before", "after", "reason")
_FIGURES = ("measure", "purpose", "attribute", "rating", "side", "count", "change", "low", "high")


def diff_csv(changes: list[RuleChange], logs: Iterable[Compared]) -> Iterator[str]:
    def rows() -> Iterator[Row]:
        yield from map(_rule, changes)
        for log in logs:
            yield from map(_incident, log.incidents)

    return _lines(_ABOUT, rows())


def proposal_csv(impact: Impact) -> Iterator[str]:
    return _lines((*_ABOUT, *_FIGURES), _proposal(impact))


def variants_csv(impacts: dict[int, Impact]) -> Iterator[str]:
    rows = (row | {"value": value} for value, each in impacts.items() for row in _proposal(each))
    return _lines((*_ABOUT, *_FIGURES, "value"), rows)


def _proposal(impact: Impact) -> Iterator[Row]:
    tally, expectations = impact.recorded, impact.recorded.expectations
    yield from map(_rule, impact.changes)
    counts = {
        "matches": tally.matches,
        "matches played by bots": tally.by_bots,
        "incidents": tally.examined,
        "incidents in play": tally.in_play,
        "flips": tally.flips,
        "possible flips": tally.possible,
        "matches with a flip": tally.matches_flipped,
        "not comparable": tally.kinds["not-comparable"],
    }
    for name, count in counts.items():
        yield {"row": "count", "measure": name, "count": count}
    yield from map(_incident, tally.telling)
    for (measure, _), shift in sorted(expectations.total.shifts.items()):
        yield _shift("expected", measure, expectations.total.opportunities, shift)
    for (purpose, attribute, rating), account in sorted(expectations.by_rating.items()):
        for (measure, whose), shift in sorted(account.shifts.items()):
            roller: Row = {
                "purpose": purpose,
                "attribute": attribute,
                "rating": rating,
                "side": whose,
            }
            yield _shift("by attribute", measure, account.opportunities, shift) | roller
    if simulated := impact.simulated:
        for effect in simulated.effects:
            yield {"row": "played by bots", "count": simulated.pairs, **effect._asdict()}
    for text in (*limits(tally), *release_notes(tally), *tally.remarks):
        yield {"row": "limit", "text": text}
    for text in (*summary(impact), *warnings(impact)):
        yield {"row": "summary", "text": text}
    for example in impact.trial.untrue if impact.trial else ():
        yield {"row": "untrue example", "rule": example.rule, "text": example.title}


def _rule(change: RuleChange) -> Row:
    return {
        "row": "rule",
        "rule": change.rule,
        "kind": change.kind + " in wording" * (not change.logic),
        "text": change.title,
        "before": change.text_before,
        "after": change.text_after,
        "reason": " ".join(each.reason for each in change.amendments),
    }


def _incident(incident: Difference) -> Row:
    reasons = [each.reason for each in incident.amendments if each.rule == incident.rule]
    return {
        "row": "incident",
        "rule": incident.rule,
        "kind": incident.kind,
        "file": incident.file,
        "line": incident.line,
        "text": incident.text,
        "chance": incident.chance or None,
        "before": told(incident.before, incident) if incident.before else None,
        "after": told(incident.after, incident) if incident.after else incident.note,
        "reason": " ".join(reasons),
    }


def _shift(row: str, measure: str, count: int, shift: Shift) -> Row:
    return {
        "row": row,
        "measure": measure,
        "count": count,
        "change": shift.change,
        **shift._asdict(),
    }


def _lines(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    yield ",".join(columns) + "\n"
    for row in rows:
        line = io.StringIO()
        csv.writer(line, lineterminator="\n").writerow(_cell(row.get(name)) for name in columns)
        yield line.getvalue()


def _cell(value: str | int | float | Fraction | None) -> str | int | None:
    if isinstance(value, str):
        return inert_cell(value)
    return f"{float(value):.6f}" if isinstance(value, float | Fraction) else value
