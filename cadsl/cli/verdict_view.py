"""A verdict in the terminal: the answer first, then the story."""

from cadsl.cli.answer_view import section, show_answer, show_grounds
from cadsl.cli.output import say, wrapped
from cadsl.judging import phrases
from cadsl.judging.narration import tell_opening
from cadsl.judging.verdict import ClaimResult, Verdict
from cadsl.judging.words import Words

MAX_STORY = 60  # lines of the log; a whole match is told from near the verdict


def show_verdict(verdict: Verdict, words: Words, *, verbose: bool = False) -> None:
    say(f"{verdict.file} ({verdict.answer.rules})", bold=True)
    if sides := [name for key, name in verdict.names.items() if key.islower()]:
        say(" v ".join(sides))
    if verdict.by_bots:
        say("Played by bots.")
    faultless = verdict.verdict == "legal" and verdict.story and not verdict.rulings
    show_answer(verdict.answer, words.say(phrases.ALL_LEGAL) if faultless else "")
    show_grounds(verdict.answer)
    _story(verdict, words)
    section("Rulings", [f"line {each.line}: {words.retell(each.text)}" for each in verdict.rulings])
    if verdict.kept_going:
        breaches = [
            f"line {b.line}: {b.text} [{b.rule}] {words.retell(b.reason)} {b.effect or ''}"
            + _resting(b.rests_on)
            for b in verdict.breaches
        ]
        section("Every breach", breaches)
    if len(verdict.claims) > 1 or (verdict.claims and not verdict.grounds.claim):
        section("Claims", [_claim(each, words) for each in verdict.claims])
    if verbose:
        _detail(verdict)


def _claim(claim: ClaimResult, words: Words) -> str:
    said = f"line {claim.line} is {claim.status}{_resting(claim.rests_on)}."
    is_fact = claim.fact.rpartition(".")[2] in words.rulebook.program.facts
    return f"{said} {words.fact(claim.fact, claim.actual)}" if is_fact else said


def _resting(line: int | None) -> str:
    return f" (rests on line {line})" if line else ""


def _story(verdict: Verdict, words: Words) -> None:
    if verdict.story:
        say()
        say("What was played", bold=True)
    if len(verdict.story) > MAX_STORY:
        say(f"  ... {len(verdict.story) - MAX_STORY} earlier lines of play")
    rests_on, illegal = None, {breach.line for breach in verdict.breaches}
    for passage in verdict.story[-MAX_STORY:]:
        if passage.rests_on != rests_on and passage.line not in illegal:
            rests_on = passage.rests_on
            say(f"       What follows rests on the illegal line {rests_on}.", colour="yellow")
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
