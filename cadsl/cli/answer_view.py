"""The parts of an answer in the terminal, which `replay` and `explain` share."""

from collections.abc import Iterable

from cadsl.cli.output import say, say_prose, wrapped
from cadsl.judging import phrases
from cadsl.judging.verdict import Answer
from cadsl.judging.words import Verbatim, Words

_COLOURS = {"good": "green", "bad": "red", "open": "yellow"}


def show_answer(answer: Answer, words: Words, remark: str = "") -> None:
    """The headline, the reasons, the dice, the rule and what comes next."""
    say()
    say(wrapped(answer.headline), colour=_COLOURS[answer.tone], bold=True)
    if answer.line and answer.tone != "good":
        label, text = Verbatim(answer.label.upper()), Verbatim(answer.text)
        say(wrapped(words.say(phrases.AT_LINE, label=label, line=answer.line, text=text), "  "))
    for sentence in (*answer.reasons, *answer.otherwise, remark, answer.next):
        if sentence and sentence != answer.headline:
            say(wrapped(sentence, "  "))
    section(words.say(phrases.NUMBERS), answer.numbers)
    if answer.rule_text is not None:
        say()
        rule, title = Verbatim(answer.rule), Verbatim(answer.rule_title)
        say(words.say(phrases.CITED, id=rule, title=title), bold=True)
        say_prose(answer.rule_text, "  ")


def show_grounds(answer: Answer, words: Words) -> None:
    section(words.say(phrases.RESTS_ON), answer.rests_on)
    section(words.say(phrases.READINGS), answer.readings)


def section(title: str, lines: Iterable[str]) -> None:
    if said := [*filter(None, lines)]:
        say()
        say(title, bold=True)
        for line in said:
            say(wrapped(line, "  ", "    "))
