"""Checks rule files: compiles every version, and runs every example under each."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from cadsl.checking import trials
from cadsl.checking.aids import check_aids
from cadsl.checking.coverage import Meter
from cadsl.checking.readings import never_relied_on
from cadsl.checking.report import CheckReport
from cadsl.checking.revision_warnings import revision_warnings
from cadsl.faults import Fault, InputError, Place, error
from cadsl.judging.replay import Replayed, play_through
from cadsl.judging.source import Source
from cadsl.language.nodes import OVERLAYS, VERSIONS
from cadsl.language.resolution import Game
from cadsl.language.rulebook import Example, Rule, Rulebook
from cadsl.logs.reader import Log
from cadsl.versions import loader
from cadsl.versions.compiling import parse_game
from cadsl.versions.library import RULE_FILES, SUFFIX, Library


class CheckingLoader(loader.Loader):
    """A loader for what is being checked, so that a log can name a proposal that lies anywhere."""

    def __init__(self, path: Path | None, folders: Sequence[Path], game: str | None) -> None:
        super().__init__(Library([*folders, *_roots(path)]))
        self._loose = {name: loose for name, _, loose in _plans(path, self.library, game)}

    def sources(
        self, game: str, choices: Sequence[loader.Choice | None], place: Place
    ) -> loader.Sources:
        return super().sources(game, [*choices, *self._loose.get(game, ())], place)


def check(
    path: Path | None,
    folders: Sequence[Path] = (),
    game: str | None = None,
    logs: Iterable[Source] | None = None,
    tests: Iterable[Source] = (),
) -> CheckReport:
    """Check a folder of rules, one file, or with no path all that there are.

    With `logs`, even if there are none, also measure what they and the examples exercise.
    `tests` are logs that have to come out as they say.
    """
    versions: list[str] = []
    faults: dict[tuple[Place, str], Fault] = {}
    meters: dict[str, Meter] = {}
    examples, games, books = 0, set[str](), list[Rulebook]()
    for result in rulebooks(path, folders, game):
        if isinstance(result, InputError):
            found = list(result.faults)
        else:
            versions.append(f"{result.game} {result.label}")
            games.add(result.game)
            books.append(result)
            meter = None if logs is None else meters.setdefault(result.game, Meter())
            if meter:
                meter.include(result)
            chosen = examples_of(result)
            examples += len(chosen)
            found = [f for rule, each in chosen for f in run_example(result, rule, each, meter)]
            found += [f for each in result.fixtures for f in trials.fixture(each).faults(result)]
            found += check_aids(result)
        for fault in found:
            # A fault in the base text would be met again in every later version.
            faults.setdefault((fault.place, fault.cause.rpartition("): ")[2]), fault)
    source, failed, tested = CheckingLoader(path, folders, game), list[Fault](), 0
    for rulebook, trial in trials.of_logs(logs or (), source, games, failed):
        failed += _measure(trial, rulebook, meters[rulebook.game])
    for rulebook, trial in trials.of_logs(tests, source, games, failed):
        failed += trial.faults(rulebook)
        tested += 1
    coverage = tuple((name, meter.result(path)) for name, meter in meters.items())
    found = [*sorted(faults.values()), *failed]
    warnings = sorted({warning for book in books for warning in revision_warnings(source, book)})
    return CheckReport(tuple(versions), examples, tuple(found), coverage, tested, tuple(warnings))


def rulebooks(
    path: Path | None, folders: Sequence[Path], game: str | None
) -> Iterator[Rulebook | InputError]:
    """Every version and overlay that the path has a part in."""
    if path is not None and not path.exists():
        raise error(Place(str(path)), "There is no such file or folder.", "Check its name.")
    library = Library([*folders, *_roots(path)])
    source = loader.Loader(library)
    for name, files, loose in _plans(path, library, game):
        try:
            sources = source.sources(name, loose, Place(name))
            parsed = parse_game(name, sources)
            wanted = editions_of(parsed, {file.resolve() for file in files})
        except InputError as problem:
            yield problem
            continue
        if idle := list(never_relied_on(parsed, {file.resolve() for file in files})):
            yield InputError(idle)
        for version, overlays in wanted:
            try:
                yield source.load(name, version, overlays, extra=loose)
            except InputError as problem:
                yield problem


def _plans(
    path: Path | None, library: Library, game: str | None
) -> Iterator[tuple[str, list[Path], list[Path]]]:
    """Each game to check, the path's files that belong to it, and those outside its folders."""
    if game is not None:
        library.require(game, Place("--game"))
    targets = [path] if path and path.is_file() else sorted(path.rglob(RULE_FILES)) if path else []
    if path is not None and not targets:
        raise error(Place(str(path)), f"This folder holds no {SUFFIX} file.", "Check its name.")
    owners = {file.resolve(): g for g in library.games() for file in library.files(g, Place(g))}
    plans: dict[str, list[Path]] = {
        g: [] for g in library.games() if not path and game in (None, g)
    }
    for target in targets:
        owner = owners.get(target.resolve()) or game or library.default_game()
        plans.setdefault(owner, []).append(target)
    for name, files in plans.items():
        yield name, files, [file for file in files if file.resolve() not in owners]


