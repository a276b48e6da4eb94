"""Every way in which the rolls now due can fall, found by running the rules on each."""

from collections.abc import Generator, Hashable
from fractions import Fraction

from cadsl_engine.log_source import Bookmark, LogSource
from cadsl_engine.play import Play, run
from cadsl_engine.primitives import total
from cadsl_engine.questions import Answer, Choice, Roll

MAX_OUTCOMES = 50_000
MAX_DICE = 100  # in one outcome; rerolling until a tie is broken has no last die
MAX_WORK = 10_000_000  # steps of the rules, over all outcomes
_QUESTION = 10  # the steps that a question or an event is worth
_MAX_WAITING = 500  # checkpoints held for merging

# The faces to deal after a bookmark, the chance of all dealt so far, and the dice before it.
Branch = tuple[Bookmark, tuple[str, ...], Fraction, int]


class TooManyOutcomes(Exception):
    """The rolls to come can fall in more ways than we are willing to try. It says which limit."""


class _Merged(Exception):
    """This branch will be followed later, together with all others that reach its state."""


class _Search:
    def __init__(self, play: Play, merge: bool) -> None:
        self.play = play
        self.merge = merge
        self.unexplored: list[Branch] = [(play.bookmark, (), Fraction(1), 0)]
        self.waiting: dict[Hashable, Branch] = {}
        self.work = 0

    def charge(self, steps: int) -> None:
        """Work is counted and not timed, so that every machine refuses the same logs."""
        self.work += steps
        if self.work > MAX_WORK:
            raise TooManyOutcomes(f"following them takes more than {MAX_WORK:,} steps")


class _Dealer(LogSource):
    """Past the end of the log, deals a branch's faces and then opens new branches."""

    def __init__(self, search: _Search) -> None:
        self.start, self.faces, self.chance, self.earlier = search.unexplored.pop()
        super().__init__(search.play.match, search.play.inputs, self.start)
        self.search = search
        self.dealt = 0
        self._steps = self.match.budget.steps

    def between_phases(self) -> None:
        """Here the state alone says what can follow, so branches with equal states are one."""
        super().between_phases()
        waiting = self.search.waiting
        if self.search.merge and 0 < self.dealt == len(self.faces):
            checkpoint = self.match.checkpoint()._replace(events=self.start.checkpoint.events)
            self.search.charge(sum(map(len, checkpoint.state)) // 2)
            key = (self._decliner, *(frozenset(table.items()) for table in checkpoint.state))
            if key in waiting or len(waiting) < _MAX_WAITING:
                chance = self.chance + (waiting[key][2] if key in waiting else 0)
                bookmark = Bookmark(checkpoint, self.cursor, self._decliner)
                waiting[key] = (bookmark, (), chance, self.earlier + self.dealt)
                raise _Merged

    def choose(self, choice: Choice) -> Answer | None:
        self.count_work()
        answer = super().choose(choice)
        self._steps = self.match.budget.steps
        return answer

    def roll(self, roll: Roll) -> str | None:
        self.count_work()
        face = super().roll(roll)
        self._steps = self.match.budget.steps
        return face

    def unrolled(self, roll: Roll) -> str:
        if self.earlier + self.dealt == MAX_DICE:
            raise TooManyOutcomes(f"more than {MAX_DICE} dice may be rolled one after another")
        if self.dealt == len(self.faces):
            first, *rest = [
                (self.start, (*self.faces, face), self.chance * chance, self.earlier)
                for face, chance in _outcomes(roll)
            ]
            self.search.unexplored += rest
            _, self.faces, self.chance, _ = first
        self.dealt += 1
        self.match.budget.refill()  # as it would be by the line that gave this die
        return self.faces[self.dealt - 1]

    def count_work(self, events: int = 0) -> None:
        spent = max(0, self._steps - self.match.budget.steps)
        self.search.charge(spent + _QUESTION * (1 + events))


def futures(
    play: Play, most: int = MAX_OUTCOMES, *, merge: bool = False
) -> Generator[Fraction, None, None]:
    """Yield the chance of each outcome while `play.match` stands at its next required choice.

    With `merge` there is less to do, but only the match's state is right, and not its events.
    """
    search, relied = _Search(play, merge), dict(play.match.relied)
    try:
        for _ in range(most):
            dealer = _Dealer(search)
            try:
                run(dealer)
            except _Merged:
                pass
            else:
                yield dealer.chance
            dealer.count_work(len(play.match.events) - dealer.start.checkpoint.events)
            if not search.unexplored:
                if not search.waiting:
                    return
                search.unexplored, search.waiting = [*search.waiting.values()], {}
        raise TooManyOutcomes(f"they can fall in more than {most:,} ways")
    finally:
        play.settle()
        play.match.relied = relied


def _outcomes(roll: Roll) -> list[tuple[str, Fraction]]:
    """A check falls two ways at most, so one face stands for all that are like it."""
    weights = roll.die.weights
    groups = [[face] for face in weights]
    if roll.check:
        needed = roll.needed(total(roll.terms()) if roll.terms else 0) or ()
        groups = [list(needed), [face for face in weights if face not in needed]]
    faces = sum(weights.values())
    return [(g[0], Fraction(sum(weights[face] for face in g), faces)) for g in groups if g]
