"""Reads a whole log. No line is skipped or guessed at: every unreadable one is reported."""

import re
from typing import NamedTuple

from cadsl.faults import Fault, InputError, Place
from cadsl.logs.arguments import ArgumentReader
from cadsl.logs.lines import MAX_LINE, Line, Misread
from cadsl.logs.play import CLAIM, Claim, PlayReader
from cadsl.logs.position import BOTS, PLAYED_BY, PositionReader
from cadsl_engine.inputs import Input, Position
from cadsl_engine.program import Program

MAX_FAULTS = 200


class Wanted(NamedTuple):
    """The rules that a log asks for, and where it asks."""

    game: str | None
    version: str | None
    pin: str | None
    overlays: tuple[str, ...]
    places: dict[str, Place]


class Log(NamedTuple):
    file: str
    lines: dict[int, Line]
    position: Position
    entries: tuple[Input | Claim, ...]
    about: dict[str, str] = {}  # noqa: RUF012 - never changed

    @property
    def by_bots(self) -> bool:
        return BOTS in re.findall(r"\w+", self.about.get(PLAYED_BY, "").lower())

    def place(self, number: int) -> Place:
        line = self.lines.get(number)
        return Place(self.file, max(number, 1), line.column(-1) if line else 1)


def wanted_rules(lines: list[Line], file: str) -> Wanted:
    """Read `game:`, `rules:` and `with:`, which say how to read the rest."""
    values: dict[str, list[str]] = {}
    places, faults = {}, []
    for line in lines:
        if line.key in ("game", "rules", "with") and line.key not in values:
            values[line.key] = words = " ".join(line.tokens).lower().replace(",", " ").split()
            places[line.key] = Place(file, line.number, line.column(0))
            if line.key != "with" and len(words) != 1:
                cause = f"'{line.key}:' takes exactly one name."
                faults.append(Fault(places[line.key], cause, "Overlays go under 'with:'."))
    if faults:
        raise InputError(faults)
    version, pinned, pin = values.get("rules", [""])[0].partition("@")
    game = values["game"][0] if "game" in values else None
    return Wanted(
        game, version or None, pin if pinned else None, tuple(values.get("with", ())), places
    )


def read_log(lines: list[Line], file: str, program: Program) -> Log:
    arguments = ArgumentReader(program)
    setup, play = PositionReader(program, arguments), PlayReader(program, arguments)
    entries: list[Input | Claim] = []
    faults: list[Fault] = []
    kinds = program.roster.kinds
    # Pieces go first, so that a header may name one that is listed below it.
    pieces = [line for line in lines if not line.key and line.tokens[0].lower() in kinds]
    listed = {line.number for line in pieces}
    first_play, last_setup = None, 1
    for line in [*pieces, *(line for line in lines if line.number not in listed)]:
        try:
            if len(line.text) > MAX_LINE:
                raise Misread(0, f"This line has over {MAX_LINE:,} characters.", "Split it.")
            if line.number in listed:
                setup.piece(line)
            elif line.key:
                setup.header(line)
            else:
                is_claim = line.tokens[0].lower() == CLAIM
                entries += [play.claim(line)] if is_claim else play.inputs(line)
                first_play = first_play or line.number
                continue
            last_setup = max(last_setup, line.number)
        except Misread as misread:
            place = Place(file, line.number, line.column(misread.index))
            faults.append(Fault(place, misread.cause, misread.suggestion))
            if len(faults) == MAX_FAULTS:
                cause = f"Stopped after {MAX_FAULTS} unreadable lines."
                faults.append(Fault(Place(file), cause, "Is this a match log?"))
                break
    for line in lines if first_play and last_setup > first_play else ():
        if (line.key or line.number in listed) and line.number > (first_play or 0):
            cause = f"This belongs to the position, but play began on line {first_play}."
            faults.append(Fault(Place(file, line.number, line.column(-1)), cause, "Move it up."))
    if faults:
        raise InputError(faults)
    return Log(
        file,
        {line.number: line for line in lines},
        setup.position(last_setup),
        tuple(entries),
        setup.about,
    )
