"""Keeps compiled rules in the user's cache folder. Any trouble there only costs a recompile."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path

from cadsl.files import ENCODING_VARIABLE, cache_folder
from cadsl.language.rulebook import Rulebook
from cadsl.versions import portable
from cadsl_engine import builds

MAX_ENTRIES = 400

# In a browser: gives the rules that were compiled under a key when its site was built.
published: Callable[[str], bytes | None] | None = None
_recordings: list[dict[str, bytes]] = []


def key(parts: Iterable[bytes]) -> str:
    """Covers the given sources and choices, and the compiler."""
    digest = hashlib.sha256(_compiler())
    for part in parts:
        digest.update(len(part).to_bytes(8))
        digest.update(part)
        if not part.isascii():  # its letters may turn on the encoding that was given
            digest.update(os.environ.get(ENCODING_VARIABLE, "").encode())
    return digest.hexdigest()


def fetch(name: str, files: Sequence[str]) -> Rulebook | None:
    """`files` are the rule files that `name` covers, wherever they lie now."""
    with suppress(OSError):
        return _recorded(name, files, _loaded(_folder() / name, tuple(files)))
    return None


def store(name: str, files: Sequence[str], rulebook: Rulebook) -> None:
    _write(_folder() / name, portable.dumps(rulebook, files))
    _recorded(name, files, rulebook)


@contextmanager
def recording() -> Iterator[dict[str, bytes]]:
    """Gathers by key all rules that are fetched or stored meanwhile, for a site to publish."""
    _recordings.append({})
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


def _recorded(name: str, files: Sequence[str], rulebook: Rulebook) -> Rulebook:
    if _recordings and name not in _recordings[-1]:
        _recordings[-1][name] = portable.dumps(rulebook, files)
    return rulebook


class _Bytecode(builds.BytecodeStore):
    def fetch(self, about: Iterable[str]) -> bytes | None:
        with suppress(OSError):
            return _read(_folder() / key(map(str.encode, about)))
        return None

    def store(self, about: Iterable[str], bytecode: bytes) -> None:
        _write(_folder() / key(map(str.encode, about)), bytecode)


builds.kept = _Bytecode()


@lru_cache(maxsize=16)
def _loaded(entry: Path, files: tuple[str, ...]) -> Rulebook:
    return portable.loads((published and published(entry.name)) or _read(entry), files)


def _read(entry: Path) -> bytes:
    """Damaged code must never judge a match, so it is checked before it is unpacked."""
    with entry.open("rb", buffering=0) as file:
        seal, content = file.read(32), file.read()
    if seal != _seal(entry, content):
        raise OSError(f"{entry} is damaged")
    with suppress(OSError):
        entry.touch()  # the least recently used go first
    return content


def _write(entry: Path, content: bytes) -> None:
    with suppress(OSError):
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial = entry.with_suffix(f".{os.getpid()}")
        partial.write_bytes(_seal(entry, content) + content)
        partial.replace(entry)
        entries = sorted(entry.parent.iterdir(), key=lambda each: each.stat().st_mtime)
        for stale in entries[:-MAX_ENTRIES]:
            stale.unlink()


def _seal(entry: Path, content: bytes) -> bytes:
    digest = hashlib.sha256(entry.name.encode())
    digest.update(content)
    return digest.digest()


def _folder() -> Path:
    return cache_folder("compiled-rules")


@cache
def _compiler() -> bytes:
    digest = hashlib.sha256(Path(portable.__file__).read_bytes())
    language, engine = Path(__file__).parents[1] / "language", Path(builds.__file__).parent
    for folder in (language, engine, engine / "boards"):
        for name in sorted(os.listdir(folder)):
            if name.endswith((".py", ".lark")):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    digest.update(file.read())
    return digest.digest()
