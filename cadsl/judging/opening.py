"""Chooses the rules that judge a log, and reads it under them."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cadsl.faults import Fault, InputError, Place, error
from cadsl.files import SOFT_BREAKS, encoding_notes
from cadsl.judging.rejudging import OpenedFrom, worded_like
from cadsl.judging.revisions import misfit_note
from cadsl.language.rulebook import Rulebook
from cadsl.logs.lines import Line, read_lines, scan
from cadsl.logs.phrases import PHRASES
from cadsl.logs.reader import Log, Wanted, wanted_rules
from cadsl.logs.typed import Understood, read_typed
from cadsl.versions.compiling import Request, has_pin
from cadsl.versions.loader import Choice, Loader
from cadsl.versions.seasons import in_force

if TYPE_CHECKING:
    from cadsl.versions.kept_rules import KeptRules

Opened = tuple[Log, Rulebook, tuple[str, ...]]


def open_log(
    text: str,
    file: str,
    loader: Loader,
    version: Choice | None = None,
    overlays: Sequence[Choice] = (),
) -> Opened:
    """Read a log, with the rules to judge it by and any remarks on the choice of those."""
    lines = read_lines(text, file)
    game, _, pin, _, places = wanted = wanted_rules(lines, file)
    if game is None:
        hint = f"Add a line 'game: NAME', naming one of: {', '.join(loader.library.games())}."
        raise error(Place(file, 1), "This log does not say which game it is.", hint)
    loader.library.require(game, places["game"])
    overridden = Place(file)
    where = {"version": overridden if version else places.get("rules", overridden)}
    usual = loader.library.league.place if loader.library.league else overridden
    where["overlay"] = overridden if overlays else places.get("with", usual)
    lines, wanted, respelled = _with_rules_header(lines, wanted, loader)
    wanted, notes = (wanted, []) if version else rules_for(lines, wanted, loader)
    chosen, with_ = version or wanted.version, wanted.overlays
    request = Request(game, chosen, (*with_, *overlays), (), where)
    if not version and not overlays:
        rulebook = loader.load(game, chosen, with_, where, pin=pin)
    else:
        rulebook = loader.load(game, chosen, request.overlays, where)
        if pin is not None and not has_pin(rulebook.hash, pin) and pin != rulebook.revision:
            notes.append(
                f"The log is pinned to '{pin}', but the logic of {rulebook.label} is"
                f" {rulebook.hash}. It was judged under the rules asked for."
            )
    pinned = bool(rulebook.revision and not rulebook.fit.misfits) or has_pin(
        rulebook.hash, pin or ""
    )
    if isinstance(chosen, str) or chosen is None:
        request = request._replace(version=rulebook.version)
    origin = OpenedFrom(lines, loader, loader.without_adopted(request), pinned, loader)
    notes += [
        f"{rulebook.version} has adopted {name}, so it was not applied a second time."
        for name in request.overlays
        if name not in origin.request.overlays
    ]
    rulebook = with_wording(rulebook, loader)
    try:
        log, lines, readings = read_as_typed(lines, file, rulebook, unsaid(lines, rulebook))
    except InputError as problem:  # a letter that was misread may be the cause
        last = max(fault.place for fault in problem.faults)
        assumed = [
            Fault(last._replace(column=last.column + 1), n) for n in encoding_notes(text, file)
        ]
        raise InputError([*problem.faults, *assumed]) from None
    notes = [*encoding_notes(text, file), *respelled, *readings, *notes, *misfit_note(rulebook)]
    return log._replace(origin=origin._replace(lines=lines)), rulebook, tuple(notes)


def _with_rules_header(
    lines: list[Line], wanted: Wanted, loader: Loader
) -> tuple[list[Line], Wanted, list[str]]:
    """A header that spells the name of a version, as `season: 7` does, asks for that version."""
    if wanted.game and not wanted.version:
        spelled = {"-".join([n.key, *n.tokens]): n for n in lines if n.key}
        for season in loader.seasons(wanted.game):
            if line := spelled.get(season.name):
                clean = scan(line.number, f"rules: {season.name}", 0)
                lines = [clean if each is line else each for each in lines]
                note = f"Line {line.number} was read as '{clean.text}'."
                return lines, wanted._replace(version=season.name), [note]
    return lines, wanted, []


def read_as_typed(
    lines: list[Line], file: str, rulebook: Rulebook, editions: Sequence[str] = ()
) -> Understood:
    """With the game's phrases. `editions` are those that a title must not seem to ask for."""
    phrases = tuple((each.text, each.place) for each in rulebook.blocks if each.kind == PHRASES)
    pinned = any("@" in line.bare for line in lines if line.key == "rules")
    return read_typed(lines, file, rulebook.program, phrases, editions, pinned=pinned)


