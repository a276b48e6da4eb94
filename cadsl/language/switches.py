"""Checks switches: disputed points that a rule can take either way."""

from collections.abc import Iterator

from cadsl.faults import Fault, suggest
from cadsl.language.nodes import RuleFile
from cadsl.language.resolution import PROSE, Resolution
from cadsl.language.rule_text import SIDE


def check(resolution: Resolution) -> Iterator[Fault]:
    for rule in resolution.rules.values():
        own = [member.name for member in rule.members.values() if member.kind == "switch"]
        for member in rule.members.values():
            if member.kind == "setting" and member.name not in own:
                cause = f"The rule '{rule.id}' has no switch called '{member.name}'."
                hint = suggest(member.name, own, "Amend the rule that declares it.")
                yield Fault(member.node.place, cause, hint)
            if member.kind != "switch":
                continue
            _, reading, block = member.node.parts
            if reading and ("reading", reading.text) not in rule.members:
                cause = f"The rule '{rule.id}' has no reading called '{reading.text}'."
                yield Fault(reading.place, cause, f"Add 'reading {reading.text}:'.")
            if not SIDE.match(block.text):
                cause = "A switch says what holds on each side."
                yield Fault(block.place, cause, "Begin one line with 'no:' and one with 'yes:'.")
            elif (gap := block.text.strip().find("\n\n")) >= 0:
                place = block.place._replace(
                    line=block.place.line + block.text.count("\n", 0, gap) + 2
                )
                cause = "This paragraph is inside a switch, where each side has one paragraph."
                yield Fault(
                    place, cause, "Move it up into the rule's text, or remove the blank line."
                )


def settings(overlay: RuleFile) -> tuple[tuple[str, bool], ...]:
    """The switches that a file sets, if that is all its logic."""
    logic = [
        member for item in overlay.items for member in item.members if member.kind not in PROSE
    ]
    if any(member.kind != "setting" for member in logic):
        return ()
    return tuple((member.name, member.node.parts[1].text == "yes") for member in logic)
