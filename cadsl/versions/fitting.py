"""Gives a league's files today's rules if they fit, or else the release they were written for."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cadsl.faults import InputError, Place
from cadsl.language.nodes import OVERLAYS
from cadsl.language.resolution import Resolution
from cadsl.language.rulebook import Fit, Rulebook
from cadsl.versions.archive import Release
from cadsl.versions.compiling import (
    Request,
    RuleCompiler,
    edition_name,
    has_pin,
    parse_game,
    resolve_sources,
)
from cadsl.versions.headings import WRITTEN_FOR, declared, editions, lineage, remark
from cadsl.versions.misfits import Changes, uses_later_syntax


def fitting_rules(loader: RuleCompiler, request: Request) -> Rulebook:
    files = LeaguesFiles(loader, request)
    fits = [files.fit(file) for file in loader.leagues_part(request)]
    outdated = tuple(fault for fit in fits for fault in fit.outdated)
    if misfits := tuple(fault for fit in fits for fault in fit.misfits):
        release = next(fit.written_for for fit in fits if fit.misfits)
        with suppress(InputError):
            return loader.compiled(request, release)._replace(
                fit=Fit(release, True, misfits, outdated)
            )
        hint = (
            f"This file was written for release {release}, which does not go with the rest of what"
            f" is asked for. Bring it up to date, and begin it with: {files.mark()}"
        )
        raise InputError(fault._replace(suggestion=hint) for fault in misfits)
    try:
        today = loader.compiled(request)
    except InputError as problem:
        for release in dict.fromkeys(fit.written_for for fit in fits if fit.written_for):
            with suppress(InputError):
                fit = Fit(release, True, (problem.faults[0]._replace(suggestion=""),), outdated)
                return loader.compiled(request, release)._replace(fit=fit)
        raise
    fit = max(fits, key=lambda each: each.doubtful)
    if all(each.written_for for each in fits) and files.make_sense_in(fit):
        return today._replace(fit=fit._replace(outdated=outdated))
    return today._replace(fit=Fit(outdated=outdated))


def mark_of(loader: RuleCompiler, rulebook: Rulebook) -> str:
    """The comment that begins a file which is made from this rulebook's own."""
    files = LeaguesFiles(loader, Request(rulebook.game, rulebook.version))
    fit = rulebook.fit
    return files.mark(rulebook.revision or (fit.written_for if fit.doubtful else ""))


class LeaguesFiles:
    """A league's files as one request uses them."""

    def __init__(self, loader: RuleCompiler, request: Request) -> None:
        self._loader, self._request, game = loader, request, request.game
        self._sources = sources = loader.sources(game, request.choices, Place(game))
        self._own = loader.leagues_files(game, sources)
        self._parsed = parsed = parse_game(game, sources)
        self._files = {h.place.file: file for h, file in (*parsed.base, *parsed.editions.values())}
        self._names = {file: name for name, file in editions(sources).items()}
        chosen = request.version or parsed.default()
        self._version = edition_name(parsed, chosen, sources)
        place = request.places.get("version", Place(game))
        makers = {name for file, name in self._names.items() if file not in self._own}
        ancestry = [name for name in parsed.ancestry(self._version, place) if name in makers]
        self._base = ancestry[-1] if ancestry else parsed.default()
        overlays = [edition_name(parsed, each, sources) for each in request.overlays]
        self._overlays = [name for name in overlays if name in makers]
        self._makers = {file: sources[file] for file in sources if file not in self._own}

    def mark(self, release: str = "") -> str:
        """The comment by which a file says that it is written for a release, or else for today."""
        return f"{WRITTEN_FOR} {self._base}@{release or self._today([]).hash()}"

    def fit(self, file: str) -> Fit:
        """A file that does not say what it was written for is taken for as old as it could be."""
        said = [word.partition("@")[2] for word in remark(self._own[file], WRITTEN_FOR)]
        likeliest = Fit()
        for release in self._candidates(file, said[:1]):
            held = editions(release.sources)
            overlays = [name for name in self._overlays if name in held]
            try:
                then = resolve_sources(
                    self._request.game, release.sources, self._base, overlays, {}
                )
                changes = Changes(self._files[file], then, self._today(overlays))
            except InputError:
                continue
            if changes.later and not said:
                likeliest = Fit(release.name, doubtful=True)  # the signs may deceive
                continue
            if not changes.misfits or self._compiles_in(release, file):
                misfits, outdated = tuple(changes.misfits), tuple(changes.outdated)
                return Fit(release.name, changes.doubtful, misfits, outdated)
        return likeliest

    def make_sense_in(self, fit: Fit) -> bool:
        """Found out once, so that no verdict waits for a release that cannot judge."""
        game, version, overlays, _, places = request = self._request
        with suppress(InputError):
            if fit.doubtful:
                self._loader.compiled(request, fit.written_for)
            else:
                sources = self._loader.sources_in(game, fit.written_for, request.choices)
                resolve_sources(game, sources, version, overlays, places)
            return True
        return False

    def _today(self, overlays: list[str]) -> Resolution:
        return resolve_sources(self._request.game, self._makers, self._base, overlays, {})

    def _candidates(self, file: str, pins: list[str]) -> Iterator[Release]:
        """The oldest first."""
        shipped = [each for each in self._loader.releases(self._request.game) if each.shipped]
        for release in reversed(shipped):
            if set(release.sources.values()) >= set(self._makers.values()):
                continue  # it is today's
            if pins:
                named = any(has_pin(each, pins[0]) for each in release.hashes.values())
                if named or release.name == pins[0]:
                    yield release
            elif release is not shipped[-1] or not uses_later_syntax(self._files[file]):
                yield release

    def _compiles_in(self, release: Release, file: str) -> bool:
        """With all that is asked for, or else with no more than the file itself builds on."""
        request = self._request
        line = lineage(self._sources, self._names.get(file))
        headings = [heading for each in line if (heading := declared(self._sources[each]))]
        overlays = tuple(each.name for each in reversed(headings) if each.kind in OVERLAYS)
        versions = [each.name for each in headings if each.kind not in OVERLAYS]
        loose = tuple(each for each in request.choices if isinstance(each, Path))
        usual = [self._version, self._base] if file not in self._version_files() else []
        for version in [None, *dict.fromkeys([*usual, *versions[:1]])]:
            alone = Request(request.game, version, overlays, loose) if version else request
            with suppress(InputError):
                self._loader.compiled(alone, release.name)
                return True
        return False

    def _version_files(self) -> list[str]:
        return lineage(self._sources, self._version)
