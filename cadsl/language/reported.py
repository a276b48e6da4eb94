"""Checks `report` lines, which tell a match report what matters and can change no verdict."""

from cadsl.faults import error
from cadsl.language.drawings import check_colour
from cadsl.language.nodes import Node
from cadsl.language.symbols import Symbols, look_up
from cadsl_engine.program import Fact, Reported, Slot

# What each role takes its names from.
_ROLES = {
    **dict.fromkeys(("score", "odds", "share", "time"), "fact"),
    **dict.fromkeys(("point", "attempt", "miss", "highlight", "citation"), "event"),
}


def reported(symbols: Symbols, facts: dict[str, Fact]) -> tuple[Reported, ...]:
    found = []
    for _, member in symbols.members("report"):
        with symbols.collecting():
            title, role, colour, names = member.node.parts
            space = look_up(_ROLES, role, "role")
            if role.text == "citation":
                look_up(symbols.resolution.rules, title, "rule")
            if colour:
                check_colour(colour)
            if space == "fact" and len(names.parts) > 1:
                cause = f"'{role.text}' takes one fact."
                raise error(names.parts[1].place, cause, "Write a line for each.")
            for name in names.parts:
                params = symbols.routine(space, name).params
                if space == "fact" and name.text in facts:  # or else it has been reported
                    _check_fact(facts[name.text], role.text, name, len(symbols.roster.sides))
                whose = params[0][1].kind if params else None
                if role.text == "attempt" and whose not in ("piece", "side"):
                    cause = f"'{name.text}' does not say whose attempt it is."
                    raise error(name.place, cause, "Make its first value a side or a piece.")
            listed = tuple(name.text for name in names.parts)
            found.append(Reported(member.name, role.text, colour and colour.text, listed))
    return tuple(found)


def _check_fact(fact: Fact, role: str, name: Node, sides: int) -> None:
    kinds = [part.kind for word in fact.written for part in word if isinstance(part, Slot)]
    if fact.per_piece:
        raise error(name.place, f"'{name.text}' is a fact of a piece.", "Name one of the match.")
    if role == "share" and kinds != ["side"]:
        raise error(name.place, f"'{name.text}' cannot be shared out.", "Name one that is a side.")
    if role in ("score", "odds") and kinds != ["int"] * sides:
        hint = 'Name a fact with a number for each side, such as "{first}-{second}".'
        raise error(name.place, f"'{name.text}' is no score.", hint)
