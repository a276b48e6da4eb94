"""Reading users' text files, however their editor saved them, and finding our own data."""

import codecs
import os
import re
from pathlib import Path

from cadsl.faults import Place, error

MAX_FILE = 4 * 2**20  # a full match is about 50 kB

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def data_folder(name: str) -> Path:
    """`rules`, `replays` or `site`: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "_data" / name
    return installed if installed.is_dir() else package.parent / name


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE + 1)
    except OSError as problem:
        cause = f"Cannot read this file: {problem.strerror}."
        raise error(Place(str(path)), cause, "Check its name and its permissions.") from None
    check_size(len(content), str(path))
    return content


def check_size(size: int, file: str) -> None:
    if size > MAX_FILE:
        raise error(Place(file), f"This file is over {MAX_FILE // 2**20} MB.", "Split it.")


def rewrite(path: Path, content: bytes) -> None:
    """Replace a file whole or not at all, keeping its permissions and any link to it."""
    import shutil
    import tempfile

    target, spare = path.resolve(), None
    try:
        target.open("ab").close()  # renaming alone would override a read-only file
        with tempfile.NamedTemporaryFile(dir=target.parent, prefix=".cadsl-", delete=False) as file:
            spare = Path(file.name)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        shutil.copymode(target, spare)
        spare.replace(target)
    except OSError as problem:
        cause = f"Cannot write this file: {problem.strerror}."
        raise error(Place(str(path)), cause, "It is unchanged.") from None
    finally:
        if spare is not None:
            spare.unlink(missing_ok=True)


def create(path: Path, content: bytes, hint: str = "Choose another name or folder.") -> None:
    """Write a new file, and any folder that it needs. No file is ever replaced."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except OSError as problem:
        cause = f"Cannot write this file: {problem.strerror}."
        raise error(Place(str(path)), cause, hint) from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def decode(content: bytes, file: str) -> str:
    """UTF-8, what a byte-order mark names, or else Windows-1252, as older Notepads save."""
    check_size(len(content), file)
    marked = [encoding for mark, encoding in _MARKS if content.startswith(mark)][:1]
    for encoding in marked or ["utf-8", "cp1252"]:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise error(Place(file, 1), "This is not a text file.", "Save it as plain text, in UTF-8.")


def split_lines(text: str, most: int = 0) -> list[str]:
    """Split as editors number lines; `str.splitlines` also breaks at form feeds and the like."""
    return re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"), maxsplit=most)
