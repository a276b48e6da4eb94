"""A verdict in the terminal: the story first, then the ruling and its grounds."""

import re

from cadsl.cli.output import say, say_prose, wrapped
from cadsl.judging.verdict import Verdict
from cadsl.language.prose import plain
from cadsl_engine.answers import Opening
from cadsl_engine.values import listed

MAX_STORY = 60  # lines of the log; a whole match is told from near the verdict

_HEADLINES = {
    "legal": ("LEGAL", "green"),
    "illegal": ("ILLEGAL", "red"),
    "false-claim": ("FALSE CLAIM", "red"),
    "undecided": ("UNDECIDED", "yellow"),
}


def show_verdict(verdict: Verdict) -> None:
    rules = ", ".join([verdict.game, verdict.version, *verdict.overlays])
    say(f"{verdict.file} ({rules})", bold=True)
    if sides := [f"{name} ({key})" for key, name in verdict.names.items() if key.islower()]:
        say(" v ".join(sides))
    if verdict.by_bots:
        say("Played by bots.")
    _story(verdict)
    headline, colour = _HEADLINES[verdict.verdict]
    say()
    where = f" at line {verdict.line}: {verdict.text}" if verdict.line else ""
    if verdict.rulings and not verdict.line:
        where = f", with {len(verdict.rulings)} ruling{'s' * (len(verdict.rulings) > 1)}"
    say(headline + where, colour=colour, bold=True)
    if verdict.reason:
        say(wrapped(verdict.reason, "  "))
    for each in verdict.otherwise:
        say(wrapped(each.sentence, "  "))
    if rule := verdict.citation:
        say()
        say(f"Rule {rule.id}: {rule.title}", bold=True)
        say_prose(plain(rule.text), "  ")
    _section("The numbers", list(verdict.numbers))
    _section("Rulings", [f"line {each.line}: {each.text}" for each in verdict.rulings])
    if verdict.kept_going:
        breaches = [
            f"line {b.line}: {b.text} [{b.rule}] {b.reason} {b.effect or ''}{_resting(b.rests_on)}"
            for b in verdict.breaches
        ]
        _section("Every breach", breaches)
    claims = [
        f"line {c.line}: {c.fact} {c.claimed} is {c.status}"
        + (f" (it is {c.actual})" if c.status != "true" else "")
        + _resting(c.rests_on)
        for c in verdict.claims
    ]
    _section("Claims", claims)
    readings = [f"{reading.rule}: {reading.text}" for reading in verdict.readings]
    _section(
        "Readings relied on (our decisions, where the rule texts leave a point open)", readings
    )
    _section("Notes", list(verdict.notes))
    refused = bool(verdict.breaches) and not verdict.kept_going
    _section("What could have been played instead" if refused else "Now pending", _pending(verdict))
    changed = ", ".join(f"{name} {value}" for name, value in verdict.changed.items())
    _section("What had changed by then" if refused else "What has changed", [changed])


def _resting(line: int | None) -> str:
    return f" (rests on line {line})" if line else ""


def _section(title: str, lines: list[str]) -> None:
    if any(lines):
        say()
        say(title, bold=True)
        for line in lines:
            say(wrapped(line, "  ", "    "))


def _story(verdict: Verdict) -> None:
    names = {key: name for key, name in verdict.names.items() if not key.islower()}

    def introduce(found: re.Match[str]) -> str:
        return f"{names.pop(found[0])} ({found[0]})" if found[0] in names else found[0]

    say()
    if len(verdict.story) > MAX_STORY:
        say(f"  ... {len(verdict.story) - MAX_STORY} earlier lines of play")
    rests_on, illegal = None, {breach.line for breach in verdict.breaches}
    for passage in verdict.story[-MAX_STORY:]:
        if passage.rests_on != rests_on and passage.line not in illegal:
            rests_on = passage.rests_on
            say(f"       What follows rests on the illegal line {rests_on}.", colour="yellow")
        told = " ".join(passage.sentences) or f"{passage.text}."
        say(wrapped(re.sub(r"\b[A-Z]+\d+\b", introduce, told), f"{passage.line:>5}  "))
    if not verdict.story:
        say("  Nothing had been played.")


def _pending(verdict: Verdict) -> list[str]:
    """One line for each kind of answer, however many questions in a row would take it."""
    kinds: dict[tuple[str, str], list[Opening]] = {}
    for each in verdict.pending:
        kinds.setdefault((each.verb, each.detail), []).append(each)
    required = [_spelled(alike) for alike in kinds.values() if alike[-1].required]
    optional = [_spelled(alike) for alike in kinds.values() if not alike[-1].required]
    lead = "due" if len(required) == 1 else "one of"
    return [f"optional: {line}" for line in optional] + [f"{lead}: {line}" for line in required]


def _spelled(alike: list[Opening]) -> str:
    who = list(dict.fromkeys(actor for each in alike for actor in each.who))
    start, detail = f"{listed(who, 'or') if who else ''} {alike[0].verb}".strip(), alike[0].detail
    if detail and all(each.answers for each in alike):
        answers = list(dict.fromkeys(answer for each in alike for answer in each.answers))
        if len(who) > 1:
            return listed(answers, "or")
        detail = " / ".join(answer.removeprefix(f"{start} ") for answer in answers)
    return f"{start} {detail}".strip()
