"""An answer as one chat message in Markdown: the headline, the reason and the rule."""

import re

from cadsl.judging.verdict import Answer

MAX_MESSAGE = 2_000  # with its line ending, and counted as the strictest chats do, in UTF-16

_MARKUP = r"[\\`*_~|<>\[\]#&$^]"
# Whatever a chat would make a mention, a link or an emoji of, even behind a backslash.
_LIVE = r"(?<=@)|(?<=:)(?=[^\s\d]|\w+:)|(?<=\w\.)(?=(?:com|org|net|gg|io)\b)|(?<=www)(?=\.)"
_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def to_markdown(answer: Answer) -> str:
    """If it is too long, the last lines above the rule are left out."""
    head = f"**{inert(answer.headline, 600)}**"
    said = [answer.at_line] if answer.at_line and answer.tone != "good" else []
    lines = [inert(each, 400) for each in (*said, *answer.reasons)]
    lines += [f"- {inert(each, 200)}" for each in answer.numbers]
    lines += [inert(each, 400) for each in (*answer.otherwise, *answer.caveats)]
    if answer.next and answer.verdict == "undecided":
        lines.append(inert(answer.next, 200))
    foot = f"_{inert(' · '.join(filter(None, [answer.under_rule, answer.rules])), 250)}_"

    def message() -> str:
        # A line straight after a list would be drawn as part of its last item.
        return re.sub(r"(?m)^(- .*\n)(?!- )", r"\1\n", "\n".join([head, *lines, foot]))

    while _length(message()) >= MAX_MESSAGE:
        lines.pop()
    return message()


def printable(text: str) -> str:
    """Users' text stays text: nothing in a name or a rule may steer a terminal."""
    return text if text.isprintable() else re.sub(_CONTROL, "\ufffd", text)


def inert(text: str, most: int) -> str:
    """Text that stays text in a chat: on one line, and at most this long."""

    def escaped(plain: str) -> str:
        quiet = re.sub(_MARKUP, r"\\\g<0>", re.sub(_LIVE, "\u200b", plain))
        return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)])", r"\1\\\2", quiet)

    text = printable(" ".join(text.split()))
    shown = escaped(text)
    while _length(shown) > most:
        text = text[: min(most, len(text) - 10)]
        shown = escaped(text) + "…"
    return shown


def _length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
