"""Counts sheets of results and logs into one series, each match once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from cadsl.faults import Fault, InputError, Place, error, gather
from cadsl.judging.opening import Opened, open_log
from cadsl.judging.source import Source
from cadsl.judging.verdict import Verdict, amended
from cadsl.judging.words import Words
from cadsl.language.rulebook import Rulebook
from cadsl.league.names import name_key
from cadsl.league.results import SCORE, ResultRow, read_results
from cadsl.league.row_log import RowLog
from cadsl.league.series import MatchSeries, SeriesMatch
from cadsl.logs.reader import Log
from cadsl.versions.loader import Choice, Loader
from cadsl.versions.seasons import Season, in_force
from cadsl_engine.events import SET, Event, fold
from cadsl_engine.state import SIDE
from cadsl_engine.values import Value

AWAITED = "ResultAwaited"  # the event by which the rules say that a row is still a fixture
LOGS = "logs"  # the folder beside a sheet in which its logs may lie


class CountedRow(NamedTuple):
    """A row that is no match, or is yet to be played, has no `match`."""

    row: ResultRow
    match: SeriesMatch | None
    remarks: tuple[str, ...] = ()


class SeasonCount:
    """`notes` tell of whatever was passed over."""

    def __init__(
        self,
        loader: Loader,
        game: str | None = None,
        version: Choice | None = None,
        overlays: Sequence[Choice] = (),
    ) -> None:
        self.loader, self.version, self.overlays = loader, version, overlays
        self.game = game or loader.library.default_game()
        self.series = MatchSeries()
        self.rows: list[CountedRow] = []
        self.notes: list[str] = []
        self._counted: dict[object, str] = {}
        self._unlogged: dict[tuple[str, ...], list[Place]] = {}

    @property
    def rulebook(self) -> Rulebook:
        return self.loader.load(self.game, self.version, self.overlays)

    def warnings(self) -> list[str]:
        return [*self.notes, *self.series.near_misses()]

    def decisions(self) -> list[str]:
        """What the organiser decided, without which the table may not seem to add up."""
        return [remark for row in self.rows for remark in row.remarks]

    def fixtures(self) -> list[ResultRow]:
        return [row for row, match, _ in self.rows if match is None and len(row.clubs) > 1]

    def next_fixture(self, clubs: Iterable[str]) -> ResultRow | None:
        pairing = tuple(map(name_key, clubs))
        return next((row for row in self.fixtures() if row.pairing == pairing), None)

    def season_of(self, row: ResultRow) -> Season | None:
        """The one in force on its date. A league's latest is for a row that has no date."""
        seasons = [] if self.version else self.loader.seasons(self.game)
        if seasons and row.day and not row.postponed:
            return in_force(seasons, row.day)
        return seasons[0] if seasons and seasons[0].overlays else None

    def add_logs(self, sources: Iterable[Source]) -> None:
        """A log that cannot be read stops everything: all that follows may turn on it."""
        opened, faults = list[Opened](), list[Fault]()
        for source in sources:
            try:
                opened.append(source.open(self.loader, self.version, self.overlays))
            except InputError as problem:
                faults += problem.faults
        if faults:
            raise InputError(faults)
        # A copy has the longer name, and may well sort out of its turn.
        logs = sorted((log for log, _, _ in opened), key=lambda log: len(log.file))
        originals = {id(log) for log in logs if self._is_new(_content(log), log.file)}
        for log, rulebook, notes in (each for each in opened if id(each[0]) in originals):
            if self._unlogged and (rows := self._unlogged.get(self._outcome(log, rulebook))):
                self.notes.append(
                    f"{log.file}: this is taken for the match of {rows.pop(0)}, so it is passed"
                    " over. Name it in that row's column 'log'."
                )
            else:
                self.series.add(log, rulebook, notes)

    def add_sheet(self, path: Path) -> None:
        rows, notes = read_results(path, self.rulebook)
        self.notes += notes
        faults, met = list[Fault](), dict[object, Place]()
        for row in rows:
            when, place = (row.round, row.date, row.pairing), f"{row.place}"
            told = when, row.score, row.log, tuple(cell[1:] for cell in row.cells)
            if (row.round or row.date) and not self._is_new(told, place):
                continue
            twin = met.setdefault(when if row.round or row.date else told, row.place)
            if twin != row.place and row.score:
                self.notes.append(f"{place}: is this the match of row {twin.line}? Both count.")
            try:
                if row.log:
                    self._add_logged(row)
                elif row.score or row.cells:
                    self._add_reported(row)
                else:
                    for club in row.clubs.values():
                        self.series.enrol(club, (), place)
                    self.rows.append(CountedRow(row, None))
            except InputError as problem:
                gather(faults, problem.faults)
        if faults:
            raise InputError(faults)
        self._rank_idle_clubs()
        self._note_undated()

    def _rank_idle_clubs(self) -> None:
        """The rules place a club that has yet to play."""
        side = next(iter(self.rulebook.program.roster.sides))
        for club in [each for each in self.series.clubs.values() if not each.carried]:
            row = ResultRow(Place(club.name), "", "", {side: club.name}, "")
            self.series.adjust(*self._open(row)[:2], club.name)

    def _is_new(self, content: object, name: str) -> bool:
        if content in self._counted:
            first = self._counted[content]
            self.notes.append(f"{name}: this is the same match as {first}, so it counts once.")
            return False
        self._counted[content] = name
        return True

    def _open(self, row: ResultRow) -> tuple[Log, Rulebook, RowLog]:
        written = RowLog(row, self.rulebook, self.series)
        try:
            log, rulebook, _ = open_log(
                written.text, row.place.file, self.loader, self.version, self.overlays
            )
        except InputError as problem:
            raise _at_row(problem, row) from None
        return log, rulebook, written

    def _add_reported(self, row: ResultRow) -> None:
        log, rulebook, written = self._open(row)
        row = row._replace(clubs=written.clubs)
        try:
            if not row.score and _is_awaited(self.series.trial(log, rulebook)):
                self.rows.append(CountedRow(row, None, self._adjust(row, log, rulebook)))
                return
            verdict, counted = self.series.add(log, rulebook, place=f"{row.place}")
        except InputError as problem:
            raise _at_row(problem, row) from None
        match = self.series.matches[-1] = SeriesMatch(_retold(verdict, row, rulebook), counted)
        self.rows.append(CountedRow(row, match, match.verdict.notes if counted else ()))
        self._unlogged.setdefault((*row.pairing, row.score), []).append(row.place)

    def _add_logged(self, row: ResultRow) -> None:
        """The log is what counts. The row may say less than it does, but nothing else."""
        row = row._replace(log=_find_log(row))
        source = Source(str(row.log))
        log, rulebook, notes = source.open(self.loader, self.version, self.overlays)
        due = self.season_of(row)
        if due and (due.name != rulebook.version or {*due.overlays} - {*rulebook.overlays}):
            if any(line.key in ("rules", "date") for line in log.lines.values()):
                notes += (
                    f"It is judged and counted under {rulebook.label}, though {due.label} is in"
                    f" force for row {row.place.line}. To follow the row, take out the log's"
                    " lines 'rules:' and 'date:'.",
                )
            else:
                log, rulebook, notes = source.open(
                    self.loader, due.name, (*due.overlays, *self.overlays)
                )
        if not self._is_new(_content(log), f"{row.place}"):
            return
        log = log._replace(position=log.position._replace(names=row.clubs | log.position.names))
        for side, club in row.clubs.items():
            if name_key(named := log.position.names[side]) != name_key(club):
                raise _disagreement(row, f"{side} is {club}", f"has {named}")
        played = self.series.trial(log, rulebook)
        score = played.facts.get(SCORE, "")
        if played.verdict != "illegal" and row.score not in ("", score):
            raise _disagreement(row, f"the score is {row.score}", f"ends at {score}")
        stated, rules, written = self._open(row._replace(score=score))
        told = self.series.trial(stated, rules)
        if played.verdict != "illegal":
            _check_agreement(row, written, _retold(told, row, rules), played)
        match, remarks = self.series.add(log, rulebook, notes), tuple[str, ...]()
        # What the organiser decided about a side is in no log, so it is entered beside it.
        if cells := tuple(written.decisions):
            decided, rules, _ = self._open(row._replace(score="", cells=cells))
            remarks = self._adjust(row, decided, rules)
        self.rows.append(CountedRow(row, match, remarks))

    def _adjust(self, row: ResultRow, log: Log, rulebook: Rulebook) -> tuple[str, ...]:
        verdict = _retold(self.series.adjust(log, rulebook, f"{row.place}"), row, rulebook)
        if verdict.reason:
            raise error(row.place, f"Row {row.place.line}: {verdict.reason}")
        if not _is_awaited(verdict):
            cause = f"Row {row.place.line} decides the match, but also names its log."
            raise error(row.place, cause, "Leave one out.")
        return verdict.notes

    def _outcome(self, log: Log, rulebook: Rulebook) -> tuple[str, ...]:
        names = (log.position.names.get(side, "") for side in rulebook.program.roster.sides)
        return *map(name_key, names), self.series.trial(log, rulebook).facts.get(SCORE, "")

    def _note_undated(self) -> None:
        latest = self.loader.seasons(self.game)[:1]
        undated = [row for row, match, _ in self.rows if match and not row.day and not row.log]
        if undated and latest and latest[0].own and not self.version:
            self.notes.append(
                f"{undated[0].place}: results with no clear date, like this one, are counted"
                f" under {latest[0].name}, the latest rules."
            )


