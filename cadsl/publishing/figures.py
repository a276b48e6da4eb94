"""The pictures of a rulebook: its examples as the engine plays them, and an empty board."""

import hashlib
import json
from typing import NamedTuple

from cadsl.checking.aids import LessonPicture, read_block
from cadsl.checking.check import example_faults
from cadsl.checking.trials import switched
from cadsl.drawing import layout, stage
from cadsl.drawing.incident import IncidentDrawing
from cadsl.drawing.paper import for_paper
from cadsl.drawing.scene import TABLE, Area, Scene, Spot, View, around
from cadsl.drawing.shapes import Picture
from cadsl.drawing.svg import to_svg
from cadsl.faults import InputError
from cadsl.judging import narration
from cadsl.judging.replay import Replayed, play_through, reporting
from cadsl.language.rulebook import Example, Rule, Rulebook
from cadsl.logs.play import Claim
from cadsl.logs.reader import Log, read_log
from cadsl_engine.inputs import DECLINES, ROLLS, Input, Position
from cadsl_engine.match import Match
from cadsl_engine.state import AT


class Image(NamedTuple):
    """It is named after its content, so versions that draw the same picture share one file."""

    path: str
    width: int
    height: int


class ExampleLine(NamedTuple):
    """A line of an example. `kind` is played, illegal, unreached or claim."""

    text: str
    kind: str
    told: tuple[str, ...] = ()
    entry: object = None


class Figure(NamedTuple):
    """`refused_by` is the rule under which its illegal line is illegal, if it has one."""

    title: str
    position: tuple[str, ...]
    steps: tuple[ExampleLine, ...]
    refused_by: str | None
    image: Image
    liveliness: int  # how much its picture shows
    log: str = ""  # the whole of it, as its rule file has it

    @property
    def is_pictured(self) -> bool:
        """An example about the clock, say, has nothing to show but a lone piece."""
        return self.liveliness > 1 or not self.steps


