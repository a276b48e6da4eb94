"""How verbs, headers and facts are written in a log."""

import re

from cadsl.faults import Place, error, suggest
from cadsl.language.nodes import Node
from cadsl.language.symbols import Routine, Symbols
from cadsl.language.types import Type
from cadsl_engine.inputs import DECLINES, ROLLS
from cadsl_engine.program import Slot, Word

RESERVED = (ROLLS, DECLINES, "claim", "ruling", "given", "game", "rules", "with")


def actor_of(verb: Routine) -> Type | None:
    """A verb's first value is its actor, if it is of a type that can act."""
    first = verb.params[0][1] if verb.params else None
    return first if first and first.kind in ("piece", "side", "actor") else None


def word_of(verb: Routine) -> str:
    written: Node | None = verb.node.parts[3]
    return written.text.partition(" ")[0] if written else verb.name


def slots_of(symbols: Symbols, routine: Routine) -> tuple[Slot, ...]:
    return tuple(symbols.slot(name, declared) for name, declared in routine.params)


def check_word(word: str, place: Place) -> None:
    if word in RESERVED or not re.fullmatch("[a-z][a-z0-9-]*", word):
        cause = f"'{word}' cannot be a word of the notation."
        raise error(place, cause, f"Use small letters and hyphens, and not: {', '.join(RESERVED)}.")


def read_form(text: str | None, slots: tuple[Slot, ...], place: Place) -> tuple[Word, ...]:
    """Read `shot {target}`. With no text, the values are simply written in order."""
    by_name = {slot.name: slot for slot in slots}
    words: list[Word] = []
    for written in [f"{{{name}}}" for name in by_name] if text is None else text.split():
        parts: list[str | Slot] = []
        for number, part in enumerate(re.split(r"\{([^{}]*)\}", written)):
            if number % 2 and part not in by_name:
                raise error(place, f"There is no value '{part}' to write.", suggest(part, by_name))
            parts += [by_name[part] if number % 2 else part.lower()] * bool(part)
        joined = [part for part in parts if isinstance(part, Slot) and len(parts) > 1]
        if any(slot.kind != "int" or slot.many for slot in joined):
            raise error(place, "Only numbers can share a word.", "Put spaces around the others.")
        words.append(tuple(parts))
    used = [part for word in words for part in word if isinstance(part, Slot)]
    if used != list(slots):
        wanted = " ".join(f"{{{name}}}" for name in by_name)
        raise error(place, "A written form shows each value once, in order.", f"Use: {wanted}")
    return tuple(words)


def shape_of(word: str, actor: Slot | None, written: tuple[Word, ...]) -> str:
    """Equal for verbs that a log writes alike."""

    def spell(part: str | Slot) -> str:
        if isinstance(part, str):
            return part
        return f"<{part.kind}{'+' * part.many}{'|'.join(('', *part.words))}>"

    words = ["".join(map(spell, each)) for each in written]
    return " ".join([spell(actor) if actor else "", word, *words])
