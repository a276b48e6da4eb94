"""A game's rule files as they were when they judged a match. This needs no database."""

from functools import lru_cache
from typing import NamedTuple

from cadsl.versions.loader import Loader
from cadsl.versions.parcel import Parcel


class KeptRules(NamedTuple):
    """`files` holds each name and content, in reading order."""

    game: str
    files: tuple[tuple[str, bytes], ...]

    def loader(self) -> Loader:
        """It knows these files and no others."""
        return _loader(self)


@lru_cache(maxsize=8)
def keep(loader: Loader, game: str, revision: str = "") -> KeptRules:
    return KeptRules(game, tuple(loader.portable(game, revision).items()))


@lru_cache(maxsize=8)
def _loader(kept: KeptRules) -> Loader:
    return Parcel({kept.game: dict(kept.files)})
