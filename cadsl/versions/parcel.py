"""Rule files packed for a worker that cannot see the user's disk."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cadsl.faults import Place
from cadsl.versions.library import Library
from cadsl.versions.loader import Choice, Loader, Sources


class _Shelf(Library):
    def __init__(self, games: Iterable[str]) -> None:
        self._games = list(games)

    def games(self) -> list[str]:
        return self._games


class Parcel(Loader):
    """A loader that carries its games' sources, so that it can be pickled and used anywhere.

    Ask it for versions and overlays by name: `Rulebook.version` and `.overlays` give the names of
    any that were chosen as files.
    """

    def __init__(self, packed: Mapping[str, Sources]) -> None:
        super().__init__(_Shelf(packed))
        self.packed = dict(packed)

    @classmethod
    def of(cls, loader: Loader, game: str, choices: Sequence[Choice | None] = ()) -> "Parcel":
        """A game's files as `loader` read them, with any among `choices` that lie elsewhere."""
        return cls({game: loader.sources(game, choices, Place(game))})

    def sources(self, game: str, choices: Sequence[Choice | None], place: Place) -> Sources:
        self.library.require(game, place)
        return self.packed[game]

    def __reduce__(self) -> tuple[Any, ...]:
        # Compiled code stays behind: it suits only the Python that made it.
        return Parcel, (self.packed,)
