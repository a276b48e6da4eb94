"""A game's rule files as they were when they judged a match. This needs no database."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cadsl.faults import Place
from cadsl.judging.replay import open_log
from cadsl.language.rulebook import Rulebook
from cadsl.logs.reader import Log
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader, Sources


class KeptRules(NamedTuple):
    """`files` holds each name and content, in reading order."""

    game: str
    files: tuple[tuple[str, bytes], ...]

    def loader(self) -> Loader:
        """It knows these files and no others."""
        return _loader(self)

    def open(self, text: str, name: str, logic: str) -> tuple[Log, Rulebook, tuple[str, ...]]:
        """As `open_log`. `logic` is the rulebook's hash when the match was stored."""
        log, rulebook, notes = open_log(text, name, self.loader())
        if rulebook.hash != logic:
            note = f"The stored rules had the hash {logic}; this cadsl gives {rulebook.hash}."
            notes = (*notes, note)
        return log, rulebook, notes


@lru_cache(maxsize=8)
def keep(loader: Loader, game: str) -> KeptRules:
    """The files that the loader compiles, named from the game's folder and not from the disk's."""
    files: Sources = {}
    folders = loader.library.folders.get(game, [])
    for file, content in loader.sources(game, [], Place(game)).items():
        path = Path(file)
        for number, folder in enumerate(folders):
            if Path(file).is_relative_to(folder):
                path = Path(f"{game}+{number}" if number else game) / path.relative_to(folder)
                break
        files[path.as_posix()] = content
    return KeptRules(game, tuple(files.items()))


class _OneGame(Library):
    def __init__(self, game: str) -> None:
        self.folders = {game: []}

    def games(self) -> list[str]:
        return list(self.folders)


class _KeptLoader(Loader):
    def __init__(self, kept: KeptRules) -> None:
        super().__init__(_OneGame(kept.game))
        self._sources[kept.game] = dict(kept.files)


_loader = lru_cache(maxsize=8)(_KeptLoader)
