"""A match as its inputs: add some, have one refused, or look at where play stands."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from copy import copy

from cadsl_engine import rulings
from cadsl_engine.answers import Opening
from cadsl_engine.errors import OutOfTurn, Refused, RuleFault, Unstated
from cadsl_engine.events import SET, RawEvent
from cadsl_engine.inputs import DECLINES, ROLLS, Input, Position
from cadsl_engine.log_source import Bookmark, LogSource
from cadsl_engine.match import Match
from cadsl_engine.observer import Observer
from cadsl_engine.program import Program
from cadsl_engine.questions import Waiting
from cadsl_engine.replay_source import ReplaySource
from cadsl_engine.rulings import REWINDS, RULING, STANDS, kind_of
from cadsl_engine.waivers import ASIDE, OUT_OF_TURN, Waiver

MAX_TRIALS = 32  # ways tried for the rolls missed before one line

Failure = Refused | Unstated | RuleFault


class Play:
    """A checkpoint and the inputs since.

    `match` stands where the inputs leave it once every open option is declined. That last stretch
    is provisional: more inputs, like a refusal, re-run it from the checkpoint.

    `inputs` are those that stand, with the rulings among them; `withdrawn` are those that a rewind
    took back; `refused` are those that the last refusal dropped. With `keep_going`, an illegal
    line is let through as if it were ruled to stand, or else passed over.
    """

    def __init__(
        self,
        program: Program,
        position: Position,
        *,
        keep_going: bool = False,
        observer: Observer | None = None,
        records_state: bool = True,
    ) -> None:
        self.match = Match(program, observer)
        self.match.records_state = records_state
        self.match.set_up(position)
        self.keep_going = keep_going
        self.inputs: list[Input] = []
        self.withdrawn: list[Input] = []
        self.refused: list[Input] = []
        self._open: list[Opening] | None = None  # listing may search the whole board
        self.start = self.bookmark = Bookmark(self.match.checkpoint(), 0)

    def extend(self, inputs: Iterable[Input]) -> Refused | None:
        """Play the inputs. If one is refused, its line and all after it leave nothing behind.

        A `stands` that comes next brings those lines back.
        """
        new, self._open = list(inputs), None
        if new:
            self._admit(self.refused + new if kind_of(new[0]) == STANDS else new)
            self.refused = []
        first: Failure | None = None
        while True:
            source, failure = self._run_on()
            if failure is None:
                self._keep(source.bookmarks, len(self.inputs))
                break
            if not self.inputs:
                raise failure
            line = failure.line if isinstance(failure, Refused) else None
            line = min(line or self.match.line, self.inputs[-1].line)
            self._keep(source.bookmarks, self._index(line))
            if isinstance(failure, Refused):
                failure.line, failure.at_end = line, source.next is None
                if not failure.unclear and self._waive(failure, line, source.cursor):
                    continue
            # Cutting the log short can only expose an earlier line through a faulty rule.
            first = first or failure
            self._cut(line)
        if isinstance(first, Unstated | RuleFault):
            raise first
        return first

    def preview(self, entry: Input) -> list[RawEvent] | None:
        """The events that an input would cause, or None if it is not legal next. None is kept."""
        relied = dict(self.match.relied)
        failure = _attempt(LogSource(self.match, [*self.inputs, entry], self.bookmark))
        events = [event for event in self.match.events if event[2] == entry.line]
        self.settle()
        self.match.relied = relied
        return None if failure else events

    def openings(self) -> list[Opening]:
        """What could be played next: the open options, then whatever is required."""
        source = LogSource(self.match, self.inputs, self.bookmark, listing=self._open is None)
        run(source)
        if self._open is None:
            self._open = source.openings or []
        return list(self._open)

    def with_more(self, inputs: Sequence[Input]) -> "Play":
        """A copy for looking ahead. It shares the match, so `settle` this one afterwards."""
        ahead = copy(self)
        ahead.inputs, ahead._open = [*self.inputs, *inputs], None
        return ahead

    def first_position(self) -> Match:
        """A second match, standing where this one began."""
        replica = Match(self.match.program)
        replica.state.restore(self.start.checkpoint.state)
        return replica

    def settle(self) -> None:
        """Bring `match` back to where the inputs leave it, after something else has used it."""
        run(LogSource(self.match, self.inputs, self.bookmark))

    def _run_on(self) -> tuple[LogSource, Failure | None]:
        """Only a line that is refused, or let through, needs the rules to explain themselves."""
        source: LogSource
        if not self.match.waivers:
            source = ReplaySource(self.match, self.inputs, self.bookmark)
            if not isinstance(failure := _attempt(source), Refused):
                return source, failure
            self._keep(source.bookmarks, self._index(failure.line or self.match.line))
        source = LogSource(self.match, self.inputs, self.bookmark)
        return source, _attempt(source)

    def _admit(self, new: list[Input]) -> None:
        if not any(REWINDS in entry.shapes for entry in new if entry.word == RULING):
            self.inputs += new
            return
        before = self.inputs
        self.inputs, self.withdrawn = rulings.standing([*self._record(), *new])
        pairs = enumerate(zip(before, self.inputs, strict=False))
        shared = next((at for at, (old, now) in pairs if old is not now), len(before))
        # A waiver may have been called for by a line that is now gone.
        self._keep([self.bookmark], 0 if self.match.waivers else shared)
        self.match.waivers.clear()
        self._forget(self.inputs[shared].line if shared < len(self.inputs) else new[0].line)

    def _cut(self, line: int) -> None:
        record = self._record()
        at = bisect_left(record, line, key=_line)
        self.refused = record[at:] + self.refused
        self.inputs, self.withdrawn = (
            rulings.standing(record[:at]) if self.withdrawn else (record[:at], [])
        )
        waivers = self.match.waivers
        for waived in [each for each, by in waivers.items() if max(each, by.ruling or 0) >= line]:
            del waivers[waived]
            self._keep([self.bookmark], self._index(waived))
        self._forget(line)

    def _forget(self, line: int) -> None:
        """Readings that only the lines from here on relied on are relied on no longer."""
        relied = self.match.relied
        for reading in [reading for reading, since in relied.items() if since >= line]:
            del relied[reading]

    def _waive(self, refusal: Refused, line: int, cursor: int) -> bool:
        """Let a refused line through, if a ruling or `keep_going` says to and there is a way."""
        waivers, at = self.match.waivers, self._index(line)
        earlier = waivers.pop(line, None)
        if earlier is None:
            ruling = self._ruling_on(line, at)
            if ruling is None and not self.keep_going:
                return False
            waiver = Waiver(ruling, refusal.rule, refusal.reason)
        else:
            waiver = earlier  # it has failed further on than its trial went
        obstacle: Failure | None = refusal
        word = self.inputs[at].word
        if earlier is None and word != RULING:
            inputs = self.inputs[: max(cursor, bisect_right(self.inputs, line, key=_line))]
            obstacle = self._find_way(line, waiver, inputs)
            if isinstance(obstacle, OutOfTurn) and word not in (ROLLS, DECLINES):
                obstacle = self._find_way(line, waiver._replace(how=OUT_OF_TURN), inputs)
        if obstacle is None:
            return True
        stray = word in (ROLLS, DECLINES) and isinstance(refusal, OutOfTurn)
        if (stray or self.keep_going) and (earlier is None or earlier.how != ASIDE):
            aside = waiver._replace(how=ASIDE, ruling=waiver.ruling if stray else None)
            self.match.grant(line, aside)
            return True
        refusal.rule, refusal.reason = waiver.rule, _cannot_stand(waiver, obstacle)
        return False

    def _ruling_on(self, line: int, at: int) -> int | None:
        """The line of the `stands` that is about this line. Each is good for one line."""
        used = {waiver.ruling for waiver in self.match.waivers.values()}
        found_on = max(line, self.match.line)
        for index in range(at + 1, len(self.inputs)):
            entry = self.inputs[index]
            if entry.word == RULING and STANDS in entry.shapes and entry.line not in used:
                return entry.line if rulings.reach(self.inputs, index) <= found_on else None
            if entry.line > found_on and entry.word not in (ROLLS, RULING):
                break
        return None

    def _find_way(self, line: int, waiver: Waiver, inputs: Sequence[Input]) -> Failure | None:
        """Grant the waiver under which the rolls missed change least; or say what is in the way."""
        match, since = self.match, self.bookmark.checkpoint.events
        untried, relied = [waiver], dict(match.relied)
        ways: list[tuple[int, int, Waiver]] = []
        obstacles: list[Failure] = []
        while untried and len(ways) + len(obstacles) < MAX_TRIALS:
            trial = untried.pop(0)
            match.grant(line, trial)
            source = LogSource(match, inputs, self.bookmark)
            failure = _attempt(source)
            match.relied = dict(relied)
            # What is left out or unclear is no obstacle: the real run will report it.
            if failure is None or isinstance(failure, Unstated) or _unclear(failure):
                changes = sum(e[0] == SET for e in match.events[since : source.taken_at])
                ways.append((changes, len(ways), trial))
            else:
                obstacles.append(failure)
            for failed in range(source.missed.get(line, 0) - len(trial.made)):
                untried.append(trial._replace(made=(*trial.made, *[False] * failed, True)))
        if ways:
            match.grant(line, min(ways)[2])
            return None
        del match.waivers[line]
        return obstacles[0]

    def _record(self) -> list[Input]:
        return sorted(self.inputs + self.withdrawn, key=_line) if self.withdrawn else self.inputs

    def _index(self, line: int) -> int:
        return bisect_left(self.inputs, line, key=_line)

    def _keep(self, marks: Sequence[Bookmark], unchanged: int) -> None:
        # A bookmark holds only while the input after it does: options were declined in its light.
        while unchanged and self.match.passes_over(self.inputs[unchanged - 1]):
            unchanged -= 1
        sound = [mark for mark in marks if mark.cursor < unchanged]
        self.bookmark = sound[-1] if sound else self.start


def run(source: LogSource) -> None:
    """Run a source's match until it waits or the game ends."""
    try:
        source.match.run(source)
    except Waiting:
        return
    source.finish()


def _attempt(source: LogSource) -> Failure | None:
    try:
        run(source)
    except (Refused, Unstated, RuleFault) as failure:
        failure.__context__ = None
        return failure.with_traceback(None)  # its frames would hold the match in a cycle
    return None


def _line(entry: Input) -> int:
    return entry.line


def _unclear(failure: Failure) -> bool:
    return isinstance(failure, Refused) and failure.unclear


def _cannot_stand(waiver: Waiver, obstacle: Failure) -> str:
    why = obstacle.reason if isinstance(obstacle, Refused) else ""
    if isinstance(obstacle, OutOfTurn) or why in ("", waiver.reason):
        why = "The rules have no way to play it from here."
    return (
        f"{waiver.reason} The ruling on line {waiver.ruling} cannot make it stand. {why}"
        " Take the line out and put its effects in with 'ruling set', or use 'ruling rewind'."
    )
