"""The exact chances of how some play ends. Every fall of the dice counts, but few are played.

Dice stay unknown until they are looked at. A procedure that rolls is worked out once for each
position in which it is called. Branches that reach a phase that rolls in one position go on as one.
"""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, Protocol

from cadsl.odds.branches import Branches, Sums, TooManyOutcomes, Weighed, faces_of
from cadsl.odds.unknowns import UNREAD, Opaque, Unknown, Unknowns, decided
from cadsl_engine.errors import NextPhase, Refused, RuleFault
from cadsl_engine.limits import MAX_STEPS
from cadsl_engine.match import Match
from cadsl_engine.observer import Observer, Run
from cadsl_engine.primitives import total
from cadsl_engine.program import Program
from cadsl_engine.questions import FAILED, MADE, AnswerSource, Face, Roll, Waiting
from cadsl_engine.stages import Stage, to_the_end
from cadsl_engine.state import MATCH, PHASE, Change, Spot
from cadsl_engine.values import Value

MAX_OUTCOMES = 50_000
MAX_DICE = 100  # in one outcome; rerolling until a tie is broken has no last die
MAX_WORK = 30_000_000  # steps of the rules, over all outcomes
MAX_WAYS = 50_000  # of the unknown dice; further ones are decided as they fall
_DIE = 30  # the steps that a die or a branch is worth
_VARIES = object()  # among `Changes`, for a value that the state holds as `UNREAD`

_PHASE = MATCH, PHASE

Write = tuple[Spot, Value]

# The writes whose order may matter, since they add a key or bear on an index; and the rest.
Changes = tuple[tuple[Write, ...], frozenset[Write]]
_UNCHANGED: Changes = (), frozenset()


class Dealer(AnswerSource, Protocol):
    """Answers the rules, and leaves to `Reckoner.cast` each die that it does not know.

    Setting `place` to a value that it once had takes it back there. None is only for the start.
    """

    @property
    def place(self) -> Value: ...

    @place.setter
    def place(self, place: Value) -> None: ...

    def stopped(self, refusal: Refused | None) -> None:
        """Raise unless play may end here, in this way."""


class _Reached(NamedTuple):
    """The start of a phase that rolls. `changes` are since the reckoning began."""

    changes: Changes
    counted: tuple[Hashable, ...]
    place: Hashable


class _Summary(NamedTuple):
    """All that can come of a call. It ends play, reaches a phase that rolls, or gives a value.

    What was counted before the call is left out, so that it serves all who make the same one.
    """

    ends: Sums[Value]
    returns: list[Weighed[tuple[Value, Changes, tuple[Hashable, ...], Hashable]]]
    private: bool


Shared = dict[Hashable, _Summary]


class _Left(Exception):
    """This branch has been counted, or will be once it has been merged with its like."""


def _after(counted: tuple[Hashable, ...], end: Value) -> Value:
    if type(end) is _Reached:
        return _Reached(end.changes, counted + end.counted, end.place)
    return counted + end[0], end[1]


def _made_or_failed(roll: Roll) -> list[Weighed[str]]:
    needed = roll.needed(total(roll.terms()) if roll.terms else 0) or ()
    whole, made = sum(roll.die.weights.values()), sum(map(roll.die.weights.__getitem__, needed))
    return [each for each in ((MADE, made, whole), (FAILED, whole - made, whole)) if each[1]]


def reckoned(program: Program) -> frozenset[str]:
    """The routines whose calls a `Reckoner` has to see."""
    return frozenset([*program.rolling, *program.formulas, *program.announcing])


