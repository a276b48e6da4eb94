"""Sets up a comparison from what was asked for, and runs it over logs or with bots."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from cadsl.bots.simulation import Start
from cadsl.comparison.bot_matches import Mishap, PairedSeries, Plan, Simulated, bots_play, summarise
from cadsl.comparison.changed_rules import in_effect, resolve, rule_changes, rules_of
from cadsl.comparison.choices import changes_choices, new_actions, triggers
from cadsl.comparison.intervals import FEW
from cadsl.comparison.logs import LogComparer, Selection, comparable
from cadsl.comparison.results import Compared, RuleChange
from cadsl.comparison.topics import Topics
from cadsl.comparison.totals import Impact, Outline, Totals
from cadsl.comparison.trial import Vetting, blamed, tried_examples
from cadsl.faults import InputError, Place, error, suggest
from cadsl.judging.source import Source
from cadsl.judging.words import Words
from cadsl.language.nodes import VERSIONS
from cadsl.language.rulebook import Rulebook
from cadsl.versions.loader import Choice, Loader, Sources, choice, edition_name, parse_game
from cadsl.workers import Parcel, ordered_map

STAND_INS = 5  # matches by bots, for a league that has recorded none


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

    def __init__(
        self, loader: Loader, game: str, chosen: Sequence[Choice], unwritten: Sources | None = None
    ) -> None:
        self.game, self.parcel = game, Parcel.of(loader, game, chosen)
        if unwritten:
            self.parcel = Parcel({game: self.parcel.packed[game] | unwritten}, self.parcel.carried)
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
        self._comparer = LogComparer(self.parcel, self.game, terms)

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
        changes = rule_changes(*self.books, (before, after))
        return in_effect(changes, *map(self._comparer.declared, self.books))

    def compare(
        self,
        sources: Iterable[Source],
        workers: Workers,
        total: int | None = None,
        *,
        odds: bool = False,
        shown: int | None = None,
    ) -> Generator[Compared, None, None]:
        comparer = self._comparer
        comparer.begin(odds=odds, shown=shown)
        comparer.pair(*self.books)  # once, for every worker that is forked
        texts = map(_with_text, sources)
        return ordered_map(comparer, texts, label="Comparing", total=total, **workers._asdict())

    def simulate(self, plan: Plan, workers: Workers) -> Simulated:
        starts = plan.starts or (Start.fixture(self.books[0]),)
        twins = PairedSeries(self.parcel, [*map(rules_of, self.books)], starts)
        seeds = range(plan.seed, plan.seed + plan.pairs)
        total = None if plan.open_ended else plan.pairs
        played = ordered_map(twins.play, seeds, label="Playing", total=total, **workers._asdict())
        with closing(played):
            return summarise(played, plan)

    def impact(self, recorded: Totals, simulated: Simulated | None = None) -> Impact:
        before, after = self.books
        names = [after.version] * (after.version != before.version)
        names += [name for name in after.overlays if name not in before.overlays]
        editions = [after.editions[name] for name in names if name in after.editions]
        title = " and ".join(each.title for each in editions) or after.label
        rules, changes = (rules_of(before), rules_of(after)), self.changes()
        outline = self._outline([each.text for each in editions], changes)
        return Impact(
            title, tuple(names), *rules, changes, outline, self.topics(), recorded, simulated
        )

    def topics(self) -> Topics:
        return Topics(self._comparer.declared(self.books[1]).program)

    def report(
        self, recorded: Totals, plan: Plan, workers: Workers, *, asked: bool, trial: bool = True
    ) -> Impact:
        """Unless `asked` to, bots play the plan only where records cannot tell."""
        impact, (before, after) = self.impact(recorded), self.books
        trial &= before.hash != after.hash
        found, mishap = tried_examples(before, after) if trial else Vetting(), None
        if (asked or trial) and not (recorded.of_matches or impact.changes_choices):
            with suppress(InputError):  # bots cannot play this game, as the trial will say
                impact.stand_in = self._stand_in(plan, recorded.keep)
        if asked:
            impact.simulated = self.simulate(plan, workers)
        elif trial and before.fixtures and after.fixtures:
            try:
                if impact.led_by_bots and plan.pairs:
                    impact.simulated = self.simulate(plan, workers)
                else:
                    found, mishap = found._replace(matches=1), self._mishap(plan)
            except InputError as problem:
                found = found._replace(unplayed=problem.faults[0].cause)
        if played := impact.simulated:
            found, mishap = found._replace(matches=played.pairs + played.unfinished), played.mishap
            impact.sample = self._sample(played) if impact.changes_choices else None
        if mishap:
            trouble = blamed(mishap, resolve(self.parcel, after), impact.proposals)
            found = found._replace(trouble=trouble)
        impact.trial = found if trial or mishap else None
        return impact

    def _stand_in(self, plan: Plan, keep: int) -> Totals | None:
        """Whole matches under the first version, if the change has any part in them."""
        tally, starts = Totals(keep), plan.starts or (None,)
        self._comparer.begin(odds=True, shown=keep)
        for seed in range(plan.seed, plan.seed + STAND_INS):
            log = bots_play(self.books[0], seed, starts[seed % len(starts)])
            if isinstance(log, str):
                tally.add(self._comparer(Source(f"the bots' match {seed}", log)))
            if tally.matches > 1 and not tally.reached:
                break
        return tally if tally.of_matches and not tally.found_nothing else None

    def _sample(self, played: Simulated) -> Totals | None:
        """A line that only one version allows is a choice gained or lost."""
        tally = Totals()
        self._comparer.begin(odds=False)
        for logs in played.logs:
            for text in logs:
                tally.add(self._comparer(Source("the bots' log", text)))
            if tally.kinds["illegal"] + tally.kinds["legal"] >= FEW:
                break
        return tally if tally.matches else None

    def _mishap(self, plan: Plan) -> Mishap | None:
        """In one match under the second version, unless the first has one too."""
        start = next(iter(plan.starts), None)
        played = bots_play(self.books[1], plan.seed, start)
        if isinstance(played, str) or not isinstance(
            bots_play(self.books[0], plan.seed, start), str
        ):
            return None
        return played

    def _outline(self, about: list[str], changes: list[RuleChange]) -> Outline:
        old, new = map(self._comparer.declared, self.books)
        before, program, words = old.rulebook, new.program, Words(new.rulebook)
        kinds = reversed(program.roster.kinds.items())
        return Outline(
            about=tuple(about),
            numbers={
                name: (before.params[name], value)
                for name, value in new.rulebook.params.items()
                if type(value) is int and before.params.get(name, value) != value
            },
            bears_on_choices=changes_choices(old, new),
            new_actions=tuple(new_actions(old, new)),
            untaught=tuple(
                word
                for word in new_actions(old, new)
                if all(v.word != word or n not in program.tactics for n, v in program.verbs.items())
            ),
            triggers=tuple(triggers(old, new)),
            traits=tuple(
                name
                for name, field in program.fields.items()
                if field.given and field.owner == "piece" and name not in old.program.fields
            ),
            statistics=tuple(t for t in program.statistics if t not in old.program.statistics),
            actions=tuple(
                {v.word: words.verb(v.word) for v in program.verbs.values() if v.rule == each.rule}
                for each in changes
            ),
            carriers={name: kind for kind, attributes in kinds for name in attributes},
        )


def _with_text(source: Source) -> Source:
    """Read here, since a worker may have no disk in common with us."""
    try:
        return source._replace(text=source.read(), rules=None)
    except InputError as problem:
        return Source(source.name, faults=problem.faults)
