"""Makes scenes from a match's state and events, as the rules' `draw` lines say to."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import cycle, pairwise

from cadsl.drawing.geometry import outline
from cadsl.drawing.scene import (
    LINES,
    MARKINGS,
    TABLE,
    Area,
    Badge,
    Bearing,
    Marker,
    Part,
    Path,
    Piece,
    Scene,
    Spot,
    View,
    around,
    cells_in,
    in_view,
)
from cadsl_engine.boards import BOARDS
from cadsl_engine.boards.grid import Grid
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import SET, RawEvent
from cadsl_engine.inputs import Input, Position
from cadsl_engine.match import Match
from cadsl_engine.program import Drawn, Program
from cadsl_engine.state import AT, KIND, MATCH, NAME, SIDE
from cadsl_engine.values import Cell, Value

# Dark blue, orange, and so on: apart in lightness as well as in hue.
SIDE_COLOURS = ("#1546b8", "#ffa526", "#7b2d8e", "#9be0f0")
NEUTRAL_COLOUR = "#c9ced4"

_NOT_AREAS = ("path", "badge", "facing", "arrow", "compass")
FEW = 40  # cells
MAX_ACROSS = 120  # cells in a picture; on a table, the points at which a region is sampled


def laid_out(program: Program, position: Position) -> Match:
    """A position as far as the rules accept it, since one that is half made has to be seen too."""
    match = Match(program)
    with suppress(Refused, RuleFault, Unstated):
        match.set_up(position)
    return match


def board_view(program: Program) -> View:
    return View(kind=program.board.kind, low=program.board.low, high=program.board.high)


def crop(program: Program, spots: Iterable[Spot], *, tight: bool = False) -> View:
    """The board around these spots. A `tight` crop fits in a terminal beside other things."""
    whole = board_view(program)
    if whole["kind"] == TABLE:
        width, height = (whole["high"][axis] - whole["low"][axis] + 1 for axis in (0, 1))
        return around(whole, spots, width // 20, (width // 4 + 1, height // 4 + 1), (width, height))
    if tight:
        return around(whole, spots, 1, (7, 4), (15, 7))
    spots = list(spots)
    first = around(whole, spots, 2, (13, 7), (MAX_ACROSS, MAX_ACROSS))
    # No taller than it is wide, to suit a chat.
    across = max(13, first["high"][1] - first["low"][1] + 4)
    return around(whole, spots, 2, (across, 7), (MAX_ACROSS, MAX_ACROSS))


def point_of(match: Match, rule: str) -> list[list[Spot]]:
    """The cells of each thing that is drawn only in the pictures of this rule."""
    view = board_view(match.program)
    drawn = [d for d in match.program.drawing if rule in d.rules and d.style not in _NOT_AREAS]
    areas = [
        _area(d, _value(match, d) or (), view) if d.run else _region(match, d, view) for d in drawn
    ]
    return [area["cells"] for area in areas if area["cells"]]


def must_see(match: Match, rule: str) -> list[Spot]:
    """Of a rule's point, what is small enough for a close-up to hold."""
    return [cell for cells in point_of(match, rule) if len(cells) <= FEW for cell in cells]


def scene(
    match: Match,
    view: View | None = None,
    *,
    paths: Sequence[Path] = (),
    highlights: Sequence[Spot] = (),
    ground: list[Area] | None = None,
    with_formulas: bool = True,
    rule: str = "",
) -> Scene:
    """The match as it stands. To save time, pass the `ground` of an earlier scene of this view.

    A picture of a `rule` also has what is drawn only for that rule.
    """
    program = match.program
    shown = [
        d
        for d in program.drawing
        if (with_formulas or not d.run) and (not d.rules or rule in d.rules)
    ]
    program = program._replace(drawing=tuple(shown))
    if view is None:
        view = board_view(program)
        view = crop(program, [view["low"], view["high"]])
    formulas = [d for d in program.drawing if d.run and d.style not in _NOT_AREAS]
    regions = [d for d in program.drawing if not d.run and d.style not in ("marker", "side")]
    points = [_region(match, drawn, view) for drawn in regions if drawn.rules]
    regions = [drawn for drawn in regions if not drawn.rules]
    # On a table, a piece with no side is scenery, which has its own `draw` lines.
    sides = match.state.columns[SIDE].items()
    return Scene(
        view=view,
        ground=[_region(match, d, view) for d in regions] if ground is None else ground,
        areas=points + [_area(d, _value(match, d) or (), view) for d in formulas],
        paths=list(paths),
        highlights=list(dict.fromkeys(highlights)),
        pieces=_pieces(match, program, (id for id, side in sides if side or view["kind"] != TABLE)),
        markers=markers(match),
        bearings=_bearings(match, program, view, paths),
    )


