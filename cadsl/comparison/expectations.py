"""What each version leads one to expect of an incident, from the moment a change came into play.

The measures are the game's statistics, and each fact that names a side changing hands.
A side that is handed play, as after a score, has not won it.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from math import gcd
from typing import NamedTuple

from cadsl.comparison.changed_logic import ChangedLogic
from cadsl.comparison.credit import Attempt, Count, Shares, Turn, attempt, credits, shares
from cadsl.comparison.reruns import Opportunity
from cadsl.comparison.results import Expected, RatedRoller
from cadsl.comparison.script import Progress, Script, ScriptSource, Throw, carried
from cadsl.comparison.topics import handovers, side_facts
from cadsl.odds.branches import Sums
from cadsl.odds.reckoner import Reckoner, Shared
from cadsl_engine.errors import Refused, Unstated
from cadsl_engine.events import RawEvent
from cadsl_engine.limits import FAILURES
from cadsl_engine.match import Checkpoint, Match
from cadsl_engine.observer import Run
from cadsl_engine.program import Program
from cadsl_engine.questions import DECLINABLE, OPTIONAL, Face, Roll
from cadsl_engine.state import MATCH, PHASE, SIDE
from cadsl_engine.values import Value

MAX_OUTCOMES = 20_000

_Sides = tuple[Value, ...]


class Unplayable(Exception):
    """The recorded choices do not lead to this opportunity under these rules."""


class Forecast(NamedTuple):
    """`outcomes` has the odds of each set of counts, in lowest terms."""

    expected: Expected
    outcomes: dict[tuple[Count, ...], int]
    by_roll: dict[Turn, Expected]


class _Handover(NamedTuple):
    """The sides that the facts named just before one was handed play."""

    sides: _Sides


@lru_cache(maxsize=20_000)
def _counts(
    counted: tuple[Value, ...], measures: tuple[str, ...], held: _Sides, sides: _Sides
) -> tuple[tuple[Count, ...], Shares]:
    """Of one branch, in which these measures' facts went from `held` to `sides`."""
    sides = next((each.sides for each in counted if type(each) is _Handover), sides)
    won = zip(measures, held, sides, strict=True)
    steps = [each for each in counted if type(each) is not _Handover]
    steps += [(name, now) for name, was, now in won if now not in (None, was)]
    return tuple([each for each in steps if type(each) is not Attempt]), shares(steps)


class _Counter(Reckoner):
    """Counts events by side. What a changed routine had a part in is not shared."""

    dealer: "Forecaster"

    def __init__(
        self,
        match: Match,
        changed: ChangedLogic,
        titles: dict[str, list[str]],
        facts: list[str],
        asking: frozenset[str],
    ) -> None:
        super().__init__(match, MAX_OUTCOMES)
        # What a formula calls is not seen to run again.
        self.changed = {*changed.routines, *changed.near.intersection(match.program.formulas)}
        self.asking, self.of_match = asking, match.state.columns[MATCH]
        self.titles, self.sides = titles, match.state.columns[SIDE]
        self.routines = changed.watched(match.program)
        self.handovers = handovers(match.program)
        self.kinds = self.handovers.union(titles)
        self.facts: dict[str, Run] = {name: partial(match.call, name) for name in facts}

    def play_on(self) -> None:
        """Once the script is played out, a phase's first question ends the incident."""
        phase, place = self.of_match[PHASE], self.dealer.place
        played_out = place.begun and place.chosen == self.dealer.length
        if not (played_out and phase and phase[0] in self.asking):
            self.match.play_on()

    def named_sides(self) -> _Sides:
        """Every branch ends with this, so the match is asked only to say where a fault lies."""
        try:
            sides: _Sides = ()
            for fact in self.facts.values():
                sides += (fact(),)
            return sides
        except FAILURES:
            return tuple(map(self.match.call, self.facts))

    def call(self, routine: str, run: Run) -> Run:
        if routine in self.facts:
            self.facts[routine] = run
        if routine not in self.changed:
            return super().call(routine, run)
        # Inside, to mark the summary of this very call; outside, as a formula is seldom run.
        return self._private(super().call(routine, self._private(run)))

    def _private(self, run: Run) -> Run:
        def private(*arguments: Value) -> Value:
            self.private += 1
            return run(*arguments)

        return private

    def event(self, event: RawEvent) -> None:
        for title in self.titles.get(event[0], ()):
            self.counted += ((title, self.sides.get(event[3][0], event[3][0])),)
        if event[0] in self.handovers:
            self.counted += (_Handover(self.named_sides()),)


