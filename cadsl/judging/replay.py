"""Replays a log under its rules and gives the verdict."""

from functools import cache
from typing import NamedTuple

from cadsl.faults import InputError
from cadsl.judging import breaches, narration, phrases
from cadsl.judging.answer import answer, cited_rule
from cadsl.judging.opening import open_log as open_log
from cadsl.judging.otherwise import otherwise
from cadsl.judging.playthrough import Finding as Finding
from cadsl.judging.playthrough import Playthrough
from cadsl.judging.playthrough import reporting as reporting
from cadsl.judging.revisions import other_revisions
from cadsl.judging.verdict import Breach, ClaimResult, Grounds, Reading, Verdict, amended, when_read
from cadsl.judging.words import Words
from cadsl.language.prose import plain
from cadsl.language.rulebook import Rulebook
from cadsl.logs.reader import Log
from cadsl_engine.events import ROLLED, RawEvent, published
from cadsl_engine.inputs import ROLLS
from cadsl_engine.observer import Observer
from cadsl_engine.play import Play
from cadsl_engine.values import listed

MAX_RULINGS = 3  # the latest ones, which an answer names


class Replayed(NamedTuple):
    """A log played through: `finding` is its first fault, or else its first undecided claim."""

    play: Play
    finding: Finding | None
    claims: tuple[ClaimResult, ...]


def play_through(log: Log, rulebook: Rulebook, observer: Observer | None = None) -> Replayed:
    """For examples, which claim how things stand at a moment, whatever dice are due."""
    played = Playthrough(log, rulebook, observer=observer, foresee=False)
    return Replayed(played.play, played.finding, played.claims)


def judge(
    log: Log,
    rulebook: Rulebook,
    notes: tuple[str, ...] = (),
    *,
    keep_going: bool = False,
    records_state: bool = True,
) -> Verdict:
    """`keep_going` goes past illegal lines. The verdict proper is still on the first fault.

    Unless it `records_state`, which takes time, its `events` may lack those that set a value.
    """
    played = Playthrough(log, rulebook, records_state=records_state)
    with reporting(log, rulebook):
        others = tuple(other_revisions(played, log, rulebook))
    notes = (*notes, *(other.note for other in others))
    verdict = amended(_verdict(played, log, rulebook, notes), other_revisions=others)
    switched = cache(reporting(log, rulebook)(lambda: tuple(otherwise(played, log, rulebook))))
    first = verdict
    grounds = cache(lambda: first.grounds._replace(alternatives=[other for _, other in switched()]))
    verdict = amended(
        verdict,
        otherwise=when_read(lambda: tuple(entry for entry, _ in switched())),
        grounds=when_read(grounds),
        answer=when_read(lambda: answer(grounds(), rulebook)),
    )
    if not keep_going or played.illegal is None:
        return verdict
    further = Playthrough(log, rulebook, keep_going=True)
    stopped = [f"The replay could go no further. {further.stopped}"] if further.stopped else []
    try:
        rest = _verdict(further, log, rulebook, (*notes, *stopped))
    except InputError as problem:
        return amended(verdict, notes=(*verdict.notes, f"The replay could not go on. {problem}"))
    proper = ("verdict", "line", "rule", "reason", "text", "citation", "numbers", "suggestions")
    kept = {name: getattr(verdict, name) for name in (*proper, "other_revisions", "otherwise")}
    kept |= {"grounds": verdict.grounds, "answer": verdict.answer}
    return amended(rest, breaches=rest.breaches or verdict.breaches, kept_going=True, **kept)


def _verdict(played: Playthrough, log: Log, rulebook: Rulebook, notes: tuple[str, ...]) -> Verdict:
    play, finding, illegal = played.play, played.finding, played.illegal
    match = play.match
    with reporting(log, rulebook):
        openings = dict.fromkeys(play.openings())
        found = passed = breaches.unruled(play, log) if play.keep_going else ()
        meant: tuple[str, ...] = ()
        if illegal:
            found = (Breach(*illegal[1:], log.lines[illegal.line].bare),)
        if finding and finding is illegal and (meant := breaches.suggestions(play, log, openings)):
            offer = listed([f"'{line}'" for line in meant], "or")
            finding = finding._replace(reason=f"{finding.reason} Did you mean {offer}?")
        facts, later = played.facts, reporting(log, rulebook)
        told = narration.noteworthy(match)
        notes = (*notes, *narration.notes(match, among=told))

        rulings = breaches.rulings(play, told)
        ruled = [phrases.RULED.format(line=each.line) for each in rulings[-MAX_RULINGS:]]

        @cache
        def grounds() -> Grounds:
            settled = played.grounds(facts, tuple(openings))._replace(notes=(*notes, *ruled))
            return settled._replace(reason=finding.reason) if finding and meant else settled

        # A release's rules go on citing what they did then.
        if finding and rulebook.program.wording and not rulebook.revision:
            cited = cited_rule(grounds(), Words(rulebook))
            finding = finding._replace(
                rule=cited if cited and cited in rulebook.rules else finding.rule
            )
        return Verdict(
            verdict=finding.outcome if finding else "legal",
            line=finding.line if finding else None,
            rule=finding.rule if finding else None,
            reason=finding.reason if finding else None,
            facts=facts,
            changed=when_read(later(lambda: _changed(play, facts))),
            text=log.lines[finding.line].bare if finding else None,
            citation=rulebook.rules[finding.rule] if finding else None,
            file=log.file,
            game=rulebook.game,
            version=rulebook.version,
            overlays=rulebook.overlays,
            hash=rulebook.hash,
            revision=rulebook.revision or None,
            names=played.names,
            numbers=_numbers(play, told, finding),
            pending=tuple(openings),
            claims=tuple(
                claim._replace(
                    rests_on=max((b.line for b in passed if b.line < claim.line), default=None)
                )
                for claim in played.claims
            ),
            readings=tuple(
                Reading(rule, name, " ".join(plain(rulebook.rules[rule].readings[name]).split()))
                for rule, name in played.relied
                if name in rulebook.rules[rule].readings
            ),
            notes=notes,
            grounds=when_read(later(grounds)),
            statistics=narration.statistics(match, told),
            story=when_read(later(lambda: breaches.story(play, log, passed))),
            events=when_read(lambda: tuple(map(published, match.events))),
            about=log.about,
            by_bots=log.by_bots,
            breaches=found,
            rulings=rulings,
            suggestions=meant,
        )


def _changed(play: Play, facts: dict[str, str]) -> dict[str, str]:
    at_first = play.first_position().facts()
    return {name: now for name, now in facts.items() if now != at_first.get(name)}


def _numbers(play: Play, told: list[RawEvent], finding: Finding | None) -> tuple[str, ...]:
    """The last run of dice before the verdict's line, each with its sum."""
    inputs = [e for e in play.inputs if e.line < finding.line] if finding else [*play.inputs]
    while inputs and inputs[-1].word != ROLLS and not (finding and finding.outcome == "illegal"):
        inputs.pop()
    lines = set()
    while inputs and inputs[-1].word == ROLLS:
        lines.add(inputs.pop().line)
    rolls = [event for event in told if event[0] == ROLLED and event[2] in lines]
    return tuple(narration.tell(play.match, event) for event in rolls)