def _content(log: Log) -> tuple[str, ...]:
    """What a log says, whatever its comments, its layout and its pin."""
    return tuple(line.bare.casefold() for line in log.lines.values() if line.key != "rules")


def _is_awaited(verdict: Verdict) -> bool:
    return any(event.kind == AWAITED for event in verdict.events)


def _find_log(row: ResultRow) -> Path:
    assert row.log is not None
    for path in (row.log, row.log.parent / LOGS / row.log.name):
        for named in (path, Path(f"{path}.match")):
            if named.is_file():
                return named
    cause = f"Row {row.place.line} names the log {row.log}, and there is no such file."
    raise error(row.place, cause, f"Put it beside the sheet, or in the folder '{LOGS}'.")


def _at_row(problem: InputError, row: ResultRow) -> InputError:
    """Nobody sees a row's log, so its faults are the row's."""
    own = row.place.file
    return InputError(
        f._replace(place=row.place) if f.place.file == own else f for f in problem.faults
    )


def _retold(verdict: Verdict, row: ResultRow, rulebook: Rulebook) -> Verdict:
    words = Words(rulebook, verdict.names)
    return amended(
        verdict,
        line=row.place.line,
        reason=verdict.reason and words.retell(verdict.reason),
        notes=tuple(map(words.retell, verdict.notes)),
    )


