"""Checks a rule's prose and fills in its parameters. Prose is never a format string."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from cadsl.faults import Fault, Place, suggest
from cadsl_engine.program import Program
from cadsl_engine.values import Value, listed, show

if TYPE_CHECKING:
    from cadsl.language.nodes import Node

_PARAMETER = re.compile(r"\{(?P<all>all )?(?P<name>[^{}\n]*)\}")
_LINK = re.compile(r"\[([^\[\]]+)\]\(([^()\s]+)\)")
_SWITCH = object()  # in checked prose, any other name in braces is one


def worded_params(
    params: Mapping[str, Value], program: Program, translate: Callable[[str], str] = str
) -> dict[str, Value]:
    """The parameters as prose shows them: a value that has a `word` line is called by it."""
    lines = (line for line in program.wording[::-1] if line.kind == "word")
    called = {name: line.text for line in lines for name in line.names}

    def word(value: Value) -> Value:
        return translate(called.get(value, value)) if isinstance(value, str) else value

    return {
        name: [*map(word, value)] if isinstance(value, list) else word(value)
        for name, value in params.items()
    }


def fill(
    text: str,
    rule: str,
    params: Mapping[str, Value],
    join: Callable[[list[str], str], str] = listed,
) -> str:
    def spell(reference: re.Match[str]) -> str:
        value = params.get(f"{rule}.{reference['name']}", params.get(reference["name"], _SWITCH))
        if value is _SWITCH:
            return reference[0]
        if isinstance(value, list):
            return join([show(each) for each in value], "and" if reference["all"] else "or")
        return show(value)

    return _PARAMETER.sub(spell, text)


def check(
    block: "Node", rule: str, params: Mapping[str, Value], rules: Collection[str]
) -> Iterator[Fault]:
    for found in _PARAMETER.finditer(block.text):
        name = found["name"]
        if f"{rule}.{name}" not in params and name not in params:
            names = [each.removeprefix(f"{rule}.") for each in params]
            hint = suggest(name, names, "Declare it with 'param', or take the braces away.")
            cause = f"The text refers to '{name}', which is no parameter."
            yield Fault(_place(block, found.start("name")), cause, hint)
    for found in _LINK.finditer(block.text):
        if found[2] not in rules:
            cause = f"The text links to '{found[2]}', which is no rule."
            hint = suggest(found[2], rules, "A link's target is the id of a rule.")
            yield Fault(_place(block, found.start(2)), cause, hint)


def references(text: str) -> set[str]:
    """The parameters that a text shows and the rules that it links to, as they are written."""
    return {
        *(each[0] for each in _PARAMETER.finditer(text)),
        *(f"({to})" for _, to in _LINK.findall(text)),
    }


def plain(text: str) -> str:
    """Prose for a terminal: links lose their targets."""
    return _LINK.sub(lambda link: link[1], text)


def _place(block: "Node", offset: int) -> Place:
    before = block.text[:offset]
    file, line, column = block.place
    return Place(file, line + before.count("\n"), column + len(before.rpartition("\n")[2]))
