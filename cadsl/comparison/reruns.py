"""Plays one incident again under one version, in every way that its dice leave open."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from cadsl.comparison.changed_logic import ChangedLogic, ChangedRoutine, Watcher
from cadsl.comparison.script import Script, ScriptSource, carried
from cadsl.odds.branches import Branches, Weighed, faces_of, two_ways
from cadsl_engine.answers import Opening, roll_opening
from cadsl_engine.dice import Die
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import RawEvent
from cadsl_engine.inputs import Input
from cadsl_engine.match import Checkpoint, Match
from cadsl_engine.observer import Run
from cadsl_engine.primitives import total
from cadsl_engine.program import Program
from cadsl_engine.questions import Roll, Waiting
from cadsl_engine.values import Value, listed

# What a `Rerunner` notes as it plays, by replacing it or by adding to it.
_REPLACED = "place", "barred", "open", "rest", "armed"
_GROWING = "rolled", "opportunities", "calls"


class Guess(NamedTuple):
    """A face that the record does not settle. It is `unrolled` if nobody made the roll."""

    die: Die
    face: str
    unrolled: bool


# By who rolled, what for, and how many such rolls he had made in the incident.
Guesses = dict[tuple[str, str, int], Guess]


class ChangedCall(NamedTuple):
    """A changed routine at work: the events from `first` up to `last` are its doing."""

    routine: ChangedRoutine
    first: int
    last: int
    result: Value


class Opportunity(NamedTuple):
    """The moment at which changed logic came into play: the script's choices and dice so far."""

    chosen: int
    fixed: int


class Rerun(NamedTuple):
    """`refusal` is of a recorded line; the events then stop short of that line.

    `waiting` tells of a choice or a roll without which play cannot go on.
    """

    events: list[RawEvent]
    end: Checkpoint
    refusal: Refused | None = None
    waiting: str = ""
    chance: Fraction = Fraction(1)
    guesses: Guesses = {}  # noqa: RUF012 - never changed
    calls: tuple[ChangedCall, ...] = ()
    opportunities: tuple[Opportunity, ...] = ()
    certain: int | None = None  # the events before the first roll that nobody made, which is `due`
    due: Opening | None = None


class _Midway(NamedTuple):
    """A call that never comes back, made before any guess. Other guesses are played from there."""

    call: Run
    events: list[RawEvent]
    line: int
    steps: int
    acting: int  # as the match has it
    progress: dict[str, Value]


class _RerunWatcher(Watcher):
    def __init__(self, program: Program, changed: ChangedLogic, rerunner: "Rerunner") -> None:
        super().__init__(program, changed, rerunner.watching)
        self.final, self.marking = program.final, rerunner.marking

    def call(self, routine: str, run: Run) -> Run:
        run = super().call(routine, run)
        return self.marking(run) if routine in self.final else run


