"""The rules that differ between two versions, why, and what else each change reaches."""

from collections.abc import Iterable

from cadsl.comparison.changed_logic import Declarations, changed_logic, edits
from cadsl.comparison.results import Amendment, RuleChange, RulesNamed
from cadsl.language.resolution import PRESENTATION, PROSE, Resolution, ResolvedRule
from cadsl.language.rulebook import Change, Rulebook
from cadsl.versions.compiling import parse_game
from cadsl.versions.loader import Loader


def rules_of(rulebook: Rulebook) -> RulesNamed:
    return RulesNamed(
        rulebook.game, rulebook.reference, rulebook.overlays, rulebook.label, rulebook.hash
    )


def resolve(loader: Loader, rulebook: Rulebook) -> Resolution:
    """The rules that a rulebook was compiled from."""
    game = parse_game(rulebook.game, loader.sources_in(rulebook.game, rulebook.revision))
    resolution = Resolution(game, rulebook.version, rulebook.overlays, {})
    for rule in resolution.rules.values():
        for key in [key for key in rule.members if " ".join(key) in rulebook.lapsed]:
            if rule.tactics or key[0] == "tactic":
                del rule.members[key]
    return resolution


def amendments_to(rules: Iterable[str], before: Rulebook, after: Rulebook) -> tuple[Amendment, ...]:
    """Those that one version has and the other lacks."""
    found = []
    for rule in rules:
        old, new = _history(before, rule), _history(after, rule)
        for book, own, other in ((before, old, new), (after, new, old)):
            found += [
                Amendment(rule, c.version, book.editions[c.version].date, c.reason, book is before)
                for c in own
                if c not in other
            ]
    return tuple(found)


def rule_changes(
    before: Rulebook, after: Rulebook, resolved: tuple[Resolution, Resolution]
) -> list[RuleChange]:
    changes = []
    repealed = {name: rule for name, rule in before.rules.items() if name not in after.rules}
    for name, rule in (after.rules | repealed).items():
        old, new = (resolution.rules.get(name) for resolution in resolved)
        if _written(old) == _written(new):
            continue
        gone, come = _logic_only_in(old, new), _logic_only_in(new, old)
        changes.append(
            RuleChange(
                rule=name,
                title=rule.title,
                kind="added" if old is None else "repealed" if new is None else "amended",
                logic=bool(gone or come),
                amendments=amendments_to([name], before, after),
                text_before=before.rules[name].text if old else "",
                text_after=after.rules[name].text if new else "",
                logic_before=gone,
                logic_after=come,
            )
        )
    return changes


def in_effect(changes: list[RuleChange], old: Declarations, new: Declarations) -> list[RuleChange]:
    """Adds what each change reaches. A reworded rule that acts otherwise is not merely reworded."""
    acting = changed_logic(old, new).rules | changed_logic(new, old).rules
    found, edited = [], edits(old, new)
    for change in changes:
        reached = set()
        for own in (old, new):
            keys = {key for key in edited if key in own and own[key].rule == change.rule}
            reached |= {own[key].rule for key in own.users(keys, ("param", "part"))}
        logic, reaches = change.logic or change.rule in acting, sorted(reached - {change.rule})
        found.append(change._replace(logic=logic, reaches=tuple(reaches)))
    return found


def _history(rulebook: Rulebook, rule: str) -> list[Change]:
    repeals = [change for change in rulebook.repealed if change.rule == rule]
    return [*repeals, *(rulebook.rules[rule].changes if rule in rulebook.rules else ())]


def _written(rule: ResolvedRule | None) -> tuple[str, list[tuple[str, str, str]]] | None:
    """A block of prose is not part of its member's source, so it is added."""
    if rule is None:
        return None
    members = rule.members.values()
    return rule.title, sorted(
        (m.kind, m.name, m.node.parts[-1].text if m.kind in PROSE else m.source) for m in members
    )


def _logic_only_in(rule: ResolvedRule | None, other: ResolvedRule | None) -> str:
    shared = other.logic() if other else []
    members = rule.members.values() if rule else ()
    return "\n".join(
        member.source
        for member in members
        if member.kind not in (*PROSE, *PRESENTATION) and member.logic not in shared
    )