class Forecaster(ScriptSource):
    """`titles` gives the statistics that each kind of event counts towards.

    The `asking` phases are sure to begin with a question, under both versions.
    """

    upcoming = None  # nobody reads why a line would be refused

    def __init__(
        self,
        program: Program,
        changed: ChangedLogic,
        titles: dict[str, list[str]],
        facts: Sequence[str],
        asking: frozenset[str],
    ) -> None:
        super().__init__(Match(program), changed)
        named = side_facts(program).items()
        self.facts = {measure: program.facts[fact].run for measure, fact in named if fact in facts}
        self.reckoner = _Counter(self.match, changed, titles, [*self.facts.values()], asking)
        self.match.observe(self.reckoner)
        self.match.records_state = False

    def expected(
        self, start: Checkpoint, script: Script, opportunity: Opportunity, shared: Shared
    ) -> Forecast:
        """`shared` passes on unchanged calls to another version that starts from the same state.

        Later throws stay only to say who went first, and who took or gave up an optional roll.
        """
        kept: list[Throw] = []
        self.fixed: list[Throw] = []
        for index, throw in enumerate(script.throws):
            if opportunity.fixed >> index & 1:
                self.fixed.append(throw)
            elif kept != self.fixed and throw.due != (OPTIONAL if throw.face else DECLINABLE):
                continue
            kept.append(throw)
        choices = [
            each._replace(dice=sum(throw in kept for throw in script.throws[: each.dice]))
            for each in script.choices[: opportunity.chosen]
        ]
        self.begin(Script(tuple(choices), tuple(kept)))
        self.match.take_up(start)
        self.free = 1 << len(kept)  # a mark among the throws used, for any other die
        self.attempts: dict[tuple[str, str], tuple[Attempt, ...]] = {}
        read = self.reckoner.named_sides
        measures, held, branches = (*self.facts,), read(), []
        outcomes: dict[tuple[Count, ...], int] = {}
        found = self.reckoner.sums(self, read, shared)
        for (counted, sides), chance in found.items():
            counts, rolls = _counts(counted, measures, held, sides)
            branches.append((rolls, chance))
            outcomes[counts] = outcomes.get(counts, 0) + chance
        expected: Expected = Sums()
        expected.under = found.under
        for counts, chance in outcomes.items():
            for count in counts:
                expected[count] = expected.get(count, 0) + chance
        common = gcd(*outcomes.values())
        return Forecast(expected, {k: n // common for k, n in outcomes.items()}, credits(branches))

    def roll(self, roll: Roll) -> Face:
        made, throw = self.throw_for(roll)
        if not made:
            return None
        if roll.die.name in self.changed.dice:
            self.reckoner.private += 1
        known = (
            throw
            and throw.face
            and throw in self.fixed
            and carried(throw.face, throw.die, roll.die)
        )
        if known:
            return (
                (known[0][0], roll.die.values[known[0][0]])
                if len(known) == 1
                else self.reckoner.cast(roll, known)
            )
        if not self.place.used & self.free:
            chosen, used, waited, begun, resting = self.place
            self.place = Progress(chosen, used | self.free, waited, begun, resting)
        if self.changed.concerns(roll):
            if (key := (roll.who, roll.purpose)) not in self.attempts:
                columns, who = self.match.state.columns, roll.who
                rated = tuple(
                    RatedRoller(roll.purpose, n, columns[n].get(who, 0), columns[SIDE].get(who))
                    for n in self._attributes(roll)
                )
                has_target = roll.succeeds is not None
                self.attempts[key] = (attempt(*key, has_target, rated),) if rated else ()
            self.reckoner.counted += self.attempts[key]
        return self.reckoner.cast(roll)

    def stopped(self, refusal: Refused | None) -> None:
        """A move may be cut short by the dice; before any die, a refusal is of the choice."""
        if self.place.chosen < self.length or (refusal and not self.place.used & self.free):
            raise Unplayable

    def _attributes(self, roll: Roll) -> list[str]:
        """Those that the roller adds, or else those that his roll is tested against."""
        columns, attributes = self.match.state.columns, self.match.program.roster.attributes
        who, found = (
            roll.who,
            [n for n, _ in (roll.terms() if roll.terms else ()) if n in attributes],
        )
        if found or roll.succeeds is None:
            return found
        # Take them all away, and give back each one that the test then asks for.
        self.match.state.memory.forget_all()
        hidden = {name: columns[name].pop(who) for name in attributes if who in columns[name]}
        try:
            while True:
                try:
                    roll.succeeds(1, 1)
                    return found
                except Unstated as asked:
                    if asked.piece != who or asked.name not in hidden:
                        return found
                    columns[asked.name][who] = hidden.pop(asked.name)
                    found.append(asked.name)
        finally:
            for name, rating in hidden.items():
                columns[name][who] = rating
            self.match.state.memory.forget_all()
