"""Archives a game's rule files as they stand, so that their pins resolve for good."""

import re
from contextlib import suppress
from pathlib import Path

from cadsl.checking.check import editions_of
from cadsl.faults import InputError, Place, error
from cadsl.language.resolution import Resolution
from cadsl.language.rulebook import Rulebook
from cadsl.versions.archive import FOLDER, pack
from cadsl.versions.compiling import Request, is_hash, parse_game
from cadsl.versions.loader import Loader
from cadsl.writing import create


def release(loader: Loader, rulebook: Rulebook, name: str | None = None) -> tuple[Path, bool]:
    """Give the archive that holds this version's files, and whether it is new."""
    game, version = rulebook.game, rulebook.version
    if rulebook.editions[version].kind != "version":
        hint = "Change 'draft' to 'version' in its heading, and give it a date."
        raise error(Place(version), "A draft cannot be released.", hint)
    folder = loader.library.folder_to_write(game) / FOLDER
    files, earlier = loader.portable(game, rulebook.revision), loader.releases(game)
    for each in earlier:
        if list(each.sources.values()) == list(files.values()):
            return Path(each.file), False
    number = 1 + max((each.number for each in earlier), default=0)
    taken = {each.name for each in earlier}
    free = (f"{version}-r{turn}" for turn in range(1, len(taken) + 2))
    name = name or next(each for each in free if each not in taken)
    if name in taken or is_hash(name) or not re.fullmatch(r"[a-z0-9]+([.-][a-z0-9]+)*", name):
        cause = f"A release cannot be called '{name}'."
        raise error(Place("--as"), cause, "Choose a new one, of letters, digits and dots.")
    parsed, hashes = parse_game(game, files), {}
    for base, overlays in editions_of(parsed, set()):
        with suppress(InputError):  # an unfinished proposal does not hold up a season
            label = Request(game, base, tuple(overlays)).label
            hashes[label] = Resolution(parsed, base, overlays, {}).hash()
    create(path := folder / f"{name}.zip", pack(files, hashes, number))
    return path, True
