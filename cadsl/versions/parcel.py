"""Rule files packed for a worker that cannot see the user's disk."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cadsl.faults import Place
from cadsl.versions.archive import Release
from cadsl.versions.library import Library
from cadsl.versions.loader import Choice, Loader, Sources


class _NoFolders(Library):
    def __init__(self, games: Iterable[str]) -> None:
        self.folders = {game: [] for game in games}

    def games(self) -> list[str]:
        return list(self.folders)


class Parcel(Loader):
    """A loader that carries its games' sources, so that it can be pickled and used anywhere.

    Ask it for versions and overlays by name: `Rulebook.reference` and `.overlays` give the names of
    any that were chosen as files.
    """

    def __init__(
        self,
        packed: Mapping[str, Sources],
        releases: Mapping[str, list[Release]] | None = None,
        leagues: Sequence[str] = (),
    ) -> None:
        super().__init__(_NoFolders(packed))
        self.packed, self._leagues = dict(packed), leagues
        self._releases.update(releases or {})

    @classmethod
    def of(cls, loader: Loader, game: str, choices: Sequence[Choice | None] = ()) -> "Parcel":
        """A game's files as `loader` read them, with any among `choices` that lie elsewhere."""
        sources = loader.sources(game, choices, Place(game))
        releases = {game: loader.releases(game)}
        return cls({game: sources}, releases, loader.leagues_files(game, sources))

    def sources(self, game: str, choices: Sequence[Choice | None], place: Place) -> Sources:
        self.library.require(game, place)
        return self.packed[game]

    def leagues_files(self, game: str, sources: Sources) -> list[str]:
        return [file for file in self._leagues if file in sources]

    def __reduce__(self) -> tuple[Any, ...]:
        # Compiled rules stay behind: a worker has its own cache of them.
        return Parcel, (self.packed, self._releases, self._leagues)
