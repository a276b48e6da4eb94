"""Translates what rules say in play: refusals and narration.

A finished sentence is matched with its English pattern, so no translation comes near the logic.
"""

import re
from collections.abc import Iterator, Mapping

from cadsl.language.nodes import Node
from cadsl.language.resolution import Game

_GAP = re.compile(r"\{([^{}]*)\}")


def patterns(game: Game) -> Iterator[str]:
    """Such as `{piece} has already moved.`"""
    for _, file in (*game.base, *game.editions.values()):
        for item in file.items:
            nodes = (node for member in item.members for node in member.node.walk())
            yield from (_pattern(node.parts[0]) for node in nodes if node.kind == "message")


def _pattern(template: Node) -> str:
    """A gap is named after its variable, or numbered if it holds a formula."""
    parts, formulas = [], 0
    for part in template.parts:
        if isinstance(part, str):
            parts.append(part)
        else:
            formulas += part.kind != "variable"
            parts.append(f"{{{part.text if part.kind == 'variable' else formulas}}}")
    return "".join(parts)


class Sentences:
    """`translations` also has the patterns that stay English, lest a vaguer one take theirs."""

    def __init__(self, translations: Mapping[str, str]) -> None:
        ranked = sorted(translations, key=lambda english: -len(_GAP.sub("", english)))
        self._patterns = [(_GAP.split(english), translations[english]) for english in ranked]

    def translate(self, sentence: str) -> str:
        for parts, translated in self._patterns:
            if (values := _gaps(parts, sentence)) is not None:
                return _filled(translated, values) or sentence
        return sentence


def _filled(pattern: str, values: Mapping[str, str]) -> str:
    text = _GAP.sub(lambda gap: values.get(gap[1], gap[0]), pattern)
    return text[:1].upper() + text[1:]


def _gaps(parts: list[str], sentence: str) -> dict[str, str] | None:
    """`parts` alternates fixed words and the names of gaps. Each gap takes as little as it can."""
    if not sentence.startswith(parts[0]) or not sentence.endswith(parts[-1]):
        return None
    values, at = {}, len(parts[0])
    for index in range(1, len(parts), 2):
        words = parts[index + 1]
        last = index + 2 == len(parts)
        end = len(sentence) - len(words) if last else sentence.find(words, at + 1)
        if end <= at:
            return None
        values[parts[index]], at = sentence[at:end], end + len(words)
    return values if at == len(sentence) else None
