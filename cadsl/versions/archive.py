"""A release: a game's rule files as they once stood, in a zip file in its `releases` folder."""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cadsl.faults import Place, error
from cadsl.files import MAX_FILE, check_size, read_bytes

if TYPE_CHECKING:
    from zipfile import ZipFile

FOLDER = "releases"
INDEX = "index.json"
MAX_UNPACKED = 4 * MAX_FILE

Sources = dict[str, bytes]


class Release:
    """`shipped` tells cadsl's own releases from a league's. Nothing is unpacked until asked for."""

    def __init__(self, path: Path, *, shipped: bool) -> None:
        self.name, self.file, self.shipped = path.stem.lower(), str(path), shipped
        self.content = read_bytes(path)

    @cached_property
    def _index(self) -> tuple[int, dict[str, str]]:
        with self._opened() as archive:
            index = json.loads(archive.read(INDEX))
            return int(index["number"]), {name: str(pin) for name, pin in index["hashes"].items()}

    @property
    def number(self) -> int:
        """A later release has a higher one."""
        return self._index[0]

    @property
    def hashes(self) -> dict[str, str]:
        """By `Rulebook.label`: each version, and each overlay on the version it was meant for."""
        return self._index[1]

    @cached_property
    def sources(self) -> Sources:
        """In reading order, and named as `portable` names them."""
        with self._opened() as archive:
            return {name: archive.read(name) for name in archive.namelist() if name != INDEX}

    @contextmanager
    def _opened(self) -> Iterator["ZipFile"]:
        import zipfile
        import zlib

        damage = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
        try:
            with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                    raise ValueError
                yield archive
        except (*damage, LookupError, ValueError, TypeError, AttributeError):
            hint = "Restore it from a copy, or move it out of this folder."
            raise error(Place(self.file), "This is not a whole release of rules.", hint) from None


def pack(sources: Sources, hashes: Mapping[str, str], number: int) -> bytes:
    """The same files give the same bytes, whenever and on whatever system they are packed."""
    import zipfile

    index = json.dumps({"number": number, "hashes": hashes}, indent=1).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {INDEX: index, **sources}.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, 9)
    check_size(packed.tell(), FOLDER)
    return packed.getvalue()
