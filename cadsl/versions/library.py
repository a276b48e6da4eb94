"""Finds rule files: the games that ship with cadsl, and those in users' own folders."""

import os
from collections.abc import Iterable
from pathlib import Path

from cadsl.faults import Place, error, suggest
from cadsl.files import data_folder
from cadsl.versions.archive import FOLDER, Release
from cadsl.versions.league_file import LEAGUE_FILE, LeagueFile, read_league_file

SUFFIX = ".cadsl"
RULE_FILES = "*.[cC][aA][dD][sS][lL]"  # Windows and macOS users cannot tell the cases apart
GAME_FILE = f"game{SUFFIX}"
PATH_VARIABLE = "CADSL_PATH"
LEAGUE_RULES = "rules"


class Library:
    """Each searched folder is a game (it has a `game.cadsl`), or holds a subfolder for each game.

    Subfolders of one name make one game, so a league's `counter-attack/` adds to the shipped one.
    A folder with a `league.toml` is the `league`, whose `rules/` adds to the game that it plays.
    """

    league: LeagueFile | None = None

    def __init__(self, folders: Iterable[str | os.PathLike[str]] = ()) -> None:
        from_variable = filter(None, os.environ.get(PATH_VARIABLE, "").split(os.pathsep))
        self.folders: dict[str, list[Path]] = {}
        named = [*map(Path, [*from_variable, *folders])]
        leagues = [root for root in named if os.path.isfile(root / LEAGUE_FILE)]
        own = [(root / LEAGUE_RULES).resolve() for root in leagues]
        self.named = [root for root in named if root not in leagues and root.resolve() not in own]
        for root in [data_folder("rules"), *self.named]:
            self._search(root)
        if leagues:
            self._join(read_league_file(leagues[-1]))

    def _search(self, root: Path) -> None:
        if not root.is_dir():
            hint = f"Check --rules-folder and {PATH_VARIABLE}."
            raise error(Place(str(root)), "This folder of rules does not exist.", hint)
        whole = self.is_game(root) or root.resolve().name in self.folders
        for folder in [root] if whole else sorted(root.iterdir()):
            if folder.is_dir():
                self.folders.setdefault(folder.resolve().name, []).append(folder)

    def _join(self, league: LeagueFile) -> None:
        game, rules = league.game or self.default_game(), league.folder / LEAGUE_RULES
        if self.is_game(rules / game):
            self._search(rules)
        else:
            self.require(game, league.place)
            self.folders[game].append(rules)
        self.named.append(rules)
        self.league = league._replace(game=game)

    @staticmethod
    def is_game(folder: Path) -> bool:
        return (folder / GAME_FILE).is_file()

    def games(self) -> list[str]:
        return [game for game, folders in self.folders.items() if any(map(self.is_game, folders))]

    def default_game(self) -> str:
        """For commands that are given no log to say: the league's, or the first that ships."""
        return self.league.game if self.league else self.games()[0]

    def require(self, game: str, place: Place) -> None:
        """`place` is where the game was asked for."""
        if game not in self.games():
            raise error(place, f"There is no game called '{game}'.", suggest(game, self.games()))

    def home(self, game: str) -> Path | None:
        """The folder of the game's makers. Any others are leagues'."""
        return next(filter(self.is_game, self.folders[game]), None)

    def ships_whole(self, game: str) -> bool:
        """Whether it came with cadsl, and no league adds to it."""
        return self.folders[game] == [data_folder("rules") / game]

    def folder_to_write(self, game: str) -> Path:
        """The game's folder inside the last folder that the user named. It may not exist yet."""
        if not self.named:
            cause = "No folder of the league's is named."
            raise error(Place("--rules-folder"), cause, f"Name one here, or in {PATH_VARIABLE}.")
        root = self.named[-1]
        return root if root in self.folders[game] else root / game

    def releases(self, game: str) -> list[Release]:
        """The latest first, and a league's before those that ship."""
        found: dict[Path, Release] = {}
        for folder in self.folders[game]:
            shipped = folder.parent == data_folder("rules")
            for path in sorted(folder.glob(f"{FOLDER}/[!.]*.zip")):
                found.setdefault(path.resolve(), Release(path, shipped=shipped))
        if len(found) == 1:
            return list(found.values())
        return sorted(found.values(), key=lambda each: (each.shipped, -each.number))

    def files(self, game: str, place: Place) -> list[Path]:
        """A game's rule files in reading order."""
        self.require(game, place)
        found: dict[tuple[str, ...], Path] = {}
        for folder in self.folders[game]:
            real = folder.resolve()
            for path in sorted(folder.rglob(RULE_FILES)):
                inside = path.parts[len(folder.parts) :]
                if not any(part.startswith(".") for part in inside):
                    found.setdefault((*real.parts, *inside), path)
        return list(found.values())
