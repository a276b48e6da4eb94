"""Joins the text of proposals into that of one season, comments and all."""

from collections.abc import Collection, Iterator

from cadsl.files import decode, split_lines
from cadsl.language.layout import plain_indent
from cadsl.language.nodes import ADDITIVE, Item, Key, Member
from cadsl.language.resolution import Resolution
from cadsl.versions.archive import Sources
from cadsl.versions.headings import WRITTEN_FOR, remark

_UNTRUE = "What this season adopts makes this untrue."
_SWITCHED = "The league voted for this."


class SeasonText:
    """`rules` has the proposals as its overlays, in the order in which they are to be written."""

    def __init__(self, rules: Resolution, sources: Sources) -> None:
        self._rules, self._sources = rules, sources
        self._before = Resolution(rules.game, rules.version, (), {}).rules

    def write(self, heading: str, dropped: Collection[tuple[str, Key]]) -> str:
        parts = [heading.rstrip()]
        for name in self._rules.overlays:
            parts += self._proposal(name, dropped)
        inherited = [
            (rule, key)
            for rule, key in dropped
            if rule in self._before
            if key in self._before[rule].members
        ]
        for rule in dict.fromkeys(rule for rule, _ in inherited):
            drops = [f'    drop {kind} "{title}"' for of, (kind, title) in inherited if of == rule]
            parts.append("\n".join([f'amend {rule} because "{_UNTRUE}":', *drops]))
        return "\n\n".join(parts) + "\n"

    def _proposal(self, name: str, dropped: Collection[tuple[str, Key]]) -> Iterator[str]:
        if name not in self._rules.game.editions:
            rule = next(r.id for r in self._rules.rules.values() if ("switch", name) in r.members)
            yield f'amend {rule} because "{_SWITCHED}":\n    switch {name} = yes'
            return
        heading, file = self._rules.game.editions[name]
        text = decode(self._sources[heading.place.file], heading.place.file)
        lines = [
            "" if remark(line.encode(), WRITTEN_FOR) else plain_indent(line)
            for line in split_lines(text)
        ]
        starts = [_with_comments(lines, item.place.line - 1) for item in file.items]
        yield f"# {heading.title} ({name})"
        for item, start, end in zip(file.items, starts, [*starts[1:], len(lines)], strict=False):
            cuts = [_with_comments(lines, m.node.place.line - 1) for m in item.members] + [end]
            kept = [
                line
                for member, first, last in zip(item.members, cuts, cuts[1:], strict=False)
                if (item.id, member.key(name)) not in dropped
                and not self._superseded(name, item, member)
                for line in lines[first:last]
            ]
            if kept or not item.members:
                yield "\n".join([*lines[start : cuts[0]], *kept]).strip("\n")
            elif item.title:
                yield f'amend {item.id} "{item.title}" because "{item.reason}"'

    def _superseded(self, name: str, item: Item, member: Member) -> bool:
        """By a proposal that needs this one. A season may say each thing only once."""
        rule = self._rules.rules.get(item.id)
        if rule is None or member.kind == "drop" or (item.kind == "rule" and member.kind == "text"):
            return False
        if member.kind in ADDITIVE and member.kind != "also":
            return False
        return all(member.node is not each.node for each in rule.members.values())


def _with_comments(lines: list[str], at: int) -> int:
    """Where something begins, with the comments that stand just above it and as far in."""
    opening = lines[at][: len(lines[at]) - len(lines[at].lstrip())] + "#"
    while at and lines[at - 1].startswith(opening):
        at -= 1
    return at
