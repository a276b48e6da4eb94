"""Finds amendments that cannot both hold, because each replaces the same thing."""

from collections.abc import Iterator
from typing import NamedTuple

from cadsl.faults import Fault, Place
from cadsl.language.nodes import ADDITIVE, OVERLAYS, Heading, Item, Key


class _Replacement(NamedTuple):
    """`key` is None for the whole rule. `setting` is how a switch was set."""

    heading: Heading
    key: Key | None
    place: Place
    drops: bool = False
    setting: str | None = None


class Clashes:
    """Is shown each amendment in turn. Additions never clash: they combine."""

    def __init__(self) -> None:
        self._seen: dict[str, list[_Replacement]] = {}

    def of(self, heading: Heading, item: Item) -> list[Fault]:
        mine, earlier = list(_replacements(heading, item)), self._seen.setdefault(item.id, [])
        faults = [
            _fault(item.id, first, second)
            for second in mine
            for first in earlier
            if _clash(first, second)
        ]
        earlier += mine
        return faults


def _replacements(heading: Heading, item: Item) -> Iterator[_Replacement]:
    if item.kind != "amend":
        yield _Replacement(heading, None, item.place)
        return
    if item.title:
        yield _Replacement(heading, ("title", ""), item.place)
    for member in item.members:
        setting = member.logic if member.kind == "setting" else None
        key = member.key(heading.name)
        yield _Replacement(heading, key, member.node.place, member.kind == "drop", setting)


def _clash(first: _Replacement, second: _Replacement) -> bool:
    same = first.key is not None and first.key == second.key and first.key[0] not in ADDITIVE
    if first.setting and first.setting == second.setting:
        return False
    if first.heading.name == second.heading.name:
        return same and not first.drops
    # A season follows the one before it, but overlays have no order unless one needs the other.
    needs = second.heading.after and second.heading.after.text
    if first.heading.kind not in OVERLAYS or first.heading.name == needs:
        return False
    return same or None in (first.key, second.key)


def _fault(rule: str, first: _Replacement, second: _Replacement) -> Fault:
    what = f"the {' '.join(second.key).strip()} of " if first.key and second.key else ""
    what += f"the rule '{rule}'"
    one, other = second.heading.name, first.heading.name
    if one == other:
        cause = f"'{one}' replaces {what} twice (the other at {first.place})."
        hint = "Merge the two; or write each as an 'add to', a 'drop from' or an 'on'."
    else:
        cause = f"'{one}' and '{other}' collide: both change {what} (the other at {first.place})."
        hint = "Use one, or merge the two."
    return Fault(second.place, cause, hint)
