"""Replays a log under its rules and gives the verdict."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cadsl.faults import InputError, Place, error
from cadsl.judging import breaches, narration
from cadsl.judging.playthrough import Finding as Finding
from cadsl.judging.playthrough import Playthrough
from cadsl.judging.playthrough import reporting as reporting
from cadsl.judging.verdict import Breach, ClaimResult, Reading, Verdict
from cadsl.language.prose import plain
from cadsl.language.rulebook import Rulebook
from cadsl.logs.lines import Line, read_lines
from cadsl.logs.reader import Log, read_log, wanted_rules
from cadsl.versions.kept_rules import KeptRules
from cadsl.versions.loader import Choice, Loader, has_pin
from cadsl_engine.events import ROLLED, Event
from cadsl_engine.inputs import ROLLS
from cadsl_engine.observer import Observer
from cadsl_engine.play import Play
from cadsl_engine.state import NAME
from cadsl_engine.values import listed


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
    lines = read_lines(text, file)
    rulebook, notes = _rules_for(lines, file, loader, version, overlays)
    return read_log(lines, file, rulebook.program, unsaid(lines, rulebook)), rulebook, notes


def open_stored(
    text: str, name: str, kept: KeptRules, version: str | None, logic: str
) -> tuple[Log, Rulebook, tuple[str, ...]]:
    """As `open_log`, under the files, the `version` and the hash that a match was stored with."""
    lines = read_lines(text, name)
    wanted = wanted_rules(lines, name)
    rulebook = kept.loader().load(kept.game, wanted.version or version, wanted.overlays)
    note = f"The stored rules had the hash {logic}; this cadsl gives {rulebook.hash}."
    log = read_log(lines, name, rulebook.program, unsaid(lines, rulebook))
    return log, rulebook, (note,) * (rulebook.hash != logic)


def unsaid(lines: list[Line], rulebook: Rulebook) -> list[str]:
    """The versions and overlays that a log's headers neither name nor rule out."""
    versioned = any(line.key == "rules" for line in lines)
    return [
        name
        for name, edition in rulebook.editions.items()
        if name not in (rulebook.version, *rulebook.overlays)
        and not (versioned and edition.kind in ("version", "draft"))
    ]


def play_through(log: Log, rulebook: Rulebook, observer: Observer | None = None) -> Replayed:
    played = Playthrough(log, rulebook, observer=observer)
    return Replayed(played.play, played.finding, played.claims)


def judge(
    log: Log, rulebook: Rulebook, notes: tuple[str, ...] = (), *, keep_going: bool = False
) -> Verdict:
    """`keep_going` goes past illegal lines. The verdict proper is still on the first fault."""
    played = Playthrough(log, rulebook)
    verdict = _verdict(played, log, rulebook, notes)
    if not keep_going or played.illegal is None:
        return verdict
    further = Playthrough(log, rulebook, keep_going=True)
    stopped = [f"The replay could go no further. {further.stopped}"] if further.stopped else []
    try:
        rest = _verdict(further, log, rulebook, (*notes, *stopped))
    except InputError as problem:
        return replace(verdict, notes=(*verdict.notes, f"The replay could not go on. {problem}"))
    proper = ("verdict", "line", "rule", "reason", "text", "citation", "numbers", "suggestions")
    kept = {name: getattr(verdict, name) for name in proper}
    return replace(rest, breaches=rest.breaches or verdict.breaches, kept_going=True, **kept)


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
            claims=tuple(
                claim._replace(
                    rests_on=max((b.line for b in passed if b.line < claim.line), default=None)
                )
                for claim in played.claims
            ),
            readings=tuple(
                Reading(rule, name, " ".join(plain(rulebook.rules[rule].readings[name]).split()))
                for rule, name in match.relied
                if name in rulebook.rules[rule].readings
            ),
            notes=(*notes, *narration.notes(match)),
            statistics=narration.statistics(match),
            story=breaches.story(play, log, passed),
            events=tuple(map(Event._make, match.events)),
            about=log.about,
            by_bots=log.by_bots,
            breaches=found,
            rulings=breaches.rulings(play),
            suggestions=meant,
        )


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
    if not version and not overlays:
        return loader.load(game, named, with_, where, pin=pin), ()
    rulebook = loader.load(game, version or named, [*with_, *overlays], where)
    if pin is None or has_pin(rulebook.hash, pin) or pin == rulebook.revision:
        return rulebook, ()
    cause = f"The log is pinned to '{pin}', but the logic of {rulebook.label} is {rulebook.hash}."
    return rulebook, (f"{cause} It was judged under the rules asked for.",)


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
