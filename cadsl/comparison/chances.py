"""The exact chances of how an incident ends, from the moment when a change came into play.

Every fall of the dice is covered, as by `cadsl odds`, but far fewer are played. Dice stay unknown
until they are looked at; and a procedure that rolls is worked out once for each position that it is
called in, so that every tie shares what follows a tie, under both versions if that is unchanged.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn

from cadsl.comparison import faces
from cadsl.comparison.footprint import Footprint
from cadsl.comparison.formulas import formulas, tabulated
from cadsl.comparison.journal import Counted, Journalled, Step
from cadsl.comparison.outline import Key, Outline
from cadsl.comparison.recording import Throw
from cadsl.comparison.rehearsal import Opportunity
from cadsl.comparison.script import Over, Place, Prompter, Script
from cadsl.comparison.trial import Sums, Trial, Weighed
from cadsl.comparison.unknowns import Opaque, Table, decided, undecided
from cadsl_engine.dice import Die
from cadsl_engine.errors import Overrun, Refused, RuleFault, Unstated
from cadsl_engine.odds import TooManyOutcomes
from cadsl_engine.questions import DECLINABLE, FORCED, OPTIONAL, Answer, Choice, Option
from cadsl_engine.state import MATCH, PHASE, Snapshot
from cadsl_engine.values import Terms, Value

MAX_RUNS = 20_000
MAX_WAYS = 50_000  # beyond this, further dice are decided as they fall
MAX_HELD = 2**27  # bits of unknowns, remembered from one opportunity to the next

# The events counted, and the values of the facts that are read.
Ending = tuple[Counted, tuple[Value, ...]]
Test = Callable[[int, int], bool]  # of a die and its total
Return = tuple[Value, tuple[Step, ...], Counted, Place]


class Summary(NamedTuple):
    """All that can come of one call: it ends the incident, or comes back with a value."""

    endings: list[Weighed[Ending]]
    returns: list[Weighed[Return]]
    changed: bool  # changed logic had a part in it


class Unplayable(Exception):
    """The recorded choices do not lead to this opportunity under these rules."""


class _Spent(Exception):
    """All of this branch's chance has been counted."""


