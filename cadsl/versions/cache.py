"""Keeps compiled rulebooks in the user's cache folder. Any trouble there only costs a recompile."""

import hashlib
import os
import pickle
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import cadsl_engine
from cadsl.language.rulebook import Rulebook

CACHE_VARIABLE = "CADSL_CACHE"
MAX_ENTRIES = 200


def key(parts: Iterable[bytes]) -> str:
    """Covers the given sources and choices, the compiler, and the Python that runs them."""
    digest = hashlib.sha256(_compiler())
    for part in parts:
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()


def fetch(name: str) -> Rulebook | None:
    with suppress(OSError):
        content = (_folder() / name).read_bytes()
        # Damaged code must never judge a match, so it is checked before it is unpacked.
        if hashlib.sha256(name.encode() + content[32:]).digest() == content[:32]:
            rulebook: Rulebook = pickle.loads(content[32:])
            return rulebook
    return None


def store(name: str, rulebook: Rulebook) -> None:
    content = pickle.dumps(rulebook)
    with suppress(OSError):
        folder = _folder()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial = folder / f"{name}.{os.getpid()}"
        partial.write_bytes(hashlib.sha256(name.encode() + content).digest() + content)
        partial.replace(folder / name)
        entries = sorted(folder.iterdir(), key=lambda entry: entry.stat().st_mtime)
        for stale in entries[:-MAX_ENTRIES]:
            stale.unlink()


def _folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen, "compiled-rules")
    from platformdirs import user_cache_path

    return user_cache_path("cadsl") / "compiled-rules"


@cache
def _compiler() -> bytes:
    digest = hashlib.sha256(sys.version.encode())
    language, engine = Path(__file__).parents[1] / "language", Path(cadsl_engine.__file__).parent
    for folder in (language, engine, engine / "boards"):
        for name in sorted(os.listdir(folder)):
            if name.endswith((".py", ".lark")):
                digest.update((folder / name).read_bytes())
    return digest.digest()
