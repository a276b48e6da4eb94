"""Replays a log under its rules and gives the verdict."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from cadsl.faults import Place, error
from cadsl.language.loader import Choice, Loader
from cadsl.language.prose import plain
from cadsl.language.rulebook import Rulebook
from cadsl.logs.lines import Line, read_lines
from cadsl.logs.play import Claim
from cadsl.logs.reader import Log, read_log, wanted_rules
from cadsl.tools import claims, narration
from cadsl.tools.verdict import ClaimResult, Outcome, Reading, Verdict
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import ROLLED, Event
from cadsl_engine.inputs import ROLLS, Input
from cadsl_engine.play import Play
from cadsl_engine.state import NAME

MIN_PIN = 8  # characters of the hash


class Finding(NamedTuple):
    outcome: Outcome
    line: int
    rule: str
    reason: str


class Replayed(NamedTuple):
    """A log played through: `finding` is its first fault, or else its first undecided claim."""

    play: Play
    finding: Finding | None
    claims: tuple[ClaimResult, ...]


def open_log(
    text: str,
    file: str,
    loader: Loader,
    version: Choice | None = None,
    overlays: Sequence[Choice] = (),
) -> tuple[Log, Rulebook, tuple[str, ...]]:
    """Read a log, with the rules to judge it by and any remarks on the choice of those."""
    lines = read_lines(text)
    rulebook, notes = _rules_for(lines, file, loader, version, overlays)
    return read_log(lines, file, rulebook.program), rulebook, notes


def play_through(log: Log, rulebook: Rulebook) -> Replayed:
    findings: list[Finding] = []
    results: list[ClaimResult] = []
    with reporting(log, rulebook):
        play = Play(rulebook.program, log.position)
        play.extend([])
        for is_claim, entries in groupby(log.entries, key=lambda entry: isinstance(entry, Claim)):
            if is_claim:
                for claim in (entry for entry in entries if isinstance(entry, Claim)):
                    results.append(claims.assess(play, claim))
                    findings += _claim_finding(play, claim, results[-1], findings)
            elif refusal := play.extend(entry for entry in entries if isinstance(entry, Input)):
                if refusal.unclear:
                    raise refusal
                findings.append(Finding("illegal", refusal.line or 0, refusal.rule, refusal.reason))
                break
    # A line can be found illegal late, and claims made after it rest on it.
    cut = min((found.line for found in findings if found.outcome == "illegal"), default=None)
    standing = [found for found in findings if cut is None or found.line <= cut]
    first = min(standing, key=lambda f: (f.outcome == "undecided", f.line), default=None)
    return Replayed(play, first, tuple(r for r in results if cut is None or r.line < cut))


def judge(log: Log, rulebook: Rulebook, notes: tuple[str, ...] = ()) -> Verdict:
    play, finding, results = play_through(log, rulebook)
    match = play.match
    with reporting(log, rulebook):
        openings = dict.fromkeys(play.openings())
        facts, at_first = match.facts(), play.first_position().facts()
        return Verdict(
            verdict=finding.outcome if finding else "legal",
            line=finding.line if finding else None,
            rule=finding.rule if finding else None,
            reason=finding.reason if finding else None,
            facts=facts,
            changed={name: now for name, now in facts.items() if now != at_first.get(name)},
            text=log.lines[finding.line].bare if finding else None,
            citation=rulebook.rules[finding.rule] if finding else None,
            file=log.file,
            game=rulebook.game,
            version=rulebook.version,
            overlays=rulebook.overlays,
            hash=rulebook.hash,
            names={key: name for key, name in match.state.columns[NAME].items() if key != name},
            numbers=_numbers(play, finding),
            pending=tuple(openings),
            claims=results,
            readings=tuple(
                Reading(rule, name, " ".join(plain(rulebook.rules[rule].readings[name]).split()))
                for rule, name in match.relied
            ),
            notes=(*notes, *narration.notes(match)),
            statistics=narration.statistics(match),
            story=narration.story(match, log, (entry.line for entry in play.inputs)),
            events=tuple(map(Event._make, match.events)),
            about=log.about,
            by_bots=log.by_bots,
        )


@contextmanager
def reporting(log: Log, rulebook: Rulebook) -> Iterator[None]:
    """Turn what stops the engine short of a verdict into a fault at its place."""
    try:
        yield
    except Refused as refusal:
        place = log.place(refusal.line or log.position.line)
        raise error(place, refusal.reason, f"(rule {refusal.rule})") from None
    except Unstated as gap:
        needs = f"Line {gap.line} needs"
        if gap.piece is None:
            hint = rulebook.program.fields[gap.name].missing or ""
            cause = f"{needs} the {gap.name}, which the position does not give."
            raise error(log.place(gap.line), cause, hint) from None
        line = next((e.line for e in log.position.entrants if e.id == gap.piece), gap.line)
        cause = f"{needs} the {gap.name} of {gap.piece}, which the position does not give."
        raise error(log.place(line), cause, f"Add '{gap.name} N' to {gap.piece}'s line.") from None
    except RuleFault as fault:
        cause = f"The rule '{fault.rule}' failed on {log.file}: {fault.cause}."
        place = Place(fault.file, fault.line, fault.column)
        raise error(place, cause, "The rule needs mending; the log may be sound.") from None


def _rules_for(
    lines: list[Line], file: str, loader: Loader, version: Choice | None, overlays: Sequence[Choice]
) -> tuple[Rulebook, tuple[str, ...]]:
    game, named, pin, with_, places = wanted_rules(lines, file)
    if game is None:
        hint = f"Add a line 'game: NAME', naming one of: {', '.join(loader.library.games())}."
        raise error(Place(file, 1), "This log does not say which game it is.", hint)
    loader.library.require(game, places["game"])
    overridden = Place(file)
    where = {"version": overridden if version else places.get("rules", overridden)}
    where["overlay"] = overridden if overlays else places.get("with", overridden)
    rulebook = loader.load(game, version or named, [*with_, *overlays], where)
    if pin is None or (len(pin) >= MIN_PIN and rulebook.hash.startswith(pin)):
        return rulebook, ()
    cause = f"The log is pinned to '{pin}', but the logic of {rulebook.label} is {rulebook.hash}."
    if version or overlays:
        return rulebook, (f"{cause} It was judged under the rules asked for.",)
    hint = "Use the rule files that it was played under, or pass --rules to judge it under these."
    raise error(places["rules"], cause, hint)


def _claim_finding(
    play: Play, claim: Claim, result: ClaimResult, found: list[Finding]
) -> list[Finding]:
    outcome: Outcome = "false-claim" if result.status == "false" else "undecided"
    if result.status == "true" or any(earlier.outcome == outcome for earlier in found):
        return []
    if outcome == "false-claim":
        reason = f"The claim is false: {claim.fact} is {result.actual}, not {claim.value}."
        return [Finding(outcome, claim.line, claims.deciding_rule(play, claim), reason)]
    due = play.openings()[-1]
    reason = (
        f"So far {claim.fact} is {result.actual}, but a roll to come could make it {claim.value}."
        f" Next, {due.who[0]} rolls {due.detail}."
    )
    return [Finding(outcome, claim.line, due.rule, reason)]


def _numbers(play: Play, finding: Finding | None) -> tuple[str, ...]:
    """The last run of dice before the verdict's line, each with its sum."""
    inputs = [entry for entry in play.inputs if finding is None or entry.line < finding.line]
    while inputs and inputs[-1].word != ROLLS and not (finding and finding.outcome == "illegal"):
        inputs.pop()
    lines = set()
    while inputs and inputs[-1].word == ROLLS:
        lines.add(inputs.pop().line)
    rolls = [event for event in play.match.events if event[0] == ROLLED and event[2] in lines]
    return tuple(narration.tell(play.match, event) for event in rolls)
