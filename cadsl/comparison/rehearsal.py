"""Plays one incident under one version, in every way that its dice leave open."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from cadsl.comparison import faces
from cadsl.comparison.footprint import Footprint, Watched
from cadsl.comparison.script import Over, Prompter, Script
from cadsl_engine.dice import Die
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import RawEvent
from cadsl_engine.match import Checkpoint, Match
from cadsl_engine.odds import TooManyOutcomes
from cadsl_engine.primitives import total
from cadsl_engine.questions import FORCED, OPTIONAL, Answer, Choice, Roll, Waiting
from cadsl_engine.values import listed

MAX_RUNS = 3_000

# Who rolled, what for, and how many such rolls came before it in the incident.
RollId = tuple[str, str, int]


class Guess(NamedTuple):
    """A face that the record does not settle. It is `unrolled` if nobody made the roll."""

    die: Die
    face: str
    unrolled: bool


Guesses = dict[RollId, Guess]


class Call(NamedTuple):
    """A changed routine at work: the events from `first` up to `last` are its doing."""

    watched: Watched
    first: int
    last: int
    result: Any


class Opportunity(NamedTuple):
    """The moment at which changed logic came into play: the script's choices and dice so far."""

    cues: int
    fixed: int


class Run(NamedTuple):
    """`refusal` is of a recorded line; the events then stop short of that line.

    `waiting` tells of a choice or a roll without which play cannot go on.
    """

    chance: Fraction
    guesses: Guesses
    events: list[RawEvent]
    calls: list[Call]
    opportunities: list[Opportunity]
    refusal: Refused | None
    waiting: str
    end: Checkpoint