def _bearings(match: Match, program: Program, view: View, paths: Sequence[Path]) -> list[Bearing]:
    """A close-up has the compass only if a marker rolls in it, further than a hand-over."""
    marked = {marker["name"] for marker in markers(match)}
    rolls = any(path["of"] in marked and path["points"][2:] for path in paths)
    whole = all(in_view(view, corner) for corner in (program.board.low, program.board.high))
    found = []
    for drawn in program.drawing:
        if drawn.style == "arrow":
            for side, colour in side_colours(program).items():
                own = _bearing(drawn, _value(match, drawn, side))
                name = match.state.columns[NAME][side]
                name = side.capitalize() if name == side else name
                found.append(own | {"side": side, "side_name": name, "colour": colour})
        elif drawn.style == "compass" and (whole or rolls):
            found.append(_bearing(drawn, _value(match, drawn)))
    return found


def way_of(match: Match, side: str) -> int:
    """Which way across the board a side's arrow points: 1 for right, -1 for left, or else 0."""
    for drawn in (each for each in match.program.drawing if each.style == "arrow"):
        arrow = _bearing(drawn, _value(match, drawn, side))
        for x, _ in arrow["ways"][:1]:
            return (x > arrow["start"][0]) - (x < arrow["start"][0])
    return 0


def _bearing(drawn: Drawn, value: Value) -> Bearing:
    start, *ways = [cell for cell in value or () if cell][:17] or [(0, 0)]
    labels = [str(n * drawn.radius if drawn.radius else n + 1) for n in range(len(ways))]
    return Bearing(
        name=_title(drawn),
        side=None,
        side_name="",
        style=drawn.style,
        colour=drawn.colour,
        start=start,
        ways=ways,
        labels=labels,
    )


def markers(match: Match) -> list[Marker]:
    state = match.state.columns[MATCH]
    drawn = (each for each in match.program.drawing if each.style == "marker")
    return [Marker(name=each.name, colour=each.colour, at=state.get(each.name)) for each in drawn]


def named_cells(match: Match, entry: Input) -> list[Cell]:
    """The cells that a line names after its verb, a piece standing for its own."""
    at = match.state.columns[AT]
    for verb in match.program.verbs.values():
        if verb.shape in entry.shapes:
            values = [
                value
                for slot, given in zip(verb.slots, entry.shapes[verb.shape], strict=True)
                if slot.kind in ("cell", "place", "piece")
                for value in (given if slot.many else (given,))
            ]
            cells = [at.get(value) if isinstance(value, str) else value for value in values]
            return [cell for cell in cells if cell is not None]
    return []


def declared_paths(match: Match, entry: Input) -> list[Path]:
    """What the rules draw for a line, legal or not, while `match` stands just before it."""
    paths = []
    actor = entry.who if entry.who in match.state.columns[SIDE] else None
    for drawn in match.program.drawing:
        if entry.word not in drawn.words:
            continue
        target = next(reversed(named_cells(match, entry)), None)
        # An illegal line may well ask for a path that makes no sense.
        with suppress(RuleFault):
            cells = [cell for cell in _value(match, drawn, actor, target) or () if cell]
            if cells and (target or cells[1:]):
                points: list[Spot] = [cells[0], target or cells[-1]]
                name, colour = _title(drawn), drawn.colour
                paths.append(
                    Path(name=name, of=None, colour=colour, points=points, cells=cells[1:])
                )
    return paths


def trails(match: Match, events: Iterable[RawEvent]) -> list[Path]:
    """Where these events take pieces and markers, from where `match` has them before."""
    ways: dict[tuple[str, str], list[Cell | None]] = {}
    colours = {each["name"]: each["colour"] for each in markers(match)}
    for kind, _, _, data in events:
        if kind == SET and (data[0] == AT or (data[0] == MATCH and data[1] in colours)):
            column, key, cell = data
            ways.setdefault((column, key), [match.state.columns[column].get(key)]).append(cell)
    carried = {step for key, way in ways.items() if key[0] == AT for step in pairwise(way)}
    paths = []
    for (column, key), way in ways.items():
        runs: list[list[Spot]] = []
        for start, end in pairwise(way):
            if end is None or (column == MATCH and (start, end) in carried):
                continue
            # A marker that jumps may have been picked up and put down, so it gets no arrow.
            if start is None or (column == MATCH and match.board.distance(start, end) > 1):
                runs.append([end])
            elif runs and runs[-1][-1] == start:
                runs[-1].append(end)
            else:
                runs.append([start, end])
        colour = colours[key] if column == MATCH else _colour(match, key)
        paths += [Path(name="", of=key, colour=colour, points=run, cells=[]) for run in runs]
    return paths


def _title(drawn: Drawn) -> str:
    return drawn.title or drawn.name.replace("-", " ")


