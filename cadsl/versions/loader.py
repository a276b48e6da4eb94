"""Gives the rulebook of a game, version and overlays: from the cache, or by compiling it."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cadsl.faults import InputError, Place, error
from cadsl.files import decode, read_bytes
from cadsl.language.rulebook import Rulebook
from cadsl.versions import cache
from cadsl.versions.archive import Release
from cadsl.versions.archive import Sources as Sources
from cadsl.versions.headings import editions
from cadsl.versions.library import SUFFIX, Library

if TYPE_CHECKING:
    from cadsl.language.resolution import Game, Resolution

# A version or an overlay: its name, or the file that declares it.
Choice = str | Path
MIN_PIN = 8  # characters of the hash


class Request(NamedTuple):
    """`places` says where the `version` and the `overlay`s were asked for, in case of a fault."""

    game: str
    version: Choice | None
    overlays: tuple[Choice, ...]
    extra: tuple[Path, ...]
    places: Mapping[str, Place]

    @property
    def choices(self) -> list[Choice | None]:
        return [self.version, *self.overlays, *self.extra]

    @property
    def label(self) -> str:
        overlays = ", ".join(map(str, self.overlays))
        return f"{self.version} with {overlays}" if overlays else str(self.version)


class Loader:
    """Reads each game's files once, so make a new one to see later edits."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._sources: dict[str, Sources] = {}
        self._releases: dict[str, list[Release]] = {}
        self._loaded: dict[tuple[object, ...], Rulebook] = {}

    def load(
        self,
        game: str,
        version: Choice | None = None,
        overlays: Sequence[Choice] = (),
        places: Mapping[str, Place] | None = None,
        extra: Sequence[Path] = (),
        *,
        pin: str | None = None,
    ) -> Rulebook:
        """`places` says where the `version` and the `overlay`s were asked for, in case of a fault.

        `extra` lists files to take as part of the game though they lie outside its folders.
        A log's `pin` is a release's name, or the hash of the version with these very overlays.
        A version's name may end in `@` and a pin, which may also be that of the version alone.
        """
        wanted = game, version, pin, *overlays, None, *extra
        if wanted not in self._loaded:
            request = Request(game, version, tuple(overlays), tuple(extra), places or {})
            if isinstance(version, str) and "@" in version:
                name, _, pin = version.partition("@")
                rulebook = self._of_revision(request._replace(version=name or None), pin)
            elif pin is not None:
                rulebook = self._pinned(request, pin)
            else:
                rulebook = self._compiled(request)
            self._loaded[wanted] = rulebook
        return self._loaded[wanted]

    def sources(self, game: str, choices: Sequence[Choice | None], place: Place) -> Sources:
        """The game's files of today, and any among `choices` that lie outside its folders."""
        if game not in self._sources:
            files = self.library.files(game, place)
            self._sources[game] = {str(path): read_bytes(path) for path in files}
        sources = dict(self._sources[game])
        for path in choices:
            if isinstance(path, Path):
                content = read_bytes(path)
                sources.setdefault(_spelling(path, sources), content)
        return self._without_namesakes(game, sources)

    def sources_in(
        self, game: str, revision: str, choices: Sequence[Choice | None] = ()
    ) -> Sources:
        """A release's files, and those of a league's that it does not hold. No name is today's."""
        today = self.sources(game, choices, Place(game))
        if not revision:
            return today
        release = next(each for each in self.releases(game) if each.name == revision)
        kept = {f"@{revision}/{name}": content for name, content in release.sources.items()}
        own = {file: today[file] for file in self.leagues_files(game, today)}
        if release.shipped:
            namesakes = {file for name, file in editions(kept).items() if name in editions(own)}
            return {file: kept[file] for file in kept if file not in namesakes} | own
        held = editions(kept)
        return kept | {file: own[file] for name, file in editions(own).items() if name not in held}

    def leagues_files(self, game: str, sources: Sources) -> list[str]:
        """Those of today's files that lie outside the folder of the game's makers."""
        home = self.library.home(game)
        return [file for file in sources if home and not file.startswith(f"{home}{os.sep}")]

    def releases(self, game: str) -> list[Release]:
        if game not in self._releases:
            self._releases[game] = self.library.releases(game)
        return self._releases[game]

    def portable(self, game: str, revision: str = "") -> Sources:
        """A revision's files, named from the game's folders and not from the disk's."""
        files: Sources = {}
        for file, content in self.sources_in(game, revision).items():
            path = Path(file.removeprefix(f"@{revision}/"))
            for number, folder in enumerate(self.library.folders.get(game, [])):
                if Path(file).is_relative_to(folder):
                    path = Path(f"{game}+{number}" if number else game) / path.relative_to(folder)
                    break
            while path.as_posix() in files:
                path = "later" / path
            files[path.as_posix()] = content
        return files

    def _without_namesakes(self, game: str, sources: Sources) -> Sources:
        """A league keeps a name that it may have taken before the game's makers did."""
        own = editions({file: sources[file] for file in self.leagues_files(game, sources)})
        if not own:
            return sources
        home = sources.keys() - set(self.leagues_files(game, sources))
        for name, file in editions({file: sources[file] for file in home}).items():
            shipped = [each for each in self.releases(game) if each.shipped] if name in own else []
            if shipped and name not in editions(shipped[-1].sources):
                del sources[file]
        return sources

    def _compiled(self, request: Request, revision: str = "") -> Rulebook:
        game, version, overlays, extra, places = request
        wanted = game, version, revision, None, overlays, extra
        if wanted not in self._loaded:
            sources = self.sources_in(game, revision, request.choices)
            key = _key(request, revision, sources)
            rulebook = cache.fetch(key, [*sources])
            if rulebook is None:
                rulebook = compile_sources(game, sources, version, overlays, places)
                rulebook = rulebook._replace(revision=revision)
                cache.store(key, [*sources], rulebook)
            self._loaded[wanted] = rulebook
        return self._loaded[wanted]

    def _of_revision(self, request: Request, pin: str) -> Rulebook:
        if request.overlays and _is_hash(pin):
            with suppress(InputError):
                return self._pinned(request, pin)
            return self._compiled(
                request, self._pinned(request._replace(overlays=()), pin).revision
            )
        return self._pinned(request, pin)

    def _pinned(self, request: Request, pin: str) -> Rulebook:
        """Today's rules if they have this hash, since their wording is the best."""
        game = request.game
        if not _is_hash(pin) and any(release.name == pin for release in self.releases(game)):
            return self._compiled(request, pin)
        try:
            today = self._compiled(request)
        except InputError:
            if found := self._archived(request, pin):
                return found
            raise
        if found := today if has_pin(today.hash, pin) else self._archived(request, pin):
            return found
        cause = f"The log is pinned to '{pin}', but the logic of {today.label} is {today.hash}."
        names = ", ".join(release.name for release in self.releases(game))
        hint = (
            f"No release has that pin either ({names}). " * bool(names)
            + "Use the rule files that it was played under, or pass --rules to use these."
        )
        raise error(request.places.get("version", Place(f"{request.version}@{pin}")), cause, hint)

    def _archived(self, request: Request, pin: str) -> Rulebook | None:
        """Compiles only the release that has the pin, and parses others only on the first run."""
        game, version, overlays, _, places = request
        releases = self.releases(game) if _is_hash(pin) else []
        for release in releases:
            if has_pin(release.hashes.get(request.label, ""), pin):
                with suppress(InputError):
                    if has_pin((found := self._compiled(request, release.name)).hash, pin):
                        return found
        everything = self.sources(game, request.choices, Place(game))
        everything = everything | {release.file: release.content for release in releases}
        key = _key(request, f"@{pin}", everything)
        if (known := cache.fetch(key, [*everything])) is not None:
            return known
        for release in releases:
            sources = self.sources_in(game, release.name, request.choices)
            with suppress(InputError):
                if has_pin(resolve_sources(game, sources, version, overlays, places).hash(), pin):
                    found = self._compiled(request, release.name)
                    cache.store(key, [*everything], found)
                    return found
        return None


