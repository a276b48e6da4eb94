"""Sets up a comparison from what was asked for, and runs it over logs or with bots."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from cadsl.bots.batch import BotMatches
from cadsl.bots.simulation import Start
from cadsl.comparison.bot_matches import PairedSeries, Simulated, summarise
from cadsl.comparison.changed_rules import resolve, rule_changes, rules_of
from cadsl.comparison.logs import LogComparer, Selection, comparable
from cadsl.comparison.results import Compared, RuleChange
from cadsl.comparison.totals import Impact, Totals
from cadsl.faults import InputError, Place, error, suggest
from cadsl.judging.source import Source
from cadsl.language.nodes import VERSIONS
from cadsl.language.rulebook import Rulebook
from cadsl.versions.loader import Choice, Loader, choice, edition_name, parse_game
from cadsl.workers import Parcel, ordered_map


class Workers(NamedTuple):
    jobs: int | None = None
    scheduler: str | None = None


def choices_in(text: str) -> list[Choice]:
    """`season-7+d6` is a version and an overlay, unless a file has that very name."""
    parts = [text] if Path(text).is_file() else text.split("+")
    if not all(parts):
        raise error(Place(text or '""'), "A name is missing here.", "Write, say, season-7+core.")
    return [choice(part) for part in parts]


class Editions:
    """A game's versions, overlays and switches, and any files among `chosen`."""

    def __init__(self, loader: Loader, game: str, chosen: Sequence[Choice]) -> None:
        self.game, self.parcel = game, Parcel.of(loader, game, chosen)
        self._parsed = parse_game(game, self.parcel.packed[game])
        files = [file for _, file in (*self._parsed.base, *self._parsed.editions.values())]
        members = [member for file in files for item in file.items for member in item.members]
        self._names = [*self._parsed.editions, *(m.name for m in members if m.kind == "switch")]

    def __contains__(self, name: str) -> bool:
        return name.partition("@")[0] in self._names

    def sort(self, chosen: Sequence[Choice]) -> tuple[str | None, tuple[str, ...]]:
        """The version among them, if there is one, and the overlays."""
        parsed = self._parsed
        names = [edition_name(parsed, each, self.parcel.packed[self.game]) for each in chosen]
        for name in names:
            if name not in self:
                cause = f"{parsed.heading.title} has no version or proposal of this name."
                raise error(Place(name), cause, suggest(name, self._names))
        versions = [name for name in names if name.partition("@")[0] in parsed.names(VERSIONS)]
        if len(set(versions)) > 1:
            cause = f"{versions[0]} and {versions[1]} are both versions."
            raise error(Place("+".join(names)), cause, "Only overlays and proposals can be added.")
        return next(iter(versions), None), tuple(name for name in names if name not in versions)


class Comparison:
    """Two sides to compare. `books` are what they come to where no log has a say."""

    def __init__(self, editions: Editions, terms: tuple[Selection, Selection]) -> None:
        self.game, self.parcel, self.terms = editions.game, editions.parcel, terms
        asked = [self.parcel.load(self.game, each.version, each.added) for each in terms]
        before, after = comparable(self.parcel, asked)
        self.books: tuple[Rulebook, Rulebook] = before, after

    @classmethod
    def of_versions(
        cls, editions: Editions, first: Sequence[Choice], second: Sequence[Choice]
    ) -> "Comparison":
        """A side that names no version is laid over the other side's, or else the default."""
        (one, mine), (other, theirs) = editions.sort(first), editions.sort(second)
        usual = one or other or editions.parcel.load(editions.game).version
        # A log's own overlay is the very thing in question if only one side names it.
        named = (*mine, *theirs)
        terms = Selection(one or usual, mine, named), Selection(other or usual, theirs, named)
        return cls(editions, terms)

    @classmethod
    def of_proposals(
        cls, editions: Editions, proposed: Sequence[Choice], base: Sequence[Choice]
    ) -> "Comparison":
        """With no version in `base`, each log is compared with its own."""
        (version, overlays), (draft, added) = editions.sort(base), editions.sort(proposed)
        overlays = tuple(name for name in overlays if name not in added)
        terms = (
            Selection(version, overlays, added),
            Selection(draft or version, (*overlays, *added)),
        )
        return cls(editions, terms)

    def changes(self) -> list[RuleChange]:
        before, after = (resolve(self.parcel, book) for book in self.books)
        return rule_changes(*self.books, (before, after))

    def compare(
        self,
        sources: Iterable[Source],
        workers: Workers,
        total: int | None = None,
        *,
        odds: bool = False,
    ) -> Generator[Compared, None, None]:
        comparer = LogComparer(self.parcel, self.game, self.terms, odds)
        comparer.pair(*self.books)  # once, for every worker that is forked
        texts = map(_with_text, sources)
        return ordered_map(comparer, texts, label="Comparing", total=total, **workers._asdict())

    def simulate(self, pairs: int, seed: int, workers: Workers) -> Simulated:
        start = Start.fixture(self.books[0])
        twins = PairedSeries(
            *(
                BotMatches(
                    self.parcel, self.game, book.reference, book.overlays, start, "tactical", False
                )
                for book in self.books
            )
        )
        seeds = range(seed, seed + pairs)
        played = ordered_map(twins.play, seeds, label="Playing", total=pairs, **workers._asdict())
        with closing(played):
            return summarise(played, seed)

    def impact(self, recorded: Totals, simulated: Simulated | None = None) -> Impact:
        before, after = self.books
        names = [after.version] * (after.version != before.version)
        names += [name for name in after.overlays if name not in before.overlays]
        title = " and ".join(after.editions[name].title for name in names) or after.label
        rules = rules_of(before), rules_of(after)
        return Impact(title, tuple(names), *rules, self.changes(), recorded, simulated)


def _with_text(source: Source) -> Source:
    """Read here, since a worker may have no disk in common with us."""
    try:
        return source._replace(text=source.read(), rules=None)
    except InputError as problem:
        return Source(source.name, faults=problem.faults)
