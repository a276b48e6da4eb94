"""Reading users' text files, however their editor saved them, and finding our own data."""

import os
import re
from pathlib import Path

from cadsl.faults import Place, error

MAX_FILE = 4 * 2**20  # a full match is about 50 kB

CACHE_VARIABLE = "CADSL_CACHE"
ENCODING_VARIABLE = "CADSL_ENCODING"  # where `--encoding` is kept, so that workers have it too
# Line breaks that only some editors show as such.
SOFT_BREAKS = "[\v\f\x85\u2028\u2029]"

_USUAL_SIZE = 2**16
_UNICODE = ("utf_8", "utf_16", "utf_32")
_ASSUMED = "cp1252"  # as older Notepads and spreadsheets save
_BREAK = rf"\r\n|\r|\n|{SOFT_BREAKS}(?<![\r\n].)(?![\r\n])"


class AssumedText(str):
    """The text of a file that was not Unicode, and whose encoding nobody gave."""

    encoding = _ASSUMED


def data_folder(name: str) -> Path:
    """`rules`, `replays` or `site`: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "_data" / name
    return installed if installed.is_dir() else package.parent / name


def cache_folder(name: str) -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen, name)
    from platformdirs import user_cache_path

    return user_cache_path("cadsl") / name


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(_USUAL_SIZE)  # making room for the most would take far longer
            if len(content) == _USUAL_SIZE:
                content += file.read(MAX_FILE + 1 - _USUAL_SIZE)
    except OSError as problem:
        cause = f"Cannot read this file: {problem.strerror}."
        raise error(Place(str(path)), cause, "Check its name and its permissions.") from None
    check_size(len(content), str(path))
    return content


def check_size(size: int, file: str) -> None:
    if size > MAX_FILE:
        raise error(Place(file), f"This file is over {MAX_FILE // 2**20} MB.", "Split it.")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def decode(content: bytes, file: str) -> str:
    """UTF-8, what a byte-order mark names, or else the encoding given or assumed."""
    from charset_normalizer import from_bytes

    check_size(len(content), file)
    given = os.environ.get(ENCODING_VARIABLE)
    # Left to choose freely, or to rule out text that looks odd, it misreads short files. So its
    # rating of the text goes unused, and one small sample will do.
    found = from_bytes(
        content,
        steps=1,
        chunk_size=32,
        cp_isolation=[*_UNICODE, given or _ASSUMED],
        threshold=float("inf"),
        preemptive_behaviour=False,
    )
    best = min(found, key=lambda each: each.encoding not in _UNICODE, default=None)
    if best is None or "\0" in (text := str(best)):
        cause = f"This is not a text file in Unicode or {given or 'Windows-1252'}."
        hint = "Save it as plain text, in UTF-8, or name its encoding with --encoding."
        raise error(Place(file, 1), cause, hint)
    return text if given or best.encoding in _UNICODE else AssumedText(text)


def encoding_notes(text: str, file: str) -> list[str]:
    note = (
        f"{file} is not in Unicode, so it was read as Windows-1252. If a name looks wrong, save"
        " the file as UTF-8, or name its encoding, as in --encoding cp1250."
    )
    return [note] * isinstance(text, AssumedText)


def split_lines(text: str, most: int = 0) -> list[str]:
    """Split as editors number lines: a soft break beside a hard one adds no line."""
    text = text.removeprefix("\ufeff")
    if not any(map(text.__contains__, "\r" + SOFT_BREAKS[1:-1])):
        return text.split("\n", most or -1)  # much quicker than the pattern
    return re.split(_BREAK, text, maxsplit=most)
