"""The job that a worker does: one log's text in, what differs out."""

from dataclasses import dataclass
from fractions import Fraction
from heapq import nlargest
from typing import Any, NamedTuple

from cadsl.comparison.changed_logic import Declarations, changed_logic
from cadsl.comparison.changed_rules import resolve
from cadsl.comparison.incidents import IncidentJudge, VersionPair
from cadsl.comparison.recording import Recorder, Recording
from cadsl.comparison.results import Compared
from cadsl.comparison.revisions import compare_revisions
from cadsl.faults import InputError, Place, error
from cadsl.judging.opening import read_as_typed, rules_for, with_wording
from cadsl.judging.playthrough import reporting
from cadsl.judging.source import Source
from cadsl.language.rulebook import Rulebook
from cadsl.logs.lines import Line, read_lines
from cadsl.logs.reader import Wanted, wanted_rules
from cadsl.versions.loader import Loader
from cadsl.workers import Parcel
from cadsl_engine.builds import expect
from cadsl_engine.inputs import Input


class Selection(NamedTuple):
    """One side of a comparison, in terms of a log's own rules. No `version` means the log's."""

    version: str | None = None
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()


@dataclass
class LogComparer:
    """`odds` asks for the exact chances too; `thorough` judges every incident again.

    If only the `shown` most telling incidents of all the logs are wanted, one that is outweighed
    by so many that this comparer has met comes without its endings and headlines.
    """

    parcel: Parcel
    game: str
    sides: tuple[Selection, Selection]
    odds: bool = False
    thorough: bool = False
    shown: int | None = None

    def __post_init__(self) -> None:
        self._declared: dict[str, Declarations] = {}
        self._pairs: dict[tuple[str, str], VersionPair] = {}
        self._recorders: dict[tuple[str, ...], Recorder] = {}
        self._weightiest: list[tuple[Fraction, str, int]] = []  # with each one's file and line

    def __reduce__(self) -> tuple[Any, ...]:
        options = self.odds, self.thorough, self.shown
        return LogComparer, (self.parcel, self.game, self.sides, *options)

    def __call__(self, source: Source) -> Compared:
        try:
            compared = self._compare(source)
        except InputError as problem:
            return Compared(source.name, problem.faults)
        found = {(each.weight, each.file, each.line) for each in compared.incidents if each.chance}
        self._weightiest = nlargest(self.shown or 0, found.union(self._weightiest))
        return compared

    def begin(self, *, odds: bool, shown: int | None = None) -> None:
        """Turn to another set of logs."""
        self.odds, self.shown, self._weightiest = odds, shown, []

    def pair(self, before: Rulebook, after: Rulebook) -> VersionPair:
        labels = before.label, after.label
        if labels not in self._pairs:
            self._pairs[labels] = VersionPair(*map(self.declared, (before, after)))
        return self._pairs[labels]

    def _compare(self, source: Source) -> Compared:
        lines = read_lines(source.read())
        wanted = wanted_rules(lines, source.name)
        if wanted.game != self.game:
            place = wanted.places.get("game", Place(source.name, 1))
            hint = f"A log of it has the line 'game: {self.game}'."
            raise error(place, f"This is not a log of {self.game}.", hint)
        if source.version:
            wanted = wanted._replace(version=source.version, overlays=source.overlays)
        wanted, _ = rules_for(lines, wanted, self.parcel)
        notes: list[str] = []
        asked = [self._rulebook(side, wanted, source.name, notes) for side in self.sides]
        books = comparable(self.parcel, asked)
        if books[0].revision == books[1].revision and asked[0].revision != asked[1].revision:
            notes.append(f"Both versions were taken as of release {books[0].revision}.")
        if books[0].revision != books[1].revision:
            compared = compare_revisions(lines, source.name, *books)
            return compared._replace(notes=(*dict.fromkeys(notes), *compared.notes))
        for book in books:
            expect(book.program, len(lines), plain=False)
        release = ""
        try:
            pin = wanted.pin if wanted.pin is not None else source.logic or None
            places = _places(wanted, source.name)
            pinned = self.parcel.load(self.game, wanted.version, wanted.overlays, places, pin=pin)
            own = [_in_revision(self.parcel, pinned, books[0].revision)]
            release = pinned.revision * (not books[0].revision)
        except InputError as problem:
            if self.sides[0].version is None:
                raise
            own = []
            notes.append(f"{problem.faults[0].cause} It was followed under the rules asked for.")
        book, recording = self._record(lines, source.name, own, books)
        if own and book is not own[0]:
            notes.append(f"It is illegal under {own[0].label}; {book.label} was followed.")
        if refusal := recording.refusal:
            cause = f"Line {refusal.line} is illegal (rule {refusal.rule})"
            notes.append(f"{cause}, so it and all after it were not compared.")
        least = (
            self._weightiest[-1][0] if len(self._weightiest) == (self.shown or -1) else Fraction()
        )
        with reporting(recording.log, book):
            judge = IncidentJudge(self.pair(*books), recording, book.hash, self.odds, least)
            words = self._recorder(book, *books).changed.words
            compared = judge.judge(words, thorough=self.thorough)
        log = recording.log
        length = sum(isinstance(entry, Input) for entry in log.entries)
        used = {entry.word for entry in recording.inputs}
        used |= {name for each in log.position.entrants for name in each.values}
        return compared._replace(
            notes=tuple(dict.fromkeys(notes)),
            length=length,
            share=Fraction(len(recording.inputs), length) if refusal else Fraction(1),
            words=frozenset(used),
            release=release,
        )

    def _rulebook(self, side: Selection, wanted: Wanted, file: str, notes: list[str]) -> Rulebook:
        """The log's own overlays stay on, except any that needs a later version."""
        version = side.version or wanted.version
        places = _places(wanted, file)
        overlays = [name for name in wanted.overlays if name not in side.removed]
        if side.version:
            plain = self.parcel.load(self.game, version, places=places)
            editions, ancestry = plain.editions, {plain.version, *overlays, *side.added}
            edition = editions[plain.version]
            while edition.after:
                edition = editions[edition.after]
                ancestry.add(edition.name)
            for name in [each for each in overlays if each in editions]:
                if editions[name].after not in (None, *ancestry):
                    overlays.remove(name)
                    notes.append(f"'{name}' was left out of {version}, which is too early for it.")
        chosen = list(dict.fromkeys([*overlays, *side.added]))
        return self.parcel.load(self.game, version, chosen, places)

    def _record(
        self, lines: list[Line], file: str, own: list[Rulebook], books: list[Rulebook]
    ) -> tuple[Rulebook, Recording]:
        """Follow the log under its own rules, or under whichever let it get furthest."""
        furthest: tuple[Rulebook, Recording] | None = None
        faults: list[InputError] = []
        distinct: dict[str, Rulebook] = {}
        for book in own + books:
            distinct.setdefault(book.hash, book)
        for book in distinct.values():
            try:
                log = read_as_typed(lines, file, book).log
                beyond = len(furthest[1].inputs) if furthest else None
                with reporting(log, book):
                    if recording := self._recorder(book, *books).record(log, beyond):
                        furthest = book, recording
            except InputError as problem:
                faults.append(problem)
            if furthest and furthest[1].refusal is None:
                break
        if furthest is None:
            raise faults[0]
        return furthest

    def _recorder(self, *books: Rulebook) -> Recorder:
        """For the first, and what it meets of its differences from the other two."""
        labels = tuple(book.label for book in books)
        if labels not in self._recorders:
            own, one, other = map(self.declared, books)
            changed = changed_logic(own, one).joined(changed_logic(own, other))
            self._recorders[labels] = Recorder(books[0].program, changed)
        return self._recorders[labels]

    def declared(self, book: Rulebook) -> Declarations:
        if book.label not in self._declared:
            self._declared[book.label] = Declarations(
                with_wording(book, self.parcel), resolve(self.parcel, book)
            )
        return self._declared[book.label]


def comparable(loader: Loader, books: list[Rulebook]) -> list[Rulebook]:
    """Two revisions of one version, or else two versions of one revision: the earlier."""
    before, after = books
    if (before.version, before.overlays) == (after.version, after.overlays):
        return books
    return [_in_revision(loader, book, before.revision or after.revision) for book in books]


def _in_revision(loader: Loader, book: Rulebook, revision: str) -> Rulebook:
    """Only within one revision can a version take up a position that another has reached."""
    if book.revision == revision:
        return book
    return loader.load(book.game, book._replace(revision=revision).reference, book.overlays)


def _places(wanted: Wanted, file: str) -> dict[str, Place]:
    rules = wanted.places.get("rules", Place(file))
    return {"version": rules, "overlay": wanted.places.get("with", rules)}
