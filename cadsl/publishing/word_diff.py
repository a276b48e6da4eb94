"""Two texts as one, with what was taken out and what was put in."""

import re
from difflib import SequenceMatcher

from markupsafe import Markup

_TOKEN = re.compile(r"\s*(?:\w+(?:[-'\u2019]\w+)*|\S)")
_SHORT = 2  # so few shared words between two changes only get in the reader's way


def word_diff(before: str, after: str) -> Markup:
    """Plain text goes in, and its spacing is kept, so this serves for prose and for code."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    matcher = SequenceMatcher(None, [*map(str.strip, old)], [*map(str.strip, new)], autojunk=False)
    parts, gone_from, come_from = [], 0, 0
    for gone_to, come_to, size in matcher.get_matching_blocks():
        at_an_end = gone_to == come_to == 0 or (gone_to + size, come_to + size) == (
            len(old),
            len(new),
        )
        if size > _SHORT or at_an_end:
            parts.append(_marked("del", old[gone_from:gone_to]))
            parts.append(_marked("ins", new[come_from:come_to]))
            parts.append(Markup.escape("".join(new[come_to : come_to + size])))
            gone_from, come_from = gone_to + size, come_to + size
    return Markup("").join(parts)


def _marked(tag: str, tokens: list[str]) -> Markup:
    text = "".join(tokens)
    words = text.lstrip()
    space = text.removesuffix(words)
    return Markup("{0}<{1}>{2}</{1}>").format(space, tag, words) if words else Markup()