class Studio:
    """`files` gathers the pictures that it has drawn."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._images: dict[str, Image] = {}

    def figure(self, rulebook: Rulebook, rule: Rule, example: Example, empty: Scene) -> Figure:
        """Raises `InputError` if the example does not hold: a rulebook must not teach it."""
        lines = read_block(example.log, example.place)
        rulebook = switched(rulebook, lines)
        log = read_log(lines, example.place.file, rulebook.program)
        replayed = play_through(log, rulebook)
        if faults := example_faults(rulebook, rule, example, log, replayed):
            raise InputError(faults)
        with reporting(log, rulebook):
            scene = _scene(log, replayed, empty["ground"], rule.id)
            return self._figure(example.title, log, replayed, scene)._replace(log=example.log)

    def moment(self, rulebook: Rulebook, moment: LessonPicture, empty: Scene) -> Figure:
        """Only its own lines are drawn and told. With no play in it, it shows the whole board."""
        title, text, place, _ = moment.example
        log = read_log(read_block(text, place), place.file, rulebook.program)
        replayed = play_through(log, rulebook)
        own = log._replace(
            entries=tuple(entry for entry in log.entries if entry.line >= moment.since),
            lines={number: line for number, line in log.lines.items() if number >= moment.since},
        )
        with reporting(log, rulebook):
            if own.entries:
                scene = _scene(own, replayed, empty["ground"], "", everyone=False)
            else:
                scene = stage.scene(replayed.play.match, ground=empty["ground"])
            return self._figure(title, own, replayed, scene)._replace(log=text)

    def _figure(self, title: str, log: Log, replayed: Replayed, scene: Scene) -> Figure:
        key = json.dumps(scene)
        if key not in self._images:
            self._images[key] = self._keep(layout.layout(scene))
        played = {entry.line for entry in log.entries}
        position = tuple(line.bare for number, line in log.lines.items() if number not in played)
        finding = replayed.finding
        refused_by = finding.rule if finding else None
        shown = sum(bool(piece["at"]) for piece in scene["pieces"])
        shown += len(scene["paths"]) + len(scene["highlights"])
        return Figure(title, position, _steps(log, replayed), refused_by, self._images[key], shown)

    def illustration(self, rulebook: Rulebook, rule: str, empty: Scene) -> Image | None:
        """For a rule with no example: what is drawn for it alone, on an empty board."""
        program = rulebook.program
        if not any(rule in drawn.rules for drawn in program.drawing):
            return None
        match = stage.laid_out(program, Position(1, {}, (), ()))
        cells = [cell for area in stage.point_of(match, rule) for cell in area]
        if not cells:
            return None
        view = _close_up(stage.board_view(program), cells)
        return self._keep(
            layout.layout(stage.scene(match, view, ground=empty["ground"], rule=rule))
        )

    def board(self, empty: Scene) -> Image:
        return self._keep(for_paper(empty))

    def _keep(self, picture: Picture) -> Image:
        content = to_svg(picture).encode()
        path = f"pictures/{hashlib.sha256(content).hexdigest()[:16]}.svg"
        self.files[path] = content
        return Image(path, picture.width, picture.height)


def empty_board(rulebook: Rulebook) -> Scene:
    """Its regions are the same in every example, and cost more than all else in a picture."""
    fixed = [d for d in rulebook.program.drawing if not d.run or d.style == "compass"]
    return stage.scene(Match(rulebook.program._replace(drawing=tuple(fixed))))


def _scene(
    log: Log, replayed: Replayed, ground: list[Area], rule: str, everyone: bool = True
) -> Scene:
    """The board at the illegal line or the last choice, with arrows for all that moves."""
    finding, program = replayed.finding, replayed.play.match.program
    entries = [entry for entry in log.entries if isinstance(entry, Input)]
    entries = [entry for entry in entries if not finding or entry.line <= finding.line]
    incident = IncidentDrawing(replayed.play.match)
    choices = [
        e
        for e in entries
        if e.word not in (ROLLS, DECLINES) and e.who not in program.roster.officials
    ]
    sent = [entry for entry in choices if incident.has_path(entry)]
    last = (sent or choices or entries)[-1].line if entries else max(log.lines)
    focus, paths, named = incident.action(entries, finding.line if finding else last, bool(finding))
    focus += [cell for cell in incident.match.state.columns[AT].values() if cell and everyone]
    focus += stage.must_see(incident.match, rule)
    view = _close_up(stage.board_view(program), focus)
    # One cell wider, so that a region gets no edge where the crop cuts it.
    (left, bottom), (right, top) = view["low"], view["high"]
    cropped = [area.copy() for area in ground]
    for area in cropped:
        area["cells"] = [
            c
            for c in area["cells"]
            if left - 1 <= c[0] <= right + 1 and bottom - 1 <= c[1] <= top + 1
        ]
    return stage.scene(
        incident.match, view, paths=paths, highlights=named, ground=cropped, rule=rule
    )


def _close_up(whole: View, focus: list[Spot]) -> View:
    """Closer than a verdict's picture, as it stands among the text."""
    if whole["kind"] != TABLE:
        return around(whole, focus, 1, (9, 5), (stage.MAX_ACROSS,) * 2)
    width, height = (whole["high"][axis] - whole["low"][axis] + 1 for axis in (0, 1))
    return around(whole, focus, width // 25, (width // 4 + 1, height // 8 + 1), (width, height))


def _steps(log: Log, replayed: Replayed) -> tuple[ExampleLine, ...]:
    finding, entries = replayed.finding, {entry.line: entry for entry in log.entries}
    steps = []
    for line, text, told, *_ in narration.story(replayed.play.match, log, entries):
        if finding and line >= finding.line:
            first = line == finding.line
            steps.append(
                ExampleLine(text, "illegal", (finding.reason,), entries[line])
                if first
                else ExampleLine(text, "unreached")
            )
        else:
            kind = "claim" if isinstance(entries[line], Claim) else "played"
            steps.append(ExampleLine(text, kind, told, entries[line]))
    return tuple(steps)
