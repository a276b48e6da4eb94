"""Gives the rulebook of a game, version and overlays: from the cache, or by compiling it."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from cadsl.faults import Place, error
from cadsl.files import decode, read_bytes
from cadsl.language.rulebook import Rulebook
from cadsl.versions import cache
from cadsl.versions.library import SUFFIX, Library

if TYPE_CHECKING:
    from cadsl.language.resolution import Game

# A version or an overlay: its name, or the file that declares it.
Choice = str | Path
Sources = dict[str, bytes]


class Loader:
    """Reads each game's files once, so make a new one to see later edits."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._sources: dict[str, Sources] = {}
        self._loaded: dict[tuple[str, Choice | None, tuple[Choice | None, ...]], Rulebook] = {}

    def load(
        self,
        game: str,
        version: Choice | None = None,
        overlays: Sequence[Choice] = (),
        places: Mapping[str, Place] | None = None,
        extra: Sequence[Path] = (),
    ) -> Rulebook:
        """`places` says where the `version` and the `overlay`s were asked for, in case of a fault.

        `extra` lists files to take as part of the game though they lie outside its folders.
        """
        wanted = game, version, (*overlays, None, *extra)
        if wanted not in self._loaded:
            sources = self.sources(game, [version, *overlays, *extra], Place(game))
            parts = [
                part for file, content in sources.items() for part in (repr(file).encode(), content)
            ]
            key = cache.key([repr(wanted).encode(), *parts])
            rulebook = cache.fetch(key)
            if rulebook is None:
                rulebook = compile_sources(game, sources, version, overlays, places or {})
                cache.store(key, rulebook)
            self._loaded[wanted] = rulebook
        return self._loaded[wanted]

    def sources(self, game: str, choices: Sequence[Choice | None], place: Place) -> Sources:
        """The game's files, and any among `choices` that lie outside its folders."""
        if game not in self._sources:
            files = self.library.files(game, place)
            self._sources[game] = {str(path): read_bytes(path) for path in files}
        sources = dict(self._sources[game])
        for path in choices:
            if isinstance(path, Path):
                content = read_bytes(path)
                sources.setdefault(_spelling(path, sources), content)
        return sources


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


def compile_sources(
    game: str,
    sources: Sources,
    version: Choice | None,
    overlays: Sequence[Choice],
    places: Mapping[str, Place],
) -> Rulebook:
    from cadsl.language.compiler import compile_version
    from cadsl.language.resolution import Resolution

    parsed = parse_game(game, sources)
    name = edition_name(parsed, version, sources) if version else parsed.default()
    names = [edition_name(parsed, overlay, sources) for overlay in overlays]
    return compile_version(Resolution(parsed, name, names, places))


def _spelling(path: Path, sources: Sources) -> str:
    """The name under which a file is already among the sources, if it is."""
    real = path.resolve()
    return next((file for file in sources if Path(file).resolve() == real), str(path))
