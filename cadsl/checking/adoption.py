"""Writes the season that a league has voted for: its proposals, in one file that stands alone."""

import re
from collections.abc import Container, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from cadsl.checking.aids import check_aids
from cadsl.checking.check import examples_of, run_example
from cadsl.checking.season_text import SeasonText
from cadsl.checking.trials import fixture
from cadsl.faults import InputError, Place, error
from cadsl.language.nodes import Key
from cadsl.language.resolution import Game, Resolution
from cadsl.language.rulebook import AIDS, Rulebook
from cadsl.versions.compiling import edition_name, parse_game
from cadsl.versions.fitting import mark_of
from cadsl.versions.headings import ADOPTS
from cadsl.versions.loader import Choice, Loader
from cadsl.versions.parcel import Parcel

_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*(\.[0-9]+)*")


class Dropped(NamedTuple):
    """An example, a fixture or an aid that the adopted changes make untrue."""

    rule: str
    key: Key


class Adopted(NamedTuple):
    text: str
    amends: str
    proposals: tuple[str, ...]
    dropped: tuple[Dropped, ...]


class NewSeason(NamedTuple):
    name: str
    title: str
    begins: str
    file: Path


def adopt(
    loader: Loader, game: str, base: str | None, proposals: Sequence[Choice], new: NewSeason
) -> Adopted:
    """Nothing is written. The season has been compiled, and passes `check`."""
    parcel = Parcel.of(loader, game, proposals)
    parsed = parse_game(game, parcel.packed[game])
    before = parcel.load(game, base)
    _check_heading(new, before, parsed.editions)
    names = {edition_name(parsed, each, parcel.packed[game]) for each in proposals}
    order = _in_order(names, parsed)
    voted = parcel.load(game, before.version, order)
    if already := [name for name in order if name not in voted.overlays]:
        raise error(
            Place(already[0]), f"{before.version} has already adopted this.", "Leave it out."
        )
    for name in order:
        _check_alone(parcel, voted, name)
    sources = parcel.sources_in(game, voted.revision)
    rules = Resolution(parse_game(game, sources), voted.version, order, {})
    text = SeasonText(rules, sources)
    heading = _heading(new, voted, mark_of(parcel, voted))
    dropped = _other_fixtures(rules)
    while True:
        written = text.write(heading, dropped)
        season = _load(parcel, game, new, written)
        untrue = [each for each in _untrue(season) if each not in dropped]
        if not untrue:
            break
        dropped += untrue
    if season.hash != voted.hash:
        cause = "In one file, these proposals would not act as they do when they are tried."
        raise error(Place(", ".join(order)), cause, "Merge them into one proposal, and adopt that.")
    return Adopted(written, voted.version, tuple(order), tuple(dropped))


def _in_order(names: set[str], parsed: Game) -> list[str]:
    """As overlays act: by name, but after any that they need."""
    needs = {n: h.after.text for n, (h, _) in parsed.editions.items() if n in names and h.after}
    order: list[str] = []
    while ready := sorted(n for n in names - {*order} if needs.get(n) not in names - {*order}):
        order += ready
    return [*order, *sorted(names - {*order})]


def _check_heading(new: NewSeason, before: Rulebook, taken: Container[str]) -> None:
    if not _NAME.fullmatch(new.name):
        cause = f"A season cannot be called '{new.name}'."
        raise error(Place("--as"), cause, "Use letters, digits and hyphens, as in season-8.")
    if new.name in taken or new.file.exists():
        raise error(Place("--as"), f"The name '{new.name}' is taken.", "Choose another.")
    if re.search(r'["\x00-\x1f]', new.title):
        raise error(Place("--title"), "A title is one line, with no double quotes.", "Reword it.")
    begins = f"{new.begins}-01"[:10]
    try:
        whole = date.fromisoformat(begins).isoformat() == begins and len(new.begins) in (7, 10)
    except ValueError:
        whole = False
    if not whole:
        cause = f"'{new.begins}' is no month or day."
        raise error(Place("--from"), cause, "Write 2027-01, or 2027-01-15.")
    if (earlier := before.editions[before.version].date) and begins < f"{earlier}-01"[:10]:
        cause = f"{new.name} would begin before {before.version}, which it amends ({earlier})."
        raise error(Place("--from"), cause, "Give a later date, or an earlier version in --rules.")


def _check_alone(parcel: Parcel, voted: Rulebook, name: str) -> None:
    """An example that fails with no other proposal in the way is a fault, and is not dropped."""
    overlays = [name]
    while overlays[0] in voted.editions and voted.editions[overlays[0]].after in voted.overlays:
        overlays.insert(0, str(voted.editions[overlays[0]].after))
    alone = parcel.load(voted.game, voted.reference, overlays)
    faults = [f for rule, example in examples_of(alone) for f in run_example(alone, rule, example)]
    if faults:
        raise InputError(faults)


def _heading(new: NewSeason, voted: Rulebook, mark: str) -> str:
    titles = [voted.editions[n].title if n in voted.editions else n for n in voted.overlays]
    return (
        f"{mark}\n{ADOPTS} {', '.join(voted.overlays)}\n"
        f'version {new.name} "{new.title}" amends {voted.version} from {new.begins}:\n'
        f"    text: This season adopts: {'; '.join(titles)}.\n"
    )


def _other_fixtures(rules: Resolution) -> list[Dropped]:
    """A proposal's own fixtures take the place of all others, as they did when it was tried."""
    authors = {
        Dropped(rule.id, key): rule.authors[key]
        for rule in rules.rules.values()
        for key in rule.members
        if key[0] == "fixture"
    }
    last = next((name for name in reversed(rules.overlays) if name in authors.values()), None)
    return [each for each, author in authors.items() if last not in (None, author)]


def _load(parcel: Parcel, game: str, new: NewSeason, text: str) -> Rulebook:
    file = str(new.file)
    carried = parcel.carried._replace(leagues=[*parcel.carried.leagues, file])
    return Parcel({game: parcel.packed[game] | {file: text.encode()}}, carried).load(game, new.name)


def _untrue(season: Rulebook) -> Iterator[Dropped]:
    for rule, example in examples_of(season):
        if run_example(season, rule, example):
            yield Dropped(rule.id, ("example", example.title))
    for block in season.blocks:
        if block.kind in AIDS and list(check_aids(season._replace(blocks=(block,)))):
            yield Dropped(block.rule, (block.kind, block.name))
    for each in season.fixtures:
        if faults := fixture(each).faults(season):
            hint = "Add a fixture that fits to one of the proposals, for bots to start from."
            raise InputError(fault._replace(suggestion=hint) for fault in faults)
