"""Finds whose die a line means, when it names only the roll."""

from collections.abc import Iterable
from dataclasses import replace

from cadsl.logs.spellings import folded
from cadsl_engine.events import ROLLED, Rolled
from cadsl_engine.inputs import Input
from cadsl_engine.play import Play

STEM = 5  # letters that two forms of a word share


def purposes(play: Play, roll: Input, candidates: Iterable[str]) -> dict[str, str]:
    """What this die would be for, from each of those who may roll it next. It may not be known."""
    found = {}
    for who in candidates:
        if (events := play.preview(replace(roll, who=who))) is not None:
            made = [Rolled(*event[3]) for event in events if event[0] == ROLLED]
            found[who] = next((each.purpose for each in reversed(made) if each.who == who), "")
    return found


def is_for(said: str, purpose: str) -> bool:
    return _stems(said) <= _stems(purpose)


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in folded(text).split()}
