"""What to know of a proposal before a vote: the examples that it makes untrue, and any mishap."""

import re
from typing import NamedTuple

from cadsl.checking.check import run_example
from cadsl.comparison.bot_matches import Mishap
from cadsl.faults import Place
from cadsl.language.resolution import PRESENTATION, PROSE, Resolution
from cadsl.language.rulebook import Rulebook


class Untrue(NamedTuple):
    rule: str
    rule_title: str
    title: str
    cause: str


class Trouble(NamedTuple):
    """`place` is the proposal's own line that is most to blame. `saved` names the log's file."""

    mishap: Mishap
    place: Place
    saved: str = ""

    @property
    def cause(self) -> str:
        if fault := self.mishap.fault:
            return f"When bots played this, the rule '{fault.rule}' failed: {fault.cause}."
        return f"When bots played this, the match could not go on. {self.mishap.cause}"


class Vetting(NamedTuple):
    """`unplayed` says why bots could not start."""

    examples: int = 0
    untrue: tuple[Untrue, ...] = ()
    matches: int = 0
    trouble: Trouble | None = None
    unplayed: str = ""


def tried_examples(before: Rulebook, after: Rulebook) -> Vetting:
    """One that fails without the proposal too is not its doing."""
    examples = [(rule, each) for rule in after.rules.values() for each in rule.examples]
    earlier = {each for rule in before.rules.values() for each in rule.examples}
    untrue = [
        Untrue(rule.id, rule.title, example.title, faults[0].cause.rpartition("): ")[2])
        for rule, example in examples
        if (faults := run_example(after, rule, example))
        and not (example in earlier and run_example(before, rule, example))
    ]
    return Vetting(len(examples), tuple(untrue))


def blamed(mishap: Mishap, rules: Resolution, proposals: tuple[str, ...]) -> Trouble:
    """The line that failed if it is a proposal's, or else its declaration nearest to that rule."""
    own = [
        (rule.id, member)
        for rule in rules.rules.values()
        for key, member in rule.members.items()
        if rule.authors.get(key) in proposals and member.kind not in PROSE
    ]
    headings = [rules.game.editions[n][0].place for n in proposals if n in rules.game.editions]
    fault = mishap.fault
    if fault and fault.file in {place.file for place in headings}:
        return Trouble(mishap, Place(fault.file, fault.line, fault.column))
    asking = re.search(r"\(rule ([\w.-]+)\)$", mishap.cause)
    failed = fault.rule if fault else asking[1] if asking else ""
    members = rules.rules[failed].members.values() if failed in rules.rules else ()
    words = {word for member in members for word in re.findall(r"[\w-]+", member.logic)}
    own.sort(key=lambda e: (e[1].kind in PRESENTATION, e[0] != failed, e[1].name not in words))
    places = [*(member.node.place for _, member in own), *headings, Place("+".join(proposals))]
    return Trouble(mishap, places[0])
