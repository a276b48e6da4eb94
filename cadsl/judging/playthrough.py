"""Plays a log's entries in turn, testing each claim where it stands."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, cast

from cadsl.faults import InputError, Place, error
from cadsl.judging import claims
from cadsl.judging.answer import claim_reason
from cadsl.judging.incident import last_incident
from cadsl.judging.narration import last_told, names_in
from cadsl.judging.verdict import ClaimResult, Grounds, Outcome
from cadsl.judging.words import Words
from cadsl.language.rulebook import Rulebook
from cadsl.logs.gaps import further_gaps
from cadsl.logs.play import Claim
from cadsl.logs.reader import Log
from cadsl_engine import builds
from cadsl_engine.answers import Opening
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.inputs import Input
from cadsl_engine.observer import Observer
from cadsl_engine.play import Play
from cadsl_engine.rulings import REWINDS, RULING, STANDS, kind_of

MAX_BREACHES = 500  # illegal lines that one replay goes past
STRIDE = 200  # inputs played at a time when going past them, so that the limit is met early


class Finding(NamedTuple):
    outcome: Outcome
    line: int
    rule: str
    reason: str


class Playthrough:
    """`illegal` is the line at which play stopped. `stopped` is why `keep_going` had to.

    Unless it is to `foresee` the dice still due, a claim that holds where it stands is true.
    """

    def __init__(
        self,
        log: Log,
        rulebook: Rulebook,
        *,
        keep_going: bool = False,
        observer: Observer | None = None,
        foresee: bool = True,
        records_state: bool = True,
    ) -> None:
        self._foresee = foresee
        self.illegal: Finding | None = None
        self.stopped: str | None = None
        self._findings: list[Finding] = []
        self._log, self._rulebook = log, rulebook
        self._claimed: dict[int, Grounds] = {}  # by line, for the claims that are findings
        self._results: list[ClaimResult] = []
        builds.expect(rulebook.program, len(log.entries))
        with reporting(log, rulebook):
            self.play = Play(
                rulebook.program,
                log.position,
                keep_going=keep_going,
                observer=observer,
                records_state=records_state or keep_going or _needs_state(log),
            )
            self.play.extend([])
        try:
            with reporting(log, rulebook):
                self._play(log)
        except InputError as problem:
            if not keep_going:
                raise
            self.stopped = str(problem)
        self.play.match.records_state = True
        # Taken now, since listing what could come next passes marks that no verdict rests on.
        self.passed = frozenset(self.play.match.passed)

    @property
    def relied(self) -> list[tuple[str, str]]:
        """The rule and name of each mark that play passed, the illegal line's first."""
        refused = sorted(m[:2] for m in self.passed if self.illegal and m[2] >= self.illegal.line)
        return list(dict.fromkeys([*refused, *self.play.match.relied]))

    @property
    def finding(self) -> Finding | None:
        """The first fault, or else the first undecided claim."""
        found = [f for f in self._findings if self._stands(f.line)]
        found += [self.illegal] if self.illegal else []
        return min(found, key=lambda f: (f.outcome == "undecided", f.line), default=None)

    @property
    def claims(self) -> tuple[ClaimResult, ...]:
        return tuple(result for result in self._results if self._stands(result.line))

    @cached_property
    def facts(self) -> dict[str, str]:
        return self.play.match.facts()

    @property
    def names(self) -> dict[str, str]:
        return names_in(self.play.match)

    def grounds(self, facts: dict[str, str], pending: Sequence[Opening]) -> Grounds:
        """Of the first fault; or else of the claim that ends the log, or of its last incident."""
        play, finding = self.play, self.finding
        line, last = finding.line if finding else None, self._log.entries[-1:]
        if line in self._claimed:
            found = self._claimed[line]
        elif not finding and last and isinstance(last[0], Claim) and self._results:
            found = claims.grounds_of(play, last[0], self._results[-1])
            line = found.line
        else:
            played = play.match.events[play.start.checkpoint.events :]
            events = last_incident(play.match.program, played)
            found = Grounds(events=events, facts=facts, pending=pending, played=bool(play.inputs))
            if not play.match.program.wording:
                found = found._replace(narrated=last_told(play.match, events))
            if finding:
                found = found._replace(word=play.refused[0].word if play.refused else None)
                found = found._replace(
                    verdict=finding.outcome, rule=finding.rule, reason=finding.reason
                )
        first = found.events[0][2] if found.events else line or 0
        recent = {mark[:2] for mark in self.passed if first <= mark[2] <= (line or mark[2])}
        return found._replace(
            line=line,
            text=self._log.lines[line].bare if line else None,
            names=self.names,
            relied=[mark for mark in self.relied if mark in recent],
        )

    def _stands(self, line: int) -> bool:
        # A line can be found illegal late, and claims made after it rest on it.
        return self.illegal is None or line < self.illegal.line

    def _play(self, log: Log) -> None:
        play, refusal = self.play, None
        held: list[Input] = []  # a refused line and those after it: a ruling may yet save them
        untested: list[Claim] = []
        for inputs, made in _stretches(log.entries, STRIDE if play.keep_going else None):
            kinds = {kind_of(entry) for entry in inputs if entry.word == RULING} if refusal else ()
            if refusal is None or refusal.at_end or STANDS in kinds or REWINDS in kinds:
                play.refused = []
                refusal = play.extend(held + inputs)
                held = list(play.refused) if refusal else []
            else:
                held += inputs
            if refusal:
                untested += made
                continue
            for claim in untested:
                if not _taken_back(play, claim):
                    cause = "This claim cannot be tested: the line before it is not settled here."
                    raise error(log.place(claim.line), cause, "Move it further down.")
            untested = []
            for claim in made:
                self._assess(claim)
            if play.keep_going and len(play.match.waivers) > MAX_BREACHES:
                cause = f"Over {MAX_BREACHES} lines are illegal."
                raise error(log.place(inputs[-1].line), cause, "Mend the first few.")
        if refusal and (refusal.unclear or play.keep_going):
            raise refusal
        if refusal:
            self.illegal = Finding("illegal", refusal.line or 0, refusal.rule, refusal.reason)

    def _assess(self, claim: Claim) -> None:
        later = (e for e in reversed(self._log.entries) if isinstance(e, Input))
        final = self._foresee and next((entry.line for entry in later), 0) < claim.line
        result = claims.assess(self.play, claim, final=final)
        self._results.append(result)
        if result.status == "true":
            return
        outcome: Outcome = "false-claim" if result.status == "false" else "undecided"
        if not any(found.outcome == outcome for found in self._findings):
            grounds = self._claimed[claim.line] = claims.grounds_of(self.play, claim, result)
            reason = claim_reason(grounds, Words(self._rulebook))
            self._findings.append(Finding(outcome, claim.line, grounds.rule or "", reason))


