"""Puts a mutant to the tests that can reach it, and stops at the first that fails."""

import sys
from collections.abc import Callable
from functools import cached_property
from types import FrameType
from typing import Any

from cadsl.checking.mutant_programs import Patcher
from cadsl.checking.mutants import DECLARED, Logic, Mutant, spots
from cadsl.checking.trials import Trial
from cadsl.faults import InputError, Place
from cadsl.judging.claims import holds
from cadsl.judging.playthrough import Finding, Playthrough
from cadsl.judging.replay import Replayed
from cadsl.language.resolution import Resolution
from cadsl.language.rulebook import Rulebook
from cadsl.logs.play import Claim
from cadsl.logs.reader import Log
from cadsl_engine.program import CODE_FILE


class Bench:
    """One version with its overlays, and the tests that pass under it."""

    def __init__(self, rulebook: Rulebook, resolution: Resolution) -> None:
        for rule in resolution.rules.values():
            rule.members = {
                k: m for k, m in rule.members.items() if " ".join(k) not in rulebook.lapsed
            }
        self.rulebook = rulebook
        self.resolution = resolution
        self.trials: list[Trial] = []
        self._patcher = Patcher(resolution, rulebook.program)
        self._studied: dict[Place, tuple[Log | None, set[Place]]] = {}
        self._caught: dict[Place, Trial] = {}  # by member: what caught its last mutant

    @cached_property
    def logic(self) -> Logic:
        return Logic(self.resolution)

    def mutated(self, mutant: Mutant) -> Rulebook:
        touched = {member for member, _ in self._sites(mutant)}
        return self.rulebook._replace(program=self._patcher.patched(mutant, touched))

    def catches(self, mutant: Mutant, trials: list[Trial], mutated: Rulebook | None) -> bool:
        statements = {statement for _, statement in self._sites(mutant)}
        lucky = self._caught.get(mutant.member)
        for trial in sorted(trials, key=lambda t: (t is not lucky, t.rule != mutant.rule, t.size)):
            log, reached = self._study(trial)
            if statements and statements.isdisjoint(reached):
                continue
            mutated = mutated or self.mutated(mutant)
            # A declaration can change how a log is read, so then it is read again.
            if trial.faults(mutated, log if statements else None, _play):
                self._caught[mutant.member] = trial
                return True
        return False

    def _sites(self, mutant: Mutant) -> list[tuple[Place, Place]]:
        """The routines and statements that the mutant changes: none, if it is in a declaration."""
        member = self.resolution.rules[mutant.rule].members[mutant.key]
        if member.kind == "param":
            return self.logic.readers.get(mutant.member, [])
        if member.kind in DECLARED:
            return []
        return [(mutant.member, s.statement) for s in spots(member.node) if s.route == mutant.route]

    def _study(self, trial: Trial) -> tuple[Log | None, set[Place]]:
        """A test's log, and the statements that it runs under the rules as they are."""
        if trial.place not in self._studied:
            try:
                log = trial.read(self.rulebook)
            except InputError:
                log = None
            origins = self.rulebook.program.origins
            lines = _lines_run(lambda: trial.faults(self.rulebook, log))
            self._studied[trial.place] = log, {Place(*origins[line - 1][1:]) for line in lines}
        return self._studied[trial.place]


def caught(benches: list[Bench], mutant: Mutant) -> bool | None:
    """None if the mutant does not compile. An inherited example is run under one version only."""
    holding = [bench for bench in benches if mutant.member in bench.logic.members]
    author = holding[0].resolution.rules[mutant.rule].authors[mutant.key]
    holding.sort(key=lambda bench: not _amends(bench.rulebook, author))
    tried: set[Place] = set()
    try:
        mutated: Rulebook | None = holding[0].mutated(mutant)
        for bench in holding:
            trials = [trial for trial in bench.trials if trial.place not in tried]
            if trials and bench.catches(mutant, trials, mutated):
                return True
            tried.update(trial.place for trial in trials)
            mutated = None
    except InputError:
        return None
    return False


class _Unweighed(Playthrough):
    """A test fails on a false claim and an undecided one alike, and telling them apart is slow."""

    def _assess(self, claim: Claim) -> None:
        if holds(self.play.match, claim):
            super()._assess(claim)
        else:
            self._findings.append(Finding("false-claim", claim.line, "", ""))


def _play(log: Log, rulebook: Rulebook) -> Replayed:
    played = _Unweighed(log, rulebook)
    return Replayed(played.play, played.finding, played.claims)


def _amends(rulebook: Rulebook, edition: str) -> bool:
    if rulebook.overlays:
        return rulebook.overlays[-1] == edition
    return rulebook.version == edition and rulebook.editions[edition].after is not None


def _lines_run(play: Callable[[], object]) -> set[int]:
    lines: set[int] = set()

    def on_line(frame: FrameType, *_: object) -> Any:
        lines.add(frame.f_lineno)
        return on_line

    def on_call(frame: FrameType, *_: object) -> Any:
        code = frame.f_code
        return on_line if code.co_filename == CODE_FILE and code.co_name != "<module>" else None

    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        play()
    finally:
        sys.settrace(earlier)
    return {line for line in lines if line}
