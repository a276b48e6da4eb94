"""Reads cards. The columns are whatever the rules declare: kinds, attributes and given state."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cadsl.faults import Fault, InputError, Place, error, gather, suggest
from cadsl.files import read_text
from cadsl.league.names import name_key
from cadsl.league.sheet import Sheet, SheetRow, read_sheet, whole_number
from cadsl.logs.arguments import quote
from cadsl.versions.library import Library
from cadsl_engine.program import Program, Slot
from cadsl_engine.state import KIND, NAME
from cadsl_engine.values import Value, listed

NUMBER = "number"
MAX_NUMBER = 999  # an id has three digits
MAX_NAME = 100

TEAM = "team"
TEAM_SPELLINGS = {"no": NUMBER, "nr": NUMBER, "#": NUMBER, NUMBER: NUMBER, "full name": NAME}
TEAM_SPELLINGS |= {NAME: NAME, TEAM: TEAM, "team name": TEAM}
_EMPTY = ("", "-", "\u2013", "\u2014", "n/a", "na", "#n/a", "null", "none", "nan")
_TRUTHS = dict.fromkeys(("yes", "y", "true", "x", "1"), True)
_TRUTHS |= dict.fromkeys(("no", "n", "false", "0"), False)
# What a spreadsheet's last rows are called, in the languages of those who play.
SUMMARY = re.compile(
    r"((grand|team|squad|overall) )?((sub ?)?totals?|sums?|averages?|avg|means?|medians?|counts?"
    r"|minimum|maximum|moyenne|somme|promedio|totale|summe|gesamt|mittelwert|durchschnitt"
    r"|totaal|gemiddelde)( (ratings?|values?|scores?))?\W*",
    re.IGNORECASE,
)
# These are people's names too, so they head a summary only if its numbers bear that out.
_EXTREMES = {"min": min, "max": max}


class Card(NamedTuple):
    """`state` is what its line in a position would give besides its `attributes`."""

    number: int
    name: str
    kind: str
    attributes: dict[str, int]
    state: dict[str, Value]


class CardSet(NamedTuple):
    """`notes` tell of whatever in the file was passed over."""

    name: str
    file: str
    cards: list[Card]
    notes: list[str]


def card_files(library: Library, game: str) -> dict[str, Path]:
    """The sets in the `cards` folders of a game, by name."""
    library.require(game, Place("--game"))
    files = [path for each in library.folders[game] for path in sorted(each.glob("cards/[!.]*"))]
    return {path.stem.lower(): path for path in files if path.suffix.lower() == ".csv"}


def find_cards(wanted: str, library: Library, game: str, teams: Iterable[str] = ()) -> Path:
    """`wanted` is a file, or the name of one of the game's sets, or a slip for one of `teams`."""
    sets = card_files(library, game)
    if Path(wanted).is_file():
        return Path(wanted)
    if wanted.lower() in sets:
        return sets[wanted.lower()]
    hint = suggest(wanted, [*teams, *sets], "Give a CSV file, or a set that 'cadsl cards' lists.")
    raise error(Place(wanted), "There is no such file or set of cards.", hint)


def card_kinds(program: Program) -> dict[str, tuple[str, ...]]:
    """What each kind carries. An official has cards if a header such as `X: speed 3` rates him."""
    kinds = dict(program.roster.kinds)
    for official in program.roster.officials:
        words = program.headers[official].written if official in program.headers else ()
        labels = [word[0] for word in words[::2] if isinstance(word[0], str)]
        numbers = [w for w in words[1::2] if isinstance(w[0], Slot) and w[0].kind == "int"]
        if words and len(words) == 2 * len(labels) == 2 * len(numbers):
            kinds[official] = tuple(labels)
    return kinds


def read_cards(path: Path, program: Program, text: str | None = None) -> CardSet:
    """Given its `text`, the file is only named, and never opened."""
    reader = _Reader(read_text(path) if text is None else text, str(path), program)
    teams = {reader.sheet.cell(row, TEAM) for row in reader.sheet.rows} - {""}
    return _cards(reader, reader.sheet.rows, teams.pop() if len(teams) == 1 else name_of_file(path))


