"""What `site/browser/worker.js` runs: the board, asked and answered in JSON."""

import json
import re
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from cadsl.board.api import BoardApi
from cadsl.board.replies import Reply, refusal
from cadsl.browser.store import BrowserStore
from cadsl.faults import InputError
from cadsl.logs.links import fragment_of
from cadsl.versions import cache
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl_engine import builds

_AGAIN = "# Opened again after the rules of this site were changed.\n"


def start(
    folders: Sequence[str], download: Callable[[str], bytes], language: str
) -> Callable[[str], str]:
    """`download` gives the site's compiled rules of some key, or nothing if it cannot."""

    def compiled(key: str) -> bytes | None:
        try:
            return zlib.decompress(download(key))
        except zlib.error:
            return None

    cache.published = compiled
    builds.kept = builds.BytecodeStore()
    builds.WORTH_MAKING = 10**12  # making the faster build would hold up a click for seconds
    library = Library(folders)
    if language == "en":
        return WorkerBoard(Loader(library)).answer
    # Imported late, so that English starts no slower.
    from cadsl.publishing.translated_loader import TranslatedLoader
    from cadsl.publishing.translation import Translation

    def translation(game: str) -> Translation:
        path = Path(translation_file(language, game))
        return Translation.from_json(path.read_bytes()) if path.exists() else Translation()

    return WorkerBoard(TranslatedLoader(library, translation)).answer


def translation_file(language: str, game: str) -> str:
    return f"translations/{language}/{game}.json"


class WorkerBoard:
    def __init__(self, loader: Loader) -> None:
        self._store = BrowserStore(loader)
        self._api = BoardApi(self._store, loader)

    def answer(self, request: str) -> str:
        """A request brings the `records` that are new to this worker, and a reply those to keep."""
        asked = json.loads(request)
        for record in asked["records"]:
            self._store.restore(record)
        reply = self._reply(asked["method"], asked["address"], asked.get("body"))
        return json.dumps(reply._asdict() | {"records": self._store.changed_records()})

    def _reply(self, method: str, address: str, body: object) -> Reply:
        try:
            reply = self._api.ask(method, address, body)
        except ModuleNotFoundError as absent:
            cause = f"A browser cannot do this, since it needs {absent.name}."
            return refusal(501, cause, "Download the log, and use cadsl on a computer.")
        opening = re.fullmatch(r"/matches/(\w+)", address)
        if opening and reply.status == 422:
            match = self._store.find(opening[1])
            try:
                self._store.rules(match)
            except InputError:
                # As a link it can be judged by the rules that are here, once its owner agrees.
                link = fragment_of(self._store.text(match) + _AGAIN)
                return reply._replace(body=reply.body | {"link": link})
        return reply
