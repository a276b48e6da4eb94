"""An explanation as one chat message in Markdown."""

import re

from cadsl.cli.explanation_view import HEADLINES, rules_label, sections
from cadsl.cli.output import safe
from cadsl.judging.explanation import Explanation

MAX_MESSAGE = 2_000  # with its line ending, and counted as the strictest chats do, in UTF-16

# When a message is too long, parts are left out from the end of this list.
_WORTH = ("story", "notes", "readings", "rule", "rolls", "declined", "board", "pending", "rules")
_MARKUP = re.compile(r"[\\`*_~|<>\[\]#&$^]")
# Whatever a chat would make a mention, a link or an emoji of, even behind a backslash.
_LIVE = re.compile(
    r"(?<=@)|(?<=:)(?=[^\s\d]|\w+:)|(?<=\w\.)(?=(?:com|org|net|gg|io)\b)|(?<=www)(?=\.)"
)
_CUT = "_Shortened to fit; `cadsl explain` has the rest._"


def to_markdown(found: Explanation) -> str:
    head = [f"**{HEADLINES[found.verdict][0]}** at line {found.line}: {_text(found.text, 150)}"]
    head += [_text(found.reason, 450)] if found.reason else []
    foot = f"_{_text(rules_label(found), 120)}, logic {found.hash[:8]}_"
    parts = {"story": _story(found), "rule": _rule(found)}
    for key, title, items in sections(found):
        listing = "".join(f"\n- {_text(item, 300)}" for item in items)
        parts[key] = f"**{title}**{listing}" if items else ""
    board = "\n".join(found.board)
    parts["board"] = "```\n" + re.sub("[`@]", "?", safe(board)) + "\n```"

    def message(kept: list[str], cut: bool) -> str:
        body = [text for key, text in parts.items() if key in kept]
        return "\n\n".join(filter(None, ["\n".join(head), *body, _CUT * cut, foot]))

    if _length(whole := message(list(parts), False)) < MAX_MESSAGE:
        return whole
    kept: list[str] = []
    for key in _WORTH:
        if _length(message([*kept, key], True)) < MAX_MESSAGE:
            kept.append(key)
    return message(kept, True)


def _length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _text(text: str, most: int) -> str:
    """Text that stays text: on one line, inert, and at most this long."""

    def inert(plain: str) -> str:
        escaped = _MARKUP.sub(r"\\\g<0>", _LIVE.sub("\u200b", plain))
        return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)])", r"\1\\\2", escaped)

    text = safe(" ".join(text.split()))
    shown = inert(text)
    while _length(shown) > most:
        text = text[: min(most, len(text) - 10)]
        shown = inert(text) + "…"
    return shown


def _story(found: Explanation) -> str:
    """The passages nearest to the line, as many as take up half of a message."""
    told = {
        passage.line: f"- Line {passage.line}: {_text(' '.join(passage.sentences), 300)}"
        for passage in found.story
        if passage.sentences
    }
    while _length("\n".join(told.values())) > MAX_MESSAGE // 2:
        del told[max(told, key=lambda line: abs(line - found.line))]
    return "\n".join(told.values())


def _rule(found: Explanation) -> str:
    return "".join(
        f"**{_text(rule.title, 80)}** (rule {_text(rule.id, 60)})\n> {_text(rule.text, 480)}"
        for rule in found.rules[:1]
    )