def read_teams(path: Path, program: Program) -> list[CardSet]:
    """A set for each name in the Team column. A blank there is the team above."""
    reader, team = _Reader(read_text(path), str(path), program), name_of_file(path)
    teams: dict[str, tuple[str, list[SheetRow]]] = {}
    for row in reader.sheet.rows:
        if any(reader.ratings(row)) or reader.sheet.cell(row, NAME):
            team = reader.sheet.cell(row, TEAM) or team
            teams.setdefault(name_key(team), (team, []))[1].append(row)
    return [_cards(reader, rows, name) for name, rows in teams.values()]


def teams_sheet(teams: list[CardSet]) -> str:
    """For `read_teams`, with nothing of their own sheet but what was read from it."""
    rows = [
        {TEAM: team.name, NUMBER: card.number, NAME: card.name, KIND: card.kind}
        | card.attributes
        | card.state
        for team in teams
        for card in team.cards
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(column for row in rows for column in row))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def name_of_file(path: Path) -> str:
    """`brent-rovers.csv` is Brent Rovers. A name with capitals is as its owner wants it."""
    name = " ".join(path.stem.replace("_", " ").split())
    return name.replace("-", " ").title() if name.islower() else name


def _cards(reader: "_Reader", rows: list[SheetRow], name: str) -> CardSet:
    sheet, cards, faults, path = reader.sheet, list[Card](), list[Fault](), reader.sheet.file
    unused = [f"{path}: the column {quote(each)} is not used." for each in sheet.unknown_headings()]
    notes = [*sheet.notes, *unused]
    numbered: dict[int, int] = {}
    for row in rows:
        if sum(map(bool, row.cells)) == 1 and not any(reader.ratings(row)):
            notes.append(f"{sheet.place(row)}: this row rates nothing, so it is not a card.")
            continue
        if label := reader.summary(row, cards):
            notes.append(
                f"{sheet.place(row)}: {quote(label)} is a summary row, so it is not a card."
            )
            continue
        try:
            card = reader.card(row, len(cards) + len(faults) + 1)
            if (other := numbered.setdefault(card.number, row.number)) != row.number:
                cause = f"row {other} has the number {card.number} too."
                raise reader.fault(row, NUMBER, cause, "Give each card its own.")
            cards.append(card)
        except InputError as problem:
            gather(faults, problem.faults)
    if faults:
        raise InputError(faults)
    if not cards:
        cause = "There are no cards under this heading."
        raise error(sheet.place(sheet.heading), cause, "Add a row for each card.")
    return CardSet(name.replace('"', "'"), path, cards, notes)


