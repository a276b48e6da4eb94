"""The job that a worker does: one log's text in, what differs out."""

from contextlib import suppress
from typing import Any, NamedTuple

from cadsl.comparison.bench import Bench
from cadsl.comparison.footprint import Footprint, footprint
from cadsl.comparison.hearing import Hearing
from cadsl.comparison.outline import Outline, outline_of
from cadsl.comparison.recording import Recording, record
from cadsl.comparison.results import Compared
from cadsl.comparison.revisions import compare_revisions
from cadsl.faults import InputError, Place, error
from cadsl.judging.opening import version_for
from cadsl.judging.replay import reporting
from cadsl.judging.source import Source
from cadsl.language.rulebook import Rulebook
from cadsl.logs.lines import Line, read_lines
from cadsl.logs.reader import Log, Wanted, read_log, wanted_rules
from cadsl.workers import Parcel


class Terms(NamedTuple):
    """One side of a comparison, in terms of a log's own rules. No `version` means the log's."""

    version: str | None = None
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()


class Comparer:
    """`odds` asks for the exact chances too; `thorough` judges every incident again."""

    def __init__(
        self,
        parcel: Parcel,
        game: str,
        terms: tuple[Terms, Terms],
        odds: bool = False,
        thorough: bool = False,
    ) -> None:
        self.parcel, self.game, self.terms = parcel, game, terms
        self.odds, self.thorough = odds, thorough
        self._outlines: dict[str, Outline] = {}
        self._benches: dict[tuple[str, str], Bench] = {}
        self._footprints: dict[tuple[str, ...], Footprint] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Comparer, (self.parcel, self.game, self.terms, self.odds, self.thorough)

    def __call__(self, source: Source) -> Compared:
        try:
            return self._compare(source)
        except InputError as problem:
            return Compared(source.name, problem.faults)

    def bench(self, before: Rulebook, after: Rulebook) -> Bench:
        labels = before.label, after.label
        if labels not in self._benches:
            self._benches[labels] = Bench(self._outline(before), self._outline(after))
        return self._benches[labels]

    def _compare(self, source: Source) -> Compared:
        lines = read_lines(source.read())
        wanted = wanted_rules(lines, source.name)
        if wanted.game != self.game:
            place = wanted.places.get("game", Place(source.name, 1))
            hint = f"A log of it has the line 'game: {self.game}'."
            raise error(place, f"This is not a log of {self.game}.", hint)
        named = source.version or version_for(lines, wanted, self.parcel)[0]
        wanted = wanted._replace(version=named)
        notes: list[str] = []
        books = [self._rulebook(terms, wanted, source.name, notes) for terms in self.terms]
        if books[0].revision != books[1].revision:
            if (books[0].version, books[0].overlays) == (books[1].version, books[1].overlays):
                compared = compare_revisions(lines, source.name, *books)
                return compared._replace(notes=(*dict.fromkeys(notes), *compared.notes))
            revision = books[0].revision or books[1].revision
            books = [self._in_revision(book, revision) for book in books]
            notes.append(f"Both versions were taken from the rule files of release {revision}.")
        try:
            own = [self._in_revision(self._own(wanted, source), books[0].revision)]
        except InputError as problem:
            if self.terms[0].version is None:
                raise
            own = []
            notes.append(f"{problem.faults[0].cause} It was followed under the rules asked for.")
        book, log, recording = self._record(lines, source.name, [*own, *books], books)
        if own and book is not own[0]:
            notes.append(f"It is illegal under {own[0].label}; {book.label} was followed.")
        if refusal := recording.refusal:
            cause = f"Line {refusal.line} is illegal (rule {refusal.rule})"
            notes.append(f"{cause}, so it and all after it were not compared.")
        with reporting(log, book):
            hearing = Hearing(self.bench(*books), log, recording, book.hash)
            compared = hearing.hear(odds=self.odds, thorough=self.thorough)
        return compared._replace(notes=tuple(dict.fromkeys(notes)))

    def _rulebook(self, terms: Terms, wanted: Wanted, file: str, notes: list[str]) -> Rulebook:
        """The log's own overlays stay on, except any that needs a later version."""
        version = terms.version or wanted.version
        places = _places(wanted, file)
        overlays = [name for name in wanted.overlays if name not in terms.removed]
        if terms.version:
            plain = self.parcel.load(self.game, version, places=places)
            editions, ancestry = plain.editions, {plain.version, *overlays, *terms.added}
            edition = editions[plain.version]
            while edition.after:
                edition = editions[edition.after]
                ancestry.add(edition.name)
            for name in [each for each in overlays if each in editions]:
                if editions[name].after not in (None, *ancestry):
                    overlays.remove(name)
                    notes.append(f"'{name}' was left out of {version}, which is too early for it.")
        chosen = list(dict.fromkeys([*overlays, *terms.added]))
        return self.parcel.load(self.game, version, chosen, places)

    def _in_revision(self, book: Rulebook, revision: str) -> Rulebook:
        """Only within one revision can a version take up a position that another has reached."""
        reference = book._replace(revision=revision).reference
        return self.parcel.load(self.game, reference, book.overlays)

    def _own(self, wanted: Wanted, source: Source) -> Rulebook:
        places = _places(wanted, source.name)
        pin = wanted.pin if wanted.pin is not None else source.logic or None
        return self.parcel.load(self.game, wanted.version, wanted.overlays, places, pin=pin)

    def _record(
        self, lines: list[Line], file: str, candidates: list[Rulebook], books: list[Rulebook]
    ) -> tuple[Rulebook, Log, Recording]:
        """Follow the log under its own rules, or under whichever let it get furthest."""
        tried: list[tuple[Rulebook, Log, Recording]] = []
        faults: list[InputError] = []
        hashes: set[str] = set()
        for book in candidates:
            if book.hash in hashes:
                continue
            hashes.add(book.hash)
            try:
                log = read_log(lines, file, book.program)
                with reporting(log, book):
                    recording = record(log, book.program, self._footprint(book, books))
            except InputError as problem:
                faults.append(problem)
                continue
            if recording.refusal is None:
                return book, log, recording
            tried.append((book, log, recording))
        with suppress(ValueError):
            return max(tried, key=lambda each: len(each[2].inputs))
        raise faults[0]

    def _footprint(self, recorded: Rulebook, books: list[Rulebook]) -> Footprint:
        labels = (recorded.label, *(book.label for book in books))
        if labels not in self._footprints:
            one, other = (footprint(self._outline(recorded), self._outline(each)) for each in books)
            self._footprints[labels] = one.joined(other)
        return self._footprints[labels]

    def _outline(self, rulebook: Rulebook) -> Outline:
        if rulebook.label not in self._outlines:
            self._outlines[rulebook.label] = outline_of(self.parcel, rulebook)
        return self._outlines[rulebook.label]


def _places(wanted: Wanted, file: str) -> dict[str, Place]:
    rules = wanted.places.get("rules", Place(file))
    return {"version": rules, "overlay": wanted.places.get("with", rules)}
