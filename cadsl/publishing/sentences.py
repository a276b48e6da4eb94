"""Translates what rules say in play: refusals and narration.

A finished sentence is matched with its English pattern, so no translation comes near the logic.
"""

import re
from collections.abc import Mapping

_GAP = re.compile(r"\{([^{}]*)\}")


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
