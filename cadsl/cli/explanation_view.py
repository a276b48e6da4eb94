"""An explanation in words: its sections, and how a terminal shows them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from cadsl.cli.output import say, say_prose, wrapped
from cadsl.judging.explanation import Entitled, Explanation
from cadsl.judging.narration import tell_opening
from cadsl.judging.trace import DECLINED, DUE, MISSED
from cadsl_engine.answers import Opening
from cadsl_engine.questions import DECLINABLE, FORCED, OPTIONAL
from cadsl_engine.values import listed

HEADLINES = {
    "legal": ("LEGAL", "green"),
    "illegal": ("ILLEGAL", "red"),
    "stands": ("RULED TO STAND", "yellow"),
    "true-claim": ("TRUE CLAIM", "green"),
    "false-claim": ("FALSE CLAIM", "red"),
    "undecided": ("UNDECIDED", "yellow"),
}
_DUTY = {FORCED: "compulsory", DECLINABLE: "due unless declined", OPTIONAL: "optional"}
_STATUS = {DECLINED: " (declined)", DUE: " (still to roll)", MISSED: " (not rolled)"}


class Section(NamedTuple):
    key: str
    title: str
    items: list[str]


def rules_label(found: Explanation) -> str:
    return ", ".join([found.game, found.version, *found.overlays])


def sections(found: Explanation) -> list[Section]:
    """All that follows the story and the deciding rule. Any of them may be empty."""
    optional = _joined((each for each in found.pending if not each.required), "optional: ")
    required = [each for each in found.pending if each.required]
    pending = optional + _joined(required, "one of: " if len(required) > 1 else "due: ")
    others = "; ".join(f"{rule.id} ({rule.title})" for rule in found.rules[1:])
    return [
        Section("rolls", "Who had a roll, and why", _rolls(found)),
        Section("declined", "Taken as declined", _joined(found.declined)),
        Section(
            "readings",
            "Readings relied on (ours, where the rules leave a point open)",
            [f"{each.rule}: {each.text}" for each in found.readings],
        ),
        Section("notes", "Assumptions and notes", list(found.notes)),
        Section(
            "pending",
            "Open instead" if found.verdict == "illegal" else "Open next",
            pending,
        ),
        Section("rules", "Other rules applied", [others] * bool(others)),
    ]


def show_explanation(found: Explanation) -> None:
    headline, colour = HEADLINES[found.verdict]
    say(f"{found.file} ({rules_label(found)})")
    say(wrapped(f"{headline} at line {found.line}: {found.text}"), colour=colour, bold=True)
    if found.reason:
        say(wrapped(found.reason, "  "))
    if any(passage.sentences for passage in found.story):
        for passage in found.story:
            lead = f"{'>' if passage.line == found.line else ' '}{passage.line:>4}  "
            say(wrapped(" ".join(passage.sentences) or passage.text, lead))
    for rule in found.rules[:1]:
        say(f"Rule {rule.id}: {rule.title}", bold=True)
        for paragraph in rule.text.split("\n\n"):
            say_prose(paragraph, "  ")
    for _, title, items in sections(found):
        if items:
            say(title, bold=True)
        for item in items:
            say(wrapped(item, "  ", "    "))
    say(f"The board as line {found.board_line} found it", bold=True)
    for row in found.board:
        say(row)


def _joined(options: Iterable[Opening], lead: str = "") -> list[str]:
    spelled = "; ".join(dict.fromkeys(map(tell_opening, options)))
    return [lead + spelled] * bool(spelled)


def _rolls(found: Explanation) -> list[str]:
    groups: dict[tuple[str, str], list[Entitled]] = {}
    for roll in found.rolls:
        groups.setdefault((roll.rule, roll.due), []).append(roll)
    texts = {rule.id: rule.text for rule in found.rules[1:]}  # the first is given in full
    told = []
    for (rule, due), rolls in groups.items():
        who = listed([*dict.fromkeys(roll.who + _STATUS.get(roll.status, "") for roll in rolls)])
        purposes = [*dict.fromkeys(roll.purpose for roll in rolls)]
        why = f": {_gist(texts.pop(rule), purposes[0])}" if texts.get(rule) else "."
        told.append(f"{who}, for the {listed(purposes)}; {_DUTY[due]} under {rule}{why}")
    return told


def _gist(text: str, purpose: str) -> str:
    """The sentence of a rule that speaks of this roll, or else its first."""
    sentences = re.split(r"(?<=\.) (?=[A-Z])", " ".join(text.split()))
    words = (purpose.lower(), "roll", "check")
    return max(sentences, key=lambda sentence: any(word in sentence.lower() for word in words))