class Reckoner(Prompter):
    match: Journalled
    trial: Trial
    ended: Sums[Ending]

    def __init__(
        self, outline: Outline, watched: Footprint, kinds: frozenset[str], facts: tuple[str, ...]
    ) -> None:
        """`kinds` are the events to count, and `facts` those to read at each end."""
        program = outline.rulebook.program
        super().__init__(Journalled(program, kinds))
        self.watched = watched
        self.table = Table()
        self.changes = 0  # how often changed logic has run
        routines = self.match.routines
        changed = set(watched.routines)
        callers = outline.users({each.key for each in watched.routines.values()}, ("function",))
        for identifier, key in formulas(outline, routines).items():
            routines[identifier] = tabulated(routines[identifier], self.table)
            if key in callers:  # what it calls is no longer seen to run
                changed.add(identifier)
        for identifier in changed:
            routines[identifier] = self._watching(routines[identifier])
        self._rolling = _rolling(outline)
        for key, each in outline.declarations.items():
            # A caller that learns at most a yes or no has few branches of its own to follow.
            brief = each.kind == "procedure" and each.gives in ("nothing", "bool")
            if (brief or each.kind == "phase") and each.identifier and key in self._rolling:
                routines[each.identifier] = self._summing(routines[each.identifier], key)
        routines.update(roll=self._roll, go=self._go, ask=self._ask)
        self._play_afresh = self._summing(lambda _: self._play(), (PHASE, ""))
        self._facts = [routines[program.facts[name].run] for name in facts]

    def endings(
        self, state: Snapshot, script: Script, opportunity: Opportunity, shared: dict[Any, Summary]
    ) -> dict[Ending, Fraction]:
        """`shared` passes on unchanged calls to another version that starts from the same state."""
        self.shared = shared
        self.rollers: dict[tuple[str, str], list[str]] = {}  # and the attributes that count
        script, self.fixed = _up_to(script, opportunity)
        self.freed = 1 << len(script.throws)  # a mark among the throws used, for any other die
        if self.table.held > MAX_HELD:
            self.table.clear()
        endings = self._quickest(state, script)
        return {ending: Fraction(over, under) for ending, over, under in endings}

    def unanswered(self, choice: Choice) -> Answer | None:
        raise Over

    def _quickest(self, state: Snapshot, script: Script) -> list[Weighed[Ending]]:
        """A short cut fails if a blur is read, or an unknown on a face that it cannot now show."""
        self.blurred = False
        with suppress(Opaque, RuleFault):
            return self._reckon(state, script, lazy=True, blur=True)
        if self.blurred or self.shared:
            self.shared = {}
            with suppress(Opaque, RuleFault):
                return self._reckon(state, script, lazy=True)
        return self._reckon(state, script)

    def _reckon(
        self, state: Snapshot, script: Script, *, lazy: bool = False, blur: bool = False
    ) -> list[Weighed[Ending]]:
        match = self.match
        match.back_to(0)
        match.state.restore(state)
        match.counted, match.source = (), self
        self.begin(script)
        self.lazy, self.blur, self.runs = lazy, blur, 0
        self.trial, self.ended = Trial(self.table.empty), Sums()
        self.known: dict[Any, Summary] = {}
        return self._summarise(self._play, ()).endings

    def _play(self) -> NoReturn:
        self.match.run(self)
        raise Over

    def _ask(self, rule: str, required: bool, options: tuple[Option, ...]) -> Answer | None:
        """A short cut for most questions, which come once the script has run out."""
        if self.place.cue < len(self.script.cues):
            return self.match.ask(rule, required, options)
        if required or self.place.resting:
            raise Over
        return None

    def _go(self, rule: str, phase: Value) -> NoReturn:
        """Play on from here, so that whoever is trying this branch sees it to its end."""
        self.match.put(rule, MATCH, PHASE, phase)
        if not self.place.begun or (phase and ("phase", phase[0]) in self._rolling):
            self._play_afresh(decided(phase))  # once, and not for every branch before or after it
        self._play()

    def _summarise(self, routine: Callable[..., Any], arguments: tuple[Value, ...]) -> Summary:
        match, outer, place, changes = (
            self.match,
            (self.trial, self.ended),
            self.place,
            self.changes,
        )
        mark, counted = len(match.steps), match.counted
        self.trial, self.ended = Trial(self.table.empty), Sums()
        trial, ended = self.trial, self.ended
        returned: Sums[Return] = Sums()
        self.table.decide = trial.decide
        while trial.unexplored:
            self.runs += 1
            if self.runs > MAX_RUNS:
                raise TooManyOutcomes
            trial.start()
            match.budget.refill()
            try:
                result = routine(*arguments), tuple(match.steps[mark:]), match.counted, self.place
                trial.count(returned, [(result, 1, 1)])
            except _Spent:
                pass
            except (Over, Refused) as stop:
                # A move may be cut short by the dice; before any die, a refusal is of the choice.
                refused = type(stop) is not Over and not self.place.used & self.freed
                if refused or self.place.cue < len(self.script.cues):
                    raise Unplayable from None
                ending = match.counted, tuple([read() for read in self._facts])
                trial.count(ended, [(ending, 1, 1)])
            match.back_to(mark)
            self.place, match.counted = place, counted
        self.trial, self.ended = outer
        self.table.decide = self.trial.decide
        return Summary(ended.weighed(), returned.weighed(), self.changes != changes)

    def _fewer(self, returns: list[Weighed[Return]]) -> list[Weighed[Return]]:
        """Twenty pieces that each roll for a count of their own would have a million ends."""
        if len(returns) < 2:
            return returns
        (value, _, counted, place), _, under = returns[0]
        if any((each[0], *each[2:]) != (value, counted, place) for each, _, _ in returns):
            return returns
        steps = self.match.blurred([each[1] for each, _, _ in returns])
        if steps is None:
            return returns
        self.blurred = True
        return [((value, steps, counted, place), sum(over for _, over, _ in returns), under)]

    def _summing(self, routine: Callable[..., Any], key: Key) -> Callable[..., Any]:
        match = self.match

        def summing(*arguments: Value) -> Value:
            if undecided(arguments):  # then its branches are its caller's
                return routine(*arguments)
            call = key, arguments, tuple(match.steps), match.counted, self.place
            summary = self.shared.get(call) or self.known.get(call)
            if summary is None:
                summary = self._summarise(routine, arguments)
                if self.blur and key[0] == "phase":
                    summary = summary._replace(returns=self._fewer(summary.returns))
                (self.known if summary.changed else self.shared)[call] = summary
            self.changes += summary.changed
            trial = self.trial
            if trial.fresh:
                trial.count(self.ended, summary.endings)
            if not summary.returns:
                raise _Spent
            value, steps, match.counted, self.place = trial.weigh(summary.returns)
            match.retake(steps)
            return value

        return summing

    def _watching(self, routine: Callable[..., Any]) -> Callable[..., Any]:
        def watching(*arguments: Value) -> Value:
            self.changes += 1
            return routine(*arguments)

        return watching

    def _roll(self, *question: Any) -> Value:
        rule, who, purpose, die, due, check, terms, succeeds, _ = question
        if who is None:
            raise Overrun("it asked none to roll")
        index = self.throw_for(who, purpose)
        throw = None if index is None else self.script.throws[index]
        if due != FORCED and (due == OPTIONAL if throw is None else throw.face is None):
            return False if check else None
        self.match.budget.tick(1_000)  # so that endless rerolls meet the step limit early
        self.changes += die.name in self.watched.dice
        added, spread, trial = terms() if terms else (), None, self.trial
        if index is not None and throw and throw.face and self.fixed >> index & 1:
            spread = faces.carried(throw.face, throw.die, die)
        if spread is None:
            if not (place := self.place).used & self.freed:
                self.place = Place(place.cue, place.used | self.freed, place.waited, True)
            concerned = self.watched.concerns(rule, die, sys._getframe(1).f_code.co_name)
            if concerned and (who, purpose) not in self.rollers:
                self.rollers[who, purpose] = self._attributes(who, added, succeeds)
        bonus = sum([amount for _, amount in added]) if added else 0
        if check and spread is None and succeeds is not None:
            return trial.weigh(_two_ways(die, bonus, succeeds))
        if spread is None and self.lazy and trial.space.size < MAX_WAYS:
            face, number = trial.cast(die)
        else:
            face = trial.weigh([(f, *c.as_integer_ratio()) for f, c in spread or faces.fresh(die)])
            number = die.values[face]
        total = number + bonus if added else number
        success = succeeds is not None and succeeds(number, total)
        return success if check else (who, face, number, total, success)

    def _attributes(self, who: str, added: Terms, succeeds: Test | None) -> list[str]:
        """Those that the roller adds, or else those that his roll is tested against."""
        columns, attributes = self.match.state.columns, self.match.program.roster.attributes
        found = [name for name, _ in added if name in attributes]
        if found or succeeds is None:
            return found
        # Take them all away, and give back each one that the test then asks for.
        hidden = {name: columns[name].pop(who) for name in attributes if who in columns[name]}
        try:
            while True:
                try:
                    succeeds(1, 1)
                    return found
                except Unstated as asked:
                    if asked.piece != who or asked.name not in hidden:
                        return found
                    columns[asked.name][who] = hidden.pop(asked.name)
                    found.append(asked.name)
        finally:
            for name, rating in hidden.items():
                columns[name][who] = rating


