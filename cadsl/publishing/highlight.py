"""Colours a rule's logic, for the page on which it unfolds."""

import re
from functools import lru_cache

from markupsafe import Markup, escape

from cadsl.files import read_text
from cadsl.language.parser import GRAMMAR

_TOKEN = re.compile(
    r'(?P<remark>#.*)|(?P<quoted>"[^"\n]*")|(?P<word>[A-Za-z][\w-]*)|(?P<figure>\d+)|[^#"\w]+|.'
)
_KEYWORDS = frozenset(re.findall(r'"([a-z]+)"', read_text(GRAMMAR)))


@lru_cache(1024)
def highlight(logic: str) -> Markup:
    parts = []
    for token in _TOKEN.finditer(logic):
        kind, text = token.lastgroup, escape(token[0])
        if kind == "word":
            parts.append(f"<b>{text}</b>" if token[0] in _KEYWORDS else text)
        else:
            parts.append(f'<span class="{kind}">{text}</span>' if kind else text)
    return Markup("".join(parts))
