"""Puts a mutant to the tests that can reach it, and stops at the first that fails."""

from functools import cached_property, partial

from cadsl.checking.mutant_programs import Patcher
from cadsl.checking.mutants import READ, Logic, Mutant, spots
from cadsl.checking.trials import Trial
from cadsl.faults import Fault, InputError, Place
from cadsl.judging.claims import holds
from cadsl.judging.playthrough import Finding, Playthrough
from cadsl.judging.replay import Replayed
from cadsl.language.resolution import Resolution
from cadsl.language.rulebook import Rulebook
from cadsl.logs.play import Claim
from cadsl.logs.reader import Log
from cadsl_engine.observer import Observer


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

    def faults(self, trial: Trial) -> list[Fault]:
        """Run a test under the rules as they are, and note the statements that it reaches."""
        log, seen, origins = _read(trial, self.rulebook), _Reach(), self.rulebook.program.origins
        faults = trial.faults(self.rulebook, log, partial(_play, observer=seen))
        self._studied[trial.place] = log, {Place(*origins[at][1:]) for at in seen.origins}
        return faults

    def mutated(self, mutant: Mutant) -> Rulebook:
        # Another version may number a rule's additions otherwise.
        mutant = mutant._replace(key=self.logic.members[mutant.member][1])
        is_value = mutant.member in self.logic.values
        readers = self.logic.readers.get(mutant.member, []) if is_value else []
        program = self._patcher.patched(mutant, is_value, {member for member, _ in readers})
        return self.rulebook._replace(program=program)

    def catches(self, mutant: Mutant, trials: list[Trial], mutated: Rulebook | None) -> bool:
        kind, statements = mutant.key[0], self._statements(mutant)
        lucky = self._caught.get(mutant.member)
        for trial in sorted(trials, key=lambda t: (t is not lucky, t.rule != mutant.rule, t.size)):
            if trial.place not in self._studied:
                self.faults(trial)
            log, reached = self._studied[trial.place]
            differs = kind == "board" or not statements.isdisjoint(reached)
            if not differs and kind not in READ:
                continue
            mutated = mutated or self.mutated(mutant)
            if kind in READ:
                before, log = log, _read(trial, mutated)
                differs |= not log or not before or _content(log) != _content(before)
            if differs and trial.faults(mutated, log, _play):
                self._caught[mutant.member] = trial
                return True
        return False

    def _statements(self, mutant: Mutant) -> set[Place]:
        """Those in which the mutant can first make a difference."""
        if mutant.member in self.logic.values:
            return {statement for _, statement in self.logic.readers.get(mutant.member, ())}
        node = self.logic.members[mutant.member][2].node
        return {spot.statement for spot in spots(node) if spot.route == mutant.route}


def caught(benches: list[Bench], mutant: Mutant) -> bool | None:
    """None if the mutant does not compile. An inherited example is run under one version only."""
    holding = [bench for bench in benches if mutant.member in bench.logic.members]
    key = holding[0].logic.members[mutant.member][1]
    author = holding[0].resolution.rules[mutant.rule].authors[key]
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


class _Reach(Observer):
    def __init__(self) -> None:
        self.origins: set[int] = set()

    def statement(self, origin: int) -> None:
        self.origins.add(origin)


def _read(trial: Trial, rulebook: Rulebook) -> Log | None:
    try:
        return trial.read(rulebook)
    except InputError:
        return None


def _content(log: Log) -> object:
    return log.position, log.entries


def _play(log: Log, rulebook: Rulebook, observer: Observer | None = None) -> Replayed:
    played = (Playthrough if observer else _Unweighed)(log, rulebook, observer=observer)
    return Replayed(played.play, played.finding, played.claims)


def _amends(rulebook: Rulebook, edition: str) -> bool:
    if rulebook.overlays:
        return rulebook.overlays[-1] == edition
    return rulebook.version == edition and rulebook.editions[edition].after is not None
