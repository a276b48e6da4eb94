"""A program's code: its two builds, and what can be told of each routine without running it."""

import marshal
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from cadsl_engine.program import Program


class Compiled(NamedTuple):
    """A routine of the observed build. `start` indexes `Program.origins`, if it has a statement.

    `names` holds the routines, columns and built-ins that it uses. A `flat` one has no inner scope.
    """

    arity: int
    start: int | None
    names: frozenset[str]
    flat: bool


def module(program: Program, *, observed: bool) -> CodeType:
    """Only in the observed build is each routine sure to be one function that its users call."""
    return _loaded(program.code)


def routines_of(program: Program) -> dict[str, Compiled]:
    return _described(module(program, observed=True))


@lru_cache(maxsize=16)
def _loaded(code: bytes) -> CodeType:
    loaded: CodeType = marshal.loads(code)
    return loaded


@lru_cache(maxsize=16)
def _described(whole: CodeType) -> dict[str, Compiled]:
    return {
        code.co_name: Compiled(code.co_argcount, _start(code), _names(code), not _inner(code))
        for code in _inner(whole)
    }


def _start(code: CodeType) -> int | None:
    return min((line - 1 for *_, line in code.co_lines() if line and line > 1), default=None)


def _inner(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]


def _names(code: CodeType) -> frozenset[str]:
    return frozenset(code.co_names).union(*map(_names, _inner(code)))
