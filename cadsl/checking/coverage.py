"""Which rules' logic has really run, seen by watching the calls into compiled code."""

import marshal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from types import CodeType, FrameType

from cadsl.checking.report import Coverage, Unexercised
from cadsl.faults import Place
from cadsl.language.rulebook import Rulebook
from cadsl_engine import answers, odds
from cadsl_engine.events import RawEvent
from cadsl_engine.program import CODE_FILE, Origin, Program

# A rule's id and a file: each amendment of a rule's logic has to be exercised for itself.
Part = tuple[str, str]

# What runs under these is only being tried, to list answers or weigh a claim: nobody played it.
_TRYING = {answers.__file__, odds.__file__}


class Meter:
    def __init__(self) -> None:
        self._routines: dict[str, dict[str, Origin]] = {}  # by rulebook: those that count
        self._events: dict[str, dict[str, Part]] = {}
        self._called: dict[str, set[str]] = {}
        self._rulebooks: dict[str, Rulebook] = {}
        self._happened: set[Part] = set()
        self._shown: set[str] = set()  # rules whose own example has been played

    def include(self, rulebook: Rulebook) -> None:
        """Add a version's rules to those that ought to be exercised."""
        self._rulebooks[self._study(rulebook)] = rulebook

    @contextmanager
    def watching(self, rulebook: Rulebook, example_of: str | None = None) -> Iterator[None]:
        called, earlier = self._called[self._study(rulebook)], sys.getprofile()
        self._shown |= {example_of} if example_of else set()

        def on_call(frame: FrameType, event: str, _: object) -> None:
            code = frame.f_code
            fresh = event == "call" and code.co_filename == CODE_FILE and code.co_name not in called
            if fresh and not _only_trying(frame):
                called.add(code.co_name)

        sys.setprofile(on_call)
        try:
            yield
        finally:
            sys.setprofile(earlier)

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
            if name in self._called[key]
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
            self._routines[key], self._called[key] = _in_play(program, origins), set()
        return key


def lies_in(file: str, within: Path | None) -> bool:
    return within is None or Path(file).resolve().is_relative_to(within.resolve())


def _origins(program: Program) -> Iterator[tuple[str, Origin]]:
    """Each routine, and where its first statement was written."""
    for code in _inner(marshal.loads(program.code)):
        if lines := [line for *_, line in code.co_lines() if line and line > 1]:
            yield code.co_name, program.origins[min(lines) - 1]


def _inner(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*map(_names, _inner(code)))


def _for_show(program: Program) -> set[str]:
    """Narration, drawing, tactics and listing; and the routines that only they call on."""
    calls = {code.co_name: _names(code) for code in _inner(marshal.loads(program.code))}
    found = {
        *(each.narrate for each in program.happenings.values()),
        *(each.run for each in program.drawing if each.run),
        *program.tactics.values(),
        *(name for v in program.verbs.values() for name in (*v.guards, *v.candidates.values())),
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


def _only_trying(frame: FrameType | None) -> bool:
    while frame is not None and frame.f_code.co_filename not in _TRYING:
        frame = frame.f_back
    return frame is not None
