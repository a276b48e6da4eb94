"""A program's code: its two builds, and what can be told of each routine without running it.

The observed build is the code as it stands. The plain build does the same, faster; but it takes
about a second to make, so that waits until the rules have been given enough to play.
"""

import ast
import marshal
import sys
import warnings
from collections.abc import Iterable
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any, NamedTuple

from cadsl_engine.program import CODE_FILE, REBIND, BoardPlan, Program
from cadsl_engine.stages import in_stages

WORTH_LOADING, WORTH_MAKING = 200, 5_000  # inputs; a whole match has about a thousand

Names = dict[str, Any]


class Compiled(NamedTuple):
    """A routine of the observed build. `start` indexes `Program.origins`.

    `names` holds the routines, columns and built-ins that it uses. A `flat` one has no inner scope.
    """

    arity: int
    start: int
    names: frozenset[str]
    flat: bool


class BytecodeStore:
    """Keeps bytecode from one process to the next. This one keeps none."""

    def fetch(self, about: Iterable[str]) -> bytes | None:
        return None

    def store(self, about: Iterable[str], bytecode: bytes) -> None:
        pass


kept = BytecodeStore()


def module(program: Program, *, observed: bool) -> CodeType:
    """Only in the observed build is each routine sure to be one function that its users call."""
    builds = _builds(program.code)
    if program.patch:
        return _patched(program.code, program.patch)
    return builds.observed if observed else builds.plain or builds.observed


def bind(program: Program, names: Names) -> tuple[Names, list[Names]]:
    """The routines of the fastest build, among these names; and where to leave them afterwards.

    Python tunes a function to its globals as it runs, so a plain build's serve match after match.
    """
    build = module(program, observed=False)
    builds = _builds(program.code)
    spare = builds.spare.setdefault(program.board, []) if build is builds.plain else []
    try:
        routines = spare.pop()
    except IndexError:
        exec(build, names)
        return names, spare
    routines.update(names)
    routines[REBIND]()
    return routines, spare


def keeping(program: Program, routines: frozenset[str]) -> CodeType:
    """A build in which these routines are sure to be called: a plain one, if that is worth it.

    Those of them that roll are cut into `stages`.
    """
    if program.patch:
        return module(program, observed=True)
    builds = _builds(program.code)
    return builds.seek_plain(program, routines) or builds.staged(program, routines)


def copy_of(build: CodeType) -> CodeType:
    """Python tunes code to its globals, so matches that take turns are slow on the same code."""
    parts = [copy_of(each) if type(each) is CodeType else each for each in build.co_consts]
    return build.replace(co_consts=tuple(parts))


def stepwise(program: Program) -> CodeType:
    """The observed build, calling `statement` before each of its statements."""
    return _builds(program.code).stepwise


def check(code: str) -> CodeType:
    """Raise whatever Python has against some code."""
    return _builds(code).observed


def expect(program: Program, inputs: int, *, plain: bool = True) -> None:
    """Say that so many inputs are about to be played, by matches that are yet to be made.

    They are not `plain` if each will have an observer of calls.
    """
    builds = _builds(program.code)
    builds.inputs += inputs
    if plain and builds.plain is None:
        builds.plain = builds.seek_plain(program, None)


def routines_of(program: Program) -> dict[str, Compiled]:
    return _builds(program.code).routines


class _Builds:
    def __init__(self, code: str) -> None:
        self.code = code
        self.inputs = 0
        self.plain: CodeType | None = None
        self.plains: dict[frozenset[str] | None, CodeType | None] = {}
        self.staged_builds: dict[frozenset[str], CodeType] = {}
        self.spare: dict[BoardPlan, list[Names]] = {}

    @cached_property
    def observed(self) -> CodeType:
        return self._fetched("observed") or self._stored("observed", _compiled(self.code))

    @cached_property
    def stepwise(self) -> CodeType:
        if found := self._fetched("stepwise"):
            return found
        lines = [_announced(line, at) for at, line in enumerate(self.code.split("\n"))]
        return self._stored("stepwise", _compiled("\n".join(lines)))

    @cached_property
    def routines(self) -> dict[str, Compiled]:
        # A line is counted from 1, so the number of the `def` is the index of the line after it.
        return {
            code.co_name: Compiled(
                code.co_argcount, code.co_firstlineno, _names(code), not _inner(code)
            )
            for code in _inner(self.observed)
        }

    def staged(self, program: Program, called: frozenset[str]) -> CodeType:
        if called not in self.staged_builds:
            name = f"staged {sorted(called.intersection(program.rolling))}"
            self.staged_builds[called] = self._fetched(name) or self._stored(
                name, _compiled(in_stages(program, called))
            )
        return self.staged_builds[called]

    def seek_plain(self, program: Program, called: frozenset[str] | None) -> CodeType | None:
        """`called` are routines that the build has to call, each time that the rules do."""
        if self.inputs < WORTH_LOADING or program.patch:
            return None
        words = [(verb.name, verb.word, verb.anytime) for verb in program.verbs.values()]
        about = (
            program.board,
            program.columns,
            program.roster,
            program.simple,
            words,
            None if called is None else sorted(called),
        )
        if called not in self.plains:
            self.plains[called] = self._fetched(f"plain {about}")
        if self.plains[called] is None and self.inputs >= WORTH_MAKING:
            from cadsl_engine.optimiser import optimise

            try:
                build = self._stored(f"plain {about}", _compiled(optimise(program, called)))
            except (RecursionError, SyntaxError):  # it would nest deeper than Python allows
                build = self.observed
            self.plains[called] = build
        return self.plains[called]

    def _fetched(self, name: str) -> CodeType | None:
        bytecode = kept.fetch((sys.version, name, self.code))
        return marshal.loads(bytecode) if bytecode else None

    def _stored(self, name: str, build: CodeType) -> CodeType:
        kept.store((sys.version, name, self.code), marshal.dumps(build))
        return build


_builds = lru_cache(maxsize=16)(_Builds)


@lru_cache(maxsize=1)
def _patched(code: str, patch: str) -> CodeType:
    whole, new = _builds(code).observed, {each.co_name: each for each in _inner(_compiled(patch))}
    parts = [new.get(getattr(each, "co_name", ""), each) for each in whole.co_consts]
    return whole.replace(co_consts=tuple(parts))


def _announced(line: str, at: int) -> str:
    """On the same line, so that a fault keeps its place."""
    said = line.lstrip()
    margin, (word, _, rest) = line[: -len(said)], said.partition(" ")
    if not margin or word in ("else:", "def"):
        return line
    if word == "for":
        name, _, items = rest.partition(" in ")
        return f"{margin}for {name} in statement({at}) or ({items[:-1]}):"
    if word in ("if", "elif", "while"):
        return f"{margin}{word} statement({at}) or ({rest[:-1]}):"
    return f"{margin}statement({at}); {said}"


def _compiled(code: str | ast.Module) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)  # `none.x` is for the rule's run to meet
        return compile(code, CODE_FILE, "exec", dont_inherit=True)


def _inner(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]


def _names(code: CodeType) -> frozenset[str]:
    return frozenset(code.co_names).union(*map(_names, _inner(code)))
