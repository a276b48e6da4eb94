"""Reads a log as a player typed it. Each loose line is put into the notation, with a note."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from cadsl.faults import Fault, InputError, Place, error
from cadsl.logs.gaps import further_gaps
from cadsl.logs.implied import MAX_INPUTS, Unsaid, unsaid_lines
from cadsl.logs.lines import Line, scan
from cadsl.logs.phrases import Declared, needs_of, phrasebook_of
from cadsl.logs.play import CLAIM, Claim
from cadsl.logs.reader import MAX_FAULTS, Log, LogReader
from cadsl.logs.tidy import Ambiguous
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.inputs import ROLLS, Input
from cadsl_engine.play import Play
from cadsl_engine.program import Program
from cadsl_engine.values import listed

if TYPE_CHECKING:  # a clean log is read without these modules
    from cadsl.logs.rephrasing import Check, Meaning

MAX_PASSES = 5  # a line of the position may give a name that the next pass can use
MAX_LINES = 5_000
MAX_REPHRASED = 2_000
MAX_UNSAID = 30  # lines that are put in, and rolls that are given their roller
MAX_NOTES = 12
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
    reader: LogReader  # of the latest reading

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

    def read(self) -> Understood:
        log = self._rephrased()
        for _ in range(MAX_UNSAID):
            if not (self._name_roller(log, past_faults=False) or self._add_unsaid(log)):
                break
            log = self._read()
        while self._name_roller(log, past_faults=True):
            log = self._read()
        if self.checks and self._test_checks(log):
            log = self._read()
        for number in self.reworded:
            self.notes.setdefault(number, f"Line {number} was read as '{log.lines[number].bare}'.")
        notes = [self.notes[number] for number in sorted(self.notes)]
        if len(notes) > MAX_NOTES:
            rest = [note for note in notes[MAX_NOTES - 1 :] if not READ_AS.match(note)]
            notes[MAX_NOTES - 1 :] = [*rest, "'cadsl fmt' shows how the other lines were read."]
        return Understood(log, self._lines(), tuple(notes))

    def _lines(self) -> list[Line]:
        changed = self.changed
        if not changed:
            return self.typed
        lines = [changed.get(line.number, line) for line in self.typed]
        for at, line in reversed([*enumerate(lines)]):  # a piece's line may hold a header too
            if line.meant and line.meant[-1][0].endswith(":"):
                lines.insert(at, scan(line.number, " ".join(line.meant[-1]), 0))
        return lines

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
        if not self.typed:
            return False
        reader = self.reader
        too_much = len(self.typed) > MAX_LINES or len(reader.faults) >= MAX_FAULTS
        began = reader.entries[0].line if reader.entries else self.typed[-1].number + 1
        misplaced = began < reader.position.line
        if too_much or not 0 < len(reader.respelled) + misplaced <= MAX_REPHRASED:
            return False
        from cadsl.logs.rephrasing import Rephraser

        rephraser = Rephraser(reader, phrasebook_of(self.phrases))
        faulty = {fault.place.line for fault in reader.faults}
        if misplaced and (header := rephraser.reworded(reader.lines[began], True)):
            self.changed[began] = header  # it reads as play, but stands within the position
            self.reworded.append(began)
            return True
        doubted = [
            scan(number, line.text, line.starts[0], keyed=False) if line.key else line
            for number, line in sorted(reader.respelled.items())
            if line.key not in reader.setup.headers or number in faulty
        ]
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
            if meaning and reader.lines[line.number].key not in reader.setup.headers:
                self._take(line, meaning)
                found = True
        self._join_lists()
        return found

    @contextmanager
    def _asking(self, line: Line) -> Iterator[None]:
        """Keep a better account of why a line cannot be read than the strict reader gave."""
        from cadsl.logs.rephrasing import TooLittle

        try:
            yield
        except (TooLittle, Ambiguous) as misread:
            column = misread.column if isinstance(misread, Ambiguous) else line.column(0)
            place = Place(self.file, line.number, column)
            self.asked[line.number] = Fault(place, misread.cause, misread.suggestion)

    def _last_said(self, number: int | None) -> tuple[str, ...]:
        line = self.changed.get(number or 0) or self.reader.lines.get(number or 0)
        if line is None or line.key or line.number <= self._listed_until():
            return ()
        return line.meant[-1] if line.meant else tuple(map(self.reader.tidier.cased, line.tokens))

    def _listed_until(self) -> int:
        return max((each.line for each in self.reader.position.entrants), default=0)

    def _take(self, line: Line, meaning: "Meaning") -> None:
        self.checks[line.number] = meaning.checks
        self._set(line, meaning.lines)
        if not meaning.lines and not meaning.checks:
            self.notes[line.number] = f"Line {line.number} was read as a question, not as play."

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
        if len(log.entries) - self.reader.claims > MAX_INPUTS or not (
            needs := needs_of(self.phrases)
        ):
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

    def _name_roller(self, log: Log, *, past_faults: bool) -> bool:
        """Name whoever makes the first roll that has no roller. Say whether there was one."""
        unnamed = ((n, c) for n, checks in sorted(self.checks.items()) for c in checks if c.unnamed)
        number, check = next(unnamed, (0, None))
        if check is None:
            return False
        line = self.changed[number]
        meant = list(line.meant or ())
        inputs = [entry for entry in log.entries if isinstance(entry, Input)]
        before = inputs[: self._inputs_before(inputs, number, check)]
        # The same face on each of a line's dice needs no order.
        alike = [c for c in self.checks[number] if c.unnamed and meant[c.at] == meant[check.at]]
        ask = f"Write the id first, as in 'ID {' '.join(meant[check.at][1:])}'."
        try:
            play = Play(self.program, log.position, keep_going=past_faults)
            if len(inputs) > MAX_INPUTS:
                raise error(log.place(number), "In a log this long, say who rolled.", ask)
            if play.extend(before) and not past_faults:
                return False
            able = self._rollers(play, check, inputs[len(before)])
        except Unstated as gap:
            needed = f"the {gap.name}" + f" of {gap.piece}" * bool(gap.piece)
            others = further_gaps(self.program, log.position, inputs, gap)
            cause = f"The play above this line needs {needed}, which the position leaves out."
            raise error(log.place(number), cause + others, "Add it to the position.") from None
        except (Refused, RuleFault):
            raise error(log.place(number), "This does not say who rolled.", ask) from None
        if len(able) != len(alike):
            if not past_faults:
                return False
            roll = f"roll for the {check.purpose}" if check.purpose else "roll"
            cause = f"This roll could be that of {listed(able, 'or')}."
            cause = cause if len(able) > len(alike) else f"No such {roll} is due here."
            raise error(log.place(number), cause, ask)
        for each, who in zip(alike, able, strict=True):
            meant[each.at] = (who, *meant[each.at][1:])
        self.checks[number] = tuple(each for each in self.checks[number] if each not in alike)
        self._set(line, meant)
        return True

    def _rollers(self, play: Play, check: "Check", roll: Input) -> list[str]:
        from cadsl.logs.rollers import is_for, purposes

        pieces = [
            each.id for each in self.reader.position.entrants if check.kind in ("", each.kind)
        ]
        others = () if check.kind else self.reader.tidier.actors
        due = purposes(play, roll, [*pieces, *others])
        return [who for who, purpose in due.items() if is_for(check.purpose, purpose)]

    def _inputs_before(self, inputs: list[Input], number: int, check: "Check") -> int:
        meant = self.changed[number].meant or ()
        return sum(entry.line < number for entry in inputs) + sum(
            map(self._count, meant[: check.at])
        )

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
                line = self.changed[number]
                claims: list[Check] = []
                meant = list(line.meant or ())
                for check in checks:
                    upto = self._inputs_before(inputs, number, check)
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

    def _untrue(self, check: "Check", meant: list[tuple[str, ...]], play: Play) -> str | None:
        from cadsl.logs.rollers import is_for

        if check.claim:
            claim: Claim = self.reader.play.claim(Line(0, "", None, list(check.claim)))
            return None if play.match.facts().get(claim.fact) == claim.value else check.message
        who = meant[check.at][0]
        due = [each for each in play.openings() if each.verb == ROLLS and who in each.who]
        # Of rolls that fall due together, only the first one's purpose is known.
        if not due or any(is_for(check.purpose, e.detail) or e.who[0] != who for e in due):
            return None
        return (
            f"The roll that is due from {who} is {due[0].detail.partition(',')[0]}."
            f" If that is the one, write '{' '.join(meant[check.at])}'."
        )


def _quoted(lines: Iterable[tuple[str, ...]]) -> str:
    return listed([f"'{' '.join(words)}'" for words in lines])
