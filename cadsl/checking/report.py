"""What a check of rule files found."""

from dataclasses import dataclass
from typing import NamedTuple

from cadsl.faults import Fault, Place


class Unexercised(NamedTuple):
    """`place` is in the rule, or in the amendment of it, that nothing exercises."""

    rule: str
    title: str
    place: Place
    why: str


class Coverage(NamedTuple):
    """`rules` counts those with logic; `prose_only` those with only prose or presentation."""

    rules: int
    prose_only: int
    unexercised: tuple[Unexercised, ...]


@dataclass(frozen=True)
class CheckReport:
    """`examples` counts each example once for every version that it was run under.

    `coverage` is by game, and empty unless it was asked for. `logs` counts those run as tests.
    """

    versions: tuple[str, ...]
    examples: int
    faults: tuple[Fault, ...]
    coverage: tuple[tuple[str, Coverage], ...] = ()
    logs: int = 0
    warnings: tuple[Fault, ...] = ()
