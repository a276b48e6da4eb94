"""Finds the table in a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from cadsl.faults import Place, error
from cadsl.files import encoding_notes

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ",;\t|"
MAX_ROWS = 10_000
MAX_COLUMNS = 1_000
HEADING_WITHIN = 100  # rows
_UNIT = (
    r"\W*|[(\[].*[)\]]|\d+ ?(-|\u2013|to|\.\.) ?\d+|[dmy]{1,4}([-./][dmy]{1,4}){2}|n/a|y(es)?/no?"
    r"|(free )?text|string|(whole )?number|int(eger)?|no\.|date|units?|rating|points|pts"
    r"|optional|required|((team|club|player|full) )?name"
)


class SheetRow(NamedTuple):
    """Each of the `cells` is one line, whereas the `typed` ones keep their line breaks."""

    number: int
    cells: list[str]
    typed: list[str]


class Sheet(NamedTuple):
    """`columns` says where each known heading is; `rows` are those below that hold anything."""

    file: str
    heading: SheetRow
    columns: dict[str, int]
    rows: list[SheetRow]
    notes: list[str]

    def cell(self, row: SheetRow, column: str) -> str:
        at = self.columns.get(column, len(row.cells))
        return row.cells[at] if at < len(row.cells) else ""

    def lines(self, row: SheetRow, column: str) -> list[str]:
        typed = row.typed[self.columns[column]] if self.cell(row, column) else ""
        return [*filter(None, map(_tidied, typed.splitlines()))]

    def place(self, row: SheetRow, column: str | None = None) -> Place:
        return Place(self.file, row.number, self.columns.get(column or "", 0) + 1)

    def unknown_headings(self) -> list[str]:
        known = self.columns.values()
        return [cell for at, cell in enumerate(self.heading.cells) if cell and at not in known]


def read_sheet(
    text: str,
    file: str,
    known: dict[str, str],
    telling: Collection[str],
    absent: tuple[str, str] | None = None,
    wordy: Collection[str] | None = None,
) -> Sheet:
    """`known` maps spellings to columns. The heading names most, and some of those `telling`.

    `absent` is the cause and the hint if no row does. The headings of `wordy` columns, by default
    the telling ones, may go on past their spelling.
    """
    wordy = telling if wordy is None else wordy
    notes, text = encoding_notes(text, file), re.sub("[\u200b\ufeff]", "", text)
    spellings = {squeezed(spelling): column for spelling, column in known.items()}
    best = 0, "", 0
    for separator in SEPARATORS:
        for at, row in enumerate(islice(_rows(text, separator, file), HEADING_WITHIN)):
            named = {_column(cell, spellings, wordy) for cell in {*row.cells}} - {None}
            if not named.isdisjoint(telling) and len(named) > best[0]:
                best = len(named), separator, at
    found, separator, at = best
    if not found:
        hint = f"Head the columns with: name, {', '.join(telling)}."
        cause = "No row of this file names the columns of a card."
        raise error(Place(file, 1), *(absent or (cause, hint)))
    heading, *rows = islice(_rows(text, separator, file), at, at + MAX_ROWS + 2)
    _check_quotes(text, separator, heading, file)
    if len(rows) > MAX_ROWS:
        cause = f"This sheet has over {MAX_ROWS:,} rows."
        raise error(Place(file, rows[-1].number), cause, "Split it.")
    columns: dict[str, int] = {}
    for index, cell in enumerate(heading.cells):
        column = _column(cell, spellings, wordy)
        if column and columns.setdefault(column, index) != index:
            cause = f"Columns {columns[column] + 1} and {index + 1} are both the {column}."
            raise error(Place(file, heading.number, index + 1), cause, "Rename or remove one.")
    rows = [row for row in rows if row.cells != heading.cells]
    if rows and _describes(rows[0], heading):
        place = Place(file, rows.pop(0).number, 1)
        notes.append(f"{place}: this row only describes the columns, so it is passed over.")
    return Sheet(file, heading, columns, rows, notes)


def as_csv(rows: Iterable[Iterable[str | int]]) -> str:
    """With no text that a spreadsheet would run as a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([map(inert_cell, row) for row in rows])
    return text.getvalue()


def inert_cell(value: str | int) -> str | int:
    if isinstance(value, int):
        return value
    text = " ".join(value.split())
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text


def squeezed(words: str) -> str:
    """`High Pass`, `high_pass` and `high-pass` are one heading."""
    return re.sub(r"[\W_]", "", words.casefold()) or words.strip()


def whole_number(cell: str) -> int | None:
    """Spreadsheets write 4 as `4.0` or `4,00` too, and as `'4` or `="4"` to keep it as text."""
    found = re.fullmatch(r"""(?:'|=")?([+-]?\d{1,9})(?:[.,](?:0{1,2}|0{4,}))?"?""", cell)
    return int(found[1]) if found else None


def _column(cell: str, spellings: dict[str, str], telling: Collection[str]) -> str | None:
    if squeezed(cell) in spellings:
        return spellings[squeezed(cell)]
    # A heading may say more than the rules do, as in `Range (cm)` or `Range rating`.
    for shorter in (cell.partition("(")[0], cell.rpartition(" ")[0]):
        if (column := spellings.get(squeezed(shorter))) in telling:
            return column
    return None


def _describes(row: SheetRow, heading: SheetRow) -> bool:
    """Whether it holds nothing but units, kinds of value and its headings over again."""
    pairs = zip_longest(row.cells, heading.cells, fillvalue="")
    return all(
        squeezed(cell) == squeezed(above) or re.fullmatch(_UNIT, cell, re.IGNORECASE)
        for cell, above in pairs
    )


def _check_quotes(text: str, separator: str, heading: SheetRow, file: str) -> None:
    """A cell may hold a line break, but one that holds a row of cells as well has swallowed it."""
    for number, raw in enumerate(islice(_reader(text, separator), MAX_ROWS), 1):
        for column, cell in enumerate(raw, 1):
            if re.search("[\r\n]", cell) and cell.count(separator) >= len(heading.cells) - 1 > 0:
                cause = f"A quote opens in row {number} and runs on into the next row."
                hint = "Remove the stray quotes, or close them in the same cell."
                raise error(Place(file, number, column), cause, hint)


def _tidied(cell: str) -> str:
    return " ".join(normalize("NFC", cell).split())


def _reader(text: str, separator: str) -> "Reader":
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _rows(text: str, separator: str, file: str) -> Iterator[SheetRow]:
    """Those that hold anything. A spreadsheet may save a million that do not."""
    reader = _reader(text, separator)
    try:
        for number, raw in enumerate(reader, 1):
            if not any(raw):
                continue
            if any(raw[MAX_COLUMNS:]):
                cause = f"This row has over {MAX_COLUMNS:,} columns."
                raise error(Place(file, number), cause, "Give each entry a row of its own.")
            cells = [*map(_tidied, raw[:MAX_COLUMNS])]
            if any(cells):
                yield SheetRow(number, cells, raw[:MAX_COLUMNS])
    except csv.Error as problem:
        cause = f"This is not a CSV file: {problem}."
        raise error(Place(file, reader.line_num), cause, "Save the sheet as CSV.") from None
