"""The board after every step, as one picture and what changes in it from step to step."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterator
from typing import Any, NamedTuple

from markupsafe import Markup

from cadsl.drawing import stage
from cadsl.drawing.geometry import Frame, Point
from cadsl.drawing.layout import key_to, layout, overlay, piece_group, positions
from cadsl.drawing.scene import Area, Path, Scene, Spot, View, named_sides
from cadsl.drawing.svg import fragment, to_svg
from cadsl.publishing.reports.record import Record, fold
from cadsl_engine.events import Event
from cadsl_engine.inputs import DECLINES, ROLLS
from cadsl_engine.match import Match
from cadsl_engine.rulings import RULING
from cadsl_engine.state import AT


class Film(NamedTuple):
    """`still` shows one step, for print and for readers without scripts.

    `reel` is for replay.js: a list of frames as JSON, deflated, in base 64. Each frame has only
    what changed of `at` and `look` by piece, and of `areas`, `arrows` and `focus`.
    """

    still: Markup
    reel: str
    key: dict[str, Markup]
    scene: Scene


def film(record: Record, still: int) -> Film:
    scenes, foci = zip(*_scenes(record), strict=True)
    shown, frame = scenes[still], Frame(scenes[still]["view"])
    frames = [
        _changes(last, scene, frame) | {"focus": _middle(frame, focus)}
        for last, scene, focus in zip((None, *scenes), scenes, foci, strict=False)
    ]
    key = {name: shapes for scene in scenes for name, shapes in key_to(scene).items()}
    return Film(
        Markup(to_svg(layout(shown, legend=False))),
        b64encode(zlib.compress(json.dumps(frames, separators=(",", ":")).encode())).decode(),
        {name: Markup(fragment(shapes, "key")) for name, shapes in key.items()},
        shown,
    )


def _changes(last: Scene | None, scene: Scene, frame: Frame) -> dict[str, Any]:
    before = {piece["id"]: piece for piece in last["pieces"]} if last else {}
    changed = [piece for piece in scene["pieces"] if piece != before.get(piece["id"])]
    # A marker stands aside for a piece on its cell, so such a piece is placed again too.
    marked = [marker["at"] for marker in scene["markers"]]
    beside = [piece for piece in scene["pieces"] if piece["at"] in marked]
    changes: dict[str, Any] = {
        "at": positions({**scene, "pieces": changed + beside}),
        "look": {},
        "arrows": fragment(overlay({**scene, "areas": [], "bearings": []})),
    }
    for piece in changed:
        old = before.get(piece["id"])
        if piece["facing"] or old is None or piece != {**old, "at": piece["at"]}:
            group = piece_group(piece, frame)
            title = Markup("<title>{}</title>").format(group.title)
            changes["look"][piece["id"]] = f"{title}{fragment(group.shapes)}"
    if last is None or (scene["areas"], scene["bearings"]) != (last["areas"], last["bearings"]):
        changes["areas"] = fragment(overlay({**scene, "paths": [], "highlights": []}), "live")
    return changes


def _middle(frame: Frame, spots: list[Spot]) -> Point | None:
    points = list(map(frame.centre, spots))
    if not points:
        return None
    x, y = ((min(values) + max(values)) // 2 for values in zip(*points, strict=True))
    return x, y


def _scenes(record: Record) -> Iterator[tuple[Scene, list[Spot]]]:
    """Each step's scene, with the cells that a close-up should hold."""
    match, view = record.blank(), _view(record)
    scene: Scene | None = None
    ground: list[Area] | None = None
    aimed: list[Path] = []
    breaches = {breach.line for breach in record.verdict.breaches}
    for step, (line, events) in enumerate(zip(record.lines, record.events, strict=True)):
        entry = record.entries.get(line)
        # The dice for a pass, say, or a breach found after it, are shown with its path.
        lingers = entry is None or entry.word in (ROLLS, DECLINES, RULING) or line in breaches
        lingers = lingers or _not_yet_sent(match, aimed)
        aimed = (stage.declared_paths(match, entry) if entry else []) or aimed * lingers
        shown, restart = _up_to_the_point(record, match, events)
        paths = aimed + (stage.trails(match, shown) if step else [])
        named = stage.named_cells(match, entry)[-1:] if entry else []
        if fold(match, shown) or scene is None:
            scene = named_sides(stage.scene(match, view, ground=ground), record.verdict.names)
            ground = scene["ground"]
        if restart and _not_yet_sent(match, aimed):
            arrived = scene["markers"][0] | {"at": aimed[0]["points"][-1]}
            scene = scene | {"markers": [arrived, *scene["markers"][1:]]}
        actor = match.state.columns[AT].get(entry.who or "") if entry else None
        spots: list[Spot | None] = [spot for path in aimed for spot in path["points"]]
        spots = spots or [actor, *named]
        spots = spots if any(spots) else [each["at"] for each in scene["markers"]]
        yield {**scene, "paths": paths, "highlights": [*named]}, [spot for spot in spots if spot]
        if fold(match, restart):
            scene, aimed = None, []


def _not_yet_sent(match: Match, aimed: list[Path]) -> bool:
    """Whether the first marker still lies where a path begins."""
    return any(path["points"][0] == m["at"] for path in aimed for m in stage.markers(match)[:1])


def _up_to_the_point(
    record: Record, match: Match, events: list[Event]
) -> tuple[list[Event], list[Event]]:
    """A step's events in two, if a point is scored in it: the board is shown before it is reset."""
    points = {name for each in record.declared("point") for name in each.names}
    cut = next((at for at, event in enumerate(events) if event.kind in points), len(events))
    return (events[:cut], events[cut:]) if stage.markers(match) else (events, [])


def _view(record: Record) -> View | None:
    """All of the board for a match; for an incident, the part in which anything happens."""
    if record.whole:
        return None
    match = record.blank()
    fold(match, record.events[0])
    spots: list[Spot | None] = [marker["at"] for marker in stage.markers(match)]
    spots += stage.must_see(match, record.verdict.answer.rule or "")
    for line, events in zip(record.lines[1:], record.events[1:], strict=True):
        if entry := record.entries.get(line):
            spots += [
                match.state.columns[AT].get(entry.who or ""),
                *stage.named_cells(match, entry),
            ]
        # A path of one point is a marker put down anew, as for a restart far away.
        paths = [path["points"] for path in stage.trails(match, events)]
        spots += [spot for points in paths if points[1:] for spot in points]
        fold(match, events)
    everyone = list(match.state.columns[AT].values())
    return stage.crop(record.program, [s for s in (spots if any(spots) else everyone) if s])
