"""Compares what a league's file replaces, writes and emits between a release and today's rules.

A file can compile and still be wrong, as when it replaces a function that has since been split up.
"""

from cadsl.faults import Fault
from cadsl.language.nodes import EXTENSIONS, Item, Key, Member, Node, RuleFile
from cadsl.language.resolution import PRESENTATION, PROSE, Resolution, ResolvedRule

_ADDED_AFTER_THE_FIRST_RELEASE = (*EXTENSIONS, "switch", "setting", "correction")
_USED_BY_NAME = ("param", "function", "condition", "procedure", "region", "phase")


class Changes:
    """`misfits` hold if the file was written for `then`. It is `later` if it shows that it was not.

    It is `doubtful` if its logic leans on anything that may have changed.
    """

    def __init__(self, file: RuleFile, then: Resolution, now: Resolution) -> None:
        self._then, self._now = then.rules, now.rules
        self.misfits: list[Fault] = []
        self.outdated: list[Fault] = []
        self.doubtful = False
        self._copied_then = self._copied_now = False
        self._words = {w for item in file.items for m in item.members for w in _words(m)[2:]}
        for item in file.items:
            if item.kind == "repeal":
                self._repeal(item)
            for member in filter(_is_logic, item.members):
                if item.kind == "amend" and item.id in self._then and item.id in self._now:
                    self._replacement(item.id, member)
                self.doubtful |= member.kind != "param"
                for node in member.node.walk():
                    self._statement(node)

    @property
    def later(self) -> bool:
        return self._copied_now and not self._copied_then

    def _repeal(self, item: Item) -> None:
        self.doubtful = True
        then, now = self._then.get(item.id), self._now.get(item.id)
        if then and now and then.logic() != now.logic():
            self.misfits.append(Fault(item.place, f"It repeals '{item.id}', which has changed."))

    def _replacement(self, rule: str, member: Member) -> None:
        key = member.key("")
        if self._then[rule].tactics or key[0] in (*PROSE, *PRESENTATION):
            return
        then, now = self._then[rule].members.get(key), self._now[rule].members.get(key)
        change = None
        if then is None:
            if now is not None and member.name in self._words:
                change = "it took for a new name, but which the rule now has"
            self._copied_now |= now is not None and change is None
        elif now is None:
            change, self._copied_then = "has been moved or removed", True
        elif then.logic != now.logic and key[0] != "param":
            change = "has changed"
            self._copied_now |= _shows(member, now, then)
            self._copied_then |= _shows(member, then, now)
        elif key[0] in _USED_BY_NAME:
            before, after = _users(self._then, rule, key), _users(self._now, rule, key)
            change = "is no longer used" if before and not after else None
            self.doubtful |= before != after
        what = f"It replaces the {' '.join(key).strip()} of '{rule}', which"
        if change:
            self.misfits.append(Fault(member.node.place, f"{what} {change}."))
        if then and (names := self._corrections(rule, then, now)):
            cause = f"{what} has since been corrected ({', '.join(names)})."
            hint = f"See 'cadsl rule {rule}', and bring the correction into your own version."
            self.outdated.append(Fault(member.node.place, cause, hint))

    def _corrections(self, rule: str, then: Member, now: Member | None) -> list[str]:
        """Those marked in a member or in what is added to it; failing marks, those of its rule."""
        members = [m for each in self._now.values() for m in each.members.values()]
        old = {m.name for each in self._then.values() for m in each.members.values()}
        new = {m.name for m in members if m.kind == "correction"} - old
        added = [m for m in members if m.kind in ("add", "omit") and m.name == then.name]
        nodes = [node for m in (*added, *filter(None, [now])) for node in m.node.walk()]
        marked = {node.parts[0].parts[-1].text for node in nodes if node.kind == "rely"} & new
        if not marked and (now is None or (now.kind == "param" and now.logic != then.logic)):
            marked = {name for kind, name in self._now[rule].members if kind == "correction"} & new
        return sorted(marked)

    def _statement(self, node: Node) -> None:
        if node.kind == "assign" and node.parts[0].kind in ("dot", "variable"):
            name = node.parts[0].parts[-1].text
            then, now = (_declared(each, ("state", name)) for each in (self._then, self._now))
            if then and then != now:
                cause = f"It sets '{name}', which is now kept in another way."
                self.misfits.append(Fault(node.place, cause))
        elif node.kind == "emit":
            name = node.parts[0].text
            known = _declared(self._then, ("event", name))
            if known and _reactions(self._then, name) != _reactions(self._now, name):
                cause = f"It emits {name}, which now has other effects."
                self.misfits.append(Fault(node.place, cause))


def uses_later_syntax(file: RuleFile) -> bool:
    """Whether the first release could not have read it."""
    for item in file.items:
        if item.kind == "amend" and not item.members:
            return True
        for member in item.members:
            clears = member.kind == "state" and "until" in _words(member)[2:]
            silent = member.kind == "event" and not {"says", "notes"} & set(_words(member))
            later = member.kind in _ADDED_AFTER_THE_FIRST_RELEASE or member.calls_previous()
            if clears or silent or later:
                return True
    return False


def _is_logic(member: Member) -> bool:
    return member.key("")[0] not in (*PROSE, *PRESENTATION)


def _words(member: Member) -> list[str]:
    return member.logic.split()


def _shows(copy: Member, source: Member, other: Member) -> bool:
    """Whether a copy has most of what sets one of its two possible sources apart."""
    mine, telling = _runs(copy), _runs(source) - _runs(other)
    return 2 * len(telling & mine) > len(telling)


def _runs(member: Member) -> set[tuple[str, ...]]:
    words = [*_words(member), "", ""]
    return set(zip(words, words[1:], words[2:], strict=False))


def _logic(rules: dict[str, ResolvedRule]) -> list[tuple[str, Member]]:
    kept = [rule for rule in rules.values() if not rule.tactics]
    return [(rule.id, m) for rule in kept for m in rule.members.values() if _is_logic(m)]


def _declared(rules: dict[str, ResolvedRule], key: Key) -> set[str]:
    return {rule.members[key].logic for rule in rules.values() if key in rule.members}


def _users(rules: dict[str, ResolvedRule], owner: str, key: Key) -> set[str]:
    """A param goes by its bare name only inside its own rule."""
    kind, name = key
    afar = f"{owner}.{name}".replace(".", " . ") if kind == "param" else name
    return {
        member.logic
        for rule, member in _logic(rules)
        if (rule, member.kind, member.name) != (owner, *key)
        and f" {name if rule == owner else afar} " in f" {member.logic} "
    }


def _reactions(rules: dict[str, ResolvedRule], event: str) -> set[str]:
    return {
        member.logic
        for _, member in _logic(rules)
        if (member.kind == "on" and member.name == event)
        or (member.kind == "state" and event in _words(member))
    }
