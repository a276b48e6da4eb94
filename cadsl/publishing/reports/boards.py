"""An incident that two versions judge differently, as it ends under each, on two boards."""

from contextlib import suppress

from markupsafe import Markup

from cadsl.comparison.results import Columns, Incident
from cadsl.drawing import stage
from cadsl.drawing.layout import layout
from cadsl.drawing.scene import TABLE, Path, Spot, View, around
from cadsl.drawing.svg import to_svg
from cadsl.faults import InputError
from cadsl.logs.arguments import ArgumentReader
from cadsl.logs.lines import Misread, read_lines
from cadsl.logs.play import PlayReader
from cadsl_engine.events import SET
from cadsl_engine.inputs import Input
from cadsl_engine.match import Match
from cadsl_engine.program import Program
from cadsl_engine.state import AT, MATCH

LEAST, MOST = (13, 7), (19, 12)  # cells across and down


def two_boards(incident: Incident, programs: tuple[Program, Program], title: str) -> list[Markup]:
    """Both show the same cells, and mark those where the two ends differ."""
    if incident.before is None or incident.after is None:
        return []
    outcomes = incident.before, incident.after
    start = _standing(programs[0], incident.position)
    ends = [_standing(p, each.state) for p, each in zip(programs, outcomes, strict=True)]
    began, places = _places(start), [_places(end) for end in ends]
    apart = [key for key in places[0] | places[1] if places[0].get(key) != places[1].get(key)]
    entry = _entry(start, incident.text)
    # Later lines began from a position that we do not have.
    aimed = stage.declared_paths(start, entry) if entry and _opens(incident) else []
    focus = (
        [places[0].get((AT, entry.who or "")), *stage.named_cells(start, entry)] if entry else []
    )
    focus += [spot for path in aimed for spot in path["points"]]
    focus += [each.get(key) for key in apart for each in places]
    focus += [spot for key, spot in began.items() if key[0] == MATCH]
    view = _view(programs[0], [s for s in (focus if any(focus) else began.values()) if s])
    boards = []
    for end, now, outcome in zip(ends, places, outcomes, strict=True):
        moves = [(SET, "", 0, (*key, to)) for key, to in now.items() if to != began.get(key, to)]
        paths: list[Path] = [*aimed, *stage.trails(start, moves)]
        marked = [spot for key in apart if (spot := now.get(key))]
        picture = layout(stage.scene(end, view, paths=paths, highlights=marked), legend=False)
        boards.append(Markup(to_svg(picture, f"{title}, under {outcome.rules.label}")))
    return boards


def _opens(incident: Incident) -> bool:
    return incident.line == incident.lines[0]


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


def _entry(match: Match, text: str) -> Input | None:
    arguments = ArgumentReader(match.program)
    arguments.pieces = dict.fromkeys(match.state.columns[AT])
    with suppress(Misread, InputError):  # it may be a line of the position, or of other rules
        for line in read_lines(text):
            return None if line.key else PlayReader(match.program, arguments).inputs(line)[0]
    return None


def _view(program: Program, spots: list[Spot]) -> View:
    whole = stage.board_view(program)
    if whole["kind"] == TABLE:
        return stage.crop(program, spots)
    return around(whole, spots, 1, LEAST, MOST)
