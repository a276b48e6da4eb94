"""Reads `wording` blocks, which say how verdicts are put. They are data, outside the logic.

A line of the base text may name an event that only some versions have: elsewhere it is never met.
"""

import re
from collections.abc import Iterator

from cadsl.faults import Place, error, suggest
from cadsl.language.nodes import Node
from cadsl.language.symbols import Symbols
from cadsl_engine.program import ROLL, SUMMARY_KINDS, Sign, WordingLine

MAX_SIGNS = 10

_NAME = r"[A-Za-z][\w-]*"
_VALUE = rf'"[^"]*"|{_NAME}|_'
_SIGN = re.compile(
    rf"\s*(?:(?P<left>{_VALUE})\s*(?P<compare>[<>=!]=|[<>])\s*(?P<right>{_VALUE})"
    rf"|(?P<no>no\s+)?(?P<name>{_NAME})(?:\((?P<values>(?:{_VALUE})(?:, ?(?:{_VALUE}))*)?\))?)"
    r"\s*(?:,|$|(?<=\s)or\s)"
)
_LINE = re.compile(
    r"(?P<kind>\S+?)(?: (?P<head>[^:]*?))?(?: under (?P<rule>[\w.-]+))?:(?P<text>.*)"
)
_CLAIM = re.compile(r"(.+?)(?: not (.+?))?(?: after (.+?))? is (.+)")
_GAP = re.compile(r"\{([^{}]*)\}")
_TOLD = ("begins", "minor", "headline", "then", "reason", "next")
_NAMED = {"word": (), "verb": (), "unlisted": (), "general": (), "fact": ("piece", "value")}
_NAMED |= dict.fromkeys(SUMMARY_KINDS, ())
_ASKED = ("claim", "unknown")


def phrasings(symbols: Symbols) -> tuple[WordingLine, ...]:
    """An amendment's lines come first, since the first line that fits is the one used."""
    editions = [*symbols.resolution.overlays[::-1]]
    editions += symbols.resolution.game.ancestry(symbols.resolution.version, Place(""))[::-1]
    blocks = sorted(
        symbols.members("wording"),
        key=lambda each: editions.index(each[0].authors[each[1].kind, each[1].name]),
    )
    found = []
    for rule, member in blocks:
        amending = rule.authors[member.kind, member.name] != editions[-1]
        for place, line in _lines(member.node.parts[-1]):
            with symbols.collecting():
                found.append(_phrasing(line, place))
                if amending:
                    _check_events(found[-1], symbols, place)
    return tuple(found)


def sentences(symbols: Symbols) -> tuple[str, ...]:
    """Every text of the logic that holds words, with its gaps named."""
    rules = [rule for rule in symbols.resolution.rules.values() if not rule.tactics]
    nodes = (node for rule in rules for each in rule.members.values() for node in each.node.walk())
    found = (pattern_of(node) for node in nodes if node.kind == "template")
    worded = (each for each in found if " " in each or each.replace("-", "").isalpha())
    worded = (each for each in worded if re.search(r"\w\w", _GAP.sub("", each)))
    return tuple(dict.fromkeys(worded))


def pattern_of(template: Node) -> str:
    """A gap is named after its variable, or numbered if it holds a formula."""
    parts, formulas = [], 0
    for part in template.parts:
        if isinstance(part, str):
            parts.append(part)
        else:
            formulas += part.kind != "variable"
            parts.append(f"{{{part.text if part.kind == 'variable' else formulas}}}")
    return "".join(parts)


def events_in(line: WordingLine) -> list[str]:
    signs = [sign.name for sign in line.signs if sign.name[0].isupper() and sign.name != ROLL]
    return [*signs, *line.occasions]


def _check_events(line: WordingLine, symbols: Symbols, place: Place) -> None:
    for name in events_in(line):
        symbols.routine("event", Node("word", (name,), place))


def _lines(block: Node) -> Iterator[tuple[Place, str]]:
    """An indented line continues the one above."""
    for found in re.finditer(r"^[^\s#].*(?:\n +\S.*)*", block.text, re.MULTILINE):
        below = block.text.count("\n", 0, found.start())
        yield block.place._replace(line=block.place.line + below), " ".join(found[0].split())


def _phrasing(line: str, place: Place) -> WordingLine:
    if not (found := _LINE.fullmatch(line)) or not found["head"]:
        hint = "Write its kind, what it is for, a colon and the words: word two-step: long stride"
        raise error(place, "This line of wording cannot be read.", hint)
    kind, head = found["kind"], found["head"]
    made = WordingLine(kind, found["text"].strip(), rule=found["rule"])
    if kind in _TOLD:
        made = made._replace(signs=_signs(head, place))
    elif kind in _NAMED:
        made = made._replace(names=_names(head))
    elif kind not in _ASKED:
        hint = suggest(kind, [*_TOLD, *_NAMED, *_ASKED])
        raise error(place, f"No line of wording begins with '{kind}'.", hint)
    elif claim := _CLAIM.fullmatch(head):
        names, opposites, occasions = (_names(part or "") for part in claim.groups()[:3])
        signs = _signs(claim[4], place)
        made = made._replace(names=names, signs=signs, opposites=opposites, occasions=occasions)
    else:
        hint = f"Write: {kind} NAME is Event: a sentence"
        raise error(place, "This does not say which event the claim is about.", hint)
    known = [*_NAMED.get(kind, ()), *(v for s in made.signs if not s.absent for v in s.values)]
    for gap in _GAP.findall(made.text):
        if gap not in known:
            hint = suggest(gap, known, "Name it among the values of an event.")
            raise error(place, f"Nothing on this line is called '{gap}'.", hint)
    return made


def _names(listed: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, listed.split(","))))


def _signs(head: str, place: Place) -> tuple[Sign, ...]:
    signs, at = list[Sign](), 0
    while at < len(head):
        if not (found := _SIGN.match(head, at)):
            hint = 'Write events, as in: Moved(piece, _, "0,0"), no Stopped'
            raise error(place, f"Did not expect '{head[at:].strip()[:40]}' here.", hint)
        if found["compare"]:
            signs.append(Sign(found["compare"], (found["left"], found["right"])))
        else:
            values = tuple(re.findall(_VALUE, found["values"] or ""))
            signs.append(Sign(found["name"], values, bool(found["no"])))
        at = found.end()
    if len(signs) > MAX_SIGNS:
        raise error(place, f"This line has over {MAX_SIGNS} tests.", "Leave some out.")
    return tuple(signs)
