"""Tells where another revision of the same version would judge a log differently, and why."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cadsl.faults import InputError, Place
from cadsl.judging.answer import next_step
from cadsl.judging.playthrough import Playthrough
from cadsl.judging.rejudging import (
    UNREADABLE,
    OpenedFrom,
    Result,
    judge_again,
    origin_of,
    result_of,
    worded_like,
)
from cadsl.judging.verdict import Correction, OtherRevision
from cadsl.judging.words import Words
from cadsl.language.prose import plain
from cadsl.language.rulebook import Rulebook
from cadsl.logs.reader import Log
from cadsl.versions.archive import Release
from cadsl.versions.headings import editions
from cadsl.versions.loader import Loader

MAX_FACTS = 3


def other_revisions(played: Playthrough, log: Log, rulebook: Rulebook) -> Iterator[OtherRevision]:
    if (origin := origin_of(log)) is None:
        return
    ours, hashes, told = None, {rulebook.hash}, list[Result]()
    for other, release in _others(origin, rulebook, played):
        if other.hash in hashes:
            continue
        hashes.add(other.hash)
        ours, theirs = ours or result_of(played), judge_again(log, worded_like(other, rulebook))
        if release and theirs.verdict == UNREADABLE:
            continue  # it had no verdict then
        if not all(theirs.differences(each) for each in (ours, *told)):
            continue
        newer, found = (rulebook, ours) if release else (other, theirs)
        corrections = _corrections(newer, found, ours, theirs)
        if release and not release.shipped:
            corrections = tuple(c for c in corrections if c.name not in _marks(other, c.rule))
        if theirs.differences(ours) == ("due",) and not corrections:
            continue  # only lines that nobody played would be judged differently
        told.append(theirs)
        yield OtherRevision(
            other.pinned,
            other.revision or None,
            *theirs[:4],
            corrections,
            _note(
                rulebook,
                other,
                release,
                _finding(ours, theirs, worded_like(other, rulebook)),
                corrections,
            ),
        )


def _others(
    origin: OpenedFrom, rulebook: Rulebook, played: Playthrough
) -> Iterator[tuple[Rulebook, Release | None]]:
    """The rules that are worth a second replay. No release means today's."""
    loader, request = origin.loader, origin.request
    if origin.pinned:
        if origin.today and (rulebook.revision or origin.today is not loader):
            with suppress(InputError):
                yield origin.today.load(*request[:3]), None
        return
    own = loader.leagues_part(request)
    match = played.play.match
    played.facts  # noqa: B018 - reading them passes any correction that lies in one
    corrected = any(name in _marks(rulebook, rule) for rule, name, _ in match.passed)
    if not corrected and not own and loader.library.ships_whole(request.game):
        return  # no release needs unpacking
    releases = loader.releases(request.game)
    if not any(release.shipped for release in releases):
        own = loader.sources(request.game, (), Place(request.game))
    seen = [set(own.values())]
    for release in releases:
        if not release.shipped:
            wanted = own and _has_other_copies(release, own, seen)
        elif own:
            wanted = release.name == rulebook.fit.written_for and (
                corrected or rulebook.fit.doubtful
            )
        else:
            wanted = corrected and {rulebook.version, *rulebook.overlays} <= {
                *editions(release.sources)
            }
        if wanted and not (release.shipped and _is_todays(release, loader, rulebook.game)):
            with suppress(InputError):
                yield loader.compiled(request, release.name), release


def _is_todays(release: Release, loader: Loader, game: str) -> bool:
    return set(release.sources.values()) <= set(loader.sources(game, (), Place(game)).values())


def _has_other_copies(release: Release, own: dict[str, bytes], seen: list[set[bytes]]) -> bool:
    """Whether a league's release holds its files as neither today nor a later release does."""
    held, names = editions(release.sources), editions(own)
    copies = {
        release.sources[held[name]] if name in held else own[file] for name, file in names.items()
    }
    chapters = {own[file] for file in own.keys() - set(names.values())}
    if not chapters <= set(release.sources.values()):
        return True
    seen.append(copies | chapters)
    return seen[-1] not in seen[:-1]


def _marks(rulebook: Rulebook, rule: str) -> dict[str, str]:
    return rulebook.rules[rule].corrections if rule in rulebook.rules else {}


def _corrections(
    newer: Rulebook, found: Result, ours: Result, theirs: Result
) -> tuple[Correction, ...]:
    """Those at the line where the two part, if any are; or else all up to it."""
    marks = sorted(
        (line, rule, name) for rule, name, line in found.passed if name in _marks(newer, rule)
    )
    if parting := min((each.line for each in (ours, theirs) if each.line), default=None):
        at, before = [m for m in marks if m[0] == parting], [m for m in marks if m[0] < parting]
        marks = at or before or marks
    return tuple(
        Correction(rule, name, " ".join(plain(_marks(newer, rule)[name]).split()))
        for rule, name in dict.fromkeys(mark[1:] for mark in marks)
    )


def _finding(ours: Result, theirs: Result, rulebook: Rulebook) -> str:
    words, differences = Words(rulebook, ours.grounds.names), theirs.differences(ours)
    if differences == ("due",):
        return f"something else is due next. {next_step(theirs.grounds, words) or ''}".strip()
    if differences != ("verdict",):
        facts = [words.fact(name, theirs.facts[name]) for name in differences[:MAX_FACTS]]
        return " ".join(["it ends otherwise.", *facts])
    return {
        "legal": "every line is legal and every claim is true.",
        "illegal": f"line {theirs.line} is illegal.",
        "false-claim": f"the claim on line {theirs.line} is false.",
        "undecided": f"the claim on line {theirs.line} is undecided.",
        UNREADABLE: f"this log cannot be judged ({str(theirs.reason).rstrip('.')}).",
    }[theirs.verdict]


def _note(
    rulebook: Rulebook,
    other: Rulebook,
    release: Release | None,
    finding: str,
    corrections: tuple[Correction, ...],
) -> str:
    titles = {name: rule.title for book in (other, rulebook) for name, rule in book.rules.items()}
    mended = [f"The rule '{titles[each.rule]}' was corrected: {each.text}" for each in corrections]
    pin = f"To judge it that way, write 'rules: {other.pinned}'."
    if release is None:
        again = f"To judge it that way, pass --rules {other.version}."
        why = mended or ["The rule files have been changed since."]
        return " ".join([f"Under today's rules of {other.version}, {finding}", *why, again])
    if not release.shipped:
        edited = (
            f"The rules of {other.label.replace(other.reference, other.version)} have been edited"
        )
        return " ".join(
            [f"{edited} since they were released. As released, {finding}", *mended, pin]
        )
    doubt = "Your league's files may have been written for that release; 'cadsl check' says more."
    why = mended or [doubt] * rulebook.fit.doubtful
    return " ".join([f"Under the rules of release {release.name}, {finding}", *why, pin])


def misfit_note(rulebook: Rulebook) -> tuple[str, ...]:
    return tuple(
        f"{Path(fault.place.file).name} does not fit today's rules, so this was judged by those of"
        f" release {rulebook.revision}, without later corrections. 'cadsl check' says why."
        for fault in rulebook.fit.misfits[:1]
    )
