"""Reads a whole log. No line is skipped or guessed at: every unreadable one is reported."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from cadsl.faults import Fault, InputError, Place, error
from cadsl.logs.arguments import ArgumentReader
from cadsl.logs.given import GIVEN, with_given
from cadsl.logs.lines import Line, Misread
from cadsl.logs.play import CLAIM, Claim, PlayReader
from cadsl.logs.position import BOTS, PLAYED_BY, RULE_HEADERS, PositionReader
from cadsl.logs.rulings import names_file_line, read_ruling, rewinds_fully, taken_back
from cadsl.logs.tidy import Ambiguous, Tidier
from cadsl.logs.titles import TitleReader
from cadsl_engine.inputs import Input, Position
from cadsl_engine.match import MAX_PIECES
from cadsl_engine.program import Program
from cadsl_engine.rulings import REWINDS, RULING, STANDS
from cadsl_engine.state import NAME

MAX_FAULTS = 200
MAX_TITLES = 20
MAX_INPUTS = 200_000
MAX_CLAIMS = 5_000
MAX_RULINGS = 1_000


class Wanted(NamedTuple):
    """The rules that a log asks for, and where it asks."""

    game: str | None
    version: str | None
    pin: str | None
    overlays: tuple[str, ...]
    places: dict[str, Place]


class Log(NamedTuple):
    """`lines` are as they were understood. `about` holds `title:`, `date:` and the like."""

    file: str
    lines: dict[int, Line]
    position: Position
    entries: tuple[Input | Claim, ...]
    about: dict[str, str] = {}  # noqa: RUF012 - never changed
    titles: tuple[int, ...] = ()  # the lines above the headers
    origin: object = None  # how its rules were chosen, for `judging` to judge it under others
    retracted: frozenset[int] = frozenset()  # claims and `given` lines that a rewind took back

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
        if line.key in RULE_HEADERS and line.key not in values:
            values[line.key] = words = rule_names(line)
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


def rule_names(line: Line) -> list[str]:
    """The names after `game:`, `rules:` or `with:`. `Season 7` is one."""
    text = " ".join(line.tokens).lower().replace('"', "").rstrip(".")
    words = text.replace(",", " ").split()
    spaced = line.key != "with" and words and not re.search("[-,]", text)
    return ["-".join(words)] if spaced else words


def read_log(lines: list[Line], file: str, program: Program, unsaid: Collection[str] = ()) -> Log:
    """`unsaid` names versions and overlays that a title must not seem to ask for."""
    return LogReader(file, program).read(lines, unsaid)


class LogReader:
    """Reads each line strictly, and respells it only if that fails."""

    def __init__(self, file: str, program: Program) -> None:
        self.file = file
        self.program = program
        self.arguments = ArgumentReader(program)
        self.setup = PositionReader(program, self.arguments)
        self.play = PlayReader(program, self.arguments)
        self.tidier = Tidier(program, self.arguments)
        self.position = self._ungiven = self.setup.position(1)
        self.lines: dict[int, Line] = {}
        self.entries: list[Input | Claim] = []
        self.rulings: list[Input] = []
        self.claims = 0
        self.givens: dict[int, Line] = {}
        self.rewinds: list[tuple[int, int, bool]] = []
        self.retracted: set[int] = set()
        self.faults: list[Fault] = []
        self.respelled: dict[int, Line] = {}  # as they were when the strict reading refused them
        self._seen: dict[str, list[Input]] = {}

    def read(self, lines: list[Line], unsaid: Collection[str]) -> Log:
        headers, kinds = self.setup.headers, self.program.roster.kinds
        reframed = self.tidier.reframed
        lines = [reframed(n, headers) if n.starts and ":" in n.text else n for n in lines]
        lines = self.tidier.without_chatter(lines)
        self.tidier.lines = lines
        self.lines = {line.number: line for line in lines}
        titles = self._titles(lines, unsaid)
        rest = lines[len(titles) :]
        keyed: list[Line] = []
        pieces: list[Line] = []
        played: list[Line] = []
        for line in rest:
            if line.key:
                keyed.append(line)
            elif line.tokens[0].lower() in kinds:
                pieces.append(line)
            else:
                played.append(line)
        self._limit(pieces, MAX_PIECES, "pieces")
        # Pieces and sides go first, so that a header may name one that is listed below it.
        self._each(pieces, self._piece, self.tidier.piece)
        sides = self.program.roster.sides
        keyed.sort(key=lambda line: line.key not in sides)
        self._each(keyed, self._header, self.tidier.header)
        last_setup = max((line.number for line in (*pieces, *keyed)), default=1)
        self.position = self._ungiven = self.setup.position(last_setup)
        left = played if self.tidier.clashes else self.play.past_cells(played, self.entries.append)
        self._each(left, self._play, self.tidier.play)
        self._check_order([*pieces, *keyed], last_setup)
        if self.faults:
            raise InputError(self.faults)
        if any(fully for *_, fully in self.rewinds):
            claims = [entry.line for entry in self.entries if isinstance(entry, Claim)]
            self.retracted |= taken_back(claims, self.rewinds)
            self.entries = [entry for entry in self.entries if entry.line not in self.retracted]
        about = {"title": titles[0].bare} if titles else {}
        return Log(
            self.file,
            self.lines,
            self.position,
            tuple(self.entries),
            about | self.setup.about,
            tuple(line.number for line in titles),
            retracted=frozenset(self.retracted),
        )

    def _each(
        self,
        lines: Iterable[Line],
        read: Callable[[Line], None],
        tidy: Callable[[Line], Line] | None = None,
    ) -> None:
        for line in lines:
            try:
                if (
                    self.tidier.clashes
                    and tidy
                    and not line.meant
                    and line.key not in self.setup.free_text
                ):
                    self.tidier.check_clashes(line)
                try:
                    read(line)
                except Misread:
                    if tidy is None or line.key in self.setup.free_text:
                        raise
                    if line.meant is not None:  # under other rules, which lack one of its words
                        raise
                    self.respelled[line.number] = line
                    line = self.lines[line.number] = tidy(line)
                    read(line)
            except Misread as misread:
                self._fault(line, misread)

    def _fault(self, line: Line, misread: Misread) -> None:
        column = misread.column if isinstance(misread, Ambiguous) else line.column(misread.index)
        place = Place(self.file, line.number, column)
        self.faults.append(Fault(place, misread.cause, misread.suggestion))
        if len(self.faults) == MAX_FAULTS:
            cause = f"Stopped after {MAX_FAULTS} unreadable lines."
            raise InputError([*self.faults, Fault(Place(self.file), cause, "Is this a match log?")])

    def _titles(self, lines: list[Line], unsaid: Collection[str]) -> list[Line]:
        """Whatever stands above the first header, in a log that names its game."""
        headers = self.setup.headers
        count = next((at for at, line in enumerate(lines) if line.key in headers), 0)
        kinds = self.program.roster.kinds
        for at, line in enumerate(lines[:count]):
            named = len(line.tokens) > 1 and self.arguments.piece_id(line.tokens[1])
            if named and not line.key and line.tokens[0].lower() in kinds:
                count = at
                break
        if not 0 < count <= MAX_TITLES or not any(line.key == "game" for line in lines):
            return []
        # A number that begins a title is part of it.
        titles = [
            line
            if line.stamped
            else replace(line, key=None, tokens=line.text.split(" #")[0].split())
            for line in lines[:count]
        ]
        self._each(lines[:count], TitleReader(self.program, self.arguments, headers, unsaid).check)
        return titles

    def _piece(self, line: Line) -> None:
        entrant = self.setup.piece(line)
        # A piece with no side may come into play under another id, so its name says too little.
        if entrant.side and NAME in entrant.values:
            self.tidier.learn(entrant.id, entrant.values[NAME])

    def _header(self, line: Line) -> None:
        self.setup.header(line)
        if line.key in self.setup.names:
            self.tidier.learn(line.key, self.setup.names[line.key])

    def _play(self, line: Line) -> None:
        if line.meant is not None:
            for words in line.meant:
                self._play(replace(line, text="", tokens=list(words), meant=None))
        elif seen := self._seen.get(line.text):
            for each in seen:
                self.entries.append(Input(line.number, each.who, each.word, each.shapes))
        elif (first := line.tokens[0].lower()) == CLAIM:
            self.entries.append(self.play.claim(line))
            self.claims += 1
            if self.claims > MAX_CLAIMS:
                raise self._too_many(line, MAX_CLAIMS, "claims")
        elif first == GIVEN:
            self.position = with_given(self.position, line, self.program, self.arguments)
            self.givens[line.number] = line
        elif first == RULING:
            self.rulings.append(read_ruling(line, self.program, self.arguments))
            self.entries.append(self.rulings[-1])
            if len(self.rulings) > MAX_RULINGS:
                raise self._too_many(line, MAX_RULINGS, "rulings")
            if rewind := self.rulings[-1].shapes.get(REWINDS):
                self._rewind(line, rewind[1])
        else:
            inputs = self.play.inputs(line)
            self.entries += inputs
            if not line.starts:  # a line that was respelled has to be so each time
                self._seen[line.text] = inputs
        if len(self.entries) > MAX_INPUTS:
            raise self._too_many(line, MAX_INPUTS, "choices and dice")

    def _rewind(self, line: Line, target: int) -> None:
        """A value that it takes back may be given again below."""
        self.rewinds.append((line.number, target, rewinds_fully(line)))
        before, self.retracted = self.retracted, taken_back(self.givens, self.rewinds)
        if self.retracted != before:
            self.position = self._ungiven
            for number, given in self.givens.items():
                if number not in self.retracted:
                    self.position = with_given(self.position, given, self.program, self.arguments)

    def _check_order(self, position: list[Line], last_setup: int) -> None:
        first_play = self.entries[0].line if self.entries else last_setup
        faulty = {fault.place.line for fault in self.faults}
        for line in position:
            if line.number > first_play and line.number not in faulty:
                cause = f"This belongs to the position, but play began on line {first_play}."
                hint = "Move it up." + " In play, leave the colon out." * self.play.begins(line.key)
                self._fault(line, Misread(-1, cause, hint))
        played = next((e for e in self.entries if isinstance(e, Input)), None)
        rewinds = [ruling for ruling in self.rulings if REWINDS in ruling.shapes]
        listed = self.lines.items() if rewinds else ()
        numbered = {line.list_number: n for n, line in listed if line.starts}
        if played and STANDS in played.shapes and played.word == RULING and not faulty:
            cause = "No line of play comes before this ruling."
            self._fault(
                self.lines[played.line], Misread(1, cause, "Put it under the illegal line.")
            )
        for ruling in rewinds:
            line, target = self.lines[ruling.line], ruling.shapes[REWINDS][1]
            if numbered.get(target, target) != target and not names_file_line(line):
                other = numbered[target]
                cause = f"This may mean line {target} of the file, or item {target} (line {other})."
                hint = f"Write 'rewind line {target}' or 'rewind line {other}'."
                self._fault(line, Misread(2, cause, hint))
            elif target < last_setup < ruling.line:
                cause = f"Line {target} is inside the position, which ends on line {last_setup}."
                hint = f"To go back to the start of play, write {last_setup}."
                self._fault(line, Misread(2, cause, hint))

    def _limit(self, lines: list[Line], most: int, what: str) -> None:
        if len(lines) > most:
            raise self._too_many(lines[most], most, what)

    def _too_many(self, line: Line, most: int, what: str) -> InputError:
        place = Place(self.file, line.number, line.column(-1))
        return error(place, f"This log has over {most:,} {what}.", "Keep one match in each file.")
