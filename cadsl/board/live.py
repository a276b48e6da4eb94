"""A stored match in play. It keeps its `Play`, so a line costs the same at any time."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from cadsl.faults import InputError, Place, error
from cadsl.judging.opening import rules_for
from cadsl.judging.playthrough import Finding, Playthrough, reporting
from cadsl.judging.replay import judge, open_log
from cadsl.judging.source import Source
from cadsl.logs import chain
from cadsl.logs.given import GIVEN
from cadsl.logs.lines import read_lines
from cadsl.logs.play import Claim
from cadsl.logs.reader import MAX_INPUTS, MAX_RULINGS, Log, read_log, wanted_rules
from cadsl.logs.rulings import FULLY
from cadsl.records.stored import Judgement, MatchStore, StoredMatch, measure
from cadsl.versions.kept_rules import keep
from cadsl.versions.loader import Loader
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import published
from cadsl_engine.inputs import Input
from cadsl_engine.log_source import Bookmark
from cadsl_engine.play import Play
from cadsl_engine.rulings import RULING, rewind

UNDO, REDO = "undo", "redo"  # the reasons that a rewind is given
BY_A_BOT, BY_THE_CLOCK = "  # bot", "  # by the clock"
MARKS = 64  # bookmarks kept, so that going a short way back replays little
WRITES = 64  # remembered, for pages that are a little behind

T = TypeVar("T")


class Appended(NamedTuple):
    """What became of some lines. If they were stored, the story is new from the line `since`."""

    since: int | None = None
    refusal: Finding | None = None
    gap: Unstated | None = None


class _Write(NamedTuple):
    """One that was made at `head`, and changed the story from the line `since`."""

    head: str
    since: int
    by_the_clock: bool


class LiveMatch:
    """`finding` is the match's first fault. If a line is `illegal`, play stands before it.

    `statements` are the lines of its claims and `givens`, less those that were taken back.
    """

    def __init__(self, store: MatchStore, stored: StoredMatch, current: Loader) -> None:
        self.store, self.stored = store, stored
        kept, text = store.rules(stored), store.text(stored)
        unchanged = stored.game in current.library.games() and keep(current, stored.game) == kept
        unchanged = unchanged and _has_its_rules(stored, text, current)
        self.today, self._kept = current, None if unchanged else kept
        self.loader = current if unchanged else kept.loader(stored.version, stored.overlays)
        self.rulebook = current.translated(
            self.loader.load(stored.game, stored.version, stored.overlays)
        )
        self.program = self.rulebook.program
        self.lines = chain.entries(text)
        self._adopt(*self._replay(self.lines))
        self._in_store: int | None = None  # how many of its events the store has
        self._writes: deque[_Write] = deque(maxlen=WRITES)
        self.worked_out: dict[object, Any] = {}

    @property
    def text(self) -> str:
        return chain.text_of(self.lines)

    def source(self, then: Sequence[str] = ()) -> Source:
        """The log with these lines added, to be opened with the loader of `today`."""
        stored = self.stored
        if then:
            measure(stored.id, then, len(self.lines))
        source = Source(stored.id, chain.text_of([*self.lines, *then]))
        if self._kept is None:
            return source
        return source._replace(
            rules=self._kept, version=stored.version, logic=stored.hash, overlays=stored.overlays
        )

    def is_at(self, head: str) -> bool:
        """Whether nothing but the clock has written since this head."""
        since = self._writes_since(head)
        return since is not None and all(write.by_the_clock for write in since)

    def changed_since(self, head: str | None) -> int:
        """The first line of which a page at this head may have the wrong story."""
        since = self._writes_since(head)
        return 1 if since is None else min([len(self.lines), *(write.since for write in since)])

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
        return self._write(lines, checkpoint.events, checkpoint.line)

    def rewind(self, target: int, reason: str) -> tuple[list[str], Appended]:
        """Record a rewind to just after a line. Gives the ruling, and what became of it."""
        fully = any(line > target for line in self.statements)
        lines = [f'{RULING} rewind line {target}{f" {FULLY}" * fully} "{reason}"']
        measure(self.stored.id, lines, len(self.lines))
        play, keep_illegal = self.play, reason == REDO
        if fully or self.log.retracted:
            outcome = self._append_slowly(lines, keep_illegal)
            needed_at = outcome.gap and outcome.gap.line
            if needed_at and self.log.position.line < needed_at <= target:
                return self.rewind(needed_at - 1, reason)  # that line cannot do without the value
            return lines, outcome
        record, before, events = play.inputs + play.withdrawn, play.inputs, play.match.events.copy()
        within_limits = len(record) < self._room and (
            sum(entry.word == RULING for entry in record) < MAX_RULINGS
        )
        in_play = self.log.position.line <= target <= len(self.lines)
        if self.illegal or not (within_limits and in_play):
            return lines, self._append_slowly(lines, keep_illegal)
        while self._marks and before[self._marks[-1].cursor].line > target:
            self._marks.pop()
        play.bookmark = self._marks[-1] if self._marks else play.start
        try:
            sound = play.extend([rewind(len(self.lines) + 1, target, reason)]) is None
        except (Unstated, RuleFault):
            sound = False
        if not sound:
            self._adopt(*self._replay(self.lines))
            return lines, self._append_slowly(lines, keep_illegal)
        # A rewind can bring back what an earlier one withdrew, and so change lines above its own.
        same, standing = _shared(before, play.inputs), _shared(events, play.match.events)
        while self._marks and (self._marks[-1].cursor + 1 >= same or play.match.waivers):
            self._marks.pop()
        changed = [each[same].line for each in (before, play.inputs) if each[same:]]
        changed += [each[standing][2] for each in (events, play.match.events) if each[standing:]]
        # What was told of the last line that was played, and of the one that now is, was not final.
        changed += [_last_played(before), _last_played(play.inputs)]
        self._mark()
        return lines, self._write(lines, standing, min(changed))

    def read(self, lines: Sequence[str]) -> list[Input] | None:
        """Read lines as the next ones, unless they are more than choices and dice."""
        first = len(self.lines)
        new = [
            replace(line, number=first + line.number)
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
        trial, match = self.play.with_more(inputs), self.play.match
        relied = dict(match.relied)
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
        return self._write(lines, standing, 1)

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
        said = {n for n, line in log.lines.items() if (line.tokens or [""])[0].lower() == GIVEN}
        self.givens, start = said - log.retracted, log.position.line
        claims = {entry.line for entry in log.entries if isinstance(entry, Claim)}
        self.statements = sorted(line for line in self.givens | claims if line > start)
        self._setup = [line for n, line in log.lines.items() if n <= start or n in self.givens]
        self._room = MAX_INPUTS - sum(not isinstance(entry, Input) for entry in log.entries)
        self._marks: deque[Bookmark] = deque(maxlen=MARKS)
        self._mark()

    def _mark(self) -> None:
        mark = self.play.bookmark
        while self._marks and self._marks[-1].cursor >= mark.cursor:
            self._marks.pop()
        if mark.cursor:
            self._marks.append(mark)

    def _write(self, lines: Sequence[str], standing: int, since: int) -> Appended:
        """If this fails, play is ahead of the store. It then has no head, and is loaded again."""
        events, stored = self.play.match.events, self.stored
        self.stored, self.worked_out = stored._replace(head=""), {}
        if self._in_store is None:
            self._in_store = _shared(self.store.events(stored), [*map(published, events)])
        standing, since = min(standing, self._in_store), max(since, 1)
        outcome, line, rule, reason = self.finding or ("legal", None, None, None)
        new = [*map(published, events[standing:])]
        judgement = Judgement(outcome, line, rule, reason, new, standing)
        self.stored = self.store.append(stored.id, stored.head, lines, judgement)
        self.lines += lines
        self._in_store = len(events)
        by_the_clock = all(line.endswith(BY_THE_CLOCK) for line in lines)
        self._writes.append(_Write(stored.head, since, by_the_clock))
        return Appended(since)

    def _writes_since(self, head: str | None) -> list[_Write] | None:
        heads = [*(write.head for write in self._writes), self.stored.head]
        return [*self._writes][heads.index(head) :] if head in heads else None


def once_a_head(work: Callable[[LiveMatch], T]) -> Callable[[LiveMatch], T]:
    """Keeps what it gives until the match's next write."""

    @wraps(work)
    def remembering(live: LiveMatch) -> T:
        if work not in live.worked_out:
            live.worked_out[work] = work(live)
        found: T = live.worked_out[work]
        return found

    return remembering


def _last_played(inputs: Sequence[Input]) -> int:
    return next((entry.line for entry in reversed(inputs) if entry.word != RULING), 1)


def _shared(old: Sequence[object], new: Sequence[object]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(old), len(new)))


def _has_its_rules(stored: StoredMatch, text: str, loader: Loader) -> bool:
    """A log that names none may have been stored where, or when, other rules were in force."""
    lines = read_lines(text)
    wanted, _ = rules_for(lines, wanted_rules(lines, stored.id), loader)
    return (wanted.version, wanted.overlays) == (stored.version, stored.overlays)