def _value(match: Match, drawn: Drawn, *arguments: Value) -> Value:
    """What turns on something that the position left out is not drawn."""
    try:
        return match.call(drawn.run or "", *arguments)
    except Unstated:
        return None
    except RuleFault:
        if drawn.rules:  # a rule's point may make no sense in some position, and is then left out
            return None
        raise


def _area(drawn: Drawn, value: Iterable[Value], view: View) -> Area:
    name, style, items = _title(drawn), drawn.style, [each for each in value if each]
    area = Area(
        name=name, style=style, colour=drawn.colour, cells=[], polygons=[], discs=[], parts=[]
    )
    if style == "polygons":
        area["polygons"] = [list(each) for each in items if len(each) > 2 and all(each)]
    elif style == "discs" and drawn.radius:
        area["discs"] = [(*cell, drawn.radius) for cell in items]
    elif style == "discs":
        distance = BOARDS[view["kind"]].distance
        area["discs"] = [(*each[0], distance(each[0], each[-1])) for each in items if all(each)]
    else:
        # One cell wider, so that it gets no edge where the crop cuts it.
        (left, bottom), (right, top) = view["low"], view["high"]
        wider = view | {"low": (left - 1, bottom - 1), "high": (right + 1, top + 1)}
        area["cells"] = sorted({cell for cell in items if in_view(wider, cell)})
    return area


def _region(match: Match, drawn: Drawn, view: View) -> Area:
    if isinstance(match.board, Grid) and drawn.style in LINES:
        return _area(drawn, (), view) | {"parts": _parts(match, match.board, drawn.name, view)}
    if view["kind"] == TABLE and drawn.style in MARKINGS:
        drawn = drawn._replace(style="outline")  # a table has no cells to rule lines by
    if view["kind"] != TABLE:
        corners, most = [view["low"], view["high"]], (MAX_ACROSS + 2, MAX_ACROSS + 2)
        wider = around(board_view(match.program), corners, 1, (1, 1), most)
        within = [cell for cell in cells_in(wider) if match.in_region(drawn.name, cell)]
        return _area(drawn, within, view)
    (left, bottom), (right, top) = view["low"], view["high"]
    step = max(right - left, top - bottom) // MAX_ACROSS + 1
    inside = [(x, y) for x, y in cells_in(view, step) if match.in_region(drawn.name, (x, y))]
    squares = [[(x, y), (x + step, y), (x + step, y + step), (x, y + step)] for x, y in inside]
    area = _area(drawn, (), view)
    area["polygons"] = [list(loop) for loop in outline(squares)]
    return area


def _parts(match: Match, board: Grid, region: str, view: View) -> list[Part]:
    whole = board_view(match.program)
    near = around(whole, [view["low"], view["high"]], MAX_ACROSS, (1, 1), (MAX_ACROSS + 2,) * 2)
    left = dict.fromkeys(cell for cell in cells_in(near) if match.in_region(region, cell))
    parts = []
    while left:
        cells = [left.popitem()[0]]
        for cell in cells:  # which grows
            for other in board.neighbours(cell):
                if other in left:
                    del left[other]
                    cells.append(other)
        right, upper = (2 * cells[0][n] > whole["low"][n] + whole["high"][n] for n in (0, 1))
        parts.append(Part(cells=[*sorted(cells)], right=right, upper=upper))
    return parts


def side_colours(program: Program) -> dict[str, str]:
    colours = dict(zip(program.roster.sides, cycle(SIDE_COLOURS)))
    return colours | {each.name: each.colour for each in program.drawing if each.style == "side"}


def _colour(match: Match, piece: str) -> str:
    side = match.state.columns[SIDE].get(piece)
    return side_colours(match.program).get(side or "", NEUTRAL_COLOUR)


def _pieces(match: Match, program: Program, pieces: Iterable[str]) -> list[Piece]:
    columns = match.state.columns
    colours, kinds, found = side_colours(program), list(program.roster.kinds), []
    badges, facings = ([d for d in program.drawing if d.style == s] for s in ("badge", "facing"))
    for piece in pieces:
        at, kind, side = columns[AT][piece], columns[KIND][piece], columns[SIDE][piece]
        worn = [drawn for drawn in badges if at and _value(match, drawn, piece)]
        faced = [_value(match, drawn, piece) for drawn in facings if at]
        found.append(
            Piece(
                id=piece,
                name=columns[NAME][piece],
                side=side,
                kind=kind,
                form=kinds.index(kind),
                colour=colours.get(side, NEUTRAL_COLOUR),
                at=at,
                facing=next((cell for cell in faced if cell and cell != at), None),
                badges=[Badge(name=_title(drawn), colour=drawn.colour) for drawn in worn],
            )
        )
    return found
