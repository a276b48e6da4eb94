"""Writes the start of a log from cards, on the pattern of one of the rules' fixtures."""

import random
from collections.abc import Iterable, Sequence

from cadsl.faults import Place, error
from cadsl.language.rulebook import Example, Rulebook
from cadsl.league.cards import Card, CardSet
from cadsl.league.names import name_key
from cadsl.league.series import MatchSeries
from cadsl.logs.lines import read_lines
from cadsl.logs.reader import read_log
from cadsl_engine.inputs import Entrant
from cadsl_engine.program import Program
from cadsl_engine.state import AT, NAME
from cadsl_engine.values import Value, show


class TeamSheet:
    """The start of a log: its fixture, until cards take the place of the fixture's pieces."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.program = rulebook.program
        lines = read_lines(rulebook.fixtures[0].log) if rulebook.fixtures else []
        self.headers = {line.key: " ".join(line.tokens) for line in lines if line.key}
        self.blocks = [[line.bare for line in lines if not line.key]]

    def clear(self) -> None:
        """Forget who plays in the fixture and who officiates, but not what kind of match it is."""
        kept = self.program.headers.keys() - self.program.roster.officials
        self.headers = {key: value for key, value in self.headers.items() if key in kept}
        self.blocks = []

    def set_header(self, text: str) -> None:
        key, _, name = text.partition(":")
        if key.strip().lower() in self.program.roster.sides and "#" in name and '"' not in name:
            text = f'{key}: "{name.strip()}"'  # no comment, but a part of the name
        lines = read_lines(text)
        if len(lines) != 1 or not lines[0].key:
            raise error(Place("--header"), f"{text!r} is no header.", "Write 'NAME: VALUE'.")
        self.headers[lines[0].key] = " ".join(lines[0].tokens)

    def appoint(self, official: Card) -> None:
        ratings = " ".join(_words(official.attributes))
        self.headers[official.kind] = f"{ratings}    # {official.name}"

    def add_deck(self, deck: CardSet) -> None:
        mark = self.program.roster.neutral
        if mark is None:
            cause = f"{self.rulebook.title} has no deck to pick from."
            raise error(Place("--deck"), cause, "Give a team for each side, or add --deal.")
        self.blocks.append([_line(mark, card._replace(state={})) for card in self.pieces(deck)])

    def add_team(self, side: str, name: str, cards: list[Card], series: MatchSeries | None) -> None:
        """A card that the series leaves unavailable gives its place to a reserve of its kind."""
        club = series.clubs.get(name_key(name)) if series else None
        name = club.name if club else name
        self.headers.setdefault(side, f'"{name}"' if "#" in name or ":" in name else name)
        remarks: list[str] = []
        if series is not None:
            name = self.headers[side].strip('"')
            cards, remarks = _available(cards, series, name)
        self.blocks.append([*(_line(self.program.roster.sides[side], c) for c in cards), *remarks])

    def pieces(self, cards: CardSet) -> list[Card]:
        found = [card for card in cards.cards if card.kind in self.program.roster.kinds]
        if not found:
            raise error(Place(cards.file), "These cards are all officials.", "Use --official.")
        return found

    def text(self) -> str:
        book = self.rulebook
        headers = {"game": book.game, "rules": book.pinned, "with": ", ".join(book.overlays)}
        headers |= dict.fromkeys(self.program.roster.sides, "") | self.headers
        top = [f"{key}: {value}" for key, value in headers.items() if value]
        return "\n\n".join("\n".join(block) for block in [top, *self.blocks] if block) + "\n"


def places(fixtures: Sequence[Example], program: Program, side: str | None) -> list[Entrant]:
    """A side's pieces in the usual fixture."""
    if not fixtures:
        return []
    log = read_log(read_lines(fixtures[0].log), fixtures[0].place.file, program)
    return [entrant for entrant in log.position.entrants if entrant.side == side]


def arranged(cards: list[Card], pattern: list[Entrant], program: Program) -> list[Card]:
    """The nth card of each kind starts as the pattern's nth does, but for what the cards state."""
    skipped = (NAME, *program.roster.attributes)
    free = [(e.kind, {k: v for k, v in e.values.items() if k not in skipped}) for e in pattern]
    stated = {name for card in cards for name in card.state} & {k for _, s in free for k in s}
    last, result = dict[str, dict[str, Value]](), []
    for card in cards:
        fits = [
            (kind, state)
            for kind, state in free
            if kind == card.kind
            and all(state.get(name, False) == card.state.get(name, False) for name in stated)
        ]
        if fits:
            free.remove(fits[0])
            state = last[card.kind] = fits[0][1]
        else:
            state = {k: v for k, v in last.get(card.kind, {}).items() if k not in (AT, *stated)}
        result.append(card._replace(state=state | card.state))
    return result


def deal(deck: CardSet, patterns: dict[str, list[Entrant]], seed: int) -> dict[str, list[Card]]:
    """Give each side a card at random for each piece of its pattern."""
    if not all(patterns.values()):
        cause = "This game has no fixture with teams, to show what a deal gives each side."
        raise error(Place("--deal"), cause, "Leave it out.")
    left, teams = list(deck.cards), dict[str, list[Card]]()
    random.Random(seed).shuffle(left)
    for side, pattern in patterns.items():
        teams[side] = []
        for number, place in enumerate(pattern, 1):
            card = next((each for each in left if each.kind == place.kind), None)
            if card is None:
                needed = sum(e.kind == place.kind for each in patterns.values() for e in each)
                cause = f"A deal takes {needed} {place.kind} cards, and this deck has too few."
                raise error(Place(deck.file), cause, "Add more.")
            left.remove(card)
            teams[side].append(card._replace(number=number, state={}))
    return teams


def _available(cards: list[Card], series: MatchSeries, side: str) -> tuple[list[Card], list[str]]:
    members = {card.number: series.member(side, card.name) for card in cards}
    out = {number: m.unavailable for number, m in members.items() if m and m.unavailable}
    kept = [card for card in cards if card.number not in out]
    for gone in (card for card in cards if card.number in out and not _flags(card)):
        reserves = [at for at, card in enumerate(kept) if card.kind == gone.kind and _flags(card)]
        if reserves:
            reserve = kept[reserves[0]]
            place = {AT: gone.state[AT]} if AT in gone.state else {}
            state = reserve.state | dict.fromkeys(_flags(reserve), False) | place
            kept[reserves[0]] = reserve._replace(state=state)
    for at, card in enumerate(kept):
        if member := members[card.number]:
            kept[at] = card._replace(state=card.state | member.stated)
    return kept, [f"# {c.name} is left out: {out[c.number]}" for c in cards if c.number in out]


def _flags(card: Card) -> list[str]:
    """The words on a card's line that take no value. One that has any is taken for a reserve."""
    return [name for name, value in card.state.items() if value is True]


def _line(mark: str, card: Card) -> str:
    where = {AT: card.state[AT]} if AT in card.state else {}
    words = _words(where | card.attributes | card.state)
    return " ".join([card.kind, f'{mark}{card.number} "{card.name}"', *words])


def _words(values: dict[str, Value]) -> Iterable[str]:
    for name, value in values.items():
        if value is not False:
            yield name if value is True else f"{name} {show(value)}"
