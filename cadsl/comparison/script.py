"""An incident's choices and dice, to be played again under rules that may ask other questions.

Choices are taken in their order. Dice are matched by who rolled and what for.
"""

from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from cadsl.comparison.recording import Scene, Throw
from cadsl_engine.errors import Refused
from cadsl_engine.inputs import DECLINES, ROLLS, Input
from cadsl_engine.log_source import Bookmark, LogSource
from cadsl_engine.match import Match
from cadsl_engine.questions import Answer, Choice
from cadsl_engine.rulings import RULING


class Cue(NamedTuple):
    """A choice. It was made after the first `dice` rolls, and after `waited` chances to make it."""

    entry: Input
    dice: int
    waited: int
    deliberate: bool  # the wait was written, with `declines`


class Script(NamedTuple):
    """`pending` is the roller and purpose of a roll before which the log stops."""

    cues: tuple[Cue, ...]
    throws: tuple[Throw, ...]
    pending: tuple[str, str] | None


class Place(NamedTuple):
    """How far a script has been played. `used` has a bit for each of its throws."""

    cue: int = 0
    used: int = 0
    waited: int = 0
    begun: bool = False  # something has been chosen or rolled
    resting: bool = False  # the script is played out, and a new phase has asked nothing yet


class Over(Exception):
    """The incident has ended: a new phase opens on a choice."""


def script_of(scene: Scene, inputs: Sequence[Input], end: int) -> Script:
    cues, since = [], scene.cursor
    for at in range(scene.cursor, end):
        entry = inputs[at]
        if entry.word in (ROLLS, DECLINES, RULING):
            continue
        waited = sum(since <= cursor <= at and _fits(entry, left) for cursor, left in scene.passed)
        dice = sum(throw.cursor <= at for throw in scene.throws)
        deliberate = any(each.word == DECLINES for each in inputs[since:at])
        cues.append(Cue(entry, dice, waited, deliberate))
        since = at + 1
    return Script(tuple(cues), tuple(scene.throws), scene.pending)


def _fits(entry: Input, choice: Choice) -> bool:
    return any(verb.shape in entry.shapes and entry.who in who for verb, who, _ in choice.options)


class Prompter(LogSource):
    """Answers choices from a script, and declines the rest. Subclasses see to the dice."""

    def __init__(self, match: Match) -> None:
        super().__init__(match, (), Bookmark(match.checkpoint(), 0))
        self.anytime_words = self._anytime_words
        self.script, self.place = Script((), (), None), Place()

    def begin(self, script: Script) -> None:
        self.script, self.place = script, Place()
        self._barred = None

    def between_phases(self) -> None:
        if not self.place.begun:
            return
        if left := self.script.cues[self.place.cue :]:
            if any(cue.entry.word not in self.anytime_words for cue in left):
                return
            self._take_anytime(regardless=True)
        self.place = Place(self.place.cue, self.place.used, 0, True, True)

    def choose(self, choice: Choice) -> Answer | None:
        if self.place.resting:
            raise Over
        cues = self.script.cues
        if self.place.cue < len(cues):
            self._take_anytime(regardless=choice.required)
        place = self.place
        if place.cue == len(cues):
            return self.unanswered(choice) if choice.required else None
        cue = cues[place.cue]
        early = place.waited < cue.waited and (cue.deliberate or self._dice_first(cue))
        if not choice.required and (early or cue.entry.word in self.anytime_words):
            self.place = place._replace(waited=place.waited + _fits(cue.entry, choice))
            return None
        self._show(cue.entry)
        answer = super().choose(choice)
        if answer is not None:
            self.place = Place(place.cue + 1, place.used, begun=True)
        return answer

    def unanswered(self, choice: Choice) -> Answer | None:
        """These rules require a choice that nobody had to make."""
        raise NotImplementedError

    def throw_for(self, who: str, purpose: str) -> int | None:
        """Use up the first throw that was made by this roller for this purpose."""
        if self.place.cue < len(self.script.cues):
            self._take_anytime(regardless=False)
        cue, used, waited, begun, resting = self.place
        for index, throw in enumerate(self.script.throws):
            if not used >> index & 1 and throw.who == who and throw.purpose == purpose:
                self.place = Place(cue, used | 1 << index, waited, begun or bool(throw.face))
                if throw.face is not None:
                    self.match.begin(throw.line)
                return index
        if resting:
            self.place = Place(cue, used, waited, begun)
        return None

    def next_up(self, actors: tuple[str, ...]) -> str:
        used = self.place.used
        for index, throw in enumerate(self.script.throws):
            if throw.who in actors and not used >> index & 1:
                return throw.who
        coming = [cue.entry.who for cue in self.script.cues[self.place.cue :]]
        return next((who for who in coming if who and who in actors), actors[0])

    def upcoming(self, word: str) -> str | None:
        if self.place.cue == len(self.script.cues):
            return None
        entry = self.script.cues[self.place.cue].entry
        return entry.who if entry.word == word else None

    def finish(self) -> None:
        for cue in self.script.cues[self.place.cue :]:
            rule = self.match.events[-1][1] if self.match.events else self.match.program.roster.rule
            raise Refused(rule, "The game is over: nothing more can be played.", cue.entry.line)

    def _out_of_place(self, entry: Input, choice: Choice) -> NoReturn:
        """Unlike a verdict, this need not list what could have been played: that is slow."""
        whom = f" to {entry.who}" if entry.who else ""
        rule, reason = self._barred or (choice.rule, f"'{entry.word}' is not open{whom} now.")
        raise Refused(rule, reason, entry.line)

    def _dice_first(self, cue: Cue) -> bool:
        earlier = (1 << cue.dice) - 1
        return self.place.used & earlier != earlier

    def _take_anytime(self, *, regardless: bool) -> None:
        cues = self.script.cues
        while (at := self.place.cue) < len(cues) and cues[at].entry.word in self.anytime_words:
            if self._dice_first(cues[at]) and not regardless:
                return
            if not any(shape in self._anytime for shape in cues[at].entry.shapes):
                return
            self.place = Place(at + 1, self.place.used, begun=True)
            self._show(cues[at].entry)
            self._peek()

    def _show(self, entry: Input) -> None:
        """Have the log's own way of reading a line see this one next."""
        self.inputs, self.cursor, self.next = (entry,), 0, entry
