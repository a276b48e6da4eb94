"""The exact chances of how an incident ends, from the moment when a change came into play.

Every fall of the dice is covered, as by `cadsl odds`, but far fewer are played. Dice stay unknown
until they are looked at; and a procedure that rolls is worked out once for each position that it is
called in, so that every tie shares what follows a tie, under both versions if it is unchanged.
"""

import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn, TypeVar

from cadsl.comparison import faces
from cadsl.comparison.footprint import Footprint
from cadsl.comparison.journal import Journalled, Step
from cadsl.comparison.outline import CALL, Key, Outline
from cadsl.comparison.rehearsal import Opportunity
from cadsl.comparison.script import Over, Place, Prompter, Script
from cadsl.comparison.unknowns import Opaque, Unknown, repeated, undecided
from cadsl_engine.dice import Die
from cadsl_engine.errors import Refused, RuleFault
from cadsl_engine.odds import TooManyOutcomes
from cadsl_engine.primitives import total
from cadsl_engine.questions import FORCED, OPTIONAL, Answer, Choice, Roll
from cadsl_engine.state import Snapshot
from cadsl_engine.values import Terms, Value

MAX_RUNS = 20_000
MAX_WAYS = 2**18  # beyond this, further dice are decided as they fall

T = TypeVar("T")


class Ending(NamedTuple):
    """The counted events, each as (kind, side); and the facts that name a side."""

    counted: tuple[tuple[str, str | None], ...]
    sides: tuple[str | None, ...]


class Summary(NamedTuple):
    """All that can come of one call: it ends the incident, or comes back with a value."""

    endings: dict[Ending, Fraction]
    returns: list[tuple[tuple[Value, tuple[Step, ...], Place], Fraction]]
    changed: bool  # changed logic had a part in it


class Unplayable(Exception):
    """The recorded choices do not lead to this opportunity under these rules."""


class _Spent(Exception):
    """All of this branch's chance has been counted."""


class _Trial:
    """One run of a call. It repeats the decisions in `path`, then takes first options."""

    __slots__ = ("alive", "endings", "over", "path", "size", "taken", "under", "unexplored")

    def __init__(self) -> None:
        self.unexplored: list[list[int]] = [[]]
        self.endings: dict[Ending, Fraction] = {}

    def start(self) -> None:
        self.path, self.taken = self.unexplored.pop(), 0
        self.size = self.alive = self.over = self.under = 1

    def chance(self, share: Fraction = faces.CERTAIN) -> Fraction:
        over = self.over * self.alive.bit_count() * share.numerator
        return Fraction(over, self.under * self.size * share.denominator)

    def end(self, ending: Ending, chance: Fraction) -> None:
        self.endings[ending] = self.endings[ending] + chance if ending in self.endings else chance

    def pick(self, options: int) -> int:
        if self.taken == len(self.path):
            self.unexplored += [[*self.path, other] for other in range(1, options)]
            self.path.append(0)
        self.taken += 1
        return self.path[self.taken - 1]

    def weigh(self, options: list[tuple[T, Fraction]]) -> T:
        value, chance = options[self.pick(len(options))]
        self.over *= chance.numerator
        self.under *= chance.denominator
        return value

    def decide(self, parts: dict[Value, int]) -> Value:
        alive = self.alive
        options = [(value, left) for value, ways in parts.items() if (left := ways & alive)]
        value, self.alive = options[self.pick(len(options)) if len(options) > 1 else 0]
        return value

    def cast(self, die: Die) -> dict[str, int]:
        """Add a die to the ways, and give those in which it shows each face."""
        size, shown, at = self.size, {}, 0
        for face, weight in die.weights.items():
            shown[face] = ((1 << size * weight) - 1) << size * at
            at += weight
        self.size, self.alive = size * at, repeated(self.alive, size, at)
        return shown


