"""Every way in which the rolls now due can fall, found by running the rules on each."""

from collections.abc import Generator, Hashable
from fractions import Fraction
from typing import NamedTuple

from cadsl_engine.events import SET
from cadsl_engine.log_source import Bookmark, LogSource
from cadsl_engine.play import Play, run
from cadsl_engine.primitives import total
from cadsl_engine.questions import Answer, Choice, Roll
from cadsl_engine.values import Value

MAX_OUTCOMES = 50_000
MAX_DICE = 100  # in one outcome; rerolling until a tie is broken has no last die
MAX_WORK = 30_000_000  # steps of the rules, over all outcomes
_QUESTION = 10  # the steps that a question or an event is worth
_MAX_WAITING = 500  # checkpoints held for merging

Changes = dict[tuple[str, str], Value]  # what differs from the play's own bookmark


class _Branch(NamedTuple):
    """The `faces` to deal after a bookmark, which some `dice` and `changes` came before."""

    start: Bookmark
    changes: Changes
    dice: int
    faces: tuple[str, ...]
    chance: Fraction


class TooManyOutcomes(Exception):
    """The rolls to come can fall in more ways than we are willing to try. It says which limit."""


class _Merged(Exception):
    """This branch will be followed later, together with all others that reach its state."""


class _Search:
    def __init__(self, play: Play, merge: bool, dice: int | None) -> None:
        self.play = play
        self.merge = merge and dice is None
        self.dice = dice
        self.unexplored = [_Branch(play.bookmark, {}, 0, (), Fraction(1))]
        self.waiting: dict[Hashable, _Branch] = {}
        self.work = 0
        play.match.restore(play.bookmark.checkpoint)
        self.base = {name: dict(column) for name, column in play.match.state.columns.items()}

    def charge(self, steps: int) -> None:
        """Work is counted and not timed, so that every machine refuses the same logs."""
        self.work += steps
        if self.work > MAX_WORK:
            raise TooManyOutcomes(f"following them takes more than {MAX_WORK:,} steps")


class _Dealer(LogSource):
    """Past the end of the log, deals a branch's faces and then opens new branches."""

    def __init__(self, search: _Search) -> None:
        self.branch = search.unexplored.pop()
        super().__init__(search.play.match, search.play.inputs, self.branch.start)
        self.search = search
        self.dealt = 0
        self._steps = self.match.budget.steps

    def between_phases(self) -> None:
        """Here the state alone says what can follow, so branches with equal states are one."""
        super().between_phases()
        branch, waiting, state = self.branch, self.search.waiting, self.match.state
        if not self.search.merge or not 0 < self.dealt == len(branch.faces):
            return
        changes, since = dict(branch.changes), branch.start.checkpoint.events
        for kind, _, _, data in self.match.events[since:]:
            if kind == SET:
                changes[data[0], data[1]] = data[2]
        base = self.search.base
        changes = {at: now for at, now in changes.items() if base[at[0]].get(at[1], ...) != now}
        tables = (changes, state.occupants, state.squads)
        key = (self._decliner, *(frozenset(table.items()) for table in tables))
        if key in waiting:
            waiting[key] = waiting[key]._replace(chance=waiting[key].chance + branch.chance)
        elif len(waiting) < _MAX_WAITING:
            checkpoint = self.match.checkpoint()._replace(events=since)
            start = Bookmark(checkpoint, self.cursor, self._decliner)
            waiting[key] = _Branch(start, changes, branch.dice + self.dealt, (), branch.chance)
        else:
            return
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
        if self.dealt == self.search.dice:
            return super().unrolled(roll)
        start, changes, dice, faces, so_far = self.branch
        if dice + self.dealt == MAX_DICE:
            raise TooManyOutcomes(f"more than {MAX_DICE} dice may be rolled one after another")
        if self.dealt == len(faces):
            self.branch, *rest = [
                _Branch(start, changes, dice, (*faces, face), so_far * chance)
                for face, chance in _outcomes(roll)
            ]
            self.search.unexplored += rest
        self.dealt += 1
        self.match.budget.refill()  # as it would be by the line that gave this die
        return self.branch.faces[self.dealt - 1]

    def count_work(self, events: int = 0) -> None:
        spent = max(0, self._steps - self.match.budget.steps)
        self.search.charge(spent + _QUESTION * (1 + events))


def futures(
    play: Play, most: int = MAX_OUTCOMES, *, merge: bool = False, dice: int | None = None
) -> Generator[Fraction, None, None]:
    """Yield the chance of each outcome while `play.match` stands at its next required choice.

    With `merge` there is less to do, but only the match's state is right, and not its events.
    With `dice`, an outcome stops short of any roll after that many.
    """
    search, relied = _Search(play, merge, dice), dict(play.match.relied)
    try:
        for _ in range(most):
            dealer = _Dealer(search)
            try:
                run(dealer)
            except _Merged:
                pass
            else:
                yield dealer.branch.chance
            dealer.count_work(len(play.match.events) - dealer.branch.start.checkpoint.events)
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
