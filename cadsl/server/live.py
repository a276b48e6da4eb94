"""A stored match in play. It keeps its `Play`, so a line costs the same at any time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import NamedTuple

from cadsl.faults import InputError, Place, error
from cadsl.language.loader import Loader
from cadsl.logs import chain
from cadsl.logs.given import GIVEN
from cadsl.logs.lines import read_lines
from cadsl.logs.reader import Log, read_log
from cadsl.store.kept_rules import keep
from cadsl.store.matches import Store, measure
from cadsl.store.records import Judgement, StoredMatch
from cadsl.tools.playthrough import Finding, Playthrough, reporting
from cadsl.tools.replay import judge, open_log
from cadsl_engine.errors import Refused, Unstated
from cadsl_engine.events import RawEvent
from cadsl_engine.inputs import Input
from cadsl_engine.play import Play
from cadsl_engine.rulings import RULING


class Outcome(NamedTuple):
    """What became of some lines. If they were stored, the story is new from the line `since`."""

    since: int | None = None
    refusal: Finding | None = None
    gap: Unstated | None = None


class LiveMatch:
    """`finding` is the match's first fault. If a line is `illegal`, play stands before it."""

    def __init__(self, store: Store, stored: StoredMatch, current: Loader) -> None:
        self.store, self.stored = store, stored
        kept = store.rules(stored)
        unchanged = stored.game in current.library.games() and keep(current, stored.game) == kept
        self.loader = current if unchanged else kept.loader()
        self.rulebook = self.loader.load(stored.game, stored.version, stored.overlays)
        self.program = self.rulebook.program
        self.lines = chain.entries(store.text(stored))
        self._adopt(*self._replay(self.lines))
        self._in_store = _shared(store.events(stored), self.play.match.events)

    @property
    def text(self) -> str:
        return chain.text_of(self.lines)

    def append(self, lines: Sequence[str], *, keep_illegal: bool = False) -> Outcome:
        """Judge the lines and store them, all or none."""
        measure(self.stored.id, lines, len(self.lines))
        inputs = None if self.illegal or keep_illegal else self.read(lines)
        if not inputs:
            return self._append_slowly(lines, keep_illegal)
        outcome = self.test(inputs)
        if outcome.refusal or outcome.gap:
            return outcome
        checkpoint = self.play.bookmark.checkpoint
        self.play.extend(inputs)
        self._write(lines, checkpoint.events)
        return Outcome(max(checkpoint.line, 1))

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

    def test(self, inputs: Sequence[Input]) -> Outcome:
        """Whether the inputs would be legal next. Nothing is kept."""
        with reporting(self.log, self.rulebook):
            try:
                with self.trying(inputs):
                    return Outcome()
            except Unstated as gap:
                return Outcome(gap=gap)
            except Refused as refusal:
                refusal.line = refusal.line or inputs[-1].line
                if refusal.unclear:
                    raise
                return Outcome(None, Finding("illegal", refusal.line, refusal.rule, refusal.reason))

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

    def _append_slowly(self, lines: Sequence[str], keep_illegal: bool) -> Outcome:
        """A ruling, a claim or a gap that is filled may bear on any line, so all are replayed."""
        try:
            log, played, finding = self._replay([*self.lines, *lines])
        except InputError as problem:
            if isinstance(problem.__context__, Unstated):
                return Outcome(gap=problem.__context__)
            raise
        said = [line.tokens[:1] for line in read_lines(chain.text_of(lines))]
        if played.illegal and not keep_illegal and any(words != [GIVEN] for words in said):
            return Outcome(refusal=played.illegal)
        standing = _shared(self.play.match.events, played.play.match.events)
        self._adopt(log, played, finding)
        self._write(lines, standing)
        return Outcome(1)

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

    def _write(self, lines: Sequence[str], standing: int) -> None:
        """If this fails, play is ahead of the store. It then has no head, and is loaded again."""
        events, standing = self.play.match.events, min(standing, self._in_store)
        outcome, line, rule, reason = self.finding or ("legal", None, None, None)
        judgement = Judgement(outcome, line, rule, reason, events[standing:], standing)
        head, self.stored = self.stored.head, self.stored._replace(head="")
        self.stored = self.store.append(self.stored.id, head, lines, judgement)
        self.lines += lines
        self._in_store = len(events)


def _shared(old: Sequence[RawEvent], new: Sequence[RawEvent]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(old), len(new)))
