"""The rules that a site compiles for its board. A browser compiles any others, which is slow."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from cadsl.faults import InputError
from cadsl.judging.source import Source
from cadsl.language.rulebook import Rulebook
from cadsl.publishing.editions import ChosenRules
from cadsl.versions import cache
from cadsl.versions.compiling import Request
from cadsl.versions.kept_rules import keep
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader


class CompiledRules(NamedTuple):
    """`by_key` is as the cache has them. `current` has the keys of each game's version in force."""

    by_key: dict[str, bytes]
    current: list[str]


def compile_for_board(
    library: Library,
    current: Sequence[ChosenRules],
    editions: Iterable[ChosenRules],
    logs: Iterable[Source],
) -> CompiledRules:
    """Each edition; each version in each release, for pins and notes; and what the logs name."""
    loader = Loader(library)  # a new one, since a loader asks the cache only once
    with cache.recording() as by_key:
        for each in current:
            loader.load(*each)
        first = [*by_key]
        for game, version, overlays in editions:
            with suppress(InputError):  # an overlay need not fit the version in force
                loader.load(game, version, overlays)
            for release in () if overlays else loader.releases(game):
                pin = release.hashes.get(version)
                if pin and pin != loader.load(game, version).hash:
                    with suppress(InputError):
                        loader.compiled(Request(game, version), release.name)
                        _as_stored(loader, loader.load(game, version, pin=pin))
        for log in logs:
            with suppress(InputError):
                _as_stored(loader, log.open(loader)[1])
    return CompiledRules(by_key, first)


def _as_stored(loader: Loader, rulebook: Rulebook) -> None:
    """The board plays a match of an earlier revision by a loader of that revision's files alone."""
    if rulebook.revision:
        kept = keep(loader, rulebook.game, rulebook.revision)
        copy(kept.loader(rulebook.version)).load(*ChosenRules.of(rulebook))
