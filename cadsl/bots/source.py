"""A bot as the source of a match's answers. It plays on from where a log stops."""

from contextlib import suppress

from cadsl.bots.chance import Chance
from cadsl.bots.minds import RandomMind
from cadsl.bots.scribe import Scribe
from cadsl_engine.inputs import ROLLS
from cadsl_engine.log_source import LogSource
from cadsl_engine.play import Play
from cadsl_engine.questions import DECLINABLE, FORCED, OPTIONAL, Answer, Choice, Face, Roll, Waiting

MAX_LINES = 50_000  # a match that is still going by then has no end in sight
MAX_SILENCES = 5_000  # likewise, choices declined in a row


class Stuck(Exception):
    """Play cannot go on. `rule` is the one that was asking."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule = rule
        self.reason = reason


class BotSource:
    upcoming = None

    def __init__(self, play: Play, mind: RandomMind, dice: Chance, scribe: Scribe) -> None:
        self.match = play.match
        self.log = LogSource(play.match, play.inputs, play.bookmark)
        self.mind = mind
        self.dice = dice
        self.scribe = scribe
        verbs = self.match.program.verbs.values()
        self.anytime = tuple(
            (v, (None,), ()) for v in verbs if v.anytime and not v.actor and v.name in mind.tactics
        )
        self._new_phase = True
        self._named: str | None = None

    def between_phases(self) -> None:
        if self.match.waivers or self.reading():
            self.log.between_phases()
        self._new_phase = True

    def reading(self) -> bool:
        """Whether any of the log is left, be it only a ruling that has yet to take effect."""
        return self.log.cursor < len(self.log.inputs)

    def choose(self, choice: Choice) -> Answer | None:
        if self.reading():
            entry = self.log.peek()
            with suppress(Waiting):
                answer = self.log.choose(choice)
                if answer or self.log.next or (entry and self.log.closed(choice)):
                    return answer
                if self.awaits_ruling():
                    self.scribe.pass_over(choice)
                    return None
        return self.decide(choice)

    def decide(self, choice: Choice) -> Answer | None:
        scribe, named, self._named = self.scribe, self._named, None
        if not scribe.silences:
            if len(scribe.lines) > MAX_LINES:
                raise Stuck(choice.rule, f"The match had not ended after {MAX_LINES:,} lines.")
            self._interject()
        scribe.gap = choice.required and self._new_phase
        if answer := self.mind.answer(choice, scribe.answer):
            self._new_phase = False
            return answer
        if choice.required:
            raise Stuck(choice.rule, "Play is waiting for an answer, and none is legal.")
        if len(scribe.silences) > MAX_SILENCES:
            raise Stuck(choice.rule, "Nobody has anything to play, and the match does not end.")
        # A log shows who goes next only by a line of his.
        if named is not None and scribe.decliner(choice) == named:
            scribe.decline(named)
        else:
            scribe.pass_over(choice)
        return None

    def roll(self, roll: Roll) -> Face:
        if self.reading():
            unanswered = self.log.peek() is None and roll.due == OPTIONAL
            if not unanswered or self.awaits_ruling():
                with suppress(Waiting):
                    return self.log.roll(roll)
        elif roll.due == DECLINABLE and self.log.decliner == roll.who and not self.scribe.lines:
            return self.log.roll(roll)
        return self.throw(roll)

    def throw(self, roll: Roll) -> str | None:
        self._named = None
        if self.mind.rash and roll.due != FORCED and self.mind.chance.below(2):
            self.scribe.decline(roll.who)
            return None
        face = self.dice.face(roll.die)
        self.scribe.add(f"{roll.who} {ROLLS} {face}")
        return face

    def next_up(self, actors: tuple[str, ...]) -> str:
        if self.log.next is not None:
            return self.log.next_up(actors)
        self._named = actors[0] if len(actors) > 1 else None
        return actors[0]

    def bar(self, rule: str, reason: str) -> None:
        """Never called, since no input is upcoming."""

    def awaits_ruling(self) -> bool:
        """Whether options are passed over until a ruling has taken effect."""
        return self.reading()

    def _interject(self) -> None:
        """A line that may stand anywhere is read at the first question after the line before it."""
        self.scribe.gap, take = False, self.scribe.answer
        if answer := self.mind.proposed(self.anytime, take, required=False, anytime=True):
            self.match.perform(self.anytime[answer[0]][0], (), answer[1])
