"""`league.toml`, which makes a folder a league's."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from cadsl.faults import Place, error, suggest
from cadsl.files import read_text

LEAGUE_FILE = "league.toml"


class LeagueFile(NamedTuple):
    """`rules` with the `overlays` are in force. `headers` are what each new log of it gets."""

    folder: Path
    name: str = ""
    game: str = ""
    rules: str = ""
    site: str = ""
    languages: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    overlays: tuple[str, ...] = ()

    @property
    def place(self) -> Place:
        return Place(str(self.folder / LEAGUE_FILE))


def enclosing_league() -> Path | None:
    """The working folder, or the nearest above it, if it is a league's."""
    here = Path.cwd()
    for up, folder in enumerate((here, *here.parents)):
        if os.path.isfile(folder / LEAGUE_FILE):
            return Path(*[".."] * up)
    return None


def read_league_file(folder: Path) -> LeagueFile:
    import tomllib

    league = LeagueFile(folder)
    text = read_text(folder / LEAGUE_FILE).removeprefix("\ufeff").replace("\xa0", " ")
    try:
        settings = tomllib.loads(text)
    except tomllib.TOMLDecodeError as problem:
        hint = 'Write each setting as: name = "text", in straight quotes.'
        raise error(league.place, f"Cannot read this file: {problem}.", hint) from None
    usual = LeagueFile._field_defaults
    for key, value in settings.items():
        if key not in usual:
            hint = suggest(key, usual, f"The settings are: {', '.join(usual)}.")
            raise error(league.place, f"There is no setting '{key}'.", hint)
        several = isinstance(usual[key], tuple)
        texts = value if several and isinstance(value, list) else [value]
        if not all(isinstance(each, str) for each in texts):
            example = '["text", "text"]' if several else '"text"'
            raise error(league.place, f"'{key}' has to be text.", f"Write: {key} = {example}")
        settings[key] = tuple(texts) if several else value.strip()
    league = league._replace(**settings)
    names = league.game, league.rules, *filter(str.strip, league.overlays)
    game, rules, *overlays = ("-".join(each.lower().split()) for each in names)
    return league._replace(game=game, rules=rules, overlays=tuple(overlays))


def put_in_force(league: LeagueFile, version: str) -> None:
    """With no `rules`, the latest is in force already."""
    from cadsl.writing import write_whole

    path = league.folder / LEAGUE_FILE
    setting = re.compile(r"""(?m)^([ \t]*rules[ \t]*=[ \t]*)(["']).*?\2""")
    write_whole(path, setting.sub(rf'\1"{version}"', read_text(path)).encode())
