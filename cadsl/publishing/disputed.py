"""The disputed points of a rule: what holds in this rulebook, and who says otherwise."""

from typing import NamedTuple

from cadsl.language.rulebook import Edition, Rule, Rulebook


class DisputedPoint(NamedTuple):
    """`here` and `other` are prose; either is empty if that side adds no sentence to the rule.

    `agreeing` and `differing` are the overlays that follow some other text of the game.
    """

    name: str
    on: bool
    here: str
    other: str
    reading: str
    agreeing: list[Edition]
    differing: list[Edition]


def sources(rulebook: Rulebook) -> list[Edition]:
    """The overlays that do nothing but take sides."""
    return [edition for edition in rulebook.editions.values() if edition.switches]


def disputed_points(rulebook: Rulebook, rule: Rule, plain: Rulebook) -> list[DisputedPoint]:
    """`plain` is the rulebook's version, with no overlays."""
    points = []
    for name, switch in rule.switches.items():
        on, usually = rulebook.program.switches[name], plain.program.switches.get(name, False)
        sides = [(each, dict(each.switches).get(name, usually)) for each in sources(rulebook)]
        points.append(
            DisputedPoint(
                name,
                on,
                switch.yes if on else switch.no,
                switch.no if on else switch.yes,
                switch.against,
                [each for each, side in sides if side == on != usually],
                [each for each, side in sides if on != side != usually],
            )
        )
    return points
