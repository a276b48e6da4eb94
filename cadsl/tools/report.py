"""What a check of rule files found."""

from dataclasses import dataclass

from cadsl.faults import Fault


@dataclass(frozen=True)
class CheckReport:
    """`examples` counts each example once for every version that it was run under."""

    versions: tuple[str, ...]
    examples: int
    faults: tuple[Fault, ...]
