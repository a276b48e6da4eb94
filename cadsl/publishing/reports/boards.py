"""An incident that two versions judge differently, as it ends under each, on two boards."""

from collections import deque

from markupsafe import Markup

from cadsl.comparison.results import Columns, Difference
from cadsl.comparison.topics import handovers
from cadsl.drawing import stage
from cadsl.drawing.layout import layout
from cadsl.drawing.scene import TABLE, Path, Spot, View, around
from cadsl.drawing.svg import to_svg
from cadsl_engine.events import SET
from cadsl_engine.inputs import ROLLS
from cadsl_engine.match import Match
from cadsl_engine.program import Program
from cadsl_engine.state import AT, MATCH

LEAST, MOST = (13, 7), (19, 12)  # cells across and down
NEAR = 7  # cells


def two_boards(incident: Difference, programs: tuple[Program, Program], title: str) -> list[Markup]:
    """Both show the same cells, and mark those where the two ends differ."""
    if incident.before is None or incident.after is None:
        return []
    outcomes = incident.before, incident.after
    start = _standing(programs[0], incident.position)
    states = [each.state for each in incident.headlines or outcomes]
    ends = [_standing(program, state) for program, state in zip(programs, states, strict=True)]
    aimed, focus = _action(incident, _standing(programs[0], incident.position))
    for end, headline in zip(ends, incident.headlines, strict=False):
        if handovers(end.program).intersection(event[0] for event in headline.grounds.events):
            _follow(end, aimed)
    began, places = _places(start), [_places(end) for end in ends]
    apart = [key for key in places[0] | places[1] if places[0].get(key) != places[1].get(key)]
    focus += [each.get(key) for key in apart if key[0] == AT for each in places]
    focus += [spot for key, spot in began.items() if key[0] == MATCH]
    # A marker that is put down far away, for a restart, would only shrink the picture.
    near = [spot for spot in focus if spot]
    for spot in filter(None, (each.get(key) for key in apart for each in places)):
        if any(max(abs(spot[0] - other[0]), abs(spot[1] - other[1])) <= NEAR for other in near):
            focus.append(spot)
    view = _view(programs[0], [s for s in (focus if any(focus) else began.values()) if s])
    boards = []
    for end, now, outcome in zip(ends, places, outcomes, strict=True):
        moves = [(SET, "", 0, (*key, to)) for key, to in now.items() if to != began.get(key, to)]
        paths: list[Path] = [*aimed, *stage.trails(start, moves)]
        marked = [cell for key in apart if (cell := now.get(key))]
        picture = layout(stage.scene(end, view, paths=paths, highlights=marked), legend=False)
        boards.append(Markup(to_svg(picture, f"{title}, under {outcome.rules.label}")))
    return boards


def _action(incident: Difference, match: Match) -> tuple[list[Path], list[Spot | None]]:
    """The paths drawn and the cells named by what was chosen before the two could part."""
    paths: list[Path] = []
    spots: list[Spot | None] = []
    events = deque(incident.events)
    for entry in incident.inputs:
        if entry.word == ROLLS and entry.line > incident.line:
            break
        while events and events[0][2] < entry.line:
            kind, _, _, data = events.popleft()
            if kind == SET and data[0] in match.state.columns:
                match.state.apply(*data)
        paths = stage.declared_paths(match, entry) or paths
        if entry.line == incident.line:
            spots += [
                match.state.columns[AT].get(entry.who or ""),
                *stage.named_cells(match, entry),
            ]
    return paths, [*spots, *(spot for path in paths for spot in path["points"])]


def _follow(match: Match, paths: list[Path]) -> None:
    """Rules need not move a marker that is about to be put back, but a score has to be seen."""
    for marker in stage.markers(match):
        for path in paths:
            if marker["at"] == path["points"][0]:
                match.state.apply(MATCH, marker["name"], path["points"][-1])


def _standing(program: Program, columns: Columns) -> Match:
    match = Match(program)
    for name, column in columns.items():
        for key, value in column.items():
            match.state.apply(name, key, value)
    return match


def _places(match: Match) -> dict[tuple[str, str], Spot | None]:
    """Of every marker and piece, by its column and key in the state."""
    markers = {(MATCH, each["name"]): each["at"] for each in stage.markers(match)}
    return markers | {(AT, piece): at for piece, at in match.state.columns[AT].items()}


def _view(program: Program, spots: list[Spot]) -> View:
    whole = stage.board_view(program)
    if whole["kind"] == TABLE:
        return stage.crop(program, spots)
    return around(whole, spots, 1, LEAST, MOST)
