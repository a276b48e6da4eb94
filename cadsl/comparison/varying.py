"""Proposals that differ in the value of one number, made up with no file."""

import re
from typing import NamedTuple

from cadsl.faults import Place, error, suggest
from cadsl.language.rulebook import Rulebook

MAX_VALUES = 12

_ASKED = re.compile(r"\s*([\w.-]+)\s*=\s*(-?[0-9]{1,9}(?:\s*,\s*-?[0-9]{1,9})*)\s*")


class Variant(NamedTuple):
    """The proposal called `name`, whose `source` gives a parameter this value."""

    value: int
    name: str
    source: str


def variants(asked: str, rulebook: Rulebook) -> tuple[str, list[Variant]]:
    """The parameter, and a proposal on top of these rules for each value."""
    place = Place("--vary")
    if not (found := _ASKED.fullmatch(asked)):
        hint = "Write a rule, its parameter and whole numbers, as in steal.target=8,9,10."
        raise error(place, f"Cannot read '{asked}'.", hint)
    wanted, values = found[1].lower(), list(dict.fromkeys(map(int, found[2].split(","))))
    numbers = [name for name, value in rulebook.params.items() if type(value) is int]
    if wanted not in numbers:
        near = [name for name in numbers if wanted.rpartition(".")[0] == name.rpartition(".")[0]]
        hint = f"That rule has: {', '.join(near)}." if near else suggest(wanted, numbers)
        raise error(place, f"{rulebook.label} has no number called '{wanted}'.", hint)
    if len(values) > MAX_VALUES:
        raise error(place, f"That is over {MAX_VALUES} values.", "Give fewer.")
    rule, _, param = wanted.rpartition(".")
    authors = [each.version for each in rulebook.rules[rule].changes]
    needs = next((f" needs {n}" for n in reversed(authors) if n in rulebook.overlays), "")
    made = []
    for value in values:
        name = f"{wanted.replace('.', '-')}-at-{str(value).replace('-', 'minus-')}"
        source = (
            f'proposal {name} "{rulebook.rules[rule].title}: {param} {value}"{needs}\n'
            f'amend {rule} because "To try another value.":\n    param {param} = {value}\n'
        )
        made.append(Variant(value, name, source))
    return wanted, made
