"""Who played for each side, and what became of them."""

from typing import NamedTuple

from cadsl.publishing.reports.moments import Course, Moment
from cadsl.publishing.reports.record import Record, fold
from cadsl_engine.state import AT, KIND, NAME, SIDE


class LineupEntry(NamedTuple):
    id: str
    name: str
    kind: str
    started: bool
    ratings: dict[str, int]
    moments: list[Moment]


def lineups(record: Record, course: Course) -> dict[str, list[LineupEntry]]:
    """Ratings are those of the start, or of the end for a piece that joined on the way."""
    first, last = record.blank(), record.end.state.columns
    fold(first, record.events[0])
    found: dict[str, list[LineupEntry]] = {side: [] for side in record.sides}
    for piece, side in last[SIDE].items():
        if side in found:
            columns = first.state.columns if piece in first.state.columns[SIDE] else last
            carried = record.program.roster.kinds[last[KIND][piece]]
            ratings = {name: columns[name][piece] for name in carried if piece in columns[name]}
            moments = [each for each in course.of("point", "highlight") if piece in each.pieces]
            started = first.state.columns[AT].get(piece) is not None
            name, kind = last[NAME][piece], last[KIND][piece]
            found[side].append(LineupEntry(piece, name, kind, started, ratings, moments))
    return found
