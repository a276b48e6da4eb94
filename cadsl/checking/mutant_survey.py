"""Gathers a game's mutants and its tests, and has each mutant tried."""

import gc
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cadsl.checking import trials
from cadsl.checking.check import CheckingLoader, examples_of, rulebooks
from cadsl.checking.coverage import lies_in
from cadsl.checking.mutant_tests import Bench, caught
from cadsl.checking.mutants import Mutant, mutants_of
from cadsl.faults import Fault, InputError, Place, error, suggest
from cadsl.judging.source import Source
from cadsl.language.resolution import Game, Resolution
from cadsl.language.rulebook import Rulebook
from cadsl.versions.compiling import parse_game
from cadsl.workers import ordered_map

BATCH = 8  # neighbouring mutants go to one worker, as the same test tends to catch them


class Score(NamedTuple):
    game: str
    caught: int
    survivors: tuple[Mutant, ...]

    @property
    def tried(self) -> int:
        return self.caught + len(self.survivors)


class Survey:
    """`failing` lists the logs that fail under the rules as they are, and so can catch nothing."""

    def __init__(
        self, path: Path | None, folders: Sequence[Path], game: str | None, logs: Iterable[Source]
    ) -> None:
        self.path = path
        self.failing: list[Fault] = []
        self.unread: list[Fault] = []
        self._loader = CheckingLoader(path, folders, game)
        self._parsed: dict[tuple[str, str], Game] = {}
        self._benches: dict[str, dict[str, Bench]] = {}
        for rulebook in rulebooks(path, folders, game):
            if isinstance(rulebook, InputError):
                raise rulebook
            self._bench(rulebook).trials += [
                *(trials.example(rule, each) for rule, each in examples_of(rulebook)),
                *map(trials.fixture, rulebook.fixtures),
            ]
        for rulebook, trial in trials.of_logs(logs, self._loader, self._benches, self.unread):
            bench = self._bench(rulebook)
            if faults := bench.faults(trial):
                self.failing += faults
            else:
                bench.trials.append(trial)

    def mutants(self, rules: Sequence[str] = ()) -> dict[str, list[Mutant]]:
        """By game. The rule `pass` brings `pass.high` with it."""
        found, known = {}, set[str]()
        for game, benches in self._benches.items():
            known.update(rule for bench in benches.values() for rule in bench.rulebook.rules)
            members = {p: m for bench in benches.values() for p, m in bench.logic.members.items()}
            found[game] = [
                mutant
                for place, (rule, key, member) in sorted(members.items())
                if lies_in(place.file, self.path)
                and not place.file.startswith("@")  # an archived release is past mending
                and (not rules or any(_under(rule, each) for each in rules))
                for mutant in mutants_of(rule, key, member)
            ]
        for wanted in rules:
            if not any(_under(rule, wanted) for rule in known):
                hint = suggest(wanted, known, "Run 'cadsl rule' to list them all.")
                raise error(Place("--rule"), f"There is no rule '{wanted}'.", hint)
        return {game: each for game, each in found.items() if each or not rules}

    def benches(self, game: str) -> list[Bench]:
        """The best tested comes first."""
        return sorted(self._benches[game].values(), key=lambda bench: -len(bench.trials))

    def score(self, game: str, mutants: list[Mutant], jobs: int | None = None) -> Score:
        batches = [mutants[at : at + BATCH] for at in range(0, len(mutants), BATCH)]
        work = partial(_try, self.benches(game))
        with closing(ordered_map(work, batches, jobs=jobs, label=game, total=len(batches))) as done:
            fates = [fate for batch in done for fate in batch]
        gc.unfreeze()
        survivors = [mutant for mutant, fate in zip(mutants, fates, strict=True) if fate is False]
        return Score(game, fates.count(True), tuple(sorted(survivors, key=lambda m: m[:2])))

    def scores(
        self, rules: Sequence[str], sample: int | None, seed: int, jobs: int | None
    ) -> Iterator[Score]:
        for game, mutants in self.mutants(rules).items():
            size = min(sample or len(mutants), len(mutants))
            chosen = sorted(random.Random(seed).sample(range(len(mutants)), size))
            yield self.score(game, [mutants[at] for at in chosen], jobs)

    def _bench(self, rulebook: Rulebook) -> Bench:
        game = rulebook.game
        benches = self._benches.setdefault(game, {})
        label, release = f"{rulebook.revision} {rulebook.label}", (game, rulebook.revision)
        if release not in self._parsed:
            self._parsed[release] = parse_game(game, self._loader.sources_in(*release))
        if label not in benches:
            resolution = Resolution(self._parsed[release], rulebook.version, rulebook.overlays, {})
            benches[label] = Bench(rulebook, resolution)
        return benches[label]


def _try(benches: list[Bench], mutants: list[Mutant]) -> list[bool | None]:
    # What is kept between batches is large, and a quarter of the time went in scanning it.
    gc.freeze()
    return [caught(benches, mutant) for mutant in mutants]


def _under(rule: str, family: str) -> bool:
    return f"{rule}.".startswith(f"{family}.")
