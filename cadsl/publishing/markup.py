"""The only ways in which users' text becomes HTML without being escaped whole."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from cadsl.publishing.urls import slug

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")

# Gives the address of a link's target, or None to leave the link's words as plain text.
Resolve = Callable[[str], str | None]

_ELSEWHERE = re.compile(r"(https?://|mailto:)", re.IGNORECASE)
_IN_SCRIPT = {ord(each): f"\\u{ord(each):04x}" for each in "<>&\u2028\u2029"}


def script_json(value: Any) -> Markup:
    """JSON that is safe between `<script>` tags. It is not safe in an attribute."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return Markup(text.translate(_IN_SCRIPT))


def markdown(
    text: str, resolve: Resolve | None = None, top: int = 1, *, anchored: bool = False
) -> Markup:
    """Raw HTML stays text, and a picture on the web is only a link, so nothing loads from there.

    A link leads to the web, to mail, or wherever `resolve` says. `top` is the level of `#`.
    Headings get ids if `anchored`, which suits only a text that has its page to itself.
    """
    html, targets = _rendered(text, top, anchored)
    parts = [html[0]]
    for target, words, after in zip(targets, html[1::2], html[2::2], strict=True):
        address = target if _ELSEWHERE.match(target) else resolve and resolve(target)
        link = Markup('<a href="{}">{}</a>').format(address, Markup(words)) if address else words
        if address and address.lower().endswith(PICTURES) and parts[-1].endswith("!"):
            parts[-1] = parts[-1][:-1]
            if not _ELSEWHERE.match(target):
                link = Markup('<img src="{}" alt="{}">').format(address, Markup(words).striptags())
        parts += [link, after]
    return Markup("".join(parts))


def link_targets(text: str) -> tuple[str, ...]:
    return tuple(each for each in _rendered(text, 1, False)[1] if not _ELSEWHERE.match(each))


def anchors(text: str) -> list[str]:
    return re.findall(r'<h\d id="([^"]+)"', markdown(text, anchored=True))


@lru_cache(4096)
def plain_text(text: str) -> str:
    """What a reader sees of some Markdown, on one line."""
    return markdown(text).striptags()


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # in a browser, a first verdict would wait for it

    options = {"html": False, "typographer": True, "xhtmlOut": False}
    return MarkdownIt("commonmark", options).enable(["table", "smartquotes"]).disable("image")


@lru_cache(4096)
def _rendered(text: str, top: int, anchored: bool) -> tuple[list[str], tuple[str, ...]]:
    """The HTML, cut at both ends of each link, and the links' targets.

    Seasons share most of their prose, and differ only in where its links lead.
    """
    parser, targets = _parser(), []
    tokens = parser.parse(text)  # this replaces any NUL in the text, so ours are the only ones
    depth, taken = 0, {"main", "contents"}
    for opening, inside in pairwise(tokens if anchored else ()):
        if opening.type == "heading_open":
            opening.attrs["id"] = slug(plain_text(inside.content), taken)
    for token in _walk(tokens):
        if token.type in ("link_open", "link_close"):
            outermost = depth == (token.nesting < 0)
            depth += token.nesting
            if outermost and token.nesting > 0:
                targets.append(str(token.attrs["href"]))
            token.type, token.content = "text", "\0" * outermost
        elif token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + top - 1, 6)}"
    html = parser.renderer.render(tokens, parser.options, {})
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    html = html.replace("</table>", "</table></div>").replace("<pre>", '<pre tabindex="0">')
    return html.split("\0"), tuple(targets)


def _walk(tokens: list["Token"]) -> Iterator["Token"]:
    for token in tokens:
        yield token
        yield from token.children or ()
