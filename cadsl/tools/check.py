"""Checks rule files: compiles every version, and runs every example under each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cadsl.faults import Fault, InputError, Place, error, suggest
from cadsl.language import loader
from cadsl.language.library import SUFFIX, Library
from cadsl.language.rulebook import Example, Rule, Rulebook
from cadsl.language.versions import OVERLAYS, VERSIONS, Game
from cadsl.logs.lines import read_lines
from cadsl.logs.reader import Log, read_log, wanted_rules
from cadsl.store.source import Source
from cadsl.tools.aids import check_aids, read_block
from cadsl.tools.coverage import Meter
from cadsl.tools.replay import Replayed, open_log, play_through
from cadsl.tools.report import CheckReport

_MARK = re.compile(r"\S\s*#\s*illegal(?: under ([\w.-]*\w))?")


def check(
    path: Path | None,
    folders: Sequence[Path] = (),
    game: str | None = None,
    logs: Iterable[Source] | None = None,
) -> CheckReport:
    """Check a folder of rules, one file, or with no path all that there are.

    With `logs`, even if there are none, also measure what they and the examples exercise.
    """
    versions: list[str] = []
    faults: dict[tuple[Place, str], Fault] = {}
    meters: dict[str, Meter] = {}
    examples = 0
    for result in rulebooks(path, folders, game):
        if isinstance(result, InputError):
            found = list(result.faults)
        else:
            versions.append(f"{result.game} {result.label}")
            meter = None if logs is None else meters.setdefault(result.game, Meter())
            if meter:
                meter.include(result)
            chosen = examples_of(result)
            examples += len(chosen)
            found = [f for rule, each in chosen for f in run_example(result, rule, each, meter)]
            found += [fault for each in result.fixtures for fault in run_fixture(result, each)]
            found += check_aids(result)
        for fault in found:
            # A fault in the base text would be met again in every later version.
            faults.setdefault((fault.place, fault.cause.rpartition("): ")[2]), fault)
    unread = [] if logs is None else _play_logs(logs, meters, Library([*folders, *_roots(path)]))
    coverage = tuple((name, meter.result(path)) for name, meter in meters.items())
    return CheckReport(tuple(versions), examples, (*sorted(faults.values()), *unread), coverage)


def rulebooks(
    path: Path | None, folders: Sequence[Path], game: str | None
) -> Iterator[Rulebook | InputError]:
    """Every version and overlay that the path has a part in."""
    if path is not None and not path.exists():
        raise error(Place(str(path)), "There is no such file or folder.", "Check its name.")
    library = Library([*folders, *_roots(path)])
    source = loader.Loader(library)
    if game is not None:
        library.require(game, Place("--game"))
    targets = (
        [path] if path and path.is_file() else sorted(path.rglob(f"*{SUFFIX}")) if path else []
    )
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
        loose = [file for file in files if file.resolve() not in owners]
        try:
            sources = source.sources(name, loose, Place(name))
            parsed = loader.parse_game(name, sources)
            wanted = editions_of(parsed, {file.resolve() for file in files})
        except InputError as problem:
            yield problem
            continue
        for version, overlays in wanted:
            try:
                yield source.load(name, version, overlays, extra=loose)
            except InputError as problem:
                yield problem


def examples_of(rulebook: Rulebook) -> list[tuple[Rule, Example]]:
    """An overlay answers for its own examples only: changing the others' outcomes is its job."""
    return [
        (rule, example)
        for rule in rulebook.rules.values()
        for example in rule.examples
        if not rulebook.overlays or example.version == rulebook.overlays[-1]
    ]


def run_fixture(rulebook: Rulebook, fixture: Example) -> list[Fault]:
    """Matches start from a fixture, so it has to be legal."""
    intro = f'The fixture "{fixture.title}" fails (under {rulebook.label}): '
    try:
        log = read_log(read_block(fixture.log, fixture.place), fixture.place.file, rulebook.program)
        finding = play_through(log, rulebook).finding
    except InputError as problem:
        return [fault._replace(cause=intro + fault.cause) for fault in problem.faults]
    if finding:
        return [Fault(log.place(finding.line), f"{intro}{finding.reason} [{finding.rule}]")]
    return []


def run_example(
    rulebook: Rulebook, rule: Rule, example: Example, meter: Meter | None = None
) -> list[Fault]:
    try:
        log = read_log(read_block(example.log, example.place), example.place.file, rulebook.program)
        replayed = _play(log, rulebook, meter, rule.id)
    except InputError as problem:
        intro = _intro(rulebook, example)
        return [fault._replace(cause=intro + fault.cause) for fault in problem.faults]
    return example_faults(rulebook, rule, example, log, replayed)


def _intro(rulebook: Rulebook, example: Example) -> str:
    return f'The example "{example.title}" fails (under {rulebook.label}): '


def example_faults(
    rulebook: Rulebook, rule: Rule, example: Example, log: Log, replayed: Replayed
) -> list[Fault]:
    """An example makes claims that must hold, or marks the line that must be `# illegal`."""
    _, finding, results = replayed
    marks = [(n, found[1]) for n, line in log.lines.items() if (found := _MARK.search(line.text))]
    intro = _intro(rulebook, example)
    mend = "Mend the rule; or, if it has changed on purpose, replace or drop the example."
    if not marks and not results and finding is None:
        hint = "Add a claim, or mark a line '# illegal'."
        return [Fault(example.place, intro + "it tests nothing.", hint)]
    line, cited = marks[0] if marks else (None, None)
    if finding and (finding.outcome, finding.line) != ("illegal", line):
        return [Fault(log.place(finding.line), f"{intro}{finding.reason} [{finding.rule}]", mend)]
    if line and not finding:
        return [Fault(log.place(line), intro + "this line is legal.", mend)]
    if line and finding and finding.rule != (cited or rule.id):
        cause = f"{intro}this line is illegal under '{finding.rule}', not '{cited or rule.id}'."
        unknown = cited is not None and cited not in rulebook.rules
        hint = f"If that is right, mark it '# illegal under {finding.rule}'."
        return [
            Fault(
                log.place(line),
                cause,
                suggest(cited or "", rulebook.rules, hint) if unknown else hint,
            )
        ]
    return []


def _play(log: Log, rulebook: Rulebook, meter: Meter | None, rule: str | None = None) -> Replayed:
    if meter is None:
        return play_through(log, rulebook)
    with meter.watching(rulebook, rule):
        replayed = play_through(log, rulebook)
    meter.saw(rulebook, replayed.play.match.events)
    return replayed


def _play_logs(logs: Iterable[Source], meters: dict[str, Meter], library: Library) -> list[Fault]:
    source, faults = loader.Loader(library), list[Fault]()
    for each in logs:
        try:
            text = each.read()
            game = wanted_rules(read_lines(text), each.name).game
            if game in meters or game not in library.games():
                log, rulebook, _ = open_log(text, each.name, source)
                _play(log, rulebook, meters[rulebook.game])
        except InputError as problem:
            faults += problem.faults
    return faults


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
