"""Many files as one download, and which files a browser needs to run cadsl."""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Mapping
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from cadsl.faults import Place
from cadsl.files import data_folder, read_bytes
from cadsl.league.cards import card_files, teams_sheet
from cadsl.league.folder import TEAMS, playable_teams
from cadsl.versions.league_file import LEAGUE_FILE
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader

Files = dict[str, bytes]

LEAGUES = "leagues"
# By the name that installs each, and the name that imports it. All are pure Python.
LIBRARIES = {
    "charset-normalizer": "charset_normalizer",
    "jinja2": "jinja2",
    "lark": "lark",
    "markdown-it-py": "markdown_it",
    "markupsafe": "markupsafe",
    "mdurl": "mdurl",
}
_UNUSED = ("cadsl/cli/", "cadsl/server/", "cadsl/store/", "lark/tools/")


def pack(files: Mapping[str, bytes]) -> bytes:
    """Gzipped JSON, which a browser unpacks by itself: each file as text, or as `[base64]`."""

    def written(content: bytes) -> str | list[str]:
        try:
            return content.decode()
        except UnicodeDecodeError:
            return [b64encode(content).decode()]

    packed = {name: written(files[name]) for name in sorted(files)}
    return gzip.compress(json.dumps(packed, ensure_ascii=False).encode(), mtime=0)


def program_files() -> Files:
    """Laid out as in a checkout: the code, the templates of a report, and the sample incidents."""
    files: Files = {}
    for package in ("cadsl", "cadsl_engine", *LIBRARIES.values()):
        spec = find_spec(package)
        assert spec is not None
        files |= _under(Path(str(spec.origin)).parent, package, "**/*.py", "**/*.lark")
    files |= _under(data_folder("site"), "site", "*.html", "assets/*", "reports/*")
    samples = _under(data_folder("replays"), "replays", "**/*.match")
    files |= {name: log for name, log in samples.items() if b"played-by:" not in log}
    return {name: content for name, content in files.items() if not name.startswith(_UNUSED)}


def game_files(library: Library, games: Iterable[str]) -> Files:
    """Rule files, releases and cards. A league's folders keep their order, under `LEAGUES`."""
    files: Files = {}
    for game in games:
        paths = [*library.files(game, Place(game)), *card_files(library, game).values()]
        paths += [Path(release.file) for release in library.releases(game)]
        folders = library.folders[game]
        for path in paths:
            turn, folder = next(each for each in enumerate(folders) if path.is_relative_to(each[1]))
            top = "rules" if folder.parent == data_folder("rules") else f"{LEAGUES}/{turn:03}"
            files[f"{top}/{game}/{path.relative_to(folder).as_posix()}"] = read_bytes(path)
    return files


def league_files(loader: Loader) -> Files:
    """A league's settings and teams. Its own sheets may hold what is not for the public."""
    if (league := loader.library.league) is None:
        return {}
    settings = "".join(
        f"{key} = {json.dumps(getattr(league, key), ensure_ascii=False)}\n"
        for key in ("game", "rules", "overlays", "headers")
    )
    files = {LEAGUE_FILE: settings}
    if teams := playable_teams(league, loader.load(league.game)):
        files[f"{TEAMS}.csv"] = teams_sheet(teams)
    return {f"{LEAGUES}/own/{name}": text.encode() for name, text in files.items()}


def league_folders(files: Files) -> list[str]:
    return sorted({"/".join(n.split("/")[:2]) for n in files if n.startswith(f"{LEAGUES}/")})


def licences() -> bytes:
    """A site hands on these libraries, so it has to hand on their terms."""
    parts = [
        "This board runs on Pyodide (https://pyodide.org), under the Mozilla Public License 2.0."
    ]
    for name in LIBRARIES:
        found = distribution(name)
        terms = [each for each in found.files or () if each.name.upper().startswith("LICEN")]
        parts += [f"=== {name} {found.version} ===", *(each.read_text("utf-8") for each in terms)]
    return "\n\n".join(parts).encode()


def _under(folder: Path, top: str, *patterns: str) -> Files:
    paths = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {f"{top}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}
