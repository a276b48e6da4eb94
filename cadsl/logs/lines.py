"""Splits a log into lines and tokens. This is by hand, as Lark would be six times slower."""

import re
from dataclasses import dataclass, replace

from cadsl.faults import Place, error
from cadsl.files import check_size, split_lines
from cadsl.logs import leads

MAX_LINE = 2_000
MAX_LINES = 100_000  # a full match has about 3,000

# A text in quotes: straight, as a phone or a word processor curls them, or single.
QUOTED = (
    r'"[^"]*"|["\u201c\u201d\u201e\u00ab][^"\u201c\u201d\u201e\u00ab\u00bb]*["\u201c\u201d\u00bb]'
    r"""|(?<!\S)['\u2018](?:[^"#'\u2018\u2019]|(?<=\w)['\u2019](?=\w))*+['\u2019](?![^\s,.#])"""
)
# A chat's mark on a message that was edited counts as one.
COMMENT = r"#.*|(?:\(edited\)|<This message was edited>)\s*$"
# Marks that take no room or fence code, and dashes for a hyphen. Columns survive the swap.
PLAIN = str.maketrans(
    dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff\ufe0f\u202a\u202c\x1a`", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
)

_TOKEN = re.compile(rf'({QUOTED})|({COMMENT})|["\u201c].*|[^\s"#\u201c]+')
_PLAIN_LINE = re.compile(r"[A-Za-z][A-Za-z0-9 ,.*-]*")
_HEADER = re.compile(r"\s*([A-Za-z][\w-]*)\s*:")
_RULE_OFF = re.compile(r"\s*(?:[-=_~]{3,}|```\w*)\s*")


@dataclass(slots=True)  # slots are read far faster than a named tuple
class Line:
    """A line that says something. A header's `key` is apart from its `tokens`.

    Where the tokens are not simply the words of the text, `starts` holds the offsets of what the
    line says (past any list number or timestamp), of each token, and of the last one's end.
    A line in a player's own words has the clean lines that it `meant`, and the first one's tokens.
    """

    number: int
    text: str
    key: str | None
    tokens: list[str]
    starts: tuple[int, ...] = ()
    meant: tuple[tuple[str, ...], ...] | None = None

    def meaning(self, meant: tuple[tuple[str, ...], ...]) -> "Line":
        start = self.column(-1) - 1
        tokens = list(meant[0]) if meant else self.tokens
        return replace(self, tokens=tokens, starts=(start, start), meant=meant)

    def column(self, index: int) -> int:
        """Where a token begins: -1 is a header's key, and past the last is the line's end."""
        starts = self.starts or scan(self.number, self.text, 0, keyed=bool(self.key)).starts
        return starts[min(index + 1, len(starts) - 1)] + 1

    @property
    def bare(self) -> str:
        """Without its comment."""
        if self.meant:
            return "; ".join(map(" ".join, self.meant))
        return " ".join([f"{self.key}:", *self.tokens] if self.key else self.tokens)

    @property
    def lead(self) -> str:
        """The list number, timestamp or sender that stands before what the line says."""
        return self.text[: self.starts[0]].translate(PLAIN).strip() if self.starts else ""

    @property
    def stamped(self) -> bool:
        return leads.HAS_TIME.search(self.lead) is not None

    @property
    def list_number(self) -> int | None:
        found = None if self.stamped else leads.ITEM.match(self.lead + " ")
        return int(found[1]) if found and found[1] else None


class Misread(Exception):
    """A line cannot be read, because of the token at `index`."""

    def __init__(self, index: int, cause: str, suggestion: str) -> None:
        super().__init__(cause)
        self.index = index
        self.cause = cause
        self.suggestion = suggestion


def read_lines(text: str, file: str = "<text>") -> list[Line]:
    lines = []
    plain = _PLAIN_LINE.fullmatch
    for number, whole in enumerate(_within_limits(text, file), 1):
        if plain(whole):
            lines.append(Line(number, whole, None, whole.split()))
        elif whole and not _RULE_OFF.fullmatch(whole):
            line = scan(number, whole, leads.past_lead(whole.translate(PLAIN)))
            if (line.tokens or line.key) and not ("```" in whole and _only_fences(whole)):
                lines.append(line)
    return lines


def scan(number: int, text: str, at: int, *, keyed: bool = True) -> Line:
    """Read a line from an offset on."""
    plain = text.translate(PLAIN)
    at = len(plain) - len(plain[at:].lstrip())
    header = _HEADER.match(plain, at) if keyed else None
    tokens, starts, end = [], [at], header.end() if header else at
    for found in _TOKEN.finditer(plain, end):
        if not found[2]:
            tokens.append(
                straightened(text, found) if found[1] else found[0].replace("\u201c", '"')
            )
            starts.append(found.start())
            end = found.end()
    return Line(number, text, header[1].lower() if header else None, tokens, (*starts, end))


def straightened(text: str, quoted: re.Match[str]) -> str:
    return f'"{text[quoted.start() + 1 : quoted.end() - 1]}"'


def past_speaker(line: Line) -> Line | None:
    """The line without the sender's name that a chat puts after its timestamp."""
    found = leads.sender(line.text, line.starts[0]) if line.stamped else None
    rest = scan(line.number, line.text, found.end()) if found else None
    return rest if rest and (rest.tokens or rest.key or comment_of(line.text)) else None


def comment_of(text: str) -> str:
    found = _TOKEN.finditer(text.translate(PLAIN))
    return next((text[each.start() :].rstrip() for each in found if each[2]), "")


def _only_fences(text: str) -> bool:
    """Whether a message begins with a code fence, and has nothing more on its first line."""
    said = leads.past_sender(text.translate(PLAIN))
    return said > 0 and _RULE_OFF.fullmatch(text, said) is not None


def _within_limits(text: str, file: str) -> list[str]:
    check_size(len(text), file)
    lines = split_lines(text, MAX_LINES + 1)
    if len(lines) > MAX_LINES and any(lines[MAX_LINES:]):
        cause = f"This log has over {MAX_LINES:,} lines."
        raise error(Place(file, MAX_LINES + 1), cause, "Keep one match in each file.")
    if max(map(len, lines)) > MAX_LINE:
        number = next(n for n, line in enumerate(lines, 1) if len(line) > MAX_LINE)
        cause = f"This line has over {MAX_LINE:,} characters."
        raise error(Place(file, number, MAX_LINE + 1), cause, "Split it.")
    return lines
