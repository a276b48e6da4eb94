"""Reads a log as a player typed it. Each loose line is put into the notation, with a note."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import NamedTuple

from cadsl.faults import Fault, InputError, Place, error
from cadsl.logs.implied import Unsaid, unsaid_lines
from cadsl.logs.lines import Line
from cadsl.logs.phrases import Declared, needs_of, phrasebook_of
from cadsl.logs.play import CLAIM, Claim
from cadsl.logs.reader import MAX_FAULTS, Log, LogReader
from cadsl.logs.rephrasing import Check, Meaning, Rephraser, TooLittle
from cadsl.logs.spellings import folded
from cadsl.logs.tidy import Ambiguous
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.inputs import ROLLS, Input
from cadsl_engine.play import Play
from cadsl_engine.program import Program
from cadsl_engine.values import listed

MAX_PASSES = 4  # a line of the position may give a name that the next pass can use
MAX_LINES = 5_000
MAX_REPHRASED = 2_000
MAX_UNSAID = 10
MAX_NOTES = 12
STEM = 5  # letters that two forms of a word share
READ_AS = re.compile(r"Line \d+ was read as |'cadsl fmt' shows ")  # notes that only respell


class Understood(NamedTuple):
    """`lines` give the same log to `read_log`, under these rules or others."""

    log: Log
    lines: list[Line]
    notes: tuple[str, ...]


def read_typed(
    lines: list[Line],
    file: str,
    program: Program,
    phrases: Declared,
    unsaid: Collection[str] = (),
    *,
    pinned: bool = False,
) -> Understood:
    """A log that is `pinned` keeps its verdict: only a line that had no reading gains one."""
    return _TypedLog(lines, file, program, phrases, unsaid, pinned).read()


class _TypedLog:
    def __init__(
        self,
        lines: list[Line],
        file: str,
        program: Program,
        phrases: Declared,
        unsaid: Collection[str],
        pinned: bool,
    ) -> None:
        self.typed, self.file, self.program = lines, file, program
        self.phrases, self.unsaid, self.pinned = phrases, unsaid, pinned
        self.changed: dict[int, Line] = {}
        self.checks: dict[int, tuple[Check, ...]] = {}
        self.asked: dict[int, Fault] = {}
        self.reworded: list[int] = []
        self.notes: dict[int, str] = {}
        self.reader = LogReader(file, program)

    def read(self) -> Understood:
        log = self._rephrased()
        for _ in range(MAX_UNSAID):
            if not self._add_unsaid(log):
                break
            log = self._read()
        if self.checks and self._test_checks(log):
            log = self._read()
        for number in self.reworded:
            self.notes.setdefault(number, f"Line {number} was read as '{log.lines[number].bare}'.")
        notes = [self.notes[number] for number in sorted(self.notes)]
        if len(notes) > MAX_NOTES:
            notes[MAX_NOTES - 1 :] = ["'cadsl fmt' shows how the other lines were read."]
        return Understood(log, self._lines(), tuple(notes))

    def _lines(self) -> list[Line]:
        changed = self.changed
        return [changed.get(line.number, line) for line in self.typed] if changed else self.typed

    def _read(self) -> Log:
        self.reader = LogReader(self.file, self.program)
        return self.reader.read(self._lines(), self.unsaid)

    def _rephrased(self) -> Log:
        for passes in range(MAX_PASSES, -1, -1):
            try:
                log = self._read()
            except InputError as problem:
                if not passes or not self._rephrase():
                    faults = [self.asked.get(each.place.line, each) for each in problem.faults]
                    raise InputError(faults) from None
            else:
                if not passes or not self._rephrase():
                    break
        return log

    def _rephrase(self) -> bool:
        """Say whether any line has changed."""
        reader = self.reader
        too_much = len(self.typed) > MAX_LINES or len(reader.faults) >= MAX_FAULTS
        if too_much or not 0 < len(reader.respelled) <= MAX_REPHRASED:
            return False
        rephraser = Rephraser(reader, phrasebook_of(self.phrases))
        faulty = {fault.place.line for fault in reader.faults}
        began = reader.entries[0].line if reader.entries else self.typed[-1].number + 1
        doubted = [line for _, line in sorted(reader.respelled.items()) if not line.key]
        reworded = {}
        for line in doubted:
            with self._asking(line):
                if line.number in faulty and (new := rephraser.reworded(line, line.number < began)):
                    reworded[line.number] = new
                elif line.number > reader.position.line:
                    began = min(began, line.number)
        if reworded:  # the rest may turn on these
            self.changed |= reworded
            self.reworded += reworded
            return True
        found = False
        above = {following: number for number, following in pairwise(reader.lines)}
        for line in doubted:
            meaning = None
            with self._asking(line):
                if line.number in faulty:
                    meaning = rephraser.meaning(line, self._last_said(above.get(line.number)))
                elif not self.pinned:
                    meaning = rephraser.narrowed(line)
            if meaning:
                self._take(line, meaning)
                found = True
        self._join_lists()
        return found

    @contextmanager
    def _asking(self, line: Line) -> Iterator[None]:
        """Keep a better account of why a line cannot be read than the strict reader gave."""
        try:
            yield
        except (TooLittle, Ambiguous) as misread:
            column = misread.column if isinstance(misread, Ambiguous) else line.column(0)
            place = Place(self.file, line.number, column)
            self.asked[line.number] = Fault(place, misread.cause, misread.suggestion)

    def _last_said(self, number: int | None) -> tuple[str, ...]:
        line = self.changed.get(number or 0) or self.reader.lines.get(number or 0)
        if line is None or line.key:
            return ()
        return line.meant[-1] if line.meant else tuple(map(self.reader.tidier.cased, line.tokens))

    def _take(self, line: Line, meaning: Meaning) -> None:
        self.checks[line.number] = meaning.checks
        self._set(line, meaning.lines)

    def _set(self, line: Line, meant: Iterable[tuple[str, ...]]) -> None:
        new = self.changed[line.number] = line.meaning(tuple(meant))
        self.notes.pop(line.number, None)
        if new.meant and new.bare != " ".join(
            line.text[line.column(0) - 1 :].split("#")[0].split()
        ):
            self.notes[line.number] = f"Line {line.number} was read as {_quoted(new.meant)}."

    def _join_lists(self) -> None:
        """A phrase may name one piece for a side's list that the next line goes on with."""
        lists = {
            verb.word
            for verb in self.program.verbs.values()
            if [(slot.kind, slot.many) for slot in verb.slots] == [("piece", True)]
        }
        lines = self._lines()
        for line, following in pairwise(lines):
            line = self.changed.get(line.number, line)
            if not line.meant or len(last := line.meant[-1]) < 3 or last[1] not in lists:
                continue
            read = self.reader.lines.get(following.number, following)
            after = following.meant or (tuple(map(self.reader.tidier.cased, read.tokens)),)
            if after[0][:2] == last[:2] and (following.meant or {*last} <= {*after[0]}):
                self._set(line, line.meant[:-1])
                if following.meant:
                    self._set(following, [tuple(dict.fromkeys(last + after[0])), *after[1:]])

    def _add_unsaid(self, log: Log) -> bool:
        if not (needs := needs_of(self.phrases)):
            return False
        inputs = [entry for entry in log.entries if isinstance(entry, Input)]
        ways = unsaid_lines(self.reader, inputs, needs)
        if not ways:
            return False
        number = inputs[ways[0].at].line
        if len(ways) > 1 or self.pinned:
            missing = "; or else ".join(_quoted(way.lines) for way in ways[:3])
            self.notes[number] = f"A line is missing before line {number}. Write {missing}."
            return False
        self._insert(log.lines[number], ways[0], inputs)
        return True

    def _insert(self, line: Line, unsaid: Unsaid, inputs: list[Input]) -> None:
        meant = line.meant or (tuple(map(self.reader.tidier.cased, line.tokens)),)
        earlier = sum(entry.line == line.number for entry in inputs[: unsaid.at])
        at = 0
        while earlier > 0:
            earlier, at = earlier - self._count(meant[at]), at + 1
        self.checks[line.number] = tuple(
            check._replace(at=check.at + len(unsaid.lines) * (check.at >= at))
            for check in self.checks.get(line.number, ())
        )
        self._set(line, (*meant[:at], *unsaid.lines, *meant[at:]))
        if not line.meant:
            left_out = f"The log leaves out {_quoted(unsaid.lines)} before line {line.number}."
            self.notes[line.number] = f"{left_out} It was judged as if that were written."

    def _count(self, words: tuple[str, ...]) -> int:
        """How many inputs a clean line is."""
        line = Line(0, "", None, list(words))
        return 0 if words[0] == CLAIM else len(self.reader.play.inputs(line))

    def _test_checks(self, log: Log) -> bool:
        """Refuse a line that takes for granted what is not so. Say whether any line has changed.

        After an illegal line, whose verdict comes first, such a line makes a claim instead.
        """
        inputs = [entry for entry in log.entries if isinstance(entry, Input)]
        changed, done = False, 0
        with suppress(Refused, Unstated, RuleFault):  # the replay will stop there too
            play = Play(self.program, log.position, keep_going=True)
            for number, checks in sorted(self.checks.items()):
                line, claims = self.changed[number], list[Check]()
                meant = list(line.meant or ())
                for check in checks:
                    upto = sum(entry.line < number for entry in inputs)
                    upto += sum(map(self._count, meant[: check.at]))
                    if refusal := play.extend(inputs[done:upto]):
                        raise refusal
                    done = upto
                    if (cause := self._untrue(check, meant, play)) is None:
                        continue
                    if all(waiver.ruling for waiver in play.match.waivers.values()):
                        raise error(log.place(number), cause)
                    claims += [check] * bool(check.claim)
                for check in reversed(claims):
                    meant.insert(check.at, check.claim)
                    self.changed[number], changed = line.meaning(tuple(meant)), True
        return changed

    def _untrue(self, check: Check, meant: list[tuple[str, ...]], play: Play) -> str | None:
        if check.claim:
            claim: Claim = self.reader.play.claim(Line(0, "", None, list(check.claim)))
            return None if play.match.facts().get(claim.fact) == claim.value else check.message
        who = meant[check.at][0]
        due = [each for each in play.openings() if each.verb == ROLLS and who in each.who]
        stems = {word[:STEM] for word in folded(check.purpose).split()}
        if not due or any(stems <= {w[:STEM] for w in folded(e.detail).split()} for e in due):
            return None
        return (
            f"The roll that is due from {who} is {due[0].detail.partition(',')[0]}."
            f" If that is the one, write '{' '.join(meant[check.at])}'."
        )


def _quoted(lines: Iterable[tuple[str, ...]]) -> str:
    return listed([f"'{' '.join(words)}'" for words in lines])
