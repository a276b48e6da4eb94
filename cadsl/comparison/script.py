"""An incident's choices and dice, to be played again under rules that may ask other questions.

Choices are taken in their order. Dice are matched by who rolled and what for.
"""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from cadsl.comparison.changed_logic import BuildUpdater, ChangedLogic, chances_by_value
from cadsl.odds.branches import Weighed, faces_of
from cadsl_engine.dice import Die
from cadsl_engine.errors import Refused
from cadsl_engine.inputs import Input
from cadsl_engine.log_source import Bookmark, LogSource
from cadsl_engine.match import Match
from cadsl_engine.messages import GAME_OVER
from cadsl_engine.questions import FORCED, OPTIONAL, Answer, Choice, Option, Roll, Waiting

_new = tuple.__new__  # makes a named tuple in half the time of its own constructor


class Chosen(NamedTuple):
    """A choice. It was made after the first `dice` rolls, and after `waited` chances to make it."""

    entry: Input
    dice: int
    waited: int
    deliberate: bool  # the wait was written, with `declines`


class Throw(NamedTuple):
    """A roll that was made, or declined if it has no face. `cursor` is just past its input."""

    who: str
    purpose: str
    die: Die
    due: str
    face: str | None
    line: int
    cursor: int


class Script(NamedTuple):
    """`pending` is the roller and purpose of a roll before which the log stops."""

    choices: tuple[Chosen, ...] = ()
    throws: tuple[Throw, ...] = ()
    pending: tuple[str, str] | None = None


class Progress(NamedTuple):
    """How far a script has been played. `used` has a bit for each of its throws."""

    chosen: int = 0
    used: int = 0
    waited: int = 0
    begun: bool = False  # something has been chosen or rolled
    resting: bool = False  # the script is played out, and a new phase has asked nothing yet


class ScriptSource(LogSource):
    """Answers choices from a script, and declines the rest. Subclasses see to the dice.

    Play stops at `unanswered`, a required choice that nobody made; or else when a phase opens on a
    choice once the script is played out, which is the end of the incident.
    """

    def __init__(self, match: Match, changed: ChangedLogic) -> None:
        super().__init__(match, (), Bookmark(match.checkpoint(), 0))
        match.notes_readings = False
        self.changed = changed
        self.build = BuildUpdater(match, changed)
        self.begin(Script())

    def begin(self, script: Script) -> None:
        self.script, self.place, self.barred = script, Progress(), None
        self.unanswered: Choice | None = None
        self.length = len(script.choices)
        self._throws: dict[tuple[str, str], list[tuple[int, Throw]]] = {}  # each with its bit
        for index, throw in enumerate(script.throws):
            self._throws.setdefault((throw.who, throw.purpose), []).append((1 << index, throw))

    def between_phases(self) -> None:
        chosen, used, _, begun, resting = self.place
        if resting or not begun:
            return
        if chosen < self.length:
            left = self.script.choices[chosen:]
            if any(each.entry.word not in self.anytime_words for each in left):
                return
            self._take_anytime(regardless=True)
            chosen, used = self.place[:2]
        self.place = _new(Progress, (chosen, used, 0, True, True))

    def ask(
        self, rule: str, required: bool, options: tuple[Option, ...], places: object = None
    ) -> Answer | None:
        place = self.place
        if place.resting:
            raise Waiting
        if not required and place.chosen == self.length:
            return None
        return self.match.ask(rule, required, options)

    def choose(self, choice: Choice) -> Answer | None:
        if self.place.chosen < self.length:
            self._take_anytime(regardless=choice.required)
        place = self.place
        if place.chosen == self.length:
            if not choice.required:
                return None
            self.unanswered = choice
            raise Waiting
        chosen = self.script.choices[place.chosen]
        early = place.waited < chosen.waited and (chosen.deliberate or self._dice_first(chosen))
        if not choice.required and (early or chosen.entry.word in self.anytime_words):
            self.place = place._replace(waited=place.waited + fits(chosen.entry, choice.options))
            return None
        self._show(chosen.entry)
        answer = super().choose(choice)
        if answer is not None:
            self.place = Progress(place.chosen + 1, place.used, begun=True)
        return answer

    def throw_for(self, roll: Roll) -> tuple[bool, Throw | None]:
        """Whether a roll is made; and the first throw left by its roller for its purpose."""
        if self.place.chosen < self.length:
            self._take_anytime(regardless=False)
        chosen, used, waited, begun, resting = self.place
        for bit, throw in self._throws.get((roll.who, roll.purpose), ()):
            if not used & bit:
                made = throw.face is not None or roll.due == FORCED
                self.place = _new(Progress, (chosen, used | bit, waited, begun or made, False))
                if throw.face is not None:
                    self.match.begin(throw.line)
                return made, throw
        made = roll.due != OPTIONAL
        if resting or made > begun:
            self.place = Progress(chosen, used, waited, begun or made)
        return made, None

    def next_up(self, actors: tuple[str, ...]) -> str:
        used = self.place.used
        for index, throw in enumerate(self.script.throws):
            if throw.who in actors and not used >> index & 1:
                return throw.who
        for each in self.script.choices[self.place.chosen :]:
            if each.entry.who and each.entry.who in actors:
                return each.entry.who
        return actors[0]

    def finish(self) -> None:
        for each in self.script.choices[self.place.chosen :]:
            rule = self.match.events[-1][1] if self.match.events else self.match.program.roster.rule
            raise Refused(rule, GAME_OVER, each.entry.line)

    def _dice_first(self, chosen: Chosen) -> bool:
        earlier = (1 << chosen.dice) - 1
        return self.place.used & earlier != earlier

    def _take_anytime(self, *, regardless: bool) -> None:
        for chosen in self.script.choices[self.place.chosen :]:
            if self.anytime.keys().isdisjoint(chosen.entry.shapes):
                return
            if self._dice_first(chosen) and not regardless:
                return
            self.place = Progress(self.place.chosen + 1, self.place.used, begun=True)
            self._show(chosen.entry)
            self.peek()

    def _show(self, entry: Input) -> None:
        """Have the log's own way of reading a line see this one next."""
        self.inputs, self.cursor, self.next = (entry,), 0, entry


def fits(entry: Input, options: tuple[Option, ...]) -> bool:
    return any(verb.shape in entry.shapes and entry.who in who for verb, who, _ in options)


@lru_cache(maxsize=1024)
def carried(face: str, rolled: Die, wanted: Die) -> list[Weighed[str]] | None:
    """The faces of `wanted` that this one stands for, or None if it says nothing about that die.

    The value is kept, and the face too as far as its chances allow: a marked 6 is a 6 on a plain
    die, and a plain 6 is either of the sixes on a die that has two.
    """
    if rolled.values == wanted.values and rolled.weights == wanted.weights:
        return [(face, 1, 1)]
    alike = chances_by_value(rolled) == chances_by_value(wanted)
    return _of_its_value(face, rolled, wanted) if alike else None


def _of_its_value(face: str, rolled: Die, wanted: Die) -> list[Weighed[str]]:
    value = rolled.values[face]
    had, has = (
        {each: Fraction(*chance) for each, *chance in faces_of(die) if die.values[each] == value}
        for die in (rolled, wanted)
    )
    kept = min(Fraction(1), has.get(face, 0) / had[face])
    spare = {each: has[each] - had.get(each, 0) for each in has if has[each] > had.get(each, 0)}
    moved = [(each, (1 - kept) * share / sum(spare.values())) for each, share in spare.items()]
    return [(each, *chance.as_integer_ratio()) for each, chance in [(face, kept), *moved] if chance]
