"""Writes a row of a results sheet as the short log that the rules judge."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from cadsl.faults import InputError, error, suggest
from cadsl.language.rulebook import Rulebook
from cadsl.league.names import is_near, is_short_for, name_key
from cadsl.league.results import (
    REPORTED,
    RESULT,
    SCORE,
    ResultCell,
    ResultRow,
    is_for_piece,
    result_columns,
)
from cadsl.league.series import MatchSeries
from cadsl.logs.arguments import ArgumentReader, quote
from cadsl.logs.lines import Misread
from cadsl_engine.program import Slot, Verb
from cadsl_engine.values import listed

SPARE_NUMBERS = 900  # for pieces whose shirt nobody has given
SHOWN = 3  # of the ways to write an entry, in a hint

_ITEMS = re.compile(r"(?:[,;&/|]| and )(?![^(]*\))")
_LABEL = re.compile(r"[^,;:]+(?=:)")
_MINUTE = re.compile(r"\d+(?:\+\d+)?['\u2019\u2032](?:\+\d+)?")
_TIMES = re.compile(r"(?<!\w)[x\u00d7] ?(\d+)\b|\b(\d+)[x\u00d7](?!\w)")
_BEFORE_REASON = re.compile(r"[:(,]| [-\u2013\u2014] ")


class RowLog:
    """`places` has the cell that each line of play came from, by its number.

    `decisions` are the cells that are about a side, and not about what its pieces did.
    """

    def __init__(self, row: ResultRow, rulebook: Rulebook, series: MatchSeries) -> None:
        self.row, self.program, self.series = row, rulebook.program, series
        self.clubs = {side: self._as_first_written(name) for side, name in row.clubs.items()}
        self._pieces: dict[tuple[str, str], tuple[str, str]] = {}
        columns, play = result_columns(self.program), list[tuple[ResultCell, str]]()
        self.decisions = [c for c in row.cells if not any(map(is_for_piece, columns[c.column]))]
        for cell in [*self.decisions, *(c for c in row.cells if c not in self.decisions)]:
            verbs = columns[cell.column]
            read = self._of_sides if cell in self.decisions else self._of_pieces
            play += [(cell, f"{who} {REPORTED} {cell.column} {w}") for who, w in read(cell, verbs)]
        kind = next(iter(self.program.roster.kinds))
        top = [f"game: {rulebook.game}", f"{RESULT}: {REPORTED if row.score else 'awaited'}"]
        top += [f"date: {row.day}"] * bool(row.day) + [f"{SCORE}: {row.score}"] * bool(row.score)
        top += [f'{side}: "{name}"' for side, name in self.clubs.items()]
        top += [f'{kind} {piece} "{name}"' for piece, name in self._pieces.values()]
        self.places = {number: cell for number, (cell, _) in enumerate(play, len(top) + 1)}
        self.text = "\n".join([*top, *(line for _, line in play), ""])

    def _of_sides(self, cell: ResultCell, verbs: list[Verb]) -> Iterator[tuple[str, str]]:
        """Each is a club, any numbers and a reason, as in `Owls 3: a late start`."""
        verb = verbs[0]
        wanted = sum(slot.kind == "int" for slot in verb.slots)
        hint = (
            f"Write it as '{next(iter(self.clubs.values()), 'TEAM')}{' 3' * wanted}: the reason'."
        )
        for item in filter(None, map(str.strip, cell.text.split(";"))):
            head, why = [*_BEFORE_REASON.split(item, maxsplit=1), ""][:2]
            why = (why.removesuffix(")") if "(" not in why else why).strip() or self.row.reason
            numbers = r"\W*\b(\d{1,3})" * wanted + r"(?: ?[^\W\d]+\.?)?" * wanted
            found = re.fullmatch(r"(.*?)" + numbers, head.strip())
            # A number that ends a club's name is none of the entry's.
            if wanted and (self._side(head) or name_key(head) in self.series.clubs):
                found = None
            side = found and self._side_of_entry(found[1], cell)
            if not found or not side:
                raise _fault(cell, f"cannot tell whom {quote(item)} is for, or what.", hint)
            if not why:
                raise _fault(cell, f"{quote(item)} gives no reason.", hint)
            yield side, " ".join([*found.groups()[1:], f'"{why.rstrip(".")}"'])

    def _side_of_entry(self, name: str, cell: ResultCell) -> str | None:
        """On a row that is no match, the entry itself may name the club."""
        if name and not self.clubs:
            self.clubs[next(iter(self.program.roster.sides))] = self._as_first_written(name)
        if name:
            meant = [side for side, club in self.clubs.items() if is_short_for(name, club)]
            return self._side(name) or (meant[0] if len(meant) == 1 else None)
        return cell.side or (next(iter(self.clubs)) if len(self.clubs) == 1 else None)

    def _as_first_written(self, name: str) -> str:
        club = self.series.clubs.get(name_key(name))
        return club.name if club and '"' not in club.name else name

    def _side(self, name: str) -> str | None:
        key = name_key(name)
        return next((s for s, club in self.clubs.items() if key in (s, name_key(club))), None)

    def _of_pieces(self, cell: ResultCell, verbs: list[Verb]) -> Iterator[tuple[str, str]]:
        """`Owls:` holds for the names after it, and `(Owls)` for one."""
        side, last = cell.side, ""
        text = _LABEL.sub(lambda label: self._side(label[0]) or label[0], cell.text)
        for item in filter(None, map(str.strip, _ITEMS.split(text))):
            head, colon, rest = item.partition(":")
            if colon and self._side(head):
                side, item = self._side(head), rest
            own = side
            asides = re.findall(r"\(([^)]*)\)", item)
            for aside in asides:
                if self._side(aside):
                    own, item = self._side(aside), item.replace(f"({aside})", " ")
            minutes = len(_MINUTE.findall(item))
            item = _TIMES.sub(r" \1\2 ", _MINUTE.sub(" ", item))
            words = re.sub(r"[()\[\]:,]| [-\u2013] ", " ", item).split()
            if minutes and not words:
                yield last.partition(" ")[::2]
                continue
            who, said = self._entry(words, asides, own, cell, verbs)
            last = f"{who} {said}"
            yield from [(who, said)] * max(1, minutes)

    def _entry(
        self,
        words: list[str],
        asides: list[str],
        side: str | None,
        cell: ResultCell,
        verbs: list[Verb],
    ) -> tuple[str, str]:
        """The values of one of the column's verbs stand at one end, and the rest is a name."""
        cuts = [(words[:at], words[at:]) for at in range(len(words) + 1)]
        cuts += [(words[at:], words[:at]) for at in range(1, len(words))]
        fitting = [
            (" ".join(name), verb, said)
            for name, rest in cuts
            for verb in verbs
            if (name or not is_for_piece(verb)) and (said := self._fit(verb, rest)) is not None
        ]
        # One who is known may have a name that ends like an entry.
        fitting.sort(key=lambda fit: (not self._known(fit[0], side, exactly=True), len(fit[0])))
        if not fitting or (
            self._holds_entry(fitting[0][0]) and not self._known(fitting[0][0], side)
        ):
            forms = [" ".join(["NAME", *map(_shown, verb.written[1:])]) for verb in verbs[:SHOWN]]
            hint = f"Write {listed(forms, 'or')}, with a comma before the next."
            raise _fault(cell, f"cannot read {quote(' '.join(words))}.", hint)
        name, verb, said = fitting[0]
        if is_for_piece(verb):
            stray = [each for each in asides if f" {each} " in f" {name} "]
            if stray and not self._known(name, side, exactly=True):
                hint = f"The teams are {listed(list(self.clubs.values()))}."
                raise _fault(cell, f"cannot read {quote(f'({stray[0]})')}.", hint)
            return self._piece(name, side, cell), said
        return side or next(iter(self.program.roster.sides)), said

    def _holds_entry(self, name: str) -> bool:
        """As it does if a comma was left out. An initial is not taken for an entry."""
        words = [word for word in name.split()[1:] if len(word.strip(".")) > 1]
        verbs = [each for column in result_columns(self.program).values() for each in column]
        return bool(re.search(r"\d", name)) or any(
            self._fit(each, [word]) for word in words for each in verbs if is_for_piece(each)
        )

    def _fit(self, verb: Verb, words: Sequence[str]) -> str | None:
        joined = "-".join(re.findall(r"\w+", " ".join(words)))
        for tokens in (words, [joined]) if words else (words,):
            with suppress(Misread):
                ArgumentReader(self.program).form(verb.written[1:], tokens, 0)
                return " ".join(tokens)
        return None

    def _known(self, name: str, side: str | None, exactly: bool = False) -> list[tuple[str, str]]:
        """Each side and whole name that this may be."""
        names = self._names(side)
        same = [each for each in names if name_key(each[1]) == name_key(name)]
        return same if same or exactly else [n for n in names if is_short_for(name, n[1])]

    def _names(self, side: str | None) -> list[tuple[str, str]]:
        found = {key: (key[0], name) for key, (_, name) in self._pieces.items()}
        for each, name in self.clubs.items():
            club = self.series.clubs.get(name_key(name))
            found |= {(each, k): (each, m.name) for k, m in (club.by_name if club else {}).items()}
        return [each for each in found.values() if side in (None, each[0])]

    def _piece(self, name: str, side: str | None, cell: ResultCell) -> str:
        known = self._known(name, side)
        if len(known) > 1:
            either = listed([f"{whole} of {self.clubs[s]}" for s, whole in known], "or")
            raise _fault(cell, f"{quote(name)} may be {either}.", "Write it as NAME (TEAM).")
        side, name = known[0] if known else (side, name)
        if side is None or side not in self.clubs:
            hint = f"Write '{name} (TEAM)', or list him with the teams."
            near = suggest(name, [whole for _, whole in self._names(None)], " ")
            others = [club.name for club in self.series.clubs.values()]
            for typed in self.clubs.values():
                meant = [each for each in others if is_near(typed, each)]
                if meant and name_key(typed) not in self.series.clubs:
                    near = f"Is {quote(typed)} the team {quote(meant[0])}? If so, spell it alike."
            cause = f"cannot tell which team {quote(name)} plays for."
            raise _fault(cell, cause, f"{near} {hint}".strip())
        if (key := (side, name_key(name))) not in self._pieces:
            club = self.series.clubs.get(name_key(self.clubs[side]))
            shirts = club.by_number.items() if club else ()
            own = [n for n, m in shirts if m.name == name and int(n) < SPARE_NUMBERS]
            number = own[0] if own else SPARE_NUMBERS + len(self._pieces)
            self._pieces[key] = f"{self.program.roster.sides[side]}{number}", name
        return self._pieces[key][0]


def _shown(word: tuple[str | Slot, ...]) -> str:
    slot = word[0]
    if isinstance(slot, str):
        return slot
    return "/".join(slot.words[:SHOWN]) if slot.words else slot.name.upper()


def _fault(cell: ResultCell, cause: str, hint: str) -> InputError:
    return error(cell.place, f"Row {cell.place.line}, column '{cell.column}': {cause}", hint)
