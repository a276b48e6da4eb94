"""Which files make up a game in each revision: today's, or a release's with a league's added."""

from collections.abc import Sequence
from pathlib import Path

from cadsl.faults import Place
from cadsl.files import read_bytes
from cadsl.versions.archive import Release, Sources
from cadsl.versions.headings import ADOPTS, editions, lineage, remark
from cadsl.versions.library import Library
from cadsl.versions.seasons import Season, leading_to, timeline

# A version or an overlay: its name, or the file that declares it.
Choice = str | Path


class RuleFiles:
    """Reads each game's files once, so make a new one to see later edits."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._sources: dict[str, Sources] = {}
        self._releases: dict[str, list[Release]] = {}
        self._seasons: dict[str, list[Season]] = {}

    def sources(self, game: str, choices: Sequence[Choice | None], place: Place) -> Sources:
        """The game's files of today, and any among `choices` that lie outside its folders."""
        sources = dict(self._in_folders(game, place))
        for path in choices:
            if isinstance(path, Path):
                content = read_bytes(path)
                sources.setdefault(spelling(path, sources), content)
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
        own = self.leagues_files(game, today)
        if release.shipped:
            taken = editions(own)
            namesakes = {file for name, file in editions(kept).items() if name in taken}
            return {file: kept[file] for file in kept if file not in namesakes} | own
        held = editions(kept)
        return kept | {file: own[file] for name, file in editions(own).items() if name not in held}

    def leagues_files(self, game: str, sources: Sources) -> Sources:
        """Those of today's files that lie outside the folder of the game's makers."""
        home = self.library.home(game)
        within = str(home / "_")[:-1] if home else ""
        return {file: content for file, content in sources.items() if not file.startswith(within)}

    def game_of(self, chosen: Sequence[Choice]) -> str:
        """The first game that has any of these versions, overlays or files; or else the first."""
        names = {each.partition("@")[0] for each in chosen if isinstance(each, str)}
        for game in self.library.games():
            sources = self._in_folders(game, Place(game))
            files = {spelling(each, sources) for each in chosen if isinstance(each, Path)}
            if names & editions(sources).keys() or files & sources.keys():
                return game
        return self.library.default_game()

    def releases(self, game: str) -> list[Release]:
        if game not in self._releases:
            self._releases[game] = self.library.releases(game)
        return self._releases[game]

    def seasons(self, game: str) -> list[Season]:
        """The versions that may judge a log that names none, the latest first."""
        if game not in self._seasons:
            sources = self._without_namesakes(game, dict(self._in_folders(game, Place(game))))
            seasons, league = (
                timeline(sources, self.leagues_files(game, sources)),
                self.library.league,
            )
            if league and league.game == game:
                if league.rules:
                    seasons = leading_to(league.rules, seasons, sources, league.place)
                seasons = [_with_overlays(each, league.overlays, sources) for each in seasons]
            self._seasons[game] = seasons
        return self._seasons[game]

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

    def _in_folders(self, game: str, place: Place) -> Sources:
        if game not in self._sources:
            files = self.library.files(game, place)
            self._sources[game] = {str(path): read_bytes(path) for path in files}
        return self._sources[game]

    def _without_namesakes(self, game: str, sources: Sources) -> Sources:
        """A league keeps a name that it may have taken before the game's makers did."""
        own = self.leagues_files(game, sources)
        taken = editions(own)
        makers = editions({f: sources[f] for f in sources if f not in own}) if taken else {}
        for name in taken.keys() & makers.keys():
            shipped = [each for each in self.releases(game) if each.shipped]
            if shipped and name not in editions(shipped[-1].sources):
                del sources[makers[name]]
        return sources


def adopted_by(version: str | None, sources: Sources) -> set[str]:
    return {name for file in lineage(sources, version) for name in remark(sources[file], ADOPTS)}


def _with_overlays(season: Season, overlays: Sequence[str], sources: Sources) -> Season:
    adopted = adopted_by(season.name, sources) if overlays else ()
    return season._replace(overlays=tuple(name for name in overlays if name not in adopted))


def spelling(path: Path, sources: Sources) -> str:
    """The name under which a file is already among the sources, if it is."""
    real = path.resolve()
    return next((file for file in sources if Path(file).resolve() == real), str(path))