def _needs_state(log: Log) -> bool:
    """Whether judging it reads `set` events, as it does for claims and rulings."""
    return Claim in map(type, log.entries) or RULING in map(attrgetter("word"), log.entries)


def _stretches(
    entries: Sequence[Input | Claim], longest: int | None
) -> Iterator[tuple[list[Input], list[Claim]]]:
    """Inputs, and the claims after them. A `stands` reaches back past claims to its line."""
    if longest is None and Claim not in map(type, entries):
        yield cast(list[Input], [*entries]), []
        return
    inputs: list[Input] = []
    made: list[Claim] = []
    for entry in entries:
        if isinstance(entry, Claim):
            made.append(entry)
            continue
        full = longest and len(inputs) >= longest and entry.line != inputs[-1].line
        if (made or full) and kind_of(entry) != STANDS:
            yield inputs, made
            inputs, made = [], []
        inputs.append(entry)
    yield inputs, made


def _taken_back(play: Play, claim: Claim) -> bool:
    return any(
        kind_of(entry) == REWINDS and entry.shapes[REWINDS][1] < claim.line < entry.line
        for entry in play.inputs
    )


@contextmanager
def reporting(log: Log, rulebook: Rulebook) -> Iterator[None]:
    """Turn what stops the engine short of a verdict into a fault at its place."""
    try:
        yield
    except Refused as refusal:
        place = log.place(refusal.line or log.position.line)
        raise error(place, refusal.reason, f"(rule {refusal.rule})") from None
    except Unstated as gap:
        needs = f"Line {gap.line} needs"
        inputs = [entry for entry in log.entries if isinstance(entry, Input)]
        more = further_gaps(rulebook.program, log.position, inputs, gap)
        if gap.piece is None:
            hint = rulebook.program.fields[gap.name].missing or ""
            cause = f"{needs} the {gap.name}, which the position does not give."
            raise error(log.place(gap.line), cause, hint + more) from None
        line = next((e.line for e in log.position.entrants if e.id == gap.piece), gap.line)
        cause = f"{needs} the {gap.name} of {gap.piece}, which the position does not give."
        hint = f"Add '{gap.name} N' to {gap.piece}'s line."
        raise error(log.place(line), cause, hint + more) from None
    except RuleFault as fault:
        cause = f"The rule '{fault.rule}' failed on {log.file}: {fault.cause}."
        ruled = [e.line for e in log.entries if isinstance(e, Input) and e.word == RULING]
        hint = "The rule needs mending; the log may be sound."
        if ruled:
            hint = f"Rulings (from line {ruled[0]}) may have led to a position it cannot handle."
        place = Place(fault.file, fault.line, fault.column)
        raise error(place, cause, hint) from None
