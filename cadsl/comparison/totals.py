"""What a change does to many logs, summed as they stream past."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from cadsl.comparison.bot_matches import Simulated
from cadsl.comparison.results import (
    Compared,
    Difference,
    Expectations,
    Kind,
    RuleChange,
    RulesNamed,
)

MAX_REMARKS = 20
MAX_LOST = 3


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
        self.matches_in_play += log.in_play > 0
        self.kinds.update(incident.kind for incident in log.incidents)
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


@dataclass
class Impact:
    """A proposal's report. `before` and `after` are the rules that `changes` and bots go by."""

    title: str
    proposals: tuple[str, ...]
    before: RulesNamed
    after: RulesNamed
    changes: list[RuleChange]
    recorded: Totals
    simulated: Simulated | None = None
