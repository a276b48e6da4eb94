"""The scene of a few lines of a match: the board at one of them, and all that moves in them."""

from collections.abc import Iterable, Sequence

from cadsl.drawing import stage
from cadsl.drawing.scene import Path, Scene, Spot
from cadsl_engine.events import SET
from cadsl_engine.inputs import Input
from cadsl_engine.match import Match
from cadsl_engine.state import AT, MATCH


class IncidentDrawing:
    """Winds a second match forward through the events of one that has been played."""

    def __init__(self, played: Match) -> None:
        self.events = [event for event in played.events if event[0] == SET]
        self.match = Match(played.program)
        self._applied = 0

    def has_path(self, entry: Input) -> bool:
        return any(entry.word in drawn.words for drawn in self.match.program.drawing)

    def marker_moves(self, first: int, stop: int) -> bool:
        """Whether any marker moves from line `first` until line `stop`."""
        names = {each.name for each in self.match.program.drawing if each.style == "marker"}
        changes = (data for _, _, line, data in self.events if first <= line < stop)
        return any(column == MATCH and key in names for column, key, _ in changes)

    def before(self, line: int) -> Match:
        """The match as this line found it. Ask for lines in rising order."""
        while self._applied < len(self.events) and self.events[self._applied][2] < line:
            self.match.state.apply(*self.events[self._applied][3])
            self._applied += 1
        return self.match

    def close_up(self, entries: Sequence[Input], line: int, illegal: bool) -> Scene:
        """At `line`, one of the entries or just after them; with none, the opening position."""
        focus, paths, named = self.action(entries, line, illegal)
        view = stage.crop(self.match.program, focus, tight=True)
        return stage.scene(self.match, view, paths=paths, highlights=named)

    def scene(
        self,
        entries: Sequence[Input],
        line: int,
        illegal: bool,
        whole: bool,
        rule: str,
        pieces: Iterable[str],
    ) -> Scene:
        """The board at an illegal line, or as something was last sent along a path, or at `line`.

        It holds the `pieces`. In the first two cases it shows the point of the `rule`.
        """
        sent = [entry.line for entry in entries if entry.line <= line and self.has_path(entry)]
        line = sent[-1] if sent and not illegal else line
        match, (focus, paths, named) = self.match, self.action(entries, line, illegal)
        rule = rule if illegal or sent else ""
        focus += filter(None, map(match.state.columns[AT].get, pieces))
        view = None if whole else stage.crop(match.program, focus + stage.must_see(match, rule))
        return stage.scene(match, view, paths=paths, highlights=named, rule=rule)

    def action(
        self, entries: Sequence[Input], line: int, illegal: bool
    ) -> tuple[list[Spot], list[Path], Sequence[Spot]]:
        """Winds on to `line`. Gives the cells to keep in view, the arrows, and the cells named."""
        match, lines = self.match, {entry.line for entry in entries}
        moves = [e for e in self.events if e[2] in lines and not (illegal and e[2] >= line)]
        self.before(entries[0].line if entries else self.events[-1][2] + 1)
        trails = stage.trails(match, moves)
        paths: list[Path] = []
        for entry in (entry for entry in entries if entry.line <= line):
            paths += stage.declared_paths(self.before(entry.line), entry)
        self.before(line)
        named = [cell for e in entries if e.line == line for cell in stage.named_cells(match, e)]
        paths += trails
        at = match.state.columns[AT]
        # What matters most comes first, in case a crop cannot hold it all.
        spots: list[Spot | None] = [at.get(e.who or "") for e in entries if e.line == line]
        spots += [marker["at"] for marker in stage.markers(match)]
        spots += [at.get(entry.who or "") for entry in entries]
        spots += [
            *named,
            *(spot for path in paths if path["points"][1:] for spot in path["points"]),
        ]
        focus = [spot for spot in spots if spot] or [cell for cell in at.values() if cell]
        return focus, paths, named