class Rehearsal(Prompter):
    armed: bool  # changed logic has run since the last opportunity

    def __init__(self, match: Match, watched: Footprint) -> None:
        super().__init__(match)
        self.watched = watched
        for identifier, each in watched.routines.items():
            match.routines[identifier] = self._watching(match.routines[identifier], each)
        match.routines["roll"] = self._roll
        self._clear({}, None)

    def runs(self, start: Checkpoint, script: Script, told: Guesses | None) -> Iterator[Run]:
        """`told` holds what the other version's run has guessed, if this one goes second."""
        self.unexplored: list[tuple[Guesses, Fraction]] = [({}, faces.CERTAIN)]
        for _ in range(MAX_RUNS):
            guesses, self.chance = self.unexplored.pop()
            yield self._run(start, script, guesses, told)
            if not self.unexplored:
                return
        raise TooManyOutcomes

    def calls_in(self, start: Checkpoint, script: Script) -> list[Call]:
        """The changed routines that are seen at work in a script, however far it gets."""
        self.match.restore(start)
        self.begin(script)
        self._clear({}, None)
        self.unexplored, self.chance = [], faces.CERTAIN
        with suppress(Refused, RuleFault, Unstated, LookupError, TypeError):
            self._play()
        return self.calls

    def between_phases(self) -> None:
        super().between_phases()
        if self.place.resting:
            self.rest = self.match.checkpoint(), len(self.calls), self.armed

    def unanswered(self, choice: Choice) -> Answer | None:
        words = dict.fromkeys(f"'{verb.word}'" for verb, who, _ in choice.options if who)
        self.waiting = f"Play waits for {listed(list(words), 'or')}."
        raise Waiting

    def roll(self, roll: Roll) -> str | None:
        concerned, before = self.concerned, self.place
        index = self.throw_for(roll.who, roll.purpose)
        throw = None if index is None else self.script.throws[index]
        if throw is None and roll.due == OPTIONAL:
            return None
        if throw is not None and throw.face is None and roll.due != FORCED:
            return None
        self.place = self.place._replace(begun=True)
        if concerned or self.armed:
            self._open(before.used)
        if throw is None and (roll.who, roll.purpose) == self.script.pending:
            self.waiting = f"Play waits for the {roll.purpose} ({roll.who})."
            raise Waiting
        if rules := self.watched.dice.get(roll.die.name):
            at = len(self.match.events)
            self.calls.append(Call(Watched(("die", roll.die.name), rules), at, at, roll.die))
        spread = faces.carried(throw.face, throw.die, roll.die) if throw and throw.face else None
        name = roll.who, roll.purpose
        self.rolled[name] = number = self.rolled.get(name, 0) + 1
        if spread is not None and len(spread) == 1:
            return spread[0][0]
        return self._guess((*name, number), roll, spread)

    def _guess(self, name: RollId, roll: Roll, spread: faces.Spread | None) -> str:
        if name not in self.guesses:
            unrolled = spread is None
            if (other := (self.told or {}).get(name)) and (unrolled or not other.unrolled):
                spread = faces.carried(other.face, other.die, roll.die) or spread
            spread = spread or faces.fresh(roll.die)
            if roll.check and self.told is not None:  # no later run will ask which face it was
                spread = faces.merged(
                    spread, roll.needed(total(roll.terms() if roll.terms else ()))
                )
            (face, chance), *rest = spread
            self.unexplored += [
                (self.guesses | {name: Guess(roll.die, each, unrolled)}, self.chance * share)
                for each, share in reversed(rest)
            ]
            self.guesses[name], self.chance = Guess(roll.die, face, unrolled), self.chance * chance
        self.match.budget.tick(1_000)  # so that endless rerolls meet the step limit early
        return self.guesses[name].face

    def _run(
        self,
        start: Checkpoint,
        script: Script,
        guesses: Guesses,
        told: Guesses | None,
    ) -> Run:
        match, refusal = self.match, None
        calls: list[Call] = []
        opportunities: list[Opportunity] = []
        while True:
            match.restore(start)
            self.begin(script)
            self._clear(guesses, told)
            try:
                end = self._play()
            except Refused as refused:
                line = refused.line = refused.line or match.line
                kept = tuple(cue for cue in script.cues if cue.entry.line < line)
                if refused.unclear or len(kept) == len(script.cues):
                    raise
                if refusal is None:
                    calls, opportunities = self.calls, self.opportunities
                script, refusal = script._replace(cues=kept), refused
                continue
            if refusal is None:
                calls, opportunities = self.calls, self.opportunities
            events = match.events[: end.events]
            return Run(
                self.chance, guesses, events, calls, opportunities, refusal, self.waiting, end
            )

    def _play(self) -> Checkpoint:
        try:
            self.match.run(self)
            self.finish()
        except Waiting:
            pass
        except Over:
            # What the new phase did before its question belongs to the next incident.
            end, calls, self.armed = self.rest
            del self.calls[calls:]
            return end
        finally:
            if self.armed and not self.opportunities:
                self._open(self.place.used)
        return self.match.checkpoint()

    def _clear(self, guesses: Guesses, told: Guesses | None) -> None:
        self.guesses, self.told = guesses, told
        self.rolled: dict[tuple[str, str], int] = {}
        self.calls: list[Call] = []
        self.opportunities: list[Opportunity] = []
        self.armed = self.concerned = False
        self.waiting = ""

    def _open(self, fixed: int) -> None:
        """Chances run on through later dice, so only a fresh choice opens another opportunity."""
        self.armed = False
        since = self.opportunities[-1].cues if self.opportunities else 0
        chosen = self.script.cues[since : self.place.cue]
        if not self.opportunities or any(c.entry.word not in self.anytime_words for c in chosen):
            self.opportunities.append(Opportunity(self.place.cue, fixed))

    def _watching(self, routine: Callable[..., Any], watched: Watched) -> Callable[..., Any]:
        events = self.match.events

        def watching(*arguments: Any) -> Any:
            first, result = len(events), "left"
            self.armed = True
            try:
                result = routine(*arguments)
                return result
            except Refused:
                result = "refused"
                raise
            finally:
                self.calls.append(Call(watched, first, len(events), result))

        return watching

    def _roll(self, *question: Any) -> Any:
        roll, roller = Roll(*question), sys._getframe(1).f_code.co_name
        self.concerned = self.watched.concerns(roll.rule, roll.die, roller)
        return self.match.roll(*question)
