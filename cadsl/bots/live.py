"""A bot as one player of a match that people are playing too."""

from collections.abc import Collection
from contextlib import suppress

from cadsl.bots.chance import Chance
from cadsl.bots.minds import MINDS, RandomMind
from cadsl.bots.scribe import Scribe
from cadsl.bots.source import BotSource
from cadsl_engine.answers import choice_openings
from cadsl_engine.errors import Refused
from cadsl_engine.match import Match
from cadsl_engine.play import Play
from cadsl_engine.questions import OPTIONAL, Answer, Choice, Option, Roll, Waiting
from cadsl_engine.rulings import SETS, kind_of
from cadsl_engine.state import SIDE
from cadsl_engine.walker import is_able


def next_lines(
    play: Play,
    sides: Collection[str],
    seed: int,
    bot: str = "tactical",
    *,
    others_pass: bool = False,
    skip_to: Collection[str] | None = None,
    alone: bool = False,
) -> list[str]:
    """A bot's answer to the pending question, as lines to append to the log.

    It chooses and rolls for `sides`, among which officials may be named. It gives no lines once
    the match is over, or while a question is open to anybody else. `play` is left as it was.

    With `others_pass`, the others have said that they want none of what is merely offered to them.
    With `skip_to`, that holds only until one of those verbs is open to the bot. If it is their
    turn `alone`, it does not wait for what the others too may do there.
    """
    match, key = play.match, f"{seed} {len(play.inputs)}"
    scribe = Scribe(match, match.line + 1)
    mind = MINDS[bot](match, Chance(f"choices {key}"))
    try:
        with suppress(Waiting, Refused):
            dice = Chance(f"dice {key}")
            match.run(_OnePlayer(play, mind, dice, scribe, sides, others_pass, skip_to, alone))
    finally:
        play.settle()
    return [line for line in scribe.lines if line]


class _OnePlayer(BotSource):
    def __init__(
        self,
        play: Play,
        mind: RandomMind,
        dice: Chance,
        scribe: Scribe,
        sides: Collection[str],
        others_pass: bool,
        skip_to: Collection[str] | None,
        alone: bool,
    ) -> None:
        super().__init__(play, mind, dice, scribe)
        self.sides = sides
        self.others_pass = others_pass or skip_to is not None
        self.skip_to, self.alone = skip_to or (), alone
        self.anytime = ()  # people read their own clock

    def decide(self, choice: Choice) -> Answer | None:
        if self.scribe.lines:
            raise Waiting
        ours, theirs = self._share(choice, ours=True), self._share(choice, ours=False)
        if any(o[0].name in self.skip_to and _is_open(self.match, o) for o in ours.options):
            self.others_pass = False
        passed = self.others_pass and not choice.required
        open_to_them = not (passed or self.alone) and bool(choice_openings(self.match, theirs))
        if any(actors for _, actors, _ in ours.options):
            ours = ours._replace(required=choice.required and not open_to_them)
            if self.mind.answer(ours, lambda _, *said: self.scribe.answer(choice.options, *said)):
                raise Waiting
        if open_to_them or choice.required:
            raise Waiting
        # Said aloud, or the board would go on showing it as the pending question.
        if not passed and choice_openings(self.match, ours) and (who := self._decliner(choice)):
            self.scribe.decline(who)
            raise Waiting
        self.scribe.pass_over(choice)
        return None

    def throw(self, roll: Roll) -> str | None:
        if not self.scribe.lines and self._ours(roll.who):
            super().throw(roll)
        elif self.others_pass and roll.due == OPTIONAL:
            return None
        raise Waiting

    def next_up(self, actors: tuple[str, ...]) -> str:
        if self.log.peek() is not None:
            return self.log.next_up(actors)
        return next(filter(self._ours, actors), actors[0])

    def awaits_ruling(self) -> bool:
        """Only one that sets a fact bears on the open question. After an undo it is still open."""
        return any(kind_of(entry) == SETS for entry in self.log.inputs[self.log.cursor :])

    def _decliner(self, choice: Choice) -> str | None:
        """Whose `declines` closes the choice: where several are asked, only a side's does."""
        asked = [*dict.fromkeys(actor for _, actors, _ in choice.options for actor in actors)]
        sides, who = self.match.state.columns[SIDE], next(filter(self._ours, asked))
        return sides.get(who or "", who) if asked[1:] else who

    def _ours(self, actor: str | None) -> bool:
        return self.match.state.columns[SIDE].get(actor or "", actor) in self.sides

    def _share(self, choice: Choice, *, ours: bool) -> Choice:
        options = tuple(
            (verb, tuple(actor for actor in actors if self._ours(actor) == ours), given)
            for verb, actors, given in choice.options
        )
        return choice._replace(options=options)


def _is_open(match: Match, option: Option) -> bool:
    return any(is_able(match, option, actor) for actor in option[1])
