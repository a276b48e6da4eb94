"""A match as its inputs: add some, have one refused, or look at where play stands."""

from collections.abc import Iterable

from cadsl_engine.answers import Opening
from cadsl_engine.errors import Refused
from cadsl_engine.inputs import Input, Position
from cadsl_engine.log_source import Bookmark, LogSource
from cadsl_engine.match import Match
from cadsl_engine.program import Program
from cadsl_engine.questions import Waiting


class Play:
    """A checkpoint and the inputs since.

    `match` stands where the inputs leave it once every open option is declined. That last stretch
    is provisional: more inputs, like a refusal, re-run it from the checkpoint.
    """

    def __init__(self, program: Program, position: Position) -> None:
        self.match = Match(program)
        self.match.set_up(position)
        self.inputs: list[Input] = []
        self.start = self.bookmark = Bookmark(self.match.checkpoint(), 0)

    def extend(self, inputs: Iterable[Input]) -> Refused | None:
        """Play the inputs. If one is refused, its line and all after it leave nothing behind."""
        self.inputs += inputs
        refusal = None
        while True:
            source = LogSource(self.match, self.inputs, self.bookmark)
            try:
                run(source)
            except Refused as refused:
                if not self.inputs:
                    raise
                # Cutting the log short can only expose an earlier line through a faulty rule.
                refusal = refusal or refused
                line = refused.line = min(refused.line or self.match.line, self.inputs[-1].line)
                self.inputs = [entry for entry in self.inputs if entry.line < line]
                self._keep(source)
            else:
                self._keep(source)
                return refusal

    def openings(self) -> list[Opening]:
        """What could be played next: the open options, then whatever is required."""
        source = LogSource(self.match, self.inputs, self.bookmark, listing=True)
        run(source)
        return source.openings or []

    def first_position(self) -> Match:
        """A second match, standing where this one began."""
        replica = Match(self.match.program)
        replica.state.restore(self.start.checkpoint.state)
        return replica

    def settle(self) -> None:
        """Bring `match` back to where the inputs leave it, after something else has used it."""
        run(LogSource(self.match, self.inputs, self.bookmark))

    def _keep(self, source: LogSource) -> None:
        # A bookmark holds only while the input after it does: options were declined in its light.
        sound = [mark for mark in source.bookmarks if mark.cursor < len(self.inputs)]
        self.bookmark = sound[-1] if sound else self.start


def run(source: LogSource) -> None:
    """Run a source's match until it waits or the game ends."""
    try:
        source.match.run(source)
    except Waiting:
        return
    source.finish()
