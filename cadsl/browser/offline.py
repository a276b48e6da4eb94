"""Adds to a site the service worker that keeps it on a visitor's device."""

import json
from collections.abc import Collection, Mapping, Sequence

from cadsl.browser.board_files import FOLDER, digest
from cadsl.browser.packs import Files, pack
from cadsl.publishing.templating import asset


def offline_files(
    site: Mapping[str, bytes], left_out: Collection[str], board: Sequence[str]
) -> Files:
    """Pages are kept from the first visit, but those `left_out` only once they have been opened.

    `board` has the addresses that are kept once the board has been opened.
    """
    pages = {
        name: site[name] for name in site if name not in left_out and not name.startswith(FOLDER)
    }
    name = f"{FOLDER}pages-{digest(pages)}.pack"
    register = {f"{FOLDER}register.js": asset("browser/register.js").encode()}
    settings = {"build": digest(site), "pages": name, "board": board}
    worker = f"const SITE = {json.dumps(settings)};\n\n{asset('browser/offline.js')}"
    return register | {name: pack(pages | register), "offline.js": worker.encode()}
