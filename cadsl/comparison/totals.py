"""What a change does to many logs, summed as they stream past."""

from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from cadsl.comparison.bot_matches import Simulated
from cadsl.comparison.intervals import FEW, Spread
from cadsl.comparison.results import (
    Compared,
    Difference,
    Expectations,
    Kind,
    RuleChange,
    RulesNamed,
)
from cadsl.comparison.topics import Topics
from cadsl.comparison.trial import Vetting
from cadsl.league.series import TableRow

MAX_REMARKS = 20
MAX_LOST = 3
SHORTEST_MATCH = 100  # inputs; a log with fewer is taken for a dispute


@dataclass
class Totals:
    """Only the `keep` most telling incidents are held, and the first remarks on single logs.

    A `flip` is an incident whose outcome differs for certain; a `possible` one turns on a die that
    the record does not settle.
    """

    keep: int = 0
    matches: int = 0
    by_bots: int = 0
    skipped: int = 0
    baselines: Counter[str] = field(default_factory=Counter)
    examined: int = 0
    in_play: int = 0
    matches_in_play: int = 0
    kinds: Counter[Kind] = field(default_factory=Counter)
    causes: Counter[str | None] = field(default_factory=Counter)  # of those judged differently
    roles: Counter[tuple[Kind, str]] = field(default_factory=Counter)
    flips: int = 0
    possible: int = 0
    expected_flips: Fraction = Fraction(0)
    matches_flipped: int = 0
    telling: list[Difference] = field(default_factory=list)
    expectations: Expectations = field(default_factory=Expectations)
    unreckoned: int = 0
    remarks: list[str] = field(default_factory=list)
    unlisted_remarks: int = 0
    lost: list[Difference] = field(default_factory=list)  # the first that could not be compared
    reached: int = 0
    whole: int = 0  # the logs that are long enough to be matches
    played: Fraction = Fraction(0)  # the logs, with a match that was cut short counted in part
    words: set[str] = field(default_factory=set)
    releases: Counter[str] = field(default_factory=Counter)
    squares: dict[str, float] = field(default_factory=dict)  # of each log's expected change

    def margin(self, measure: str) -> float | None:
        """Of the expected change in one match, by how that varies among these."""
        total = float(self.expectations.total.shifts[measure, ""].change)
        spread = Spread(self.matches, total, self.squares[measure])
        margin = spread.margin() if spread.variance else None
        return margin and margin * self.matches / float(self.played)

    @property
    def of_matches(self) -> bool:
        """Whether a figure for each log is one for each match."""
        return self.whole * 2 > self.matches and self.played > 0

    @property
    def found_nothing(self) -> bool:
        """Whether it was in play only where nothing could be worked out, if at all."""
        differs = self.flips or self.possible or self.expectations.moved
        return not self.in_play or (not differs and self.in_play <= self.unreckoned < self.reached)

    def add(self, log: Compared) -> None:
        remarks = [f"{log.file}: {note}" for note in log.notes] + list(map(str, log.faults[:1]))
        room = MAX_REMARKS - len(self.remarks)
        self.remarks += remarks[:room]
        self.unlisted_remarks += len(remarks[room:])
        if log.faults:
            self.skipped += 1
            return
        self.matches += 1
        self.by_bots += log.by_bots
        self.baselines[log.baseline] += 1
        self.examined += log.examined
        self.in_play += log.in_play
        self.reached += log.reached
        whole = log.length >= SHORTEST_MATCH
        self.whole += whole
        self.played += log.share if whole else 1
        self.words |= log.words
        self.releases.update([log.release] if log.release else [])
        self.matches_in_play += log.in_play > 0
        self.kinds.update(incident.kind for incident in log.incidents)
        self.roles.update((incident.kind, incident.role) for incident in log.incidents)
        self.causes.update(each.rule for each in log.incidents if each.kind != "not-comparable")
        flips = sum(incident.chance == 1 for incident in log.incidents)
        self.flips += flips
        self.matches_flipped += flips > 0
        self.possible += sum(0 < incident.chance < 1 for incident in log.incidents)
        self.expected_flips += sum(incident.chance for incident in log.incidents)
        # A stable sort, so that of equals the earliest stays.
        ranked = [*self.telling, *(incident for incident in log.incidents if incident.chance)]
        self.telling = sorted(ranked, key=lambda incident: -incident.weight)[: self.keep]
        lost = [incident for incident in log.incidents if incident.kind == "not-comparable"]
        self.lost = [*self.lost, *lost][:MAX_LOST]
        self.unreckoned += log.unreckoned
        if log.expectations is not None:
            self.expectations.merge(log.expectations)
            for (measure, _), shift in log.expectations.total.shifts.items():
                self.squares[measure] = self.squares.get(measure, 0) + float(shift.change) ** 2


class Outline(NamedTuple):
    """What the text of a proposal shows, before anything is played."""

    about: tuple[str, ...]  # its authors' own words
    numbers: dict[str, tuple[int, int]]  # the parameters that differ
    bears_on_choices: bool
    new_actions: tuple[str, ...]
    untaught: tuple[str, ...]  # those of them for which bots have no tactic
    triggers: tuple[str, ...]  # the statistics whose events set it off
    traits: tuple[str, ...]  # new values that a piece's line may state
    statistics: tuple[str, ...]  # its own
    actions: tuple[dict[str, str], ...]  # for each changed rule: its verbs' words, and as spoken
    carriers: dict[str, str]  # for each attribute, the first kind of piece that has it


@dataclass
class Impact:
    """A proposal's report. `before` and `after` are the rules that `changes` and bots go by."""

    title: str
    proposals: tuple[str, ...]
    before: RulesNamed
    after: RulesNamed
    changes: list[RuleChange]
    outline: Outline
    topics: Topics
    recorded: Totals
    simulated: Simulated | None = None
    trial: Vetting | None = None
    sample: Totals | None = None  # some of the bots' matches, each judged under the other version
    stand_in: Totals | None = None  # matches by bots, compared since no whole one was recorded
    tables: list[list[TableRow]] = field(default_factory=list)  # a league's two, if they differ

    @property
    def best_measured(self) -> "Impact":
        """The same, on the logs that have most to tell."""
        return replace(self, recorded=self.stand_in) if self.stand_in else self

    @property
    def changes_choices(self) -> bool:
        """Whether it mainly changes what may be played, so that records cannot measure it."""
        tally = self.stand_in or self.recorded
        refused = tally.kinds["illegal"] + tally.kinds["legal"]
        if self.outline.new_actions or refused * 2 > tally.flips + tally.possible:
            return True
        return self.outline.bears_on_choices and refused >= tally.expectations.moved

    @property
    def led_by_bots(self) -> bool:
        enough = self.simulated is not None and self.simulated.pairs >= FEW
        if self.stand_in or (self.recorded.matches and not self.recorded.of_matches):
            return self.changes_choices or enough
        return self.changes_choices or not self.recorded.matches
