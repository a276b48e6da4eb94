"""The parts of an answer in the terminal, which `replay` and `explain` share."""

from collections.abc import Iterable

from cadsl.cli.output import say, say_prose, wrapped
from cadsl.judging.verdict import Answer

_COLOURS = {"good": "green", "bad": "red", "open": "yellow"}


def show_answer(answer: Answer, remark: str = "") -> None:
    """The headline, the reasons, the dice, the rule and what comes next."""
    say()
    say(wrapped(answer.headline), colour=_COLOURS[answer.tone], bold=True)
    if answer.line and answer.tone != "good":
        say(wrapped(f"{answer.label.upper()} at line {answer.line}: {answer.text}", "  "))
    for sentence in (*answer.reasons, *answer.otherwise, remark, answer.next):
        if sentence and sentence != answer.headline:
            say(wrapped(sentence, "  "))
    section("The numbers", answer.numbers)
    if answer.rule_text is not None:
        say()
        say(f"Rule {answer.rule}: {answer.rule_title}", bold=True)
        say_prose(answer.rule_text, "  ")


def show_grounds(answer: Answer) -> None:
    section("What this rests on", answer.rests_on)
    section("Our readings, where the rule texts leave a point open", answer.readings)


def section(title: str, lines: Iterable[str]) -> None:
    if said := [*filter(None, lines)]:
        say()
        say(title, bold=True)
        for line in said:
            say(wrapped(line, "  ", "    "))