class Rerunner(ScriptSource):
    armed: bool  # changed logic has run since the last opportunity
    guessed: bool  # play has come to a guess
    open: tuple[int | None, Opening | None]  # as `certain` and `due` in a rerun

    def __init__(self, program: Program, changed: ChangedLogic) -> None:
        self.calls: list[ChangedCall] = []
        self.midways: dict[int, _Midway] = {}  # by length, since a refusal cuts the script short
        self.depth = 0  # of the changed routines that are at work
        super().__init__(Match(program, _RerunWatcher(program, changed, self)), changed)

    def reruns(self, start: Checkpoint, script: Script, told: Guesses | None) -> Iterator[Rerun]:
        """`told` holds what the other version has guessed, if this one goes second."""
        self.branches, self.told, self.midways = Branches(), told, {}
        for _ in self.branches:
            self.guesses: Guesses = {}
            yield self._rerun(start, script)

    def calls_in(self, start: Checkpoint, script: Script) -> list[ChangedCall]:
        """The changed routines that are seen at work in a script, however far it gets."""
        with suppress(Refused, RuleFault, Unstated, LookupError, TypeError):
            return [*next(self.reruns(start, script, None)).calls]
        return self.calls

    def between_phases(self) -> None:
        super().between_phases()
        if self.place.resting:
            self.rest = self._checkpoint(), len(self.calls), self.armed

    @property
    def upcoming(self) -> Input | None:
        choices, at = self.script.choices, self.place.chosen
        return choices[at].entry if at < len(choices) else None

    def roll(self, roll: Roll) -> str | None:
        used, name = self.place.used, (roll.who, roll.purpose)
        made, throw = self.throw_for(roll)
        if not made:
            return None
        if self.armed or self.changed.concerns(roll):
            self._open(used)
        if throw is None and name == self.script.pending:
            self._note_open(roll)
            self.waiting = f"Play waits for the {roll.purpose} ({roll.who})."
            raise Waiting
        if rules := self.changed.dice.get(roll.die.name):
            at, die = len(self.match.events), ChangedRoutine(("die", roll.die.name), rules)
            self.calls.append(ChangedCall(die, at, at, roll.die))
        faces = carried(throw.face, throw.die, roll.die) if throw and throw.face else None
        self.rolled[name] = number = self.rolled.get(name, 0) + 1
        if faces is not None and len(faces) == 1:
            return faces[0][0]
        if faces is None:
            self._note_open(roll)
        self.match.budget.tick(1_000)  # so that endless rerolls meet the step limit early
        self.guessed = True
        if (key := (*name, number)) not in self.guesses:
            self.guesses[key] = self._guess(roll, faces, (self.told or {}).get(key))
        return self.guesses[key].face

    def so_far(self, start: Checkpoint, script: Script) -> Rerun:
        """As far as it can be played, if the position lacks a value that it needs."""
        try:
            return next(self.reruns(start, script, None))
        except Unstated:
            return Rerun([*self.match.events], start, certain=self.open[0], due=self.open[1])

    def _note_open(self, roll: Roll) -> None:
        if self.open[0] is None:
            self.open = len(self.match.events), roll_opening(roll, ())

    def _guess(self, roll: Roll, faces: list[Weighed[str]] | None, other: Guess | None) -> Guess:
        unrolled = faces is None
        if other and (unrolled or not other.unrolled):
            faces = carried(other.face, other.die, roll.die) or faces
        if faces is None and roll.check and self.told is not None:  # none will ask for its face
            needed = roll.needed(total(roll.terms() if roll.terms else ()))
            faces = two_ways(faces_of(roll.die), needed or ())
        return Guess(roll.die, self.branches.weigh(faces or faces_of(roll.die)), unrolled)

    def _rerun(self, start: Checkpoint, script: Script) -> Rerun:
        """A refused line is taken out, with all after it, to see where play stood before it."""
        try:
            end = self._play(start, script)
        except Refused as refusal:
            line = refusal.line = refusal.line or self.match.line
            kept = tuple(each for each in script.choices if each.entry.line < line)
            if refusal.unclear or len(kept) == len(script.choices):
                raise
            calls, opportunities = tuple(self.calls), tuple(self.opportunities)
            shorter = self._rerun(start, script._replace(choices=kept))
            return shorter._replace(refusal=refusal, calls=calls, opportunities=opportunities)
        chance = Fraction(self.branches.over, self.branches.under)
        seen = self.guesses, tuple(self.calls), tuple(self.opportunities), *self.open
        return Rerun(self.match.events[: end.events], end, None, self.waiting, chance, *seen)

    def _play(self, start: Checkpoint, script: Script) -> Checkpoint:
        self.match.take_up(start)
        self.begin(script)
        self.open, self.rest, self.waiting = (None, None), (start, 0, False), ""
        self.rolled: dict[tuple[str, str], int] = {}
        self.opportunities: list[Opportunity] = []
        self.calls, self.armed, self.guessed = [], False, False
        midway = self.midways.get(self.length)
        try:
            self.match.run(self, midway and partial(self._resume, midway))
            self.finish()
        except Waiting:
            if self.unanswered:
                words = {f"'{verb.word}'": 0 for verb, who, _ in self.unanswered.options if who}
                self.waiting = f"Play waits for {listed(list(words), 'or')}."
            if not self.waiting:
                # What the new phase did before its question belongs to the next incident.
                end, calls, self.armed = self.rest
                del self.calls[calls:]
                return end
        finally:
            if self.armed and not self.opportunities:
                self._open(self.place.used)
        return self._checkpoint()

    def _resume(self, midway: _Midway) -> None:
        match = self.match
        match.state.apply_all(midway.events[len(match.events) :])
        match.events[:], match.line, match.budget.steps = midway.events, midway.line, midway.steps
        vars(self).update(_progress(midway.progress))
        try:
            midway.call()
        except Refused as refusal:
            refusal.line = refusal.line or midway.acting or None
            raise

    def marking(self, final: Run) -> Run:
        def marking(*arguments: Value) -> Value:
            # A changed routine has to be seen to end, so no play is resumed inside one.
            if not self.guessed and not self.depth:
                match, call = self.match, partial(final, *arguments)
                now = match.line, match.budget.steps, match.acting, _progress(vars(self))
                self.midways[self.length] = _Midway(call, [*match.events], *now)
            return final(*arguments)

        return marking

    def _checkpoint(self) -> Checkpoint:
        match = self.match
        return Checkpoint(match.state.shared_snapshot(), len(match.events), match.line)

    def _open(self, fixed: int) -> None:
        """Chances run on through later dice, so only a fresh choice opens another opportunity."""
        self.armed = False
        since = self.opportunities[-1].chosen if self.opportunities else 0
        chosen = self.script.choices[since : self.place.chosen]
        if not self.opportunities or any(c.entry.word not in self.anytime_words for c in chosen):
            self.opportunities.append(Opportunity(self.place.chosen, fixed))

    def watching(self, routine: Run, changed: ChangedRoutine) -> Run:
        def watching(*arguments: Value) -> Value:
            events, result = self.match.events, "left"
            first, self.armed = len(events), True
            self.depth += 1
            try:
                result = routine(*arguments)
                return result
            except Refused:
                result = "refused"
                raise
            finally:
                self.depth -= 1
                self.calls.append(ChangedCall(changed, first, len(events), result))

        return watching


def _progress(values: dict[str, Value]) -> dict[str, Value]:
    copies = {name: values[name].copy() for name in _GROWING}
    return {name: values[name] for name in _REPLACED} | copies
