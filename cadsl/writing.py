"""Writes files: whole or not at all, and never over somebody's work."""

import hashlib
import io
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from cadsl.faults import Fault, InputError, Place, error
from cadsl.files import cache_folder

MAX_LISTED = 10

forced = ContextVar("forced", default=False)  # by `--force`


def write_whole(path: Path, content: bytes, *, synced: bool = True) -> None:
    """Every file is written by this. It keeps an old file's permissions, and any link to it."""
    target = Path(os.path.realpath(path))
    spare = target.with_name(f".cadsl-{os.urandom(6).hex()}")
    try:
        with spare.open("xb") as file:
            file.write(content)
            file.flush()
            if synced:
                os.fsync(file.fileno())
        if target.exists():
            target.open("ab").close()  # renaming alone would override a read-only file
            spare.chmod(target.stat().st_mode)
        spare.replace(target)
    except OSError as problem:
        cause = f"Cannot write this file: {problem.strerror}."
        hint = "It is unchanged." if os.path.exists(path) else "Check its folder."
        raise error(Place(str(path)), cause, hint) from None
    finally:
        with suppress(OSError):
            spare.unlink()


def create(path: Path, content: bytes, hint: str = "Choose another name or folder.") -> None:
    """A file for people to edit, with any folder that it needs."""
    if os.path.lexists(path) and not forced.get():
        raise error(Place(str(path)), "Cannot write this file: there is one already.", hint)
    make_folder(path.parent)
    write_whole(path, content)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        cause = f"Cannot write in this folder: {problem.strerror}."
        raise error(Place(str(folder)), cause, "Check its name and its permissions.") from None


def save(path: Path, content: bytes) -> None:
    """Output that a later run may replace."""
    OutputFolder(path.parent).write({path.name: content})


class OutputFolder:
    """Replaces only what cadsl wrote and nobody has edited since, which its `record` tells.

    A folder with no record of its own has one in the cache. There a file that is not on record may
    be from release 0.1 or another machine, and so it is known by its look.
    """

    def __init__(self, folder: Path, record: Path | None = None) -> None:
        self.folder, self._by_look = folder, record is None
        self._record = record or cache_folder("written") / _digest(os.fsencode(folder.resolve()))
        self.known: dict[str, set[str]] = {}
        with suppress(OSError):
            for line in self._record.read_text("utf-8", "replace").splitlines():
                digest, _, name = line.partition(" ")
                self.known.setdefault(name, set()).add(digest)

    def write(self, files: Mapping[str, bytes]) -> None:
        """`files` are keyed by their paths in the folder. If any is in the way, none is written."""
        wanted = {name: _digest(content) for name, content in files.items()}
        changed = [name for name in files if self._found(name) != wanted[name]]
        self._refuse([name for name in changed if not (forced.get() or self.may_replace(name))])
        for folder in sorted({(self.folder / name).parent for name in changed if "/" in name}):
            make_folder(folder)
        # Noted first, so that a run that is cut short does not stand in the next one's way.
        self._note({name: each for name, each in wanted.items() if self._is_new(name, each)})
        for name in changed:
            if forced.get() and (self.folder / name).is_symlink():
                (self.folder / name).unlink()
            write_whole(self.folder / name, files[name], synced=len(files) == 1)

    def may_replace(self, name: str) -> bool:
        found, path = self._found(name), self.folder / name
        if found is None or name in self.known:
            return found is None or found in self.known[name]
        looks_ours = _LOOKS.get(path.suffix.lower()) if self._by_look and path.is_file() else None
        return looks_ours is not None and looks_ours(path.read_bytes())

    def shorten_record(self, names: Iterable[str]) -> None:
        """Keep only these files, each as it now is if that is ours."""
        now = {name: self.known[name] & {self._found(name)} or self.known[name] for name in names}
        listed = "".join(f"{each} {name}\n" for name in sorted(now) for each in sorted(now[name]))
        write_whole(self._record, listed.encode())

    def _is_new(self, name: str, digest: str) -> bool:
        return digest not in self.known.get(name, ())

    def _note(self, digests: Mapping[str, str]) -> None:
        # With no record a file is still known by its look, so failing to keep one stops nothing.
        with suppress(OSError):
            self._record.parent.mkdir(parents=True, exist_ok=True)
            with self._record.open("a", encoding="utf-8", errors="replace", newline="\n") as record:
                record.writelines(f"{digest} {name}\n" for name, digest in digests.items())
        for name, digest in digests.items():
            self.known.setdefault(name, set()).add(digest)

    def _found(self, name: str) -> str | None:
        path = self.folder / name
        if path.is_symlink() and not self._by_look:
            return "a link"
        try:
            return _digest(path.read_bytes())
        except OSError:
            return "unreadable" if os.path.lexists(path) else None

    def _refuse(self, names: list[str]) -> None:
        cause = "This file is in the way: cadsl did not write it, or it was edited since."
        hint = "It is unchanged. Move it, choose another name, or pass --force."
        if names:
            raise InputError(
                Fault(Place(str(self.folder / name)), cause, hint) for name in names[:MAX_LISTED]
            )


def _digest(content: bytes) -> str:
    # Git may change line endings in a folder that is kept in a repository.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _is_our_picture(content: bytes) -> bool:
    from PIL import Image

    with suppress(OSError, ValueError, Image.DecompressionBombError):
        picture = Image.open(io.BytesIO(content))
        old = not picture.info and picture.getpixel((0, 0)) == (0x1C, 0x24, 0x2D)  # 0.1's border
        return old or picture.info.get("Software") == "cadsl"
    return False


_LOOKS: dict[str, Callable[[bytes], bool]] = {
    ".match": lambda content: content.startswith(b"# Played by bots ("),
    ".svg": lambda content: (
        b'"middle" fill-rule="evenodd" stroke-linejoin="round"' in content[:400]
    ),
    ".png": _is_our_picture,
    **dict.fromkeys((".html", ".htm"), lambda content: b"M1 12l5.5-9.5h11L23 12l" in content),
}
