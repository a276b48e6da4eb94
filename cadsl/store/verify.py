"""Finds the first thing in each match that is not as it was stored."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlmodel import Session, col, func, select

from cadsl.faults import InputError
from cadsl.logs import chain
from cadsl.records.errors import StoreError
from cadsl.records.judging import rejudge
from cadsl.store import rule_sets
from cadsl.store.matches import Store
from cadsl.store.tables import EntryRow, JudgementRow, MatchRow

Entry = tuple[int, str, str]  # line, text, hash


class Problem(NamedTuple):
    """`kind` is altered, removed, reordered, added, cut-off or judged-differently."""

    kind: str
    line: int | None
    reason: str


class Checked(NamedTuple):
    """`id` is None for a match that is gone. `head_line` is where the given head was found."""

    id: str | None
    problem: Problem | None
    lines: int = 0
    head: str | None = None
    head_line: int | None = None


class Verifier:
    """With `replay`, each match is also judged again under its stored rules."""

    def __init__(self, store: Store, *, replay: bool = False) -> None:
        self.store = store
        self.replay = replay
        self._sound_rules: set[str] = set()

    def everything(self) -> Iterator[Checked]:
        with self.store.database.reading() as session:
            columns = EntryRow.match, JudgementRow.match
            last = max(session.exec(select(func.max(each))).one() or 0 for each in columns)
        expected = 1
        for match in self.store.rows():
            if match.number > expected:
                yield _gone(expected, match.number - 1)
            expected = match.number + 1
            yield self._check(match, None)
        if last >= expected:
            yield _gone(expected, last)

    def one(self, id: str, head: str | None = None) -> Checked:
        """`head` is one that was kept outside the store, or its beginning."""
        with self.store.database.reading() as session:
            match = self.store.row(session, id)
        return self._check(match, head)

    def _check(self, match: MatchRow, head: str | None) -> Checked:
        wanted = select(EntryRow.line, EntryRow.text, EntryRow.hash).order_by(col(EntryRow.line))
        judged = select(JudgementRow).order_by(col(JudgementRow.lines))
        with self.store.database.reading() as session:
            entries = session.exec(wanted.where(EntryRow.match == match.number)).all()
            judgements = session.exec(judged.where(JudgementRow.match == match.number)).all()
            problem = (
                _broken_link(entries, judgements[-1].lines if judgements else 0)
                or _broken_seal(match, entries, judgements)
                or self._altered_rules(session, match)
            )
        if problem:
            return Checked(match.id, problem)
        found = next((line for line, _, hash in entries if head and hash.startswith(head)), None)
        if head and found is None:
            reason = (
                f"None of its {len(entries)} lines has the head given: the end was cut off, "
                "the log was rewritten, or that head is another match's."
            )
            problem = Problem("cut-off", None, reason)
        elif self.replay:
            problem = self._judged_differently(match.id)
        return Checked(match.id, problem, len(entries), entries[-1][2], found)

    def _altered_rules(self, session: Session, match: MatchRow) -> Problem | None:
        known = match.rule_set in self._sound_rules
        if not known and rule_sets.read(session, match.rule_set, match.game) is None:
            return Problem("altered", None, "Its rule files were altered or removed.")
        self._sound_rules.add(match.rule_set)
        return None

    def _judged_differently(self, id: str) -> Problem | None:
        match = self.store.find(id)
        try:
            now = rejudge(self.store, match, self.store.text(match))
        except StoreError:
            raise
        except InputError as problem:
            return Problem("judged-differently", None, f"It cannot be judged: {problem.faults[0]}")
        if (now.verdict, now.line, now.rule) != (match.verdict, match.line, match.rule):
            was = _finding(match.verdict, match.line, match.rule)
            reason = f"It was {was}, and is now {_finding(now.verdict, now.line, now.rule)}."
            return Problem("judged-differently", now.line or match.line, reason)
        if list(now.events) != self.store.events(match):
            reason = "The verdict is the same, but the rules now derive other events."
            return Problem("judged-differently", None, reason)
        return None


def _broken_link(entries: Sequence[Entry], stored: int) -> Problem | None:
    """`stored` is how many entries the last write left."""
    previous = chain.START
    for number, (line, text, hash) in enumerate(entries, 1):
        if line != number or chain.link(previous, text) != hash:
            if moved := _moved_to(entries[number - 1 :], previous):
                return Problem("reordered", number, f"Line {number} was moved to line {moved}.")
            # Lines after a removed one may have been renumbered to close the gap.
            if line != number or (len(entries) < stored and entries[-1][0] == len(entries)):
                return Problem("removed", number, f"Line {number} was removed.")
            return Problem("altered", number, f"Line {number} was altered.")
        previous = hash
    if (missing := len(entries) + 1) <= stored:
        return Problem("removed", missing, f"Line {missing} was removed, with any after it.")
    return None


def _moved_to(entries: Sequence[Entry], previous: str) -> int | None:
    """Where the entry that follows `previous` now is, whether or not its hash went with it."""
    _, first_text, first_hash = entries[0]
    for at, (line, text, hash) in enumerate(entries):
        fits = chain.link(previous, text)
        swapped = at and fits == first_hash and chain.link(entries[at - 1][2], first_text) == hash
        if fits == hash or swapped:
            return line
    return None


def _broken_seal(
    match: MatchRow, entries: Sequence[Entry], judgements: Sequence[JudgementRow]
) -> Problem | None:
    if not judgements:
        return Problem("removed", None, "Its verdicts and events were removed.")
    seal, first = match.digest(), 1
    for row in judgements:
        if (seal := row.digest(seal)) != row.seal:
            reason = f"The details, verdict or events stored with line {row.lines} were altered."
            return Problem("altered", row.lines, reason)
        if row.lines > len(entries) or entries[row.lines - 1][2] != row.head:
            reason = f"One of lines {first} to {row.lines} was altered, and the hashes made anew."
            return Problem("altered", first, reason)
        first = row.lines + 1
    if len(entries) >= first:
        reason = f"Line {first} has no verdict: it was added from outside, or that was removed."
        return Problem("added", first, reason)
    if not judgements[0].head.startswith(match.id):
        return Problem("altered", 1, "Its first lines are not those that gave it its id.")
    return None


def _gone(first: int, last: int) -> Checked:
    which = f"Match {first} was" if first == last else f"Matches {first} to {last} were"
    return Checked(None, Problem("removed", None, f"{which} removed, counting from the oldest."))


def _finding(verdict: str, line: int | None, rule: str | None) -> str:
    return f"{verdict} at line {line} ({rule})" if line else verdict
