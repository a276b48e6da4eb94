"""The board's part of a site. But for its page, a file's name changes whenever its content does."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import urlencode

from cadsl.board.api import BoardApi
from cadsl.board.replies import Json
from cadsl.browser import packs
from cadsl.browser.compiled import compile_for_board
from cadsl.browser.packs import Files
from cadsl.browser.runtime import PARTS, Runtime
from cadsl.browser.worker import translation_file
from cadsl.files import data_folder
from cadsl.judging.source import Source
from cadsl.logs.links import PAGE
from cadsl.publishing.editions import ChosenRules
from cadsl.publishing.translated_loader import TranslatedLoader, page_words
from cadsl.publishing.translation import ENGLISH, Translation
from cadsl.records.memory import MemoryStore
from cadsl.versions.loader import Loader

FOLDER = "board/"
_OWN_PLACE = ("index.html", "offline.js", "register.js")
# The worker, which may load Pyodide from elsewhere, is not bound by this.
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'"


class BoardFiles(NamedTuple):
    """`needed` has the address of all that the board needs to work offline, but for its page."""

    files: Files
    needed: list[str]


def board_files(
    loader: Loader,
    current: Sequence[ChosenRules],
    editions: Sequence[ChosenRules],
    runtime: Runtime,
    logs: Iterable[Source] = (),
    translations: Mapping[str, Mapping[str, Translation]] = {},
) -> BoardFiles:
    """`current` has the version in force of each game. The `logs` are those that link to it.

    `translations` is by language and then by game.
    """
    in_force = {each.game: each.version for each in current}
    laid_on = [each._replace(version=in_force[each.game]) for each in editions]
    editions = [*dict.fromkeys([*current, *editions, *laid_on])]
    compiled = compile_for_board(loader.library, current, editions, logs)
    rules = {_rules_file(key): zlib.compress(text) for key, text in compiled.by_key.items()}
    sources = packs.program_files() | packs.game_files(loader.library, in_force)
    if loader.library.default_game() in in_force:
        sources |= packs.league_files(loader)
    bodies = _worked_out(loader, current, editions)
    pinned = {bodies[a]["pinned"]: a for a in map(_address, editions) if a in bodies}
    for language, games in translations.items():
        sources |= {translation_file(language, g): t.to_json() for g, t in games.items()}
        translated = TranslatedLoader(loader.library, defaultdict(Translation, games).__getitem__)
        # Other rules are left to the worker.
        worded = _worked_out(translated, current, editions, only_current=True)
        bodies |= {language + address: body for address, body in worded.items()}
    answers = {address: json.dumps(body).encode() for address, body in bodies.items()}
    names = {address: f"{digest({'': answer})}.json" for address, answer in answers.items()}
    settings = {
        "runtime": runtime.address,
        "folders": packs.league_folders(sources),
        "compiled": {key: _rules_file(key) for key in compiled.by_key},
        "current": compiled.current,
        "answers": names,
        "pinned": pinned,
    }
    own = _page_files() | {"python.pack": packs.pack(sources), "licences.txt": packs.licences()}
    own["site.js"] = f"export default {json.dumps(settings)};\n".encode()
    own["languages.js"] = page_words(
        {tag: each.values() for tag, each in translations.items()}, ENGLISH
    )
    first = ("/games", *map(_address, current))
    needed = [*own, *(names[tag + address] for tag in ("", *translations) for address in first)]
    own |= {names[address]: answer for address, answer in answers.items()}
    folder = f"{FOLDER}{digest(own)}/"
    files = {folder + name: content for name, content in own.items()} | rules | runtime.files
    return BoardFiles(
        files | {PAGE: _page(folder)},
        [folder + name for name in needed]
        + [*map(_rules_file, compiled.current), *(runtime.address + part for part in PARTS)],
    )


def digest(files: Mapping[str, bytes]) -> str:
    each = (f"{name} {sha256(files[name]).hexdigest()}" for name in sorted(files))
    return sha256("\n".join(each).encode()).hexdigest()[:16]


def _rules_file(key: str) -> str:
    return f"{FOLDER}rules/{key[:32]}.pack"


def _address(chosen: ChosenRules) -> str:
    """As the page writes it."""
    query = [("rules", chosen.version), *(("with", name) for name in chosen.overlays)]
    return f"/games/{chosen.game}?{urlencode(query)}"


def _worked_out(
    loader: Loader,
    current: Sequence[ChosenRules],
    editions: Sequence[ChosenRules],
    *,
    only_current: bool = False,
) -> dict[str, Json]:
    """The replies that the page need not wait for its worker to give, by their address."""
    api = BoardApi(MemoryStore(), loader)
    replies = {a: api.ask("GET", a) for a in map(_address, current if only_current else editions)}
    bodies = {address: reply.body for address, reply in replies.items() if reply.status == 200}
    bodies |= {f"/games/{each.game}": bodies[_address(each)] for each in current}
    bodies["/games"] = _games(api, current, editions)
    return bodies


def _games(api: BoardApi, current: Sequence[ChosenRules], editions: Sequence[ChosenRules]) -> Json:
    """The site's own, each with only the editions that it publishes."""
    listed = {game["game"]: game for game in api.ask("GET", "/games").body["games"]}
    games = []
    for name, version, overlays in current:
        shown = {
            n for each in editions if each.game == name for n in (each.version, *each.overlays)
        }
        game = api.ask("GET", _address(ChosenRules(name, version, overlays))).body
        game = {key: game[key] for key in listed[name]}
        for kind in ("versions", "overlays"):
            game[kind] = [each for each in game[kind] if each["name"] in shown]
        games.append(game)
    return {"games": games}


def _page_files() -> Files:
    """Those of `cadsl serve`, but that the browser's transport takes the place of the server's."""
    site = data_folder("site")
    paths = [site / "assets" / "base.css", *site.glob("board/*.*"), *site.glob("browser/*.*")]
    return {path.name: path.read_bytes() for path in paths if path.name not in _OWN_PLACE}


def _page(folder: str) -> bytes:
    page = (data_folder("site") / "board" / "index.html").read_text("utf-8")
    policy = f'<meta http-equiv="content-security-policy" content="{_POLICY}">\n'
    styles = '<link rel="stylesheet" href="board/keeping_notices.css">\n'
    page = page.replace("<title>", policy + "<title>", 1).replace("</head>", styles + "</head>")
    return page.replace(f'="{FOLDER}', f'="{folder}').encode()
