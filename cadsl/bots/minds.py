"""How a bot makes up its mind: each tries the legal answers to a choice, its favourite first."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import chain, islice
from operator import itemgetter

from cadsl.bots.chance import Chance
from cadsl_engine.match import Match
from cadsl_engine.questions import Answer, Choice, Option
from cadsl_engine.values import Value
from cadsl_engine.walker import accepts, legal_answers

NEAREST = 2_000  # on a larger board, a random cell is one of so many near the actor
WHIM = 6  # an erratic bot makes one choice in so many at random

# Writes down the option at an index with these arguments, and says whether a log could say it.
Take = Callable[[tuple[Option, ...], int, tuple[Value, ...]], bool]

_score = itemgetter(0)


class RandomMind:
    """Takes a verb, or declines, with equal chances; then the actor and each argument likewise."""

    rash = True  # whether it ever gives up a roll

    def __init__(self, match: Match, chance: Chance) -> None:
        self.match = match
        self.chance = chance
        self.tactics = match.program.tactics
        match.fraction = chance.fraction

    def answer(self, choice: Choice, take: Take) -> Answer | None:
        """The first legal one that is taken. If none is, a choice that may be declined is."""
        options = choice.options
        for index in self.chance.shuffled(range(len(options) + (not choice.required))):
            if index == len(options):
                break
            if answer := self._sampled(options, index, take):
                return answer
        return None

    def proposed(
        self, options: tuple[Option, ...], take: Take, *, required: bool, anytime: bool = False
    ) -> Answer | None:
        """The best of what the tactics propose. To decline is worth 0.

        It tries only verbs that may come at `anytime`, or only the others.
        """
        match = self.match
        ends, proposals = match.consult(options), match.proposals
        if not proposals:
            return None
        order: Iterable[int] = (0,)
        if len(proposals) > 1:
            scores = [*map(_score, proposals)]
            order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
        for at in order:
            (score, arguments), index = proposals[at], bisect_right(ends, at)
            if score <= 0 and not required:
                break
            verb, actors, _ = option = options[index]
            asked = verb.anytime == anytime and (verb.actor is None or arguments[0] in actors)
            legal = asked and _writable(arguments) and accepts(match, option, arguments)
            if legal and take(options, index, arguments):
                return index, arguments
        return None

    def _sampled(self, options: tuple[Option, ...], index: int, take: Take) -> Answer | None:
        option = options[index]
        if option[1] and not option[0].anytime:
            for arguments in legal_answers(self.match, option, order=self._shuffled):
                if take(options, index, arguments):
                    return index, arguments
        return None

    def _shuffled(self, values: Iterable[Value]) -> Iterable[Value]:
        rest = iter(values)
        return chain(self.chance.shuffled(islice(rest, NEAREST)), rest)


class TacticalMind(RandomMind):
    """Follows the tactics. A verb that has none gets the share that a random bot would give it."""

    rash = False

    def answer(self, choice: Choice, take: Take) -> Answer | None:
        _, required, options = choice
        answer = None
        for verb, _, _ in options:
            if verb.name not in self.tactics:
                index = self.chance.below(len(options) + (not required))
                if index < len(options) and options[index][0].name not in self.tactics:
                    answer = self._sampled(options, index, take)
                break
        if answer is None and (len(options) > 1 or not options[0][0].anytime):
            answer = self.proposed(options, take, required=required)
        return super().answer(choice, take) if answer is None and required else answer


class ErraticMind(TacticalMind):
    """Tactics carry play to places that chance alone never reaches; there it tries anything."""

    rash = True

    def answer(self, choice: Choice, take: Take) -> Answer | None:
        mind = TacticalMind if self.chance.below(WHIM) else RandomMind
        return mind.answer(self, choice, take)


MINDS: dict[str, type[RandomMind]] = {
    "tactical": TacticalMind,
    "random": RandomMind,
    "erratic": ErraticMind,
}


def _writable(arguments: tuple[Value, ...]) -> bool:
    """A tactic may come up with `none` or an empty list, which no line can say."""
    for value in arguments:
        if value is None or (type(value) is tuple and (not value or None in value)):
            return False
    return True
