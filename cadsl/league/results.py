"""Reads a results sheet. Past who played and the score, its columns are what the rules declare."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from cadsl.faults import Fault, InputError, Place, error, gather
from cadsl.files import read_text
from cadsl.language.rulebook import Rulebook
from cadsl.league.names import is_near, name_key
from cadsl.league.sheet import Sheet, SheetRow, read_sheet, whole_number
from cadsl.logs.arguments import quote
from cadsl_engine.program import Program, Verb
from cadsl_engine.values import listed

RESULT, SCORE = "result", "score"  # the headers of a row's log
REPORTED = "reported"  # the word of its lines; the next word is a column
ROUND, DATE, LOG, REASON = "round", "date", "log", "reason"

_SPELLINGS = dict.fromkeys(("matchday", "week", "rd", "round no"), ROUND)
_SPELLINGS |= dict.fromkeys((RESULT, "final score", "ft"), SCORE) | {"log file": LOG}
_NOTHING = re.compile(r"[\W_]*|#?n/a|none|null|nan", re.IGNORECASE)
_NO_SCORE = re.compile(r"vs?\.?|tb[acd]|x", re.IGNORECASE)
_POSTPONED = re.compile(r"p(\W*p)?|ppd\.?|postp(oned|\.)?", re.IGNORECASE)
_AWARDED = re.compile(r"w[/.]?o\.?|awarded", re.IGNORECASE)
_NUMBER = r"(0|[1-9]\d{0,2})"
_SCORE = re.compile(rf"""(?:'|=")?{_NUMBER} ?[-:x\u00d7\u2010-\u2015\u2212] ?{_NUMBER}"?""")
_DATE_OR_TIME = re.compile(
    r"\d+[-/.:]\d+[-/.:].*|\d\d?[/.]\d\d?|\d\d?[-:]0\d.*|0\d[-:].*|\d{5}|0[.,]\d{3,}"
    r"|\d\d?\W{1,2}[^\W\d]{3,}[\W\d]*|[^\W\d]{3,}\W{1,2}\d[\W\d]*"
)
_DATES = ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%d %b %Y", "%d %b %y"]
_DATES += ["%d %B %Y", "%b %d %Y", "%B %d %Y", "%a %d %b %Y", "%A %d %B %Y", "%A %B %d %Y"]


class ResultCell(NamedTuple):
    """What stands in one of the rules' columns, which may be one `side`'s own."""

    place: Place
    column: str
    side: str | None
    text: str


class ResultRow(NamedTuple):
    """`clubs` are by side. `day` is the `date` with its year first, if that is beyond doubt."""

    place: Place
    round: str
    date: str
    clubs: dict[str, str]
    score: str
    cells: tuple[ResultCell, ...] = ()
    reason: str = ""
    log: Path | None = None
    day: str = ""
    postponed: bool = False

    @property
    def pairing(self) -> tuple[str, ...]:
        return tuple(map(name_key, self.clubs.values()))


def result_columns(program: Program) -> dict[str, list[Verb]]:
    columns: dict[str, list[Verb]] = {}
    for verb in program.verbs.values():
        if verb.word == REPORTED and verb.actor and verb.written:
            columns.setdefault(str(verb.written[0][0]), []).append(verb)
    return columns


def is_for_piece(verb: Verb) -> bool:
    return verb.actor is not None and verb.actor.kind == "piece"


def read_results(path: Path, rulebook: Rulebook) -> tuple[list[ResultRow], list[str]]:
    """The rows in the order of play, and notes on whatever was passed over."""
    program = rulebook.program
    if not {RESULT, SCORE} <= program.headers.keys():
        cause = f"{rulebook.title}, {rulebook.label}, does not say what a result holds."
        raise error(Place(str(path)), cause, "Use other rules, or give logs.")
    sheet, known = _sheet(path, program)
    notes = list(sheet.notes)
    for each in sheet.unknown_headings():
        hint = next((f" Is it '{name}'?" for name in known if is_near(each, name)), "")
        notes.append(f"{path}: the column {quote(each)} is not used.{hint}")
    rows, faults = list[ResultRow](), list[Fault]()
    for row in sheet.rows:
        try:
            if found := _row(sheet, row, program):
                rows.append(_filled_down(found, rows[-1]) if rows else found)
            else:
                notes.append(f"{sheet.place(row)}: this row is no match, so it is passed over.")
        except InputError as problem:
            gather(faults, problem.faults)
    if faults:
        raise InputError(faults)
    rows = _without_counts(rows, program, notes)
    return _without_rearranged(_in_order(rows, notes)), notes


def _without_counts(rows: list[ResultRow], program: Program, notes: list[str]) -> list[ResultRow]:
    """A bare number, in a column that is for names, says only how many there were."""
    columns, counts, kept = result_columns(program), dict[int, Place](), []
    for row in rows:
        cells = []
        for cell in row.cells:
            number = whole_number(cell.text)
            if number and any(map(is_for_piece, columns[cell.column])):
                counts.setdefault(cell.place.column, cell.place)
            elif number != 0:
                cells.append(cell)
        kept.append(row._replace(cells=tuple(cells)))
    notes += [
        f"{place}: a number names nobody, so any in this column is passed over. Write the names."
        for place in counts.values()
    ]
    return kept


def _filled_down(row: ResultRow, above: ResultRow) -> ResultRow:
    """Merged cells are saved with the round and the date on their first row only."""
    if row.round or not above.round:
        return row
    return row._replace(round=above.round, date=row.date or above.date)


def _without_rearranged(rows: list[ResultRow]) -> list[ResultRow]:
    """A postponed match may have been given a new row."""
    last = {row.pairing: at for at, row in enumerate(rows)}
    played = {(row.round, row.pairing) for row in rows if row.round and (row.score or row.log)}
    return [
        row
        for at, row in enumerate(rows)
        if row.score
        or row.log
        or row.cells
        or not (row.postponed and (last[row.pairing] > at or (row.round, row.pairing) in played))
    ]


def _sheet(path: Path, program: Program) -> tuple[Sheet, list[str]]:
    sides, columns = list(program.roster.sides), list(result_columns(program))
    known = _SPELLINGS | {
        each: each for each in (ROUND, DATE, *sides, SCORE, *columns, LOG, REASON)
    }
    points = [each.title for each in program.reported if each.role == "point"][:1]
    headings = {each: column for column in columns for each in _headings(column, points)}
    known = headings | known
    for side in sides:
        known |= {f"{side} {word}": side for word in ("team", "club", "side")}
        for each, column in (headings | {each: each for each in columns}).items():
            known |= dict.fromkeys((f"{side} {each}", f"{each} {side}"), f"{side} {column}")
        for word in (SCORE, *(f"{each}s" for each in points)):
            known |= dict.fromkeys((f"{side} {word}", f"{word} {side}"), f"{side} {SCORE}")
    hint = f"Head them with {listed([*sides, SCORE])}."
    absent = "No row of this file names the columns of a results sheet.", hint
    sheet = read_sheet(read_text(path), str(path), known, sides, absent, [SCORE, *columns])
    halves = all(f"{side} {SCORE}" in sheet.columns for side in sides)
    for column in sides if halves else [*sides, SCORE]:
        if column not in sheet.columns:
            raise error(sheet.place(sheet.heading), f"No column is '{column}'.", hint)
    return sheet, list(known.values())


def _headings(column: str, points: list[str]) -> list[str]:
    """Singular or plural, by its first word alone, or after the name of what is scored."""
    stems = {re.sub("ies$", "y", column).removesuffix("s"), column.partition("-")[0]}
    plain = [column, *(stem + ending for stem in sorted(stems) for ending in ("", "s"))]
    return [*plain, *(f"{point} {each}" for point in points for each in plain)]


def _row(sheet: Sheet, row: SheetRow, program: Program) -> ResultRow | None:
    def cell(column: str) -> str:
        text = sheet.cell(row, column)
        return "" if _NOTHING.fullmatch(text) else text.replace('"', "'")

    def fault(column: str, cause: str, hint: str) -> InputError:
        return error(sheet.place(row, column), f"Row {row.number}: {cause}", hint)

    def entries(column: str) -> str:
        return "; ".join(line.rstrip(",;") for line in sheet.lines(row, column)).replace('"', "'")

    sides = program.roster.sides
    clubs = {side: cell(side) for side in sides if cell(side)}
    cells = tuple(
        ResultCell(sheet.place(row, heading), column, side, entries(heading))
        for column in result_columns(program)
        for side in (None, *sides)
        if cell(heading := f"{side} {column}" if side else column)
    )
    halves = [cell(f"{side} {SCORE}") for side in sides]
    score = sheet.cell(row, SCORE) if cell(SCORE) else ""
    if not score and any(halves):
        score = "-".join(str(n if (n := whole_number(h)) is not None else h) for h in halves)
    postponed = bool(_POSTPONED.fullmatch(score))
    if postponed or _NO_SCORE.fullmatch(score) or (cells and _AWARDED.fullmatch(score)):
        score = ""
    alone = len(clubs) < len(sides) or "bye" in map(str.lower, clubs.values())
    if alone and not cells and not cell(LOG) and (not score or sum(map(bool, row.cells)) == 1):
        return None
    if any(row.cells[len(sheet.heading.cells) :]):
        hint = "Put quotes round a cell that holds the separator."
        raise fault("", "there are more cells than headings.", hint)
    if (score or cell(LOG)) and (unnamed := [side for side in sides if side not in clubs]):
        raise fault(unnamed[0], f"the column '{unnamed[0]}' is empty.", "Name the team.")
    if score and not (found := _SCORE.fullmatch(score)):
        if _DATE_OR_TIME.fullmatch(score):
            cause = f"a spreadsheet has turned the score into a date or a time, {quote(score)}."
            raise fault(SCORE, cause, "Format the column as text, and type the score again.")
        hint = f"Write it as 2-1. The other columns are {listed(list(result_columns(program)))}."
        raise fault(SCORE, f"cannot read {quote(score)} as a score.", hint)
    number = whole_number(cell(ROUND))
    return ResultRow(
        sheet.place(row),
        cell(ROUND) if number is None else str(number),
        cell(DATE),
        clubs,
        f"{found[1]}-{found[2]}" if score and found else "",
        cells,
        cell(REASON),
        Path(sheet.file).parent / sheet.cell(row, LOG).replace("\\", "/") if cell(LOG) else None,
        postponed=postponed,
    )


def _in_order(rows: list[ResultRow], notes: list[str]) -> list[ResultRow]:
    """By date, if every result has one; failing that by round, and then as they stand."""
    numbers = [re.findall(r"\d{1,6}", row.round) for row in rows]
    if all(len(each) == 1 for each in numbers):
        rows = [
            row for _, row in sorted(zip(numbers, rows, strict=True), key=lambda p: int(p[0][0]))
        ]
    played = [row for row in rows if row.score or row.log]
    dates = {row.date for row in rows if row.date}
    readings = [{date: _day(date, form) for date in dates} for form in _DATES]
    most = max(sum(map(bool, each.values())) for each in readings)
    readings = [each for each in readings if sum(map(bool, each.values())) == most]
    # 01/02 is read in the way that keeps the results in their order, if only one does.
    readings = [
        each
        for each in readings
        if (days := [each.get(row.date, "") for row in played]) == sorted(days)
    ] or readings
    sure = {d: readings[0][d] for d in dates if len({each[d] for each in readings}) == 1}
    rows = [row._replace(day=sure.get(row.date, "")) for row in rows]
    if doubtful := next((row for row in played if not sure.get(row.date)), None):
        if any(row.date for row in played):
            notes.append(
                f"{doubtful.place}: this date is missing or unclear, so matches are taken in the"
                " order of their rounds and rows. Write dates as 2027-01-31."
            )
        return rows
    last, days_in_turn = "", []
    for row in rows:  # one with no date stays behind the row above it
        days_in_turn.append(last := row.day or last)
    return [row for _, row in sorted(zip(days_in_turn, rows, strict=True), key=lambda p: p[0])]


def _day(date: str, form: str) -> str:
    if re.fullmatch(r"[45]\d{4}", date):  # a spreadsheet's count of days
        return (datetime(1899, 12, 30) + timedelta(int(date))).date().isoformat()
    words = re.findall(r"\d+|[^\W\d]+", re.sub(r"[ T]\d\d?:\d\d.*|(?<=\d)(st|nd|rd|th)", "", date))
    with suppress(ValueError):
        return datetime.strptime(" ".join(words), form).date().isoformat()
    return ""