def _two_ways(die: Die, bonus: int, succeeds: Test) -> list[Weighed[bool]]:
    whole = sum(die.weights.values())
    made = sum([die.weights[face] for face, n in die.values.items() if succeeds(n, n + bonus)])
    return [(result, part, whole) for result, part in ((True, made), (False, whole - made)) if part]


def _up_to(script: Script, opportunity: Opportunity) -> tuple[Script, int]:
    """What was known at an opportunity, and a bit for each throw that is fixed.

    Later throws stay only to say who went first, and who took or gave up a roll that was optional.
    """
    kept: list[Throw] = []
    fixed, first = 0, True
    for index, throw in enumerate(script.throws):
        if opportunity.fixed >> index & 1:
            fixed |= 1 << len(kept)
            kept.append(throw)
        elif first or throw.due == (OPTIONAL if throw.face else DECLINABLE):
            first = False
            kept.append(throw)
    cues = [
        cue._replace(dice=sum(throw in kept for throw in script.throws[: cue.dice]))
        for cue in script.cues[: opportunity.cues]
    ]
    return Script(tuple(cues), tuple(kept), None), fixed


def _rolling(outline: Outline) -> set[Key]:
    """The routines that may force a roll, other than through a choice."""
    direct = {key for key, each in outline.declarations.items() if each.forces_a_roll()}
    return direct | outline.users(direct, ("procedure",))
