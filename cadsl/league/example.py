"""The folder of a new league: a game's own example, with the teams that play in it."""

import csv
import json
from pathlib import Path

from cadsl.faults import Place, error
from cadsl.files import read_bytes, read_text
from cadsl.league.cards import TEAM, card_files, name_of_file
from cadsl.league.folder import DISPUTES, RESULTS, TEAMS
from cadsl.league.names import name_key
from cadsl.league.results import read_results
from cadsl.league.season import LOGS
from cadsl.league.sheet import as_csv
from cadsl.versions.league_file import LEAGUE_FILE
from cadsl.versions.library import LEAGUE_RULES
from cadsl.versions.loader import Loader
from cadsl.writing import create

EXAMPLE = "example-league"  # in a game's folder
FOR_EXCEL = "utf-8-sig"


def write_example(folder: Path, loader: Loader, game: str) -> None:
    rulebook, home = loader.load(game), loader.library.home(game)
    if home is None or not (example := home / EXAMPLE).is_dir():
        raise error(Place("--game"), f"{rulebook.title} has no example of a league.")
    files = {p.relative_to(example): read_bytes(p) for p in example.rglob("[!.]*") if p.is_file()}
    name = json.dumps(name_of_file(folder.resolve()), ensure_ascii=False)
    settings = read_text(example / LEAGUE_FILE).format(name=name, rules=rulebook.version)
    files[Path(LEAGUE_FILE)] = settings.encode()
    files[Path(RESULTS)] = as_csv(csv.reader(read_text(example / RESULTS).splitlines())).encode(
        FOR_EXCEL
    )
    rows, _ = read_results(example / RESULTS, rulebook)
    sets, table = card_files(loader.library, game), list[list[str]]()
    for club in sorted({club for row in rows for club in row.clubs.values()}):
        heading, *cards = csv.reader(read_text(sets[name_key(club)]).splitlines())
        table += [[TEAM, *heading]] * (not table) + [[club, *card] for card in cards]
    files[Path(f"{TEAMS}.csv")] = as_csv(table).encode(FOR_EXCEL)
    for path in (folder / each for each in files):
        if path.exists():
            raise error(Place(str(path)), "This file is there already.", "Choose a new folder.")
    for path, content in files.items():
        create(folder / path, content)
    for each in (LOGS, DISPUTES, LEAGUE_RULES):
        (folder / each).mkdir(exist_ok=True)
