"""A game's rule files as they were when they judged a match. This needs no database."""

from functools import lru_cache
from typing import NamedTuple

from cadsl.language.rulebook import Rulebook
from cadsl.versions.compiling import Request
from cadsl.versions.loader import Loader
from cadsl.versions.parcel import Carried, Parcel
from cadsl.versions.seasons import Season


class KeptRules(NamedTuple):
    """`files` holds each name and content, in reading order."""

    game: str
    files: tuple[tuple[str, bytes], ...]

    def loader(self, version: str | None = None, overlays: tuple[str, ...] = ()) -> Loader:
        """It knows these files and no others. These rules judge a log that names none."""
        return _loader(self, version, overlays)


@lru_cache(maxsize=8)
def keep(loader: Loader, game: str, revision: str = "") -> KeptRules:
    return KeptRules(game, tuple(loader.portable(game, revision).items()))


class _KeptLoader(Parcel):
    def _pinned(self, request: Request, pin: str) -> Rulebook:
        """The pin chose these files, when the match was stored."""
        return self.compiled(request)


@lru_cache(maxsize=8)
def _loader(kept: KeptRules, version: str | None, overlays: tuple[str, ...]) -> Loader:
    seasons = [Season(version, "", own=False, overlays=overlays)] if version else []
    return _KeptLoader({kept.game: dict(kept.files)}, Carried([], seasons, []))
