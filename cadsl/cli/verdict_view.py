"""A verdict in the terminal: the answer first, then the story."""

from cadsl.cli.answer_view import section, show_answer, show_grounds
from cadsl.cli.output import say, wrapped
from cadsl.judging import phrases
from cadsl.judging.narration import tell_opening
from cadsl.judging.verdict import ClaimResult, Verdict
from cadsl.judging.words import Verbatim, Words, joined

MAX_STORY = 60  # lines of the log; a whole match is told from near the verdict

_STATUS = {
    "true": phrases.LINE_TRUE,
    "false": phrases.LINE_FALSE,
    "undecided": phrases.LINE_UNDECIDED,
}


def show_verdict(verdict: Verdict, words: Words, *, verbose: bool = False) -> None:
    say(f"{verdict.file} ({verdict.answer.rules})", bold=True)
    if sides := [name for key, name in verdict.names.items() if key.islower()]:
        say(words.part("{sides}", sides=joined([*map(Verbatim, sides)], phrases.VERSUS)))
    if verdict.by_bots:
        say(words.say(phrases.BY_BOTS))
    faultless = verdict.verdict == "legal" and verdict.story and not verdict.rulings
    show_answer(verdict.answer, words, words.say(phrases.ALL_LEGAL) if faultless else "")
    show_grounds(verdict.answer, words)
    _story(verdict, words)
    rulings = [_on_line(each.line, words.retell(each.text), words) for each in verdict.rulings]
    section(words.say(phrases.RULINGS), rulings)
    if verdict.kept_going:
        breaches = [
            _on_line(b.line, f"{b.text} [{b.rule}] {words.retell(b.reason)} ", words)
            + words.translated(b.effect or "")
            + _resting(b.rests_on, words)
            for b in verdict.breaches
        ]
        section(words.say(phrases.BREACHES), breaches)
    if len(verdict.claims) > 1 or (verdict.claims and not verdict.grounds.claim):
        section(words.say(phrases.CLAIMS), [_claim(each, words) for each in verdict.claims])
    if verbose:
        _detail(verdict)


def _claim(claim: ClaimResult, words: Words) -> str:
    status = words.part(_STATUS[claim.status], line=claim.line)
    said = f"{status}{_resting(claim.rests_on, words)}."
    is_fact = claim.fact.rpartition(".")[2] in words.rulebook.program.facts
    return f"{said} {words.fact(claim.fact, claim.actual)}" if is_fact else said


def _on_line(line: int, text: str, words: Words) -> str:
    return words.part(phrases.ON_LINE, line=line, text=Verbatim(text))


def _resting(line: int | None, words: Words) -> str:
    return f" {words.part(phrases.RESTING, line=line)}" if line else ""


def _story(verdict: Verdict, words: Words) -> None:
    if verdict.story:
        say()
        say(words.say(phrases.PLAYED), bold=True)
    if len(verdict.story) > MAX_STORY:
        say("  " + words.say(phrases.EARLIER, count=len(verdict.story) - MAX_STORY))
    rests_on, illegal = None, {breach.line for breach in verdict.breaches}
    for passage in verdict.story[-MAX_STORY:]:
        if passage.rests_on != rests_on and passage.line not in illegal:
            rests_on = passage.rests_on
            say(" " * 7 + words.say(phrases.AFTER_ILLEGAL, line=rests_on), colour="yellow")
        told = " ".join(map(words.retell, passage.sentences)) or f"{passage.text}."
        say(wrapped(told, f"{passage.line:>5}  "))


def _detail(verdict: Verdict) -> None:
    """For those who write rules, in the rule files' own names."""
    refused = bool(verdict.breaches) and not verdict.kept_going
    section(
        "Logic",
        [f"{verdict.game}, {', '.join([verdict.version, *verdict.overlays])}, {verdict.hash}"],
    )
    section("Every reading relied on", [f"{r.rule} {r.name}: {r.text}" for r in verdict.readings])
    options = [
        f"{'required' if o.required else 'optional'}: {tell_opening(o)}" for o in verdict.pending
    ]
    section(
        "What could have been played instead" if refused else "Now pending", dict.fromkeys(options)
    )
    changed = ", ".join(f"{name} {value}" for name, value in verdict.changed.items())
    section("What had changed by then" if refused else "What has changed", [changed])
