"""Writes generated code out as text, which any Python can run. A rule's texts become literals."""

import ast
from collections.abc import Iterator, Sequence

from cadsl.language import metering
from cadsl.language.symbols import Routine
from cadsl_engine.program import Origin


def assemble(
    statements: list[ast.stmt], routines: Sequence[Routine], origins: Sequence[Origin]
) -> tuple[str, tuple[Origin, ...]]:
    """The metered code, and where each of its lines was written."""
    metering.meter(statements, routines)
    lines = [line for line in ast.unparse(ast.Module(statements, [])).split("\n") if line]
    numbers = _numbers(statements, 1)
    written = [origins[0 if line.endswith(" else:") else next(numbers) - 1] for line in lines]
    return "\n".join(lines), tuple(written)


def _numbers(statements: Sequence[ast.stmt], outer: int) -> Iterator[int]:
    """What `build.on_line` gave each statement, or else the one around it, in the text's order."""
    for statement in statements:
        yield (number := statement.end_lineno or outer)
        if hasattr(statement, "body"):
            yield from _numbers([*statement.body, *getattr(statement, "orelse", ())], number)
