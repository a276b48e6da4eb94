"""Whole matches by bots under two versions, on the same seeds."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cadsl.bots.simulation import Crash, Start, play_match
from cadsl.comparison.endings import titles_of
from cadsl.comparison.intervals import Blend, Spread
from cadsl.comparison.luck import Counts, Evener
from cadsl.comparison.results import RulesNamed
from cadsl.comparison.topics import Topics
from cadsl.judging.opening import with_wording
from cadsl.language.rulebook import Rulebook
from cadsl.workers import Parcel
from cadsl_engine.errors import RuleFault

MAX_PAIRS = 1_000_000
KEPT_PAIRS = 3
USUAL_PAIRS = 10  # for a proposal that records cannot measure, if no number is asked for


class Plan(NamedTuple):
    """At most `pairs`, but only until one `measure` is known to `within` so much, or time is up."""

    pairs: int
    seed: int = 1
    starts: tuple[Start, ...] = ()  # taken in turn; with none, the game's fixture
    measure: str = ""
    within: float | None = None
    seconds: float | None = None

    @property
    def open_ended(self) -> bool:
        return self.within is not None or self.seconds is not None


class Mishap(NamedTuple):
    """A match that could not go on. Unless a rule failed, no answer was legal or it had no end."""

    seed: int
    log: str
    cause: str
    fault: RuleFault | None = None


class Pair(NamedTuple):
    """It has no `counts` if either match did not finish. `mishap` is the second version's alone."""

    counts: tuple[Counts, Counts] | None = None
    alike: bool = False
    mishap: Mishap | None = None
    logs: tuple[str, ...] = ()


class Lead(NamedTuple):
    """The change in a team's lead over its opponent in one match, give or take `margin`."""

    team: str
    change: float
    margin: float | None


class Effect(NamedTuple):
    """Means for one match. `low` and `high` bound the change, if the pairs show how it varies.

    `narrowed` is the interval's width as a share of what the dice as they fell would give.
    """

    measure: str
    before: float
    after: float
    change: float
    low: float | None
    high: float | None
    narrowed: float | None = None

    @property
    def clear(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)


class Simulated(NamedTuple):
    """`pairs` were played to the end under both versions; `unfinished` ones are left out.

    `alike` ones went the same way throughout. `actions` counts the second version's lines by word.
    `logs` are those of the first few pairs that went differently.
    """

    first_seed: int
    pairs: int
    unfinished: int
    effects: tuple[Effect, ...]
    alike: int = 0
    actions: Counter[str] = Counter()  # noqa: RUF012 - never changed
    stopped: str = "pairs"  # or "width", "time" or "crash"
    open_ended: bool = False
    mishap: Mishap | None = None
    leads: tuple[Lead, ...] = ()
    logs: tuple[tuple[str, ...], ...] = ()


def bots_play(rulebook: Rulebook, seed: int, start: Start | None) -> str | Mishap:
    """The log of a whole match."""
    try:
        text, _, stuck = play_match(rulebook, seed, start, pinned=False, keep_crash=True)
    except Crash as crash:
        return Mishap(seed, crash.log, crash.fault.cause, crash.fault)
    return Mishap(seed, text, stuck) if stuck else text


@dataclass
class PairedSeries:
    parcel: Parcel
    rules: Sequence[RulesNamed]
    starts: Sequence[Start]
    _spare: list[list[Evener]] = field(default_factory=list)  # threads take one each

    def __reduce__(self) -> tuple[Any, ...]:
        return PairedSeries, (self.parcel, self.rules, self.starts)

    def play(self, seed: int) -> Pair:
        books = [self.parcel.load(each.game, each.version, each.overlays) for each in self.rules]
        start = self.starts[seed % len(self.starts)]
        old, new = (bots_play(book, seed, start) for book in books)
        if isinstance(old, Mishap) or isinstance(new, Mishap):
            theirs = isinstance(new, Mishap) and not isinstance(old, Mishap)
            return Pair(mishap=new if theirs and isinstance(new, Mishap) else None)
        try:
            eveners = self._spare.pop()
        except IndexError:
            titles = titles_of(books[0].program.statistics | books[1].program.statistics)
            worded = [with_wording(book, self.parcel) for book in books]
            lead = Topics(worded[1].program).weightiest
            eveners = [Evener(book, titles, lead) for book in worded]
        one, other = eveners[0].count(old), eveners[1].count(new)
        self._spare.append(eveners)
        alike = _body(old) == _body(new) and one.actual == other.actual
        return Pair((one, other), alike, logs=() if alike else (old, new))


def summarise(pairs: Iterable[Pair], plan: Plan) -> Simulated:
    """Reads `pairs` only until the plan is met."""
    began, stopped = time.monotonic(), "pairs"
    before: defaultdict[str, float] = defaultdict(float)
    blends, leads = defaultdict[str, Blend](Blend), defaultdict[str, Spread](Spread)
    logs: list[tuple[str, ...]] = []
    count = unfinished = alike = 0
    actions, mishap = Counter[str](), None
    for pair in pairs:
        mishap = mishap or pair.mishap
        unfinished += pair.counts is None
        if pair.counts:
            (old, new), count, alike = pair.counts, count + 1, alike + pair.alike
            actions += new.actions
            for title in filter(new.evened.__contains__, old.evened):
                before[title] += old.evened[title]
                actual = new.actual[title] - old.actual[title]
                blends[title].add(actual, new.evened[title] - old.evened[title])
            for team in filter(new.leads.__contains__, old.leads):
                leads[team].add(new.leads[team] - old.leads[team])
            logs += [pair.logs] if pair.logs and len(logs) < KEPT_PAIRS else []
        margin = blends[plan.measure].blended.running_margin() if plan.measure in blends else None
        if pair.mishap and pair.mishap.fault:
            mishap, stopped = pair.mishap, "crash"
        elif plan.within is not None and margin is not None and margin <= plan.within:
            stopped = "width"
        elif plan.seconds is not None and time.monotonic() - began >= plan.seconds:
            stopped = "time"
        if stopped != "pairs":
            break
    effects = []
    for title, blend in blends.items():
        spread, raw = blend.blended, blend.actual.variance
        mean, change = before[title] / count, spread.total / count
        margin = spread.running_margin() if plan.open_ended else spread.margin()
        low, high = (None, None) if margin is None else (change - margin, change + margin)
        narrowed = (spread.variance / raw) ** 0.5 if raw else None
        effects.append(Effect(title, mean, mean + change, change, low, high, narrowed))
    # The wider margin, since among many teams some would pass the usual one by luck.
    teams = tuple(Lead(team, s.total / s.count, s.running_margin()) for team, s in leads.items())
    rest = alike, actions, stopped, plan.open_ended, mishap, teams, tuple(logs)
    return Simulated(plan.seed, count, unfinished, tuple(effects), *rest)


def _body(log: str) -> list[str]:
    return [line for line in log.splitlines() if not line.startswith(("rules:", "with:"))]
