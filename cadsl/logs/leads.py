"""What stands before a line that was pasted: a list number, a chat's timestamp, or its sender."""

import re
from functools import cache

HAS_TIME = re.compile(r"\d[:.h]\d\d")
ITEM = re.compile(r"\s*(?:\(?(\d{1,6})(?:[.)]|:?(?=\s))|[-*>\u2022](?=\s))")

_HALF_DAY = r"(?:\s?[ap]\.?\s?m\b\.?)?"
_TIME = rf"\d\d?[:.h]\d\d(?:[:.]\d\d(?:\.\d+)?)?{_HALF_DAY}(?:\s?(?:Z|UTC|GMT|Uhr)\b)?"
_MONTH = (
    r"(?:jan|ene|f[e\xe9][bv]|m[a\xe4][riy]|a[pvb]r|ju[nli]|a[ugo]|sep|o[ck]t|nov|d[e\xe9i][cz])"
)
_NTH = r"\d\d?(?:st|nd|rd|th|\.)?"
_DAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_DATE = (
    rf"(?:{_DAY},? )?(?:\d{{1,4}}[-./] ?\d\d?(?:[-./] ?\d{{1,4}})?\.?"
    rf"|(?:{_NTH} {_MONTH}\w*\.?|{_MONTH}\w*\.? {_NTH})(?:,? \d{{4}})?)"
    rf"|{_DAY}|today|yesterday|aujourd.hui|hier|heute|gestern|hoy|ayer"
)
_WHEN = rf"(?:(?:{_DATE})[,T ]+(?:(?:at|um|\xe0|a las|-) )?{_TIME}|{_TIME}(?:[, ]+(?:{_DATE})\b)?)"
_BRACKETED = rf"[\[(][^\])#]{{0,40}}?{_TIME}[^\])#]{{0,30}}[\])]"
_STAMP = rf"\s*(?:{_BRACKETED}|{_WHEN})(?:\s*[-|:])?(?:\s*<[^<>#]{{1,40}}>)?"
_SENDER_FIRST = rf'[^:#"\[(]{{1,40}}?(?:{_BRACKETED}|(?: -|,) {_WHEN}):(?=\s)'
_HEADING = rf'([^:#"]{{0,60}}?)(?:(?:^|\s)-\s+|,\s+|\s\s+|\s(?=\[))(?:{_BRACKETED}|{_WHEN}):?\s*'
_SENDER = re.compile(r'(?:[^:#"]|(?<=\S)#|"[^":]*"){1,60}:(?=\s)')
_KEY = re.compile(r"\s*[A-Za-z][\w-]*\s*:")
# An id and a word, or a cell: a part of the log, and of no sender's name.
_OF_THE_LOG = re.compile(r"\b[A-Za-z]\d{1,3}\s+[a-z]|\d,-?\d")


def past_lead(text: str) -> int:
    """Skip list numbers and timestamps. With no word after them, they are left to be refused."""
    at, stamped, timed = 0, False, HAS_TIME.search(text)
    for _ in range(3):
        stamp = _compiled(_STAMP).match(text, at) if timed else None
        if found := stamp or ITEM.match(text, at):
            at, stamped = found.end(), stamped or stamp is not None
    if timed and not stamped and (lead := _compiled(_SENDER_FIRST).match(text, at)):
        at, stamped = at if _OF_THE_LOG.search(lead[0]) else lead.end(), True
    elif stamped and (name := sender(text, at)):
        # No line of a log begins as a phone number or a nickname in symbols does.
        odd = not name[0].lstrip()[:1].isalpha()
        at = name.end() if odd or _KEY.match(text, name.end()) else at
    first = text[at:].lstrip()[:1]
    said = first.isalpha() or (first and first in "\"'\u201c\u2018") or (stamped and first == "#")
    return at if said else 0


def sender(text: str, at: int) -> re.Match[str] | None:
    found = _SENDER.match(text, at)
    return None if found and _OF_THE_LOG.search(found[0]) else found


def past_sender(text: str) -> int:
    """Where a message begins, or 0 if the line has no timestamp."""
    stamp = _compiled(_STAMP).match(text) if HAS_TIME.search(text) else None
    return (sender(text, stamp.end()) or stamp).end() if stamp else 0


def heading_sender(text: str) -> str | None:
    """The sender, if this is the line that Discord, Telegram or Slack puts above a message."""
    found = _compiled(_HEADING).fullmatch(text) if HAS_TIME.search(text) else None
    return found[1] if found and not _OF_THE_LOG.search(found[1]) else None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """These take milliseconds to compile, which a log with no time in it need not wait for."""
    return re.compile(pattern, re.IGNORECASE)