class Reckoner(Prompter):
    match: Journalled

    def __init__(
        self, outline: Outline, watched: Footprint, counted: frozenset[str], facts: tuple[str, ...]
    ) -> None:
        """`counted` are the kinds of event to count, and `facts` those to read at each end."""
        program = outline.rulebook.program
        super().__init__(Journalled(program, counted))
        self.watched = watched
        self.changes = 0  # how often changed logic has run
        routines = self.match.routines
        for identifier in watched.routines:
            routines[identifier] = self._watching(routines[identifier])
        for key in _worth_summing(outline):
            if identifier := outline.declarations[key].identifier or "":
                routines[identifier] = self._summing(routines[identifier], key)
        routines["roll"] = self._roll
        self._facts = [routines[program.facts[name].run] for name in facts]

    def endings(
        self, state: Snapshot, script: Script, opportunity: Opportunity, shared: dict[Any, Summary]
    ) -> dict[Ending, Fraction]:
        """`shared` passes on unchanged calls to another version that starts from the same state."""
        self.shared, self.fixed = shared, opportunity.fixed
        self.rollers: dict[tuple[str, str], Terms] = {}
        script = script._replace(cues=script.cues[: opportunity.cues])
        try:
            return self._reckon(state, script, lazy=True)
        except (Opaque, RuleFault):
            return self._reckon(state, script, lazy=False)

    def unanswered(self, choice: Choice) -> Answer | None:
        raise Over

    def _reckon(self, state: Snapshot, script: Script, *, lazy: bool) -> dict[Ending, Fraction]:
        self.match.back_to(0)
        self.match.state.restore(state)
        self.begin(script)
        self.lazy, self.runs, self.trial = lazy, 0, _Trial()
        self.known: dict[Any, Summary] = {}
        return self._summarise(self._play, ()).endings

    def _play(self) -> NoReturn:
        self.match.run(self)
        raise Over

    def _summarise(self, routine: Callable[..., Any], arguments: tuple[Value, ...]) -> Summary:
        match, outer, place, changes = self.match, self.trial, self.place, self.changes
        mark, trial = len(match.steps), _Trial()
        returns: dict[tuple[Value, tuple[Step, ...], Place], Fraction] = {}
        while trial.unexplored:
            self.runs += 1
            if self.runs > MAX_RUNS:
                raise TooManyOutcomes
            self.trial = trial
            trial.start()
            match.budget.refill()
            try:
                result = routine(*arguments), tuple(match.steps[mark:]), self.place
                returns[result] = returns.get(result, 0) + trial.chance()
            except _Spent:
                pass
            except (Over, Refused) as stop:
                # A move may be cut short by the dice; before any die, a refusal is of the choice.
                if isinstance(stop, Refused) and not self.place.used & ~self.fixed:
                    raise Unplayable from None
                if self.place.cue < len(self.script.cues):
                    raise Unplayable from None
                counted = tuple([step[1:] for step in match.steps if step[0] is None])
                trial.end(Ending(counted, tuple([read() for read in self._facts])), trial.chance())
            match.back_to(mark)
            self.place = place
        self.trial = outer
        return Summary(trial.endings, list(returns.items()), self.changes != changes)

    def _summing(self, routine: Callable[..., Any], key: Key) -> Callable[..., Any]:
        match = self.match

        def summing(*arguments: Value) -> Value:
            if undecided(arguments):
                return routine(*arguments)
            call = key, arguments, tuple(match.steps), self.place
            summary = self.known.get(call) or self.shared.get(call)
            if summary is None:
                summary = self._summarise(routine, arguments)
                (self.known if summary.changed else self.shared)[call] = summary
            self.changes += summary.changed
            trial = self.trial
            if trial.taken == len(trial.path):
                for ending, chance in summary.endings.items():
                    trial.end(ending, trial.chance(chance))
            if not summary.returns:
                raise _Spent
            value, steps, self.place = trial.weigh(summary.returns)
            match.redo(steps)
            return value

        return summing

    def _watching(self, routine: Callable[..., Any]) -> Callable[..., Any]:
        def watching(*arguments: Value) -> Value:
            self.changes += 1
            return routine(*arguments)

        return watching

    def _roll(self, *question: Any) -> Value:
        roll = Roll(*question)
        index, die, trial = self.throw_for(roll), roll.die, self.trial
        throw = None if index is None else self.script.throws[index]
        if (throw is None and roll.due == OPTIONAL) or (
            throw is not None and throw.face is None and roll.due != FORCED
        ):
            return False if roll.check else None
        self.match.budget.tick(1_000)  # so that endless rerolls meet the step limit early
        self.changes += die.name in self.watched.dice
        terms = roll.terms() if roll.terms else ()
        bonus, spread = total(terms), None
        if index is not None and throw and throw.face and self.fixed >> index & 1:
            spread = faces.carried(throw.face, throw.die, die)
        if spread is None:
            self.place = self._freed()
            if self.watched.concerns(roll, sys._getframe(1).f_code.co_name):
                self.rollers.setdefault((roll.who, roll.purpose), () if undecided(terms) else terms)
        if spread is None and self.lazy and trial.size < MAX_WAYS:
            face, number = _unknowns(trial, die)
        else:
            face = trial.weigh(spread or faces.fresh(die))
            number = die.values[face]
        result = number + bonus
        success = roll.succeeds is not None and roll.succeeds(number, result)
        return success if roll.check else (roll.who, face, number, result, success)

    def _freed(self) -> Place:
        return self.place._replace(used=self.place.used | 1 << len(self.script.throws), begun=True)


def _unknowns(trial: _Trial, die: Die) -> tuple[Any, Any]:
    """A new die's face and number."""
    shown = trial.cast(die)
    numbers: dict[Value, int] = {}
    for face, ways in shown.items():
        numbers[die.values[face]] = numbers.get(die.values[face], 0) | ways
    return Unknown(trial, shown), Unknown(trial, numbers)


def _worth_summing(outline: Outline) -> list[Key]:
    """Procedures that may force a roll, and whose callers learn at most a yes or no from them."""
    declarations = outline.declarations
    rolling = {key for key, each in declarations.items() if each.forces_a_roll()}
    rolling = {key for key in rolling if key[0] == CALL}
    return [
        key
        for key in sorted(rolling | outline.users(rolling, ("procedure",)))
        if declarations[key].kind == "procedure" and declarations[key].gives in ("nothing", "bool")
    ]
