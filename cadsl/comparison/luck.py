"""Counts a match by bots twice: as the dice fell, and with their luck taken out.

From each roll until the next choice, the exact chances stand in for what happened. What is put in
equals on average what is taken out, so the second count has the same mean.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from cadsl.comparison.topics import Topics, handovers, side_facts
from cadsl.judging.opening import read_as_typed
from cadsl.judging.words import Words
from cadsl.language.rulebook import Rulebook
from cadsl.logs.lines import read_lines
from cadsl.odds.branches import TooManyOutcomes
from cadsl.odds.reckoner import Reckoner, reckoned
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import RawEvent
from cadsl_engine.inputs import Input
from cadsl_engine.log_source import LogSource
from cadsl_engine.match import Match
from cadsl_engine.play import Play, run
from cadsl_engine.questions import Answer, Choice, Face, Roll, Waiting
from cadsl_engine.state import SIDE
from cadsl_engine.values import Value

MAX_OUTCOMES = 2_000  # past that, the dice stand as they fell


class Counts(NamedTuple):
    """For both sides together. `actions` counts the lines by their verbs' words.

    `leads` has each team's count of the weightiest measure, less its opponents'.
    """

    actual: dict[str, int]
    evened: dict[str, float]
    actions: Counter[str]
    leads: Mapping[str, int] = {}


class _Rolls(NamedTuple):
    """Some rolls in a row. Their phase began at event `first`, and had `answers` before them."""

    first: int
    answers: tuple[Value, ...]
    last: int


class _Replay(LogSource):
    def __init__(self, play: Play, inputs: Sequence[Input]) -> None:
        super().__init__(play.match, inputs, play.start)
        self.bookmarks = [play.start._replace(cursor=len(inputs))]  # so that no state is copied
        program = play.match.program
        self.runs: list[_Rolls] = []
        self.open: tuple[int, tuple[Value, ...]] | None = None
        declared, named = Topics(program).declared, side_facts(program).items()
        self.facts = {name: program.facts[fact].run for name, fact in named if name in declared}
        self.held = {name: self.match.call(run) for name, run in self.facts.items()}
        self.changes = dict.fromkeys(self.facts, 0)
        self.handovers, self.seen = handovers(program), 0

    def between_phases(self) -> None:
        super().between_phases()
        self.first, self.answers = len(self.match.events), list[Value]()

    def choose(self, choice: Choice) -> Answer | None:
        self.close()
        if not self.answers:
            self._count_changes()
        self.answers.append(answer := super().choose(choice))
        return answer

    def roll(self, roll: Roll) -> Face:
        self.open = self.open or (self.first, tuple(self.answers))
        self.answers.append(face := super().roll(roll))
        return face

    def close(self) -> None:
        if self.open:
            self.runs.append(_Rolls(*self.open, len(self.match.events)))
            self.open = None

    def _count_changes(self) -> None:
        events = self.match.events
        won = self.handovers.isdisjoint(event[0] for event in events[self.seen :])
        self.seen = len(events)
        for name, fact in self.facts.items():
            if (now := self.match.call(fact)) is not None:
                self.changes[name] += won and self.held[name] not in (None, now)
                self.held[name] = now


class Evener(Reckoner):
    """`titles` gives the statistics that each kind of event counts towards. `lead` is one."""

    def __init__(self, rulebook: Rulebook, titles: dict[str, list[str]], lead: str) -> None:
        super().__init__(Match(rulebook.program), MAX_OUTCOMES)
        self.rulebook, self.titles, self.lead = rulebook, titles, lead
        self.routines, self.kinds = reckoned(rulebook.program), frozenset(titles)
        self.match.observe(self)

    def count(self, text: str) -> Counts:
        log = read_as_typed(read_lines(text), "the bots' log", self.rulebook).log
        inputs = [entry for entry in log.entries if isinstance(entry, Input)]
        play = Play(self.rulebook.program, log.position)
        replay = _Replay(play, inputs)
        run(replay)
        replay.close()
        events, applied = play.match.events, play.start.checkpoint.events
        actual = {title: 0 for titles in self.titles.values() for title in titles}
        actual |= Counter(self._titles_in(events))
        evened = {title: float(count) for title, count in actual.items()}
        self.match.restore(play.start.checkpoint._replace(events=0))
        for first, answers, last in replay.runs:
            self.match.state.apply_all(events[applied:first])
            applied, dealer = first, _Dealer(self, answers)
            with suppress(TooManyOutcomes, RuleFault, Unstated):
                for (titles, _), chance in self.chances(dealer, lambda: None).items():
                    for title in titles:
                        evened[title] += float(chance)
                for title in self._titles_in(events[first:last]):
                    evened[title] -= 1
        words = Counter(entry.word for entry in inputs)
        leads = self._leads(play.match, log.position.names)
        return Counts(actual | replay.changes, evened | replay.changes, words, leads)

    def _leads(self, match: Match, names: dict[str, str]) -> dict[str, int]:
        program, sides = self.rulebook.program, match.state.columns[SIDE]
        kinds = {kind for kind, titles in self.titles.items() if self.lead in titles}
        own = Counter(sides.get(e[3][0], e[3][0]) for e in match.events if e[0] in kinds)
        words = Words(self.rulebook, names)
        teams = program.roster.sides if kinds else ()
        return {words.name(side): 2 * own[side] - own.total() for side in teams}

    def _titles_in(self, events: Sequence[RawEvent]) -> list[str]:
        return [title for event in events for title in self.titles.get(event[0], ())]

    def event(self, event: RawEvent) -> None:
        self.counted += tuple(self.titles[event[0]])


class _Dealer:
    """Gives a phase's recorded answers, and then every die until somebody has a choice."""

    def __init__(self, reckoner: Reckoner, answers: tuple[Value, ...]) -> None:
        self.reckoner, self.answers, self.place = reckoner, answers, 0

    def choose(self, choice: Choice) -> Answer | None:
        if self.place == len(self.answers):
            raise Waiting
        answer: Answer | None = self._next()
        return answer

    def roll(self, roll: Roll) -> Face:
        face: Face = self._next() if self.place < len(self.answers) else self.reckoner.cast(roll)
        return face

    def _next(self) -> Value:
        self.place += 1
        return self.answers[self.place - 1]

    def next_up(self, actors: tuple[str, ...]) -> str:
        return actors[0]

    @property
    def upcoming(self) -> None:
        return None

    def between_phases(self) -> None:
        """Nothing is kept from one to the next."""

    def bar(self, rule: str, reason: str) -> None:
        """Never called, since no input is upcoming."""

    def stopped(self, refusal: Refused | None) -> None:
        """Play may end anywhere."""
