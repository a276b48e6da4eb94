"""Which rules' logic has really run, seen by watching the calls into compiled code."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from cadsl.checking.report import Coverage, Unexercised
from cadsl.faults import Place
from cadsl.language.rulebook import Rulebook
from cadsl_engine.builds import routines_of
from cadsl_engine.events import RawEvent
from cadsl_engine.observer import Observer, Run
from cadsl_engine.program import Origin, Program
from cadsl_engine.values import Value

# A rule's id and a file: each amendment of a rule's logic has to be exercised for itself.
Part = tuple[str, str]


class _Calls(Observer):
    """Strikes routines off `unseen` as they run, unless that is only to list legal answers."""

    def __init__(self, program: Program, unseen: Iterable[str]) -> None:
        self.unseen = set(unseen)
        self._listers = _listers(program)
        self._listing = 0

    def call(self, routine: str, run: Run) -> Run:
        def listing(*arguments: Value) -> Value:
            self._listing += 1
            try:
                return run(*arguments)
            finally:
                self._listing -= 1

        def noting(*arguments: Value) -> Value:
            if not self._listing:
                self.unseen.discard(routine)
            return run(*arguments)

        return listing if routine in self._listers else noting if routine in self.unseen else run


class Meter:
    def __init__(self) -> None:
        self._routines: dict[str, dict[str, Origin]] = {}  # by rulebook: those that count
        self._events: dict[str, dict[str, Part]] = {}
        self._calls: dict[str, _Calls] = {}
        self._rulebooks: dict[str, Rulebook] = {}
        self._happened: set[Part] = set()
        self._shown: set[str] = set()  # rules whose own example has been played

    def include(self, rulebook: Rulebook) -> None:
        """Add a version's rules to those that ought to be exercised."""
        self._rulebooks[self._study(rulebook)] = rulebook

    def observer(self, rulebook: Rulebook, example_of: str | None = None) -> Observer:
        self._shown |= {example_of} if example_of else set()
        return self._calls[self._study(rulebook)]

    def saw(self, rulebook: Rulebook, events: Iterable[RawEvent]) -> None:
        declared = self._events[self._study(rulebook)]
        self._happened |= {declared[event[0]] for event in events if event[0] in declared}

    def result(self, within: Path | None = None) -> Coverage:
        """`within` narrows it to what is written in one file or folder."""

        inside = cache(partial(lies_in, within=within))
        ran = {
            origin[:2]
            for key, routines in self._routines.items()
            for name, origin in routines.items()
            if name not in self._calls[key].unseen
        }
        exercised = {rule for rule, _ in ran}
        gaps: dict[Part, Unexercised] = {}
        counted, prose = set[str](), set[str]()
        for key, rulebook in self._rulebooks.items():
            rules, origins = rulebook.rules, self._routines[key].values()
            eventful = set(self._events[key].values()) - self._happened
            for rule, file, line, _ in sorted(origins, key=lambda origin: origin.line):
                if (rule, file) not in ran or (rule, file) in eventful:
                    why = "its logic never ran"
                    why = "none of its events happened" if (rule, file) in ran else why
                    gap = Unexercised(rule, rules[rule].title, Place(file, line), why)
                    gaps.setdefault((rule, file), gap)
            used = {each for rule in rules.values() if rule.id in exercised for each in rule.uses}
            runnable = {origin.rule for origin in origins}
            written = {origin.rule for origin in origins if inside(origin.file)}
            pictorial = {origin.rule for _, origin in _origins(rulebook.program)} - runnable
            pictorial -= {rule for rule, _ in self._events[key].values()}
            for each in rules.values():
                has_logic = each.logic and (each.id not in pictorial or each.id in used)
                if inside(each.place.file) or each.id in written:
                    (counted if has_logic else prose).add(each.id)
                if has_logic and each.id not in runnable | used | self._shown:
                    why = "it only declares, has no example, and no exercised rule uses it"
                    gaps[each.id, ""] = Unexercised(each.id, each.title, each.place, why)
        unexercised = [gap for gap in gaps.values() if inside(gap.place.file)]
        unexercised.sort(key=lambda gap: gap.place)
        return Coverage(len(counted), len(prose - counted), tuple(unexercised))

    def _study(self, rulebook: Rulebook) -> str:
        key = f"{rulebook.label} {rulebook.hash} {hash(rulebook.program.code)}"
        if key not in self._routines:
            program = rulebook.program
            origins = {n: o for n, o in _origins(program) if o.rule in rulebook.rules}
            self._events[key] = {
                name: origins[each.narrate][:2]
                for name, each in program.happenings.items()
                if each.narrate in origins
            }
            self._routines[key] = _in_play(program, origins)
            self._calls[key] = _Calls(program, self._routines[key])
        return key


def lies_in(file: str, within: Path | None) -> bool:
    return within is None or Path(file).resolve().is_relative_to(within.resolve())


def _origins(program: Program) -> Iterator[tuple[str, Origin]]:
    """Each routine, and where its first statement was written."""
    return ((name, program.origins[each.start]) for name, each in routines_of(program).items())


def _listers(program: Program) -> set[str]:
    return {name for v in program.verbs.values() for name in (*v.guards, *v.candidates.values())}


def _for_show(program: Program) -> set[str]:
    """Narration, drawing, tactics and listing; and the routines that only they call on."""
    calls = {name: routine.names for name, routine in routines_of(program).items()}
    found = {
        *(each.narrate for each in program.happenings.values()),
        *(each.run for each in program.drawing if each.run),
        *program.tactics.values(),
        *_listers(program),
    }
    while True:
        shown = {callee for name in found for callee in calls.get(name, ()) if callee in calls}
        played = {callee for name in calls.keys() - found for callee in calls[name] - {name}}
        if not (more := shown - played - found):
            return found
        found |= more


def _in_play(program: Program, origins: dict[str, Origin]) -> dict[str, Origin]:
    """Leave out presentation; and set-ups, which run for any log, if the rule has more to it."""
    aside, always = _for_show(program), {name for name, _ in program.setups}
    logic = {name: origin for name, origin in origins.items() if name not in aside}
    fuller = {origin[:2] for name, origin in logic.items() if name not in always}
    return {n: o for n, o in logic.items() if n not in always or o[:2] not in fuller}
