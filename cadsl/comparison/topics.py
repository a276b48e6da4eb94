"""What a report speaks of, as a game's `wording` declares it."""

from typing import NamedTuple

from cadsl_engine.program import Program, Slot

_SIGNS = {"gain": 1, "loss": -1}


class Topic(NamedTuple):
    """`sign` is 1 if a side is glad of more, -1 if of fewer, and 0 if the rules do not say."""

    one: str
    many: str
    sign: int
    rank: int

    @property
    def title(self) -> str:
        return self.many[:1].upper() + self.many[1:]


class Topics:
    """`headings` are those that every summary speaks of, each with its measures."""

    def __init__(self, program: Program) -> None:
        self.declared: dict[str, Topic] = {}
        self.headings: dict[str, tuple[str, ...]] = {}
        # An amendment's lines come first, and the first line for a measure holds.
        for line in program.wording:
            if line.kind == "summary":
                self.headings.setdefault(line.text, line.names)
            for measure in line.names if line.kind in _SIGNS else ():
                one, _, many = (each.strip() for each in line.text.partition("/"))
                topic = Topic(one, many or one, _SIGNS[line.kind], len(self.declared))
                self.declared.setdefault(measure, topic)

    def __getitem__(self, measure: str) -> Topic:
        plain = measure[:1].lower() + measure[1:]
        return self.declared.get(measure) or Topic("", plain, 0, len(self.declared))

    @property
    def spoken(self) -> list[str]:
        return [measure for measures in self.headings.values() for measure in measures]

    @property
    def weightiest(self) -> str:
        return next(iter(self.declared), "")


def handovers(program: Program) -> frozenset[str]:
    """The events after which a side is given play, and does not win it."""
    return frozenset(n for line in program.wording if line.kind == "handover" for n in line.names)


def side_facts(program: Program) -> dict[str, str]:
    """Each fact that names a side, by the measure of its changing hands."""
    return {
        f"Changes of {fact.name} side": fact.name
        for fact in program.facts.values()
        if [part.kind for part in fact.written[0] if isinstance(part, Slot)] == ["side"]
        if not fact.per_piece
    }
