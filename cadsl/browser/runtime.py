"""Where a site's board gets Pyodide from: its official distribution, or a copy in the site."""

import json
from pathlib import Path
from typing import NamedTuple

from cadsl.faults import Place, error
from cadsl.files import data_folder

PARTS = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)


class Runtime(NamedTuple):
    """`address` is its folder's, whole or from the top of the site. `files` go into the site."""

    address: str
    files: dict[str, bytes]


def pinned_version() -> str:
    package = json.loads((data_folder("site") / "package.json").read_bytes())
    return str(package["dependencies"]["pyodide"])


def official_runtime() -> Runtime:
    return Runtime(f"https://cdn.jsdelivr.net/pyodide/v{pinned_version()}/full/", {})


def copied_runtime(folder: Path) -> Runtime:
    """`folder` is the npm package. Verdicts are tested under one version, so no other will do."""
    version = pinned_version()
    hint = f"Run 'npm install pyodide@{version}', and give its folder node_modules/pyodide."
    try:
        found = json.loads((folder / "package.json").read_bytes())["version"]
        parts = {name: (folder / name).read_bytes() for name in PARTS if found == version}
    except (OSError, ValueError, LookupError, TypeError):
        raise error(Place(str(folder)), "This folder is not a whole Pyodide.", hint) from None
    if found != version:
        cause = f"This is Pyodide {found}, but the board needs {version}."
        raise error(Place(str(folder)), cause, hint)
    address = f"board/pyodide-{version}/"
    return Runtime(address, {address + name: content for name, content in parts.items()})