def _disagreement(row: ResultRow, said: str, logged: str) -> InputError:
    cause = f"Row {row.place.line} says that {said}, but its log, {row.log}, {logged}."
    return error(row.place, cause, "Mend one of them.")


def _check_agreement(row: ResultRow, written: RowLog, told: Verdict, played: Verdict) -> None:
    """What a line did to a piece's state, or else the events it told of him, the log did too."""
    if told.verdict == "illegal":
        raise error(row.place, f"Row {row.place.line} does not fit its log. {told.reason}")
    ours, theirs = fold(told.events), fold(played.events)
    for number, cell in written.places.items():
        piece = written.text.split("\n")[number - 1].split()[0]
        if piece not in ours.get(SIDE, {}):
            continue
        name = told.names[piece]
        same = [
            each
            for each, side in theirs[SIDE].items()
            if side == ours[SIDE][piece]
            and name_key(played.names.get(each, name if each == piece else "")) == name_key(name)
        ]
        # The last line's events run on through the match's end, whose first is about no piece.
        of_line = [event for event in told.events if event.line == number]
        own = takewhile(lambda e: e.kind == SET or ours[SIDE].keys() & e.data, of_line)
        events = [event for event in own if piece in event.data]
        columns = [e.data[0] for e in events if e.kind == SET and e.data[1] == piece]
        kinds = [e.kind for e in events[:1] if e.kind != SET and not columns]
        if not same or not (
            all(ours[c][piece] == theirs.get(c, {}).get(same[0]) for c in columns)
            and all(
                _tally(told.events, piece)[k] == _tally(played.events, same[0])[k] for k in kinds
            )
        ):
            said = f"the {cell.column} are '{cell.text}'"
            raise _disagreement(
                row, said, f"has it otherwise for {name}" if same else f"has no {name}"
            )


def _tally(events: Iterable[Event], piece: Value) -> Counter[str]:
    return Counter(event.kind for event in events if piece in event.data)
