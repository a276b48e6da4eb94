"""Writes a site into a folder. It replaces and deletes only what it wrote itself."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from cadsl.faults import Fault, InputError, Place, error

MANIFEST = ".cadsl-site"  # each file that was written, with its hash
MAX_LISTED = 10


def write_site(folder: Path, files: Mapping[str, bytes], pruned: tuple[str, ...] = ()) -> list[str]:
    """`files` are keyed by their paths in the site. If any is in the way, none is written.

    Gives the files of earlier builds that are still there, though this one has no such file. In the
    folders that are `pruned`, to which nobody links, those are deleted.
    """
    try:
        known = _read_manifest(folder / MANIFEST)
        wanted = {name: _digest(content) for name, content in files.items()}
        found = {name: _found(folder / name) for name in files}
        _refuse([folder / n for n in files if found[n] not in (None, wanted[n], known.get(n))])
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for parent in sorted({(folder / name).parent for name in files}):
                parent.mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                if found[name] != wanted[name]:
                    (folder / name).write_bytes(content)
                known[name] = wanted[name]
            _prune(folder, known, [n for n in known if n.startswith(pruned) and n not in files])
        finally:
            listed = "".join(f"{known[name]} {name}\n" for name in sorted(known))
            (folder / MANIFEST).write_bytes(listed.encode())
        return [name for name in sorted(known) if name not in files and (folder / name).exists()]
    except OSError as problem:
        place = Place(str(problem.filename or folder))
        cause = f"Cannot write the site here: {problem.strerror}."
        raise error(place, cause, "Check --out, and that folder's permissions.") from None


def _prune(folder: Path, known: dict[str, str], names: list[str]) -> None:
    for name in names:
        path = folder / name
        if ".." not in path.parts[len(folder.parts) :] and _found(path) == known[name]:
            path.unlink()
            del known[name]
            if not any(path.parent.iterdir()):
                path.parent.rmdir()


def _digest(content: bytes) -> str:
    # Git may change line endings in a site that is kept in a repository.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _found(path: Path) -> str | None:
    if path.is_symlink():
        return "a link"
    try:
        return _digest(path.read_bytes())
    except FileNotFoundError:
        return None


def _read_manifest(path: Path) -> dict[str, str]:
    lines = path.read_text("utf-8", "replace").splitlines() if path.is_file() else []
    return {name: digest for digest, _, name in (line.partition(" ") for line in lines)}


def _refuse(foreign: list[Path]) -> None:
    cause = "The site needs this name, but cadsl did not write the file, or it was edited since."
    hint = "Nothing was written. Move it away, or choose another --out."
    if foreign:
        raise InputError(Fault(Place(str(path)), cause, hint) for path in foreign[:MAX_LISTED])
