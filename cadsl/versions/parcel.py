"""Rule files packed for a worker that cannot see the user's disk."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cadsl.faults import Place
from cadsl.versions.archive import Release
from cadsl.versions.library import Library
from cadsl.versions.loader import Choice, Loader, Sources
from cadsl.versions.seasons import Season


class _NoFolders(Library):
    def __init__(self, games: Iterable[str]) -> None:
        self.folders = {game: [] for game in games}

    def games(self) -> list[str]:
        return list(self.folders)


class Carried(NamedTuple):
    """What a loader knows of a game besides its files. `leagues` names a league's files."""

    releases: list[Release]
    seasons: list[Season]
    leagues: list[str]


class Parcel(Loader):
    """A loader that carries its games' sources, so that it can be pickled and used anywhere.

    Ask it for versions and overlays by name: `Rulebook.reference` and `.overlays` give the names of
    any that were chosen as files.
    """

    def __init__(self, packed: Mapping[str, Sources], carried: Carried | None = None) -> None:
        super().__init__(_NoFolders(packed))
        self.packed, self.carried = dict(packed), carried or Carried([], [], [])

    @classmethod
    def of(cls, loader: Loader, game: str, choices: Sequence[Choice | None] = ()) -> "Parcel":
        """A game's files as `loader` read them, with any among `choices` that lie elsewhere."""
        sources = loader.sources(game, choices, Place(game))
        leagues = list(loader.leagues_files(game, sources))
        return cls({game: sources}, Carried(loader.releases(game), loader.seasons(game), leagues))

    def sources(self, game: str, choices: Sequence[Choice | None], place: Place) -> Sources:
        self.library.require(game, place)
        return self.packed[game]

    def leagues_files(self, game: str, sources: Sources) -> Sources:
        return {file: sources[file] for file in self.carried.leagues if file in sources}

    def releases(self, game: str) -> list[Release]:
        return self.carried.releases

    def seasons(self, game: str) -> list[Season]:
        return self.carried.seasons

    def __reduce__(self) -> tuple[Any, ...]:
        # Compiled rules stay behind: a worker has its own cache of them.
        return type(self), (self.packed, self.carried)
