"""How a bot makes up its mind: each gives the legal answers to a choice, its favourite first."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from operator import itemgetter

from cadsl.bots.chance import Chance
from cadsl_engine.match import Match
from cadsl_engine.questions import Answer, Choice, Option
from cadsl_engine.values import Value
from cadsl_engine.walker import accepts, legal_answers

NEAREST = 2_000  # on a larger board, a random cell is one of so many near the actor
WHIM = 6  # an erratic bot makes one choice in so many at random

_score = itemgetter(0)


class RandomMind:
    """Takes a verb, or declines, with equal chances; then the actor and each argument likewise."""

    rash = True  # whether it ever gives up a roll

    def __init__(self, match: Match, chance: Chance) -> None:
        self.match = match
        self.chance = chance
        self.tactics = match.program.tactics
        match.fraction = chance.fraction

    def answers(self, choice: Choice) -> Iterator[Answer]:
        """A choice that may be declined is declined when these run out."""
        options = choice.options
        for index in self.chance.shuffled(range(len(options) + (not choice.required))):
            if index == len(options):
                return
            yield from self._sampled(options, index)

    def proposed(
        self, options: tuple[Option, ...], *, required: bool, anytime: bool = False
    ) -> Iterable[Answer]:
        """What the tactics propose, best first. To decline is worth 0.

        It gives only verbs that may come at `anytime`, or only the others.
        """
        ends = self.match.consult(options)
        return self._best(options, ends, required, anytime) if self.match.proposals else ()

    def _best(
        self, options: tuple[Option, ...], ends: list[int], required: bool, anytime: bool
    ) -> Iterator[Answer]:
        match = self.match
        proposals = match.proposals.copy()
        scores = [*map(_score, proposals)]
        for at in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
            if scores[at] <= 0 and not required:
                return
            index, arguments = bisect_right(ends, at), proposals[at][1]
            verb, actors, _ = option = options[index]
            asked = verb.anytime == anytime and (verb.actor is None or arguments[0] in actors)
            if asked and _writable(arguments) and accepts(match, option, arguments):
                yield index, arguments

    def _sampled(self, options: tuple[Option, ...], index: int) -> Iterator[Answer]:
        option = options[index]
        if option[1] and not option[0].anytime:
            for arguments in legal_answers(self.match, option, order=self._shuffled):
                yield index, arguments

    def _shuffled(self, values: Iterable[Value]) -> Iterable[Value]:
        rest = iter(values)
        return chain(self.chance.shuffled(islice(rest, NEAREST)), rest)


class TacticalMind(RandomMind):
    """Follows the tactics. A verb that has none gets the share that a random bot would give it."""

    rash = False

    def answers(self, choice: Choice) -> Iterator[Answer]:
        options, required = choice.options, choice.required
        for verb, _, _ in options:
            if verb.name not in self.tactics:
                index = self.chance.below(len(options) + (not required))
                if index < len(options) and options[index][0].name not in self.tactics:
                    yield from self._sampled(options, index)
                break
        if len(options) > 1 or not options[0][0].anytime:
            yield from self.proposed(options, required=required)
        if required:
            yield from super().answers(choice)


class ErraticMind(TacticalMind):
    """Tactics carry play to places that chance alone never reaches; there it tries anything."""

    rash = True

    def answers(self, choice: Choice) -> Iterator[Answer]:
        mind = TacticalMind if self.chance.below(WHIM) else RandomMind
        return mind.answers(self, choice)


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
