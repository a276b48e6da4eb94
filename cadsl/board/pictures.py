"""The board for the page: drawn once, and then only what stands on it."""

from collections.abc import Sequence

from cadsl.board.replies import Json
from cadsl.drawing import symbols
from cadsl.drawing.geometry import Frame
from cadsl.drawing.layout import layout, overlay, positions
from cadsl.drawing.scene import Marker, Path, Piece, Scene, View
from cadsl.drawing.stage import board_view, crop, laid_out, scene, way_of
from cadsl.drawing.svg import fragment
from cadsl_engine.errors import RuleFault
from cadsl_engine.inputs import Entrant, Position
from cadsl_engine.match import Match
from cadsl_engine.program import Program


def board(program: Program) -> Json:
    """The empty board, and what the page needs to turn cells into points and back."""
    match = laid_out(program, Position(1, {}, (), ()))
    empty = _scene(match, ground=True)
    view, frame = empty["view"], Frame(empty["view"])
    picture = layout(empty, legend=False)
    groups = {group.role: group for group in picture.groups}
    (left, bottom), (right, top) = view["low"], view["high"]
    even = left + left % 2
    x, y = frame.centre((even, bottom))
    return {
        **view,
        "size": (picture.width, picture.height),
        "under": fragment(groups["board"].shapes),
        "over": fragment(groups["rim"].shapes),
        "xs": (frame.centre(view["low"])[0], frame.centre((right, bottom))[0]),
        "ys": (y, frame.centre((even, top))[1]),
        "ways": _ways(match, empty),
        "lift": y - frame.centre((even + 1, bottom))[1],  # of odd columns
        "corners": [(at_x - x, at_y - y) for at_x, at_y in frame.corners((even, bottom))],
    }


def standing(match: Match) -> Json:
    """Each thing is drawn about 0,0, to be put at its `point`."""
    now = _scene(match)
    frame, points = Frame(now["view"]), positions(now)
    things = [
        {"id": each["id"], "cell": each["at"], "point": points[each["id"]]}
        | {"svg": _piece(each, frame), "marker": False}
        for each in now["pieces"]
    ]
    things += [
        {"id": each["name"], "cell": each["at"], "point": points[each["name"]]}
        | {"svg": marker(each), "marker": True}
        for each in now["markers"]
    ]
    placed = [each for each in things if each["point"]]
    return {"areas": fragment(overlay(now), "areas"), "things": placed, "ways": _ways(match, now)}


def _ways(match: Match, now: Scene) -> list[Json]:
    """The sides' arrows that point across the board, for when the page shows only part of it."""
    arrows = [(each, each["side"]) for each in now["bearings"] if each["style"] == "arrow"]
    return [
        {"side": side, "name": arrow["side_name"], "colour": arrow["colour"], "rightwards": way > 0}
        for arrow, side in arrows
        if side and (way := way_of(match, side))
    ]


def specimens(program: Program, kinds: Sequence[tuple[str | None, str]]) -> Scene:
    """A scene with a piece of each of these sides and kinds, whose id is its place in the list."""
    entrants = tuple(Entrant(1, str(at), side, kind, {}) for at, (side, kind) in enumerate(kinds))
    return _scene(laid_out(program, Position(1, {}, entrants, ())))


def token(piece: Piece, label: str) -> str:
    return fragment(symbols.piece({**piece, "id": label}, None))


def marker(shown: Marker) -> str:
    return fragment(symbols.marker(shown["colour"]))


def paths(program: Program, drawn: list[Path]) -> str:
    only = Scene(
        view=_view(program),
        ground=[],
        areas=[],
        paths=drawn,
        highlights=[],
        pieces=[],
        markers=[],
        bearings=[],
    )
    return fragment(overlay(only), "paths")


def _view(program: Program) -> View:
    whole = board_view(program)
    return crop(program, [whole["low"], whole["high"]])


def _scene(match: Match, *, ground: bool = False) -> Scene:
    try:
        return scene(match, ground=None if ground else [])
    except RuleFault:  # a formula may count on a position that is whole
        return scene(match, ground=None if ground else [], with_formulas=False)


def _piece(piece: Piece, frame: Frame) -> str:
    facing = None
    if piece["at"] and piece["facing"]:
        (x, y), (to_x, to_y) = frame.centre(piece["at"]), frame.centre(piece["facing"])
        facing = (to_x - x, to_y - y)
    return fragment(symbols.piece(piece, facing))
