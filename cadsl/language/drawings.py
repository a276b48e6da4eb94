"""Checks `draw` lines, which say how the board looks and can change no verdict."""

import re

from cadsl.faults import error, suggest
from cadsl.language import forms, types
from cadsl.language.nodes import Node
from cadsl.language.symbols import Routine, Symbols, look_up
from cadsl.language.types import Type
from cadsl_engine.program import Drawn
from cadsl_engine.rulings import HOOK
from cadsl_engine.state import MATCH

_OF_CELLS = ("fill", "tint", "hatch", "outline", "dots", "spots")
_OF_REGIONS = (*_OF_CELLS, "box", "circle", "arc", "corner")


def result_of(symbols: Symbols, routine: Routine) -> Type:
    """What the formula of a `draw` line must give, once its values are found to suit its style."""
    name, _, style, radius, *_ = routine.node.parts
    cells = types.list_of(symbols.cell)
    signatures: dict[str, tuple[list[Type], Type]] = {
        **dict.fromkeys((*_OF_CELLS, "compass"), ([], cells)),
        "arrow": ([symbols.side], cells),
        "discs": ([], cells if radius else types.list_of(cells)),
        "polygons": ([], types.list_of(cells)),
        "path": ([symbols.piece, symbols.cell], cells),
        "badge": ([symbols.piece], types.BOOL),
        "facing": ([symbols.piece], symbols.cell),
    }
    takes, gives = look_up(signatures, style, "style") if style else signatures["fill"]
    if [declared for _, declared in routine.params] != takes:
        wanted = f"values of type: {', '.join(map(str, takes))}" if takes else "no values"
        raise error(name.place, f"'{name.text}' does not suit its style.", f"Give it {wanted}.")
    return gives


def drawings(symbols: Symbols) -> tuple[Drawn, ...]:
    found = []
    for _, member in symbols.members("draw"):
        with symbols.collecting():
            found.append(_drawn(symbols, member.node))
    # A region that is drawn twice is called the same both times.
    titles = {each.name: each.title for each in found if each.title and not each.run}
    return tuple(e if e.run else e._replace(title=e.title or titles.get(e.name, "")) for e in found)


def check_colour(colour: Node) -> None:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour.text):
        raise error(colour.place, "This is no colour.", 'Write one as "#2e7d32".')


def _drawn(symbols: Symbols, node: Node) -> Drawn:
    name, params, style, size, colour, called, words, rules, formula = node.parts
    title = called.text if called else ""
    for rule in rules.parts if rules else ():
        if rule.text not in (change.rule for change in symbols.resolution.repealed):
            look_up(symbols.resolution.rules, rule, "rule")
    only = tuple(rule.text for rule in rules.parts) if rules else ()
    check_colour(colour)
    how = style.text if style else "fill"
    if (how == "path") != bool(words):
        cause = "A path is drawn for some verbs, and nothing else is."
        raise error(name.place, cause, 'Write it as: as path "#ffffff" for WORD, WORD = ...')
    known = [
        forms.word_of(verb)
        for verb in symbols.routines["verb"].values()
        if not verb.name.startswith(HOOK)
    ]
    for word in words.parts if words else ():
        if word.text not in known:
            cause = f"No verb is written with the word '{word.text}'."
            raise error(word.place, cause, suggest(word.text, known) or "Declare it in a rule.")
    verbs = tuple(word.text for word in words.parts) if words else ()
    if size and (how not in ("discs", "compass") or len(size.text) > 9):
        raise error(
            size.place,
            "Only discs and a compass take a number, of up to nine digits.",
            "Remove it.",
        )
    if formula:
        run = symbols.routines["draw"][name.text].identifier
        return Drawn(
            name.text, how, colour.text, run, int(size.text) if size else 0, verbs, title, only
        )
    drawable = dict.fromkeys(symbols.routines["region"], "region")
    for state, field in symbols.fields.items():
        if field.owner == MATCH and field.slot.kind == "cell":
            drawable[state] = "marker"
    drawable.update(dict.fromkeys(symbols.roster.sides, "side"))
    what = look_up(drawable, name, "region, marker or side")
    if params or (style and (what != "region" or how not in _OF_REGIONS)):
        raise error(name.place, "Drawn in this way, it needs a formula.", "Add '= ...'.")
    return Drawn(name.text, how if what == "region" else what, colour.text, title=title, rules=only)