def has_pin(logic: str, pin: str) -> bool:
    return len(pin) >= MIN_PIN and logic.startswith(pin)


def _is_hash(pin: str) -> bool:
    return len(pin) >= MIN_PIN and set(pin) <= set("0123456789abcdef")


def _key(request: Request, revision: str, sources: Sources) -> str:
    """It is the same in any folder: a file counts by its content and its turn."""
    turns = {file: turn for turn, file in enumerate(sources)}
    chosen = [
        turns.get(_spelling(each, sources), each) if isinstance(each, Path) else each
        for each in (request.version, *request.overlays)
    ]
    return cache.key([repr((request.game, revision, chosen)).encode(), *sources.values()])


def choice(text: str | PathLike[str]) -> Choice:
    """On a command line or in a call, a name that ends in `.cadsl` is a file."""
    is_name = isinstance(text, str) and not text.lower().endswith(SUFFIX)
    return str(text).lower() if is_name else Path(text)


def parse_game(game: str, sources: Sources) -> "Game":
    # Imported late: a verdict from cached rules has no need of Lark or the compiler.
    from cadsl.language.parser import parse_file
    from cadsl.language.resolution import Game

    return Game(
        game, [parse_file(decode(content, file), file) for file, content in sources.items()]
    )


def edition_name(parsed: "Game", chosen: Choice, sources: Sources) -> str:
    if isinstance(chosen, str):
        return chosen
    file = _spelling(chosen, sources)
    for name, (heading, _) in parsed.editions.items():
        if heading.place.file == file:
            return name
    cause = "This file is no version, overlay or proposal."
    raise error(Place(str(chosen), 1), cause, 'Begin it with: proposal my-idea "My idea"')


def resolve_sources(
    game: str,
    sources: Sources,
    version: Choice | None,
    overlays: Sequence[Choice],
    places: Mapping[str, Place],
) -> "Resolution":
    from cadsl.language.resolution import Resolution

    parsed = parse_game(game, sources)
    name = edition_name(parsed, version, sources) if version else parsed.default()
    names = [edition_name(parsed, overlay, sources) for overlay in overlays]
    return Resolution(parsed, name, names, places)


def compile_sources(
    game: str,
    sources: Sources,
    version: Choice | None,
    overlays: Sequence[Choice],
    places: Mapping[str, Place],
) -> Rulebook:
    from cadsl.language.compiler import compile_version

    return compile_version(resolve_sources(game, sources, version, overlays, places))


def _spelling(path: Path, sources: Sources) -> str:
    """The name under which a file is already among the sources, if it is."""
    real = path.resolve()
    return next((file for file in sources if Path(file).resolve() == real), str(path))