def examples_of(rulebook: Rulebook) -> list[tuple[Rule, Example]]:
    """An overlay answers for its own examples only: changing the others' outcomes is its job."""
    return [
        (rule, example)
        for rule in rulebook.rules.values()
        for example in rule.examples
        if not rulebook.overlays or example.version == rulebook.overlays[-1]
    ]


def run_example(
    rulebook: Rulebook, rule: Rule, example: Example, meter: Meter | None = None
) -> list[Fault]:
    play = partial(_play, meter=meter, rule=rule.id)
    return trials.example(rule, example).faults(rulebook, play=play)


def example_faults(
    rulebook: Rulebook, rule: Rule, example: Example, log: Log, replayed: Replayed
) -> list[Fault]:
    """For an example that has been played already."""
    return trials.example(rule, example).faults(rulebook, log, lambda *_: replayed)


def _play(log: Log, rulebook: Rulebook, meter: Meter | None, rule: str | None = None) -> Replayed:
    if meter is None:
        return play_through(log, rulebook)
    replayed = play_through(log, rulebook, meter.observer(rulebook, rule))
    meter.saw(rulebook, replayed.play.match.events)
    return replayed


def _measure(trial: trials.Trial, rulebook: Rulebook, meter: Meter) -> list[Fault]:
    """A log exercises rules whatever its verdict, but it has to have one."""
    try:
        _play(trial.read(rulebook), rulebook, meter)
    except InputError as problem:
        return trial.faults(rulebook) if trial.kind == "incident" else list(problem.faults)
    return []


def _roots(path: Path | None) -> list[Path]:
    """The folder of the game that a path lies in, or the folder of games that it is."""
    if path is None:
        return []
    known = Library().games()
    folder = path if path.is_dir() else path.parent
    for steps, parent in enumerate([folder.resolve(), *folder.resolve().parents]):
        if Library.is_game(parent) or (steps <= 1 and parent.name in known):
            return [folder if steps == 0 else parent]
    return [path] if path.is_dir() else []


def editions_of(game: Game, files: set[Path]) -> list[tuple[str, list[str]]]:
    """Each version, and each overlay on the version that it is meant for; no `files` means all."""
    own = [n for n, (h, _) in game.editions.items() if Path(h.place.file).resolve() in files]
    names = own if files and len(own) == len(files) else list(game.editions)
    default = game.default()
    wanted: list[tuple[str, list[str]]] = []
    for name in names:
        heading = game.editions[name][0]
        if heading.kind in VERSIONS:
            wanted.append((name, []))
            continue
        needs = heading.after.text if heading.after else default
        if needs in game.names(OVERLAYS):
            wanted.append((default, [needs, name]))
        else:
            later = needs not in game.ancestry(default, heading.place)
            wanted.append((needs if later and needs in game.editions else default, [name]))
    return wanted
