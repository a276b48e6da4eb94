"""A stored match in play. It keeps its `Play`, so a line costs the same at any time."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import NamedTuple

from cadsl.faults import InputError, Place, error
from cadsl.judging.playthrough import Finding, Playthrough, reporting
from cadsl.judging.replay import judge, open_log
from cadsl.logs import chain
from cadsl.logs.given import GIVEN
from cadsl.logs.lines import read_lines
from cadsl.logs.reader import MAX_INPUTS, MAX_RULINGS, Log, read_log
from cadsl.records.stored import Judgement, MatchStore, StoredMatch, measure
from cadsl.versions.kept_rules import keep
from cadsl.versions.loader import Loader
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.inputs import Input
from cadsl_engine.log_source import Bookmark
from cadsl_engine.play import Play
from cadsl_engine.rulings import RULING, rewind

UNDO = "undo"  # the reason that a rewind is given
MARKS = 64  # bookmarks kept, so that going a short way back replays little


class Appended(NamedTuple):
    """What became of some lines. If they were stored, the story is new from the line `since`."""

    since: int | None = None
    refusal: Finding | None = None
    gap: Unstated | None = None


class LiveMatch:
    """`finding` is the match's first fault. If a line is `illegal`, play stands before it."""

    def __init__(self, store: MatchStore, stored: StoredMatch, current: Loader) -> None:
        self.store, self.stored = store, stored
        kept = store.rules(stored)
        unchanged = stored.game in current.library.games() and keep(current, stored.game) == kept
        self.loader = current if unchanged else kept.loader(stored.version)
        self.rulebook = self.loader.load(stored.game, stored.version, stored.overlays)
        self.program = self.rulebook.program
        self.lines = chain.entries(store.text(stored))
        self._adopt(*self._replay(self.lines))
        self._in_store = _shared(store.events(stored), self.play.match.events)

    @property
    def text(self) -> str:
        return chain.text_of(self.lines)

    def append(self, lines: Sequence[str], *, keep_illegal: bool = False) -> Appended:
        """Judge the lines and store them, all or none."""
        measure(self.stored.id, lines, len(self.lines))
        inputs = None if self.illegal or keep_illegal else self.read(lines)
        if not inputs or len(self.play.inputs + self.play.withdrawn + inputs) > self._room:
            return self._append_slowly(lines, keep_illegal)
        outcome = self.test(inputs)
        if outcome.refusal or outcome.gap:
            return outcome
        checkpoint = self.play.bookmark.checkpoint
        self.play.extend(inputs)
        self._mark()
        self._write(lines, checkpoint.events)
        return Appended(max(checkpoint.line, 1))

    def undo(self, target: int) -> tuple[list[str], Appended]:
        """Record a rewind to just after a line. Gives the ruling, and what became of it."""
        lines, play = [f'{RULING} rewind line {target} "{UNDO}"'], self.play
        measure(self.stored.id, lines, len(self.lines))
        record, before, events = play.inputs + play.withdrawn, play.inputs, play.match.events.copy()
        within_limits = len(record) < self._room and (
            sum(entry.word == RULING for entry in record) < MAX_RULINGS
        )
        in_play = self.log.position.line <= target <= len(self.lines)
        if self.illegal or not (within_limits and in_play):
            return lines, self._append_slowly(lines, keep_illegal=False)
        while self._marks and before[self._marks[-1].cursor].line > target:
            self._marks.pop()
        play.bookmark = self._marks[-1] if self._marks else play.start
        try:
            sound = play.extend([rewind(len(self.lines) + 1, target, UNDO)]) is None
        except (Unstated, RuleFault):
            sound = False
        if not sound:
            self._adopt(*self._replay(self.lines))
            return lines, self._append_slowly(lines, keep_illegal=False)
        # A rewind can bring back what an earlier one withdrew, and so change lines above its own.
        same, standing = _shared(before, play.inputs), _shared(events, play.match.events)
        while self._marks and (self._marks[-1].cursor + 1 >= same or play.match.waivers):
            self._marks.pop()
        changed = [each[same].line for each in (before, play.inputs) if each[same:]]
        changed += [each[standing][2] for each in (events, play.match.events) if each[standing:]]
        # What was told of the last line that was played, and of the one that now is, was not final.
        changed += [_last_played(before), _last_played(play.inputs)]
        self._mark()
        self._write(lines, standing)
        return lines, Appended(max(min(changed), 1))

    def read(self, lines: Sequence[str]) -> list[Input] | None:
        """Read lines as the next ones, unless they are more than choices and dice."""
        first = len(self.lines)
        new = [
            line._replace(number=first + line.number)
            for line in read_lines(chain.text_of(lines), self.stored.id)
        ]
        if any(line.key or line.tokens[0].lower() == RULING for line in new):
            return None
        log = read_log([*self._setup, *new], self.stored.id, self.program)
        inputs = [e for e in log.entries if isinstance(e, Input) and e.word != RULING]
        plain = len(inputs) == len(log.entries) and log.position == self.log.position
        return inputs if plain else None

    def test(self, inputs: Sequence[Input]) -> Appended:
        """Whether the inputs would be legal next. Nothing is kept."""
        with reporting(self.log, self.rulebook):
            try:
                with self.trying(inputs):
                    return Appended()
            except Unstated as gap:
                return Appended(gap=gap)
            except Refused as refusal:
                refusal.line = refusal.line or inputs[-1].line
                if refusal.unclear:
                    raise
                return Appended(
                    None, Finding("illegal", refusal.line, refusal.rule, refusal.reason)
                )

    @contextmanager
    def trying(self, inputs: Sequence[Input] = ()) -> Iterator[Play]:
        """Play as it would be after these inputs. Whatever is done to it is undone."""
        trial, match = copy(self.play), self.play.match
        trial.inputs, relied = [*trial.inputs, *inputs], dict(match.relied)
        try:
            if inputs:
                trial.settle()
            yield trial
        finally:
            self.play.settle()
            match.relied = relied

    def _append_slowly(self, lines: Sequence[str], keep_illegal: bool) -> Appended:
        """A ruling, a claim or a gap that is filled may bear on any line, so all are replayed."""
        try:
            log, played, finding = self._replay([*self.lines, *lines])
        except InputError as problem:
            if isinstance(problem.__context__, Unstated):
                return Appended(gap=problem.__context__)
            raise
        said = [line.tokens[:1] for line in read_lines(chain.text_of(lines))]
        if played.illegal and not keep_illegal and any(words != [GIVEN] for words in said):
            return Appended(refusal=played.illegal)
        standing = _shared(self.play.match.events, played.play.match.events)
        self._adopt(log, played, finding)
        self._write(lines, standing)
        return Appended(1)

    def _replay(self, lines: Sequence[str]) -> tuple[Log, Playthrough, Finding | None]:
        log, rulebook, _ = open_log(chain.text_of(lines), self.stored.id, self.loader)
        if (rulebook.version, rulebook.overlays) != (self.stored.version, self.stored.overlays):
            cause = "A stored match cannot change its rules."
            raise error(Place(self.stored.id), cause, "Download it, edit that file, and open it.")
        played = Playthrough(log, rulebook)
        finding = played.finding
        if finding:  # in the very words of `cadsl replay`
            finding = finding._replace(reason=judge(log, rulebook).reason or "")
        return log, played, finding

    def _adopt(self, log: Log, played: Playthrough, finding: Finding | None) -> None:
        """`log` is not kept up to date with the plain lines that follow."""
        self.log, self.play, self.finding, self.illegal = log, played.play, finding, played.illegal
        self._setup = [
            line
            for number, line in log.lines.items()
            if number <= log.position.line or (line.tokens[:1] or [""])[0].lower() == GIVEN
        ]
        self._room = MAX_INPUTS - sum(not isinstance(entry, Input) for entry in log.entries)
        self._marks: deque[Bookmark] = deque(maxlen=MARKS)
        self._mark()

    def _mark(self) -> None:
        mark = self.play.bookmark
        while self._marks and self._marks[-1].cursor >= mark.cursor:
            self._marks.pop()
        if mark.cursor:
            self._marks.append(mark)

    def _write(self, lines: Sequence[str], standing: int) -> None:
        """If this fails, play is ahead of the store. It then has no head, and is loaded again."""
        events, standing = self.play.match.events, min(standing, self._in_store)
        outcome, line, rule, reason = self.finding or ("legal", None, None, None)
        judgement = Judgement(outcome, line, rule, reason, events[standing:], standing)
        head, self.stored = self.stored.head, self.stored._replace(head="")
        self.stored = self.store.append(self.stored.id, head, lines, judgement)
        self.lines += lines
        self._in_store = len(events)


def _last_played(inputs: Sequence[Input]) -> int:
    return next((entry.line for entry in reversed(inputs) if entry.word != RULING), 1)


def _shared(old: Sequence[object], new: Sequence[object]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(old), len(new)))
