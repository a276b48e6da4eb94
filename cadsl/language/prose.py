"""Checks a rule's prose and fills in its parameters. Prose is never a format string."""

import re
from collections.abc import Container, Iterable, Mapping

from cadsl.faults import Fault, Place, suggest
from cadsl.language.nodes import Node
from cadsl_engine.values import Value, listed, show

_PARAMETER = re.compile(r"\{([^{}\n]*)\}")
_LINK = re.compile(r"\[([^\[\]]+)\]\(([^()\s]+)\)")


def spell(value: Value) -> str:
    """A parameter as prose shows it; a list reads as alternatives."""
    return listed([show(each) for each in value], "or") if isinstance(value, list) else show(value)


def fill(text: str, rule: str, params: Mapping[str, Value]) -> str:
    def value(reference: re.Match[str]) -> str:
        return spell(params.get(f"{rule}.{reference[1]}", params.get(reference[1])))

    return _PARAMETER.sub(value, text)


def check(block: Node, rule: str, params: Mapping[str, Value], rules: Iterable[str]) -> list[Fault]:
    faults = []
    known: Container[str] = set(rules)
    for found in _PARAMETER.finditer(block.text):
        if f"{rule}.{found[1]}" not in params and found[1] not in params:
            names = [name.removeprefix(f"{rule}.") for name in params]
            hint = suggest(found[1], names, "Declare it with 'param', or take the braces away.")
            cause = f"The text refers to '{found[1]}', which is no parameter."
            faults.append(Fault(_place(block, found.start(1)), cause, hint))
    for found in _LINK.finditer(block.text):
        if found[2] not in known:
            cause = f"The text links to '{found[2]}', which is no rule."
            hint = suggest(found[2], rules, "A link's target is the id of a rule.")
            faults.append(Fault(_place(block, found.start(2)), cause, hint))
    return faults


def plain(text: str) -> str:
    """Prose for a terminal: links lose their targets."""
    return _LINK.sub(lambda link: link[1], text)


def _place(block: Node, offset: int) -> Place:
    before = block.text[:offset]
    file, line, column = block.place
    return Place(file, line + before.count("\n"), column + len(before.rpartition("\n")[2]))
