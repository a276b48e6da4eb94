"""Writes the first draft of a proposal: a rule as it stands, ready to be edited."""

from textwrap import indent

from cadsl.language.nodes import EXTENSIONS, VERSIONS
from cadsl.language.resolution import PRESENTATION, PROSE, ResolvedRule
from cadsl.language.rulebook import Rulebook

_ADVICE = """\
# This is the rule as it stands in {label}. Change what you propose, and delete the
# rest: whatever you leave out stays as it is. Then give a title and a reason.
"""


def draft(name: str, rulebook: Rulebook, rules: list[ResolvedRule]) -> str:
    """It `needs` the last version that it copies from, or it would bring that one's changes too."""
    authors = {author for rule in rules for author in rule.authors.values()}
    lineage = [*reversed(rulebook.overlays), rulebook.version]
    while (edition := rulebook.editions[lineage[-1]]).kind in VERSIONS and edition.after:
        lineage.append(edition.after)
    needs = next((f" needs {each}" for each in lineage[:-1] if each in authors), "")
    heading = f'proposal {name} "A change to: {rules[0].title}"{needs}\n'
    return "\n".join([heading, *(_amendment(rule, rulebook.label) for rule in rules)])


def _amendment(rule: ResolvedRule, label: str) -> str:
    members = list(rule.members.values())
    blocks = [m.node.parts[-1].text for kind in ("text", "also") for m in members if m.kind == kind]
    # A copy of an addition, or of a call of `previous`, would act a second time.
    left_out = (*PROSE, *PRESENTATION, *EXTENSIONS, "switch", "setting")
    logic = [
        member.source
        for (kind, name), member in rule.members.items()
        if kind not in left_out and "#" not in name and not member.calls_previous()
    ]
    body = "\n".join(["text:", indent("\n\n".join(blocks), "    "), *logic])
    opening = f'amend {rule.id} because "Say why.":'
    return f"{_ADVICE.format(label=label)}{opening}\n{indent(body, '    ')}\n"