def open_stored(
    text: str,
    name: str,
    kept: "KeptRules",
    version: str | None,
    logic: str,
    today: Loader | None = None,
    overlays: tuple[str, ...] = (),
) -> Opened:
    """As `open_log`, under the files, `version`, `overlays` and hash that a match was stored with.

    With `today`, its verdict says where that loader's rules would judge it differently.
    """
    # Its lines were settled when it was stored, and release 0.1 took these for spaces.
    text = re.sub(SOFT_BREAKS, " ", text)
    log, rulebook, _ = open_log(text, name, kept.loader(version, overlays))
    assert isinstance(log.origin, OpenedFrom)
    log = log._replace(origin=log.origin._replace(pinned=True, today=today))
    if today:
        rulebook = with_wording(rulebook, today, stored=True)
    note = f"The stored rules had the hash {logic}; this cadsl gives {rulebook.hash}."
    return log, rulebook, (note,) * (rulebook.hash != logic)


def with_wording(rulebook: Rulebook, today: Loader, *, stored: bool = False) -> Rulebook:
    """A release's rules are worded as today's are, if they have no wording of their own."""
    if rulebook.program.wording or not (rulebook.revision or stored):
        return rulebook
    try:
        return worded_like(rulebook, today.load(rulebook.game))
    except InputError:
        return rulebook


def rules_for(lines: list[Line], wanted: Wanted, loader: Loader) -> tuple[Wanted, list[str]]:
    """Those that a log names, or else the latest that had begun by its date, with a note."""
    seasons = loader.seasons(wanted.game) if wanted.game and not wanted.version else []
    if not seasons:
        return wanted, []
    latest = seasons[0]
    date = next((" ".join(line.tokens).strip('"') for line in lines if line.key == "date"), "")
    chosen, why = in_force(seasons, date), f"which was in force on its date, {date}"
    if chosen in (None, latest):
        why = "the latest" + ": its date does not settle which was in force" * bool(
            date and not chosen
        )
    earlier = latest.own and not chosen and seasons[1:]
    chosen = chosen or latest
    note = f"The log names no rules, so it was judged under {chosen.label}, {why}."
    if earlier:  # a league may adopt a season long before it begins
        note += f" Those rules apply from {latest.begins}. If this was played before then,"
        note += f" add the line 'rules: {earlier[0].name}'."
    overlays = tuple(dict.fromkeys((*chosen.overlays, *wanted.overlays)))
    is_news = chosen != latest or latest.own or overlays != wanted.overlays
    return wanted._replace(version=chosen.name, overlays=overlays), [note] * is_news


def unsaid(lines: list[Line], rulebook: Rulebook) -> list[str]:
    """The versions and overlays that a log's headers neither name nor rule out."""
    versioned = any(line.key == "rules" for line in lines)
    return [
        name
        for name, edition in rulebook.editions.items()
        if name not in (rulebook.version, *rulebook.overlays)
        and not (versioned and edition.kind in ("version", "draft"))
    ]