class Reckoner(Observer):
    """Whatever adds to `private`, or to `counted`, during play is noted with that branch.

    A call during which `private` has not grown goes the same way under other rules, and is shared.
    """

    writes_state = False
    runs_stages = True

    def __init__(self, match: Match, most: int = MAX_OUTCOMES) -> None:
        self.match, self.most, self.unknowns = match, most, Unknowns()
        self.counted: tuple[Hashable, ...] = ()
        self.private = 0
        self.trail: list[Change] = []
        # The start of a phase, if one has begun since the call or the phase being worked out did.
        self.begun: tuple[int, tuple[Hashable, ...], Hashable] | None = None

    def call(self, routine: str, run: Run) -> Run:
        program = self.match.program
        if routine in program.formulas:
            return self.unknowns.tabulated(run)
        if routine in program.rolling:
            return self._summing(run, program.rolling[routine])
        kinds = program.announcing.get(routine)
        if kinds is not None and not any(kind in self.match.watched for kind in kinds):
            return lambda *_: None  # it would look at the dice, and so open branches for nothing
        return run

    def phase(self) -> None:
        """A phase that turns out to roll is left for later, from the position in which it began."""
        kept, place = len(self.trail), self.dealer.place
        if kept + len(self.match.events) > self.since and place is not None:
            self.begun = kept, self.counted, place

    def play_on(self) -> None:
        """From the start of a phase. Play has ended if this comes back."""
        self.match.play_on()

    def chances(
        self, dealer: Dealer, read: Callable[[], Value], shared: Shared | None = None
    ) -> dict[tuple[Value, Value], Fraction]:
        """From where the match and the dealer stand: by what was `counted`, and what is `read`.

        Like the rules, `read` may tell whether the game is over, but not which phase is in hand.
        """
        found = self.sums(dealer, read, shared)
        return {end: Fraction(over, found.under) for end, over in found.items()}

    def sums(
        self, dealer: Dealer, read: Callable[[], Value], shared: Shared | None = None
    ) -> Sums[tuple[Value, Value]]:
        """The same chances, over one denominator."""
        match = self.match
        self.dealer, self.read, self.start = dealer, read, (0, len(match.events), match.line)
        outer, self.trail = match.state.trail, []
        match.state.trail = self.trail
        self.shared, self.merged, place = {} if shared is None else shared, False, dealer.place
        self.unknowns.begin()
        try:
            # A short cut fails if `UNREAD` is read, or an unknown on a face that it cannot show.
            with suppress(Opaque, RuleFault):
                return self._reckon(place, lazy=True, merge=True)
            if self.merged or shared:
                self.shared = {}
                with suppress(Opaque, RuleFault):
                    return self._reckon(place, lazy=True, merge=False)
            self.shared = {}
            return self._reckon(place, lazy=False, merge=False)
        finally:
            match.take_back(*self.start)
            match.begin(match.line)
            match.state.trail = outer
            if outer is None:
                match.state.memory.forget_all()

    def cast(self, roll: Roll, faces: Sequence[Weighed[str]] | None = None) -> Face:
        """Roll a die in every way, or else in those of `faces`."""
        if self.begun is not None:
            kept, counted, place = self.begun
            changes = self._changes(self.trail[:kept])
            self.branches.count(self.ends, _Reached(changes, counted, place))
            raise _Left
        self.dice += 1
        if self.dice > MAX_DICE:
            raise TooManyOutcomes(f"more than {MAX_DICE} dice may be rolled one after another")
        self._charge()  # which refills the steps, as the line that gave this die would
        die, branches = roll.die, self.branches
        face: Face
        if branches.ahead:
            face = branches.ahead.pop()
            if type(face) is tuple and type(face[0]) is Unknown:
                face = face[0].if_settled(), face[1].if_settled()
        elif faces is None and roll.check:
            face = branches.weigh(_made_or_failed(roll))
        elif faces is None and self.lazy and branches.space.size < MAX_WAYS:
            branches.path += (face := self.unknowns.cast(die),)
        else:
            faces = faces or faces_of(die)
            face = branches.weigh([((f, die.values[f]), over, under) for f, over, under in faces])
        return face

    def _reckon(self, place: Value, *, lazy: bool, merge: bool) -> Sums[Value]:
        self.lazy, self.outcomes, self.work, self.dice = lazy, 0, 0, 0
        self.match.begin(self.start[2])
        self.known: Shared = {}
        self.branches = self.unknowns.branches = Branches()
        self.ends: Sums[Value] = Sums()
        self.since, self.begun = 0, None
        found, waiting = Sums[Value](), Sums[_Reached]({_Reached(_UNCHANGED, (), place): 1})
        while waiting:
            batch, waiting = waiting, Sums()
            for reached, chance in batch.items():
                self.match.take_back(*self.start)
                self._go_on(*reached)
                ends = self._summary(self._play, (), reached).ends
                ends = self._as_one(ends, reached) if merge else ends
                later = [each for each in ends.items() if type(each[0]) is _Reached]
                waiting.add(later, chance, batch.under * ends.under)
                over = [each for each in ends.items() if type(each[0]) is not _Reached]
                found.add(over, chance, batch.under * ends.under)
            self.dice += 1
        return found

    def _play(self) -> None:
        self.match.run(self.dealer)
        raise Waiting

    def _summary(self, run: Run, arguments: tuple[Value, ...], key: Hashable) -> _Summary:
        summary = self.shared.get(key) or self.known.get(key)
        if summary is None:
            summary = self._try_all(run, arguments)
            (self.known if summary.private else self.shared)[key] = summary
        self.private += summary.private
        return summary

    def _try_all(self, run: Run, arguments: tuple[Value, ...]) -> _Summary:
        """Each branch goes on from the last stage that it has in common with an earlier one."""
        match, dealer, outer = self.match, self.dealer, (self.branches, self.ends, self.since)
        trail, events = self.trail, match.events
        branches = self.branches = self.unknowns.branches = Branches()
        first, told, line, place = len(trail), len(events), match.line, dealer.place
        start = branches.root = run, arguments, first, told, line, place, self.counted, self.dice
        ends = self.ends = Sums()
        returns: Sums[Value] = Sums()
        private, self.since = self.private, first + told
        while True:
            try:
                try:
                    value = run(*arguments)
                    while type(value) is Stage:
                        run, arguments = value
                        branches.path = ()
                        branches.root = (
                            run, arguments, len(trail), len(events),
                            match.line, dealer.place, self.counted, self.dice,
                        )  # fmt: skip
                        value = run(*arguments)
                except NextPhase:
                    self.play_on()
                    dealer.stopped(None)
                    branches.count(ends, (self.counted, decided(self.read())))
                else:
                    value, changes = decided(value), self._changes(trail[first:])
                    branches.count(returns, (value, changes, self.counted, dealer.place))
            except _Left:
                pass
            except (Waiting, Refused) as stop:
                dealer.stopped(stop if isinstance(stop, Refused) else None)
                branches.count(ends, (self.counted, decided(self.read())))
            self._charge()
            if not branches.turn():
                break
            self.outcomes += 1
            if self.outcomes >= self.most:
                raise TooManyOutcomes(f"they can fall in more than {self.most:,} ways")
            run, arguments, kept, told, line, dealer.place, self.counted, self.dice = branches.root
            match.take_back(kept, told, line)
            self.begun = None
        _, _, _, told, line, dealer.place, self.counted, self.dice = start
        if returns:  # or else more is about to be taken back
            match.take_back(first, told, line)
        self.begun = None
        self.branches, self.ends, self.since = outer
        self.unknowns.branches = self.branches
        return _Summary(ends, returns.weighed() if returns else [], self.private != private)

    def _summing(self, run: Run, name: str) -> Run:
        whole = to_the_end(run)

        def summing(*arguments: Value) -> Value:
            if self.begun is not None or self.dealer.place is None:
                return whole(*arguments)
            branches = self.branches
            if branches.ahead:
                found = branches.ahead.pop()
            else:
                found = branches.weigh(self._returns(run, name, arguments))
            if found is None:
                return whole(*arguments)
            value, changes, counted, place = found
            self._go_on(changes, self.counted + counted, place)
            return value

        return summing

    def _returns(self, run: Run, name: str, arguments: tuple[Value, ...]) -> list[Weighed[Value]]:
        """Count the ways in which a call ends play, and give the rest; None if it has to be run."""
        ordered, rest = self._writes(self.trail)
        # No rule can read the phase, whose values may be all that sets many branches apart.
        phase = rest.pop(_PHASE, None)
        try:
            key = name, arguments, ordered, frozenset(rest.items()), self.dealer.place
            hash((key, phase))
        except Opaque:  # its branches turn on its caller's dice
            return [(None, 1, 1)]
        before, self.counted = self.counted, ()
        ends, returns, _ = self._summary(run, arguments, key)
        self.counted = before
        if ends:
            found = (
                [(_after(before, end), n) for end, n in ends.items()] if before else ends.items()
            )
            self.branches.count_all(self.ends, found, ends.under)
        if not returns:
            raise _Left
        return returns

    def _changes(self, trail: list[Change]) -> Changes:
        """Alike for all orders of writing, as far as the order cannot matter."""
        if not trail:
            return _UNCHANGED
        ordered, rest = self._writes(trail)
        ordered, last = decided((ordered, (*rest.items(),)))
        return ordered, frozenset(last)

    def _writes(self, trail: list[Change]) -> tuple[tuple[Write, ...], dict[Spot, Value]]:
        self.work += len(trail)
        if self.work > MAX_WORK:
            self._charge()
        ordered: tuple[Write, ...] = ()
        rest = {}
        for spot, value, table, _, _, _ in trail:
            if table is None:
                ordered += ((spot, value),)
            else:
                rest[spot] = _VARIES if value is UNREAD else value
        return ordered, rest

    def _go_on(self, changes: Changes, counted: tuple[Hashable, ...], place: Hashable) -> None:
        self.dealer.place, self.counted = place, counted
        apply = self.match.state.apply
        for (column, key), value in (*changes[0], *changes[1]):
            apply(column, key, UNREAD if value is _VARIES else value)

    def _as_one(self, ends: Sums[Value], since: _Reached) -> Sums[Value]:
        """Twenty pieces that each roll for a count of their own would reach a million positions."""
        first = next(iter(ends))
        if len(ends) < 2 or any(type(e) is not _Reached or e[1:] != first[1:] for e in ends):
            return ends
        if any(end.changes[0] != first.changes[0] for end in ends):
            return ends
        self.match.take_back(*self.start)
        self._go_on(*since)
        written = [dict(end.changes[1]) for end in ends]
        columns, changes = self.match.state.columns, []
        for column, key in dict.fromkeys(spot for each in written for spot in each):
            values = {
                e[column, key] if (column, key) in e else columns[column].get(key) for e in written
            }
            counts = column != MATCH and all(isinstance(each, int) for each in values)
            if len(values) > 1 and not counts:
                return ends
            changes.append(((column, key), _VARIES if len(values) > 1 else values.pop()))
        self.merged = True
        return Sums({first._replace(changes=(first.changes[0], frozenset(changes))): 1})

    def _charge(self) -> None:
        """Work is counted and not timed, so that every machine refuses the same logs."""
        budget = self.match.budget
        self.work += MAX_STEPS - budget.steps + _DIE
        budget.steps = MAX_STEPS
        if self.work > MAX_WORK:
            raise TooManyOutcomes(f"following them takes more than {MAX_WORK:,} steps")
