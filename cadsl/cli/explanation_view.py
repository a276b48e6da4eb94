"""An explanation in the terminal."""

import re
from collections.abc import Iterable

from cadsl.cli.answer_view import section, show_answer, show_grounds
from cadsl.cli.output import say, wrapped
from cadsl.judging import phrases
from cadsl.judging.explanation import Entitled, Explanation
from cadsl.judging.narration import tell_opening
from cadsl.judging.trace import DECLINED, DUE, MISSED
from cadsl.judging.words import Phrase, Verbatim, Words
from cadsl_engine.answers import Opening
from cadsl_engine.questions import DECLINABLE, FORCED, OPTIONAL

_DUTY = {
    FORCED: phrases.COMPULSORY,
    DECLINABLE: phrases.UNLESS_DECLINED,
    OPTIONAL: phrases.IF_WANTED,
}
_STATUS = {DECLINED: phrases.DECLINED, DUE: phrases.STILL_DUE, MISSED: phrases.MISSED}


def show_explanation(found: Explanation, words: Words, *, verbose: bool = False) -> None:
    say(f"{found.file} ({found.answer.rules})", bold=True)
    show_answer(found.answer._replace(numbers=()), words)  # the story has them
    if any(passage.sentences for passage in found.story):
        say()
        say(words.say(phrases.PLAYED), bold=True)
        for passage in found.story:
            lead = f"{'>' if passage.line == found.line else ' '}{passage.line:>4}  "
            say(wrapped(" ".join(map(words.retell, passage.sentences)) or passage.text, lead))
    section(words.say(phrases.WHO_ROLLED), _rolls(found, words))
    show_grounds(found.answer, words)
    if verbose:
        _detail(found)
    say()
    say(words.say(phrases.BOARD_AT, line=found.board_line), bold=True)
    for row in found.board:
        say(row)


def _detail(found: Explanation) -> None:
    """For those who write rules, in the rule files' own names."""
    optional = _joined((each for each in found.pending if not each.required), "optional: ")
    required = _joined((each for each in found.pending if each.required), "required: ")
    section("Taken as declined", _joined(found.declined))
    section("Open instead" if found.verdict == "illegal" else "Open next", optional + required)
    section("Rules applied", ["; ".join(f"{rule.id} ({rule.title})" for rule in found.rules)])


def _joined(options: Iterable[Opening], lead: str = "") -> list[str]:
    spelled = "; ".join(dict.fromkeys(map(tell_opening, options)))
    return [lead + spelled] * bool(spelled)


def _rolls(found: Explanation, words: Words) -> list[str]:
    groups: dict[tuple[str, str], list[Entitled]] = {}
    for roll in found.rolls:
        groups.setdefault((roll.rule, roll.due), []).append(roll)
    texts = {rule.id: rule.text for rule in found.rules if rule.id != found.answer.rule}
    titles = {rule.id: rule.title for rule in found.rules}
    told = []
    for (rule, due), rolls in groups.items():
        who = (words.part(_STATUS.get(roll.status, "{who}"), who=roll.who) for roll in rolls)
        purposes = [*dict.fromkeys(roll.purpose for roll in rolls)]
        said = words.part(
            phrases.ENTITLED,
            who=tuple(map(Verbatim, dict.fromkeys(who))),
            rolls=tuple(Phrase(phrases.FOR_THE, {"purpose": each}) for each in purposes),
            duty=Phrase(_DUTY[due]),
            title=titles.get(rule, rule),
        )
        if texts.get(rule):
            gist = Verbatim(
                _gist(texts.pop(rule), words.translations.get(purposes[0], purposes[0]))
            )
            told.append(words.part(phrases.OTHER_RULES, rules=Verbatim(said), headline=gist))
        else:
            told.append(f"{said}.")
    return told


def _gist(text: str, purpose: str) -> str:
    """The sentence of a rule that speaks of this roll, or else its first."""
    sentences = re.split(r"(?<=\.) (?=[A-Z])", " ".join(text.split()))
    words = (purpose.lower(), "roll", "check")
    return max(sentences, key=lambda sentence: any(word in sentence.lower() for word in words))
