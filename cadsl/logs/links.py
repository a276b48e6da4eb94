"""A log in the fragment of an address, which a browser sends to nobody.

People keep links, so every format that was ever written has to stay readable. Format 1 is
`#/link/1.DATA.CHECK`: the log in UTF-8, deflated and in URL-safe base64, and its CRC-32 in hex.
"""

import re
import zlib
from urllib.parse import unquote

from cadsl.faults import InputError, Place, error

PAGE = "board.html"
NAME = "link"  # stands for the file in verdicts and faults
MAX_LOG = 2**19  # bytes; a full match is about 50 kB
CHAT_LENGTH = 1_500  # characters that any chat takes in one message

_ROUTE = "#/link/"
_FORMAT = "1"
_RAW_DEFLATE = -zlib.MAX_WBITS
_MARK = re.compile(r"(?:#|%23)(?:/|%2F)link(?:/|%2F)|^\W?https?:/", re.IGNORECASE)
# What mail and chat put into a long word: line breaks, quoting marks, escapes and soft breaks.
_NOISE = r"[\s>\\\u00ad\u200b-\u200f\u2060]"


def link_to(text: str) -> str:
    """From the top of a site: the board, with this log on it."""
    return PAGE + fragment_of(text)


def fragment_of(text: str) -> str:
    from base64 import urlsafe_b64encode  # a verdict on a file asks only `is_link`

    content = text.encode(errors="replace")
    if len(content) > MAX_LOG:
        raise _outsize()
    data = urlsafe_b64encode(zlib.compress(content, 9, _RAW_DEFLATE)).decode().rstrip("=")
    return f"{_ROUTE}{_FORMAT}.{data}.{zlib.crc32(content):08x}"


def is_link(name: str) -> bool:
    return _MARK.search(name) is not None


def log_in(link: str) -> str:
    """Whatever stands before the fragment or after its end is ignored, and nothing is fetched."""
    if len(link) > 2 * MAX_LOG:
        raise _outsize()
    _, route, code = re.sub(_NOISE, "", unquote(link)).partition(_ROUTE)
    if not route:
        hint = f"Copy the whole link, with all that follows '{_ROUTE}'. No address is ever fetched."
        raise error(Place(NAME), "This address holds no log.", hint)
    version, _, rest = code.partition(".")
    if rest and version != _FORMAT and re.fullmatch("[0-9]{1,3}", version):
        hint = "Open it with a later one, or ask for the .match file."
        raise error(Place(NAME), "This link was made by a later version of cadsl.", hint)
    whole = re.match(r"([A-Za-z0-9_-]+)\.([0-9a-f]{8})", rest)
    if not whole and re.fullmatch(r"[A-Za-z0-9_-]*(\.[0-9a-f]{0,7})?\W*", rest):
        raise _unusable("This link is cut off: its end is missing.")
    text = _inflated(whole[1], int(whole[2], 16)) if whole and version == _FORMAT else None
    if text is None:
        raise _unusable("This link is damaged: a part of it was changed or lost on the way.")
    return text


def _inflated(data: str, check: int) -> str | None:
    from base64 import urlsafe_b64decode

    inflater = zlib.decompressobj(_RAW_DEFLATE)
    try:
        content = inflater.decompress(urlsafe_b64decode(data + "=="), MAX_LOG + 1)
        if len(content) > MAX_LOG:
            raise _outsize()
        sound = inflater.eof and not inflater.unused_data and zlib.crc32(content) == check
        return content.decode() if sound else None
    except (ValueError, zlib.error):
        return None


def _unusable(cause: str) -> InputError:
    return error(Place(NAME), cause, "Copy all of it again, or ask for the .match file.")


def _outsize() -> InputError:
    cause = f"This log is too long for a link, which holds at most {MAX_LOG // 1024} kB."
    return error(Place(NAME), cause, "Send the .match file instead.")