class _Reader:
    def __init__(self, text: str, file: str, program: Program) -> None:
        self.ranges = program.roster.attributes
        self.kinds = card_kinds(program)
        self.rated = list(dict.fromkeys(each for kind in self.kinds.values() for each in kind))
        self.given = {
            name: field.slot
            for name, field in program.fields.items()
            if field.given and field.slot.kind in ("bool", "int")
        }
        known = TEAM_SPELLINGS | {"type": KIND} | {f"{kind} name": NAME for kind in self.kinds}
        known |= {each: each for each in (NUMBER, NAME, KIND, *self.rated, *self.given)}
        self.sheet: Sheet = read_sheet(text, file, known, self.rated or [NAME])
        if NAME not in self.sheet.columns:
            # A column of names is often headed by what they are the names of.
            self.sheet = read_sheet(text, file, known | dict.fromkeys(self.kinds, NAME), self.rated)
        self._need(NAME)
        self.numbered = any(self._cell(row, NUMBER) for row in self.sheet.rows)

    def ratings(self, row: SheetRow) -> dict[str, str]:
        cells = {each: self._cell(row, each) for each in self.rated}
        return {each: cell for each, cell in cells.items() if cell}

    def summary(self, row: SheetRow, above: list[Card]) -> str | None:
        """The label of a row that sums up the others. One with a number of its own is a card.

        A row of totals may add up the numbers too, but then its ratings are out of range.
        """
        numbered = whole_number(self._cell(row, NUMBER)) is not None and self._cell(row, NAME)
        if numbered and not any(
            (whole_number(cell) or 0) > self.ranges[name][1]
            for name, cell in self.ratings(row).items()
            if name in self.ranges
        ):
            return None
        label = self._cell(row, NAME) or next(filter(None, row.cells))
        if extreme := _EXTREMES.get(label.lower().rstrip(".:")):
            columns = {n: [c.attributes[n] for c in above if n in c.attributes] for n in self.rated}
            sums_up = len(above) > 1 and all(
                whole_number(self._cell(row, name)) == extreme(values)
                for name, values in columns.items()
                if values
            )
            return label if sums_up else None
        return label if SUMMARY.fullmatch(label) else None

    def card(self, row: SheetRow, position: int) -> Card:
        width = len(self.sheet.heading.cells)
        if any(row.cells[width:]):
            cause = f"Row {row.number} has more cells than there are headings."
            hint = "Put quotes round a cell that holds the separator."
            raise error(Place(self.sheet.file, row.number, width + 1), cause, hint)
        name = self.sheet.cell(row, NAME).replace('"', "'")
        if not name or len(name) > MAX_NAME or not name.replace("\u200d", "").isprintable():
            cause = f"{quote(name)} is no name." if name else "this cell is empty."
            raise self.fault(row, NAME, cause, f"Write a name of 1 to {MAX_NAME} letters.")
        number = self._number(row, NUMBER, (0, MAX_NUMBER)) if self.numbered else position
        kind = self._kind(row)
        attributes = {
            each: self._number(row, each, self.ranges.get(each)) for each in self.kinds[kind]
        }
        state = {each: self._state(row, each) for each in self.given if self._cell(row, each)}
        return Card(number, name, kind, attributes, state)

    def fault(self, row: SheetRow, column: str, cause: str, hint: str) -> InputError:
        where = f"Row {row.number}, column '{column}'"
        return error(self.sheet.place(row, column), f"{where}: {cause}", hint)

    def _kind(self, row: SheetRow) -> str:
        # A nought stands for a blank in the columns of other kinds.
        filled = [each for each, cell in self.ratings(row).items() if whole_number(cell) != 0]
        kind = self._cell(row, KIND).lower().rstrip(".")
        if not kind:
            misfit = {
                k: (len({*filled} - {*has}), len({*has} - {*filled}))
                for k, has in self.kinds.items()
            }
            best = [each for each in misfit if misfit[each] == min(misfit.values())]
            if len(best) > 1:
                cause = f"its ratings could be those of a {listed(best, 'or')}."
                raise self.fault(row, KIND, cause, "Fill them all in, or add a column 'kind'.")
            kind = best[0]
        if kind not in self.kinds:
            hint = f"Write {listed(list(self.kinds), 'or')}; or leave it blank."
            raise self.fault(row, KIND, f"there is no kind {quote(kind)}.", hint)
        for each in filled:
            if each not in self.kinds[kind]:
                hint = f"Leave it blank: a {kind} has {listed(self.kinds[kind])}."
                raise self.fault(row, each, f"a {kind} has no {each}.", hint)
        return kind

    def _number(self, row: SheetRow, column: str, bounds: tuple[int, int] | None) -> int:
        self._need(column)
        cell = self.sheet.cell(row, column)
        number = whole_number(cell)
        if number is None or (bounds and not bounds[0] <= number <= bounds[1]):
            hint = "Write a whole number" + (
                f" from {bounds[0]} to {bounds[1]}." if bounds else "."
            )
            cause = f"{quote(cell)} cannot be the {column}." if cell else "this cell is empty."
            raise self.fault(row, column, cause, hint)
        return number

    def _state(self, row: SheetRow, column: str) -> Value:
        if self.given[column].kind == "int":
            return self._number(row, column, None)
        cell = self._cell(row, column)
        word = cell.lower() if whole_number(cell) is None else str(whole_number(cell))
        if word not in (*_TRUTHS, column):
            raise self.fault(row, column, f"cannot read {quote(cell)}.", "Write yes or no.")
        return _TRUTHS.get(word, True)

    def _cell(self, row: SheetRow, column: str) -> str:
        cell = self.sheet.cell(row, column)
        return "" if cell.lower() in _EMPTY else cell

    def _need(self, column: str) -> None:
        if column not in self.sheet.columns:
            close = suggest(column, self.sheet.unknown_headings(), "Add one.") or "Add one."
            hint = close.replace("Did you mean", "Is it")
            raise error(self.sheet.place(self.sheet.heading), f"No column is '{column}'.", hint)
