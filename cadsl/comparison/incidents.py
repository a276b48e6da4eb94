"""Takes a recorded match, incident by incident, and judges each again under two versions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice, pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple, TypeVar

from cadsl.comparison import endings
from cadsl.comparison.changed_logic import Declarations, changed_logic
from cadsl.comparison.changed_rules import amendments_to
from cadsl.comparison.choices import role_of
from cadsl.comparison.endings import Onlooker, Seen
from cadsl.comparison.expectations import Forecaster, Unplayable
from cadsl.comparison.headlines import headline_of, told_apart
from cadsl.comparison.positions import Follower, RecordedState
from cadsl.comparison.recording import Recording
from cadsl.comparison.reruns import Guesses, Rerun, Rerunner
from cadsl.comparison.results import Compared, Difference, Ending, Expectations, Headline, Kind
from cadsl.comparison.script import Script
from cadsl.odds.branches import TooManyOutcomes
from cadsl.odds.reckoner import Shared
from cadsl_engine.builds import routines_of
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import ROLLED, RULED, WAIVED, RawEvent
from cadsl_engine.inputs import Input
from cadsl_engine.rulings import SETS
from cadsl_engine.state import MATCH, PHASE, SIDE

MAX_RERUNS = 3_000  # pairs of them, for one incident
_RULED = "A ruling set the rules aside here."
_OBSTACLES = (Refused, RuleFault, Unstated, TooManyOutcomes)
_word, _kind = attrgetter("word"), itemgetter(0)

T = TypeVar("T")
_Reruns = list[tuple[Rerun, Rerun]]


class VersionPair:
    """Two versions, ready to judge one log after another. Each list has an item for each."""

    def __init__(self, before: Declarations, after: Declarations) -> None:
        self.books = before.rulebook, after.rulebook
        self.titles = endings.titles_of(before.program.statistics | after.program.statistics)
        shared = [key for key in before if key[0] == "fact" and key in after]
        self.facts = [key[1] for key in shared if before[key].logic == after[key].logic]
        self.arities = [
            {name: routines_of(program)[run].arity for name, run in program.phases.items()}
            for program in (before.program, after.program)
        ]
        self.rerunners = [
            Rerunner(own.program, changed_logic(own, other))
            for own, other in ((before, after), (after, before))
        ]
        self.onlookers = [
            Onlooker(book, each.match, self.facts, self.titles)
            for book, each in zip(self.books, self.rerunners, strict=True)
        ]

    @cached_property
    def forecasters(self) -> list[Forecaster]:
        before, after = (book.program.asking for book in self.books)
        asking = frozenset(before).intersection(after)
        return [
            Forecaster(book.program, each.changed, self.titles, self.facts, asking)
            for book, each in zip(self.books, self.rerunners, strict=True)
        ]


class _Way(NamedTuple):
    """One way in which the open dice can fall, under both versions."""

    seen: tuple[Seen, Seen]
    chance: Fraction
    kind: Kind | None


class IncidentJudge:
    """`logic` is the hash of the rules of the recording. `odds` asks for exact chances too.

    A difference of less weight than `least` is given without its endings and headlines.
    """

    def __init__(
        self, pair: VersionPair, recording: Recording, logic: str, odds: bool, least: Fraction
    ) -> None:
        self.least = least
        self.pair, self.recording, self.log, self.odds = pair, recording, recording.log, odds
        self.recorded = RecordedState(recording)
        for source in (*pair.rerunners, *(pair.forecasters if odds else ())):
            source.build.update()
        position = self.log.position
        self.followers = [
            Follower(each.match, position, self.recorded, foreign=book.hash != logic)
            for each, book in zip(pair.rerunners, pair.books, strict=True)
        ]
        self.causes = pair.rerunners[0].changed.at_start  # of any drift between the two
        # The incident in hand: where each version begins it, and how it was recorded.
        self.starts = [each.stand() for each in self.followers]
        self.inputs: Sequence[Input] = ()
        self.events: Sequence[RawEvent] = ()
        self.line = position.line
        self.differences: list[Difference] = []
        self.expectations = Expectations()
        self.in_play = self.reached = self.unreckoned = 0

    def judge(self, words: frozenset[str], *, thorough: bool) -> Compared:
        """Only where a change is touched, or one of its `words` is used; unless `thorough`."""
        recording, examined = self.recording, 0
        self._judge_position()
        for incident, following in pairwise(recording.incidents):
            if not (inputs := recording.inputs[incident.cursor : following.cursor]):
                break
            examined += 1
            touched = incident.touched or not words.isdisjoint(map(_word, inputs))
            every = thorough or self.followers[0].drift or self.followers[1].drift
            if touched or every:
                if not every:
                    incident.drop_lead_in()
                self.recorded.advance(incident.events)
                self.inputs = inputs
                self.events = recording.events[incident.events : following.events]
                script = incident.script(recording.inputs, following.cursor)
                if any(script):  # and not a ruling alone
                    self._judge_incident(script, touched=touched)
        return Compared(
            self.log.file,
            by_bots=self.log.by_bots,
            examined=examined,
            in_play=self.in_play,
            incidents=tuple(self.differences),
            expectations=self.expectations,
            unreckoned=self.unreckoned,
            reached=self.reached,
            baseline=self.pair.books[0].label,
        )

    def _judge_position(self) -> None:
        old, new = (each.refusal for each in self.followers)
        if (refusal := new or old) is None or (old and new):
            return
        refusal.line = self.line = refusal.line or self.line
        found = []
        for onlooker, refused in zip(self.pair.onlookers, (old, new), strict=True):
            seen = Seen(Rerun([], onlooker.match.checkpoint(), refused), [], Counter())
            summary = "The position is refused." if refused else "The position stands."
            found.append(onlooker.ending(seen, seen, {})._replace(summary=summary))
        rules = self.causes if self.causes and refusal.rule not in self.causes else (refusal.rule,)
        self.in_play += 1
        self._report("illegal" if new else "legal", rules, "", Fraction(1), found)

    def _judge_incident(self, script: Script, *, touched: bool) -> None:
        anytime = self.pair.rerunners[0].anytime_words
        lines = (each.entry.line for each in script.choices if each.entry.word not in anytime)
        self.line = next(lines, self.inputs[0].line)
        self.starts, note = [each.stand() for each in self.followers], self._obstacle()
        self.recorded.advance(self.recorded.applied + len(self.events))
        lacking, ruled = False, note == _RULED
        try:
            if not note:
                reruns = self._reruns(script)
                found = self._compare(reruns)
                if reached := any(each.opportunities for each in reruns[0]):
                    found |= endings.other_numbers(*reruns[0])
                    found |= self._reckon(reruns[0], script) if self.odds else self._other_dice
                self.reached += found or reached
                self.in_play += found
                self._follow(reruns)
                return
        except _OBSTACLES as obstacle:
            note, lacking = _explained(obstacle), isinstance(obstacle, Unstated)
        if touched:
            self.in_play += not ruled
            self.unreckoned += self.odds
            sides = zip(self.pair.rerunners, self.starts, strict=True)
            calls = next(filter(None, (each.calls_in(at, script) for each, at in sides)), None)
            rules = calls[-1].routine.rules if calls else self.causes
            self._report(
                "not-comparable", rules, note, headlines=self._certain(script) if lacking else ()
            )
        for follower in self.followers:
            follower.realign()

    def _obstacle(self) -> str:
        for kind, _, _, data in self.events:
            if kind == WAIVED or (kind == RULED and data[0] == SETS):
                return _RULED
        phase = self.recorded.columns[MATCH][PHASE]
        for book, arities in zip(self.pair.books, self.pair.arities, strict=True) if phase else ():
            if arities.get(phase[0]) != len(phase[1]):
                return f"It began in a phase, '{phase[0]}', that {book.label} lacks."
        return ""

    def _reruns(self, script: Script) -> _Reruns:
        """Under both versions on the same dice, for each way that the open dice can fall."""
        before, after = self.pair.rerunners
        alone: list[Rerun] = []  # under the second version, if the first has to guess nothing
        if not self.followers[0].foreign and not self.followers[0].drift:
            # The record is the first version's own play, so only a difference needs it run again.
            new, *_ = alone = _all(after.reruns(self.starts[1], script, {}))
            old = new._replace(events=[*self.events], refusal=None, waiting="")
            if new.opportunities and not new.guesses and endings.alike(old, new):
                return [(old, new)]

        def seconds(told: Guesses) -> Iterable[Rerun]:
            return alone if alone and not told else after.reruns(self.starts[1], script, told)

        firsts = before.reruns(self.starts[0], script, None)
        return _all((old, new) for old in firsts for new in seconds(old.guesses))

    def _compare(self, reruns: _Reruns) -> bool:
        """Report a difference if there is one, and say whether there was."""
        if all(endings.alike(old, new) for old, new in reruns):
            return False
        ways = self._ways(reruns)
        apart = [way for way in ways if way.kind]
        shown = max(apart or ways, key=lambda way: way.chance).seen
        rules = endings.blame(shown[0].rerun, shown[1].rerun)
        causes, self.causes = self.causes, rules or self.causes
        if not apart:
            return False
        chance, note = (
            sum((way.chance for way in apart), Fraction(0)),
            _open_dice(reruns, unrolled=True),
        )
        kind: Kind = "needs-roll" if note else "different"
        if (kinds := {way.kind for way in ways}) in ({"illegal"}, {"legal"}):
            kind, note = "illegal" if "illegal" in kinds else "legal", ""
            self.line = min(r.line or 0 for each in shown if (r := each.rerun.refusal)) or self.line
        elif chance < 1 and not note:
            kind, note = "may-differ", _open_dice(reruns, unrolled=False)
        calls = (*reruns[0][0].calls, *reruns[0][1].calls)
        likely = calls[-1].routine.rules if calls and not self._apart else causes
        # The rarer in this match the things that change, the more an incident tells.
        weight = chance * Fraction(1 + len(endings.differing(*shown)), 1000)
        for (old, new), share, _ in apart:
            for (title, _), count in (
                (old.counts - new.counts) + (new.counts - old.counts)
            ).items():
                weight += share * count / (1 + self._totals[title])
        if weight < self.least:
            self._report(kind, rules or likely, note, chance, weight=weight)
            return True
        varied = {name for way in apart for name in endings.differing(*way.seen)}
        found = [
            onlooker.ending(shown[side], shown[1 - side], _odds(ways, side, shown[side], varied))
            for side, onlooker in enumerate(self.pair.onlookers)
        ]
        said = [
            self._headline(side, shown[side].rerun, ways, refused=kind in ("illegal", "legal"))
            for side in (0, 1)
        ]
        both = told_apart(self.pair.books, said, [e.facts for e in found])
        self._report(kind, rules or likely, note, chance, found, weight, both)
        return True

    def _headline(
        self, side: int, rerun: Rerun, ways: Sequence[_Way] = (), *, refused: bool = False
    ) -> Headline:
        def told(way: _Way) -> list[RawEvent]:
            return [event for event in way.seen[side].story if event[0] != ROLLED]

        if rerun.guesses and ways and all(told(way) == told(ways[0]) for way in ways):
            rerun = rerun._replace(certain=None, due=None)  # the open dice change nothing
        book, match = self.pair.books[side], self.pair.onlookers[side].match
        return headline_of(book, match, self.starts[side], rerun, refused=refused)

    def _certain(self, script: Script) -> tuple[Headline, ...]:
        """How far each version gets without a value that the position left out."""
        try:
            sides = enumerate(self.pair.rerunners)
            return tuple(
                self._headline(n, each.so_far(self.starts[n], script)) for n, each in sides
            )
        except _OBSTACLES:
            return ()

    def _ways(self, reruns: _Reruns) -> list[_Way]:
        keys = {key for follower in self.followers for _, key in follower.drift}
        for old, new in reruns:
            keys |= {at[1] for at, _ in endings.written(old).items() ^ endings.written(new).items()}
        one, other = self.pair.onlookers
        pieces = [piece for piece in one.match.state.columns[SIDE] if piece in keys]
        ignored: set[str] = set()
        if self._apart:
            old, new = (Rerun([], start) for start in self.starts)
            ignored = endings.differing(one.see(old, pieces), other.see(new, pieces))
        ways: list[_Way] = []
        for old, new in reruns:
            again = ways and ways[-1].seen[0].rerun is old
            seen = ways[-1].seen[0] if again else one.see(old, pieces), other.see(new, pieces)
            ways.append(_Way(seen, old.chance * new.chance, endings.kind_of(*seen, ignored)))
        return ways

    def _reckon(self, reruns: tuple[Rerun, Rerun], script: Script) -> bool:
        """Enter the exact chances, and say whether any differs, as far as can be told."""
        differs = False
        for number, opportunity in enumerate(reruns[0].opportunities or reruns[1].opportunities):
            # What came before belongs to the first opportunity, and has to be common ground.
            line = script.choices[opportunity.chosen - 1].entry.line if number else 0
            one, other = ([e for e in each.events if number and e[2] < line] for each in reruns)
            if endings.gist(one) != endings.gist(other):
                break
            shared: Shared = {}
            try:
                before, after = [
                    each.expected(start, script, opportunity, {} if self._apart else shared)
                    for each, start in zip(self.pair.forecasters, self.starts, strict=True)
                ]
            except (*_OBSTACLES, Unplayable):
                self.unreckoned += not number
                return differs or not number
            for expected in (before.expected, after.expected) if one else ():
                expected.add(self.pair.onlookers[0].counts(one, reruns[0].end).items(), -1, 1)
            differs |= before.outcomes != after.outcomes
            self.expectations.enter(before.expected, after.expected)
            for turn in filter(after.by_roll.__contains__, before.by_roll):
                for roller in turn[0].ratings:
                    self.expectations.credit(roller, before.by_roll[turn], after.by_roll[turn])
        return differs

    def _follow(self, reruns: _Reruns) -> None:
        for side, follower in enumerate(self.followers):
            if follower.foreign:
                first, *others = (pair[side] for pair in reruns)
                sure = all(endings.written(each) == endings.written(first) for each in others)
                follower.follow(first, sure, self.events)

    def _report(
        self,
        kind: Kind,
        rules: tuple[str, ...],
        note: str,
        chance: Fraction = Fraction(0),
        found: Sequence[Ending | None] = (None, None),
        weight: Fraction = Fraction(1, 1000),
        headlines: tuple[Headline, ...] = (),
    ) -> None:
        onlooker, line = self.pair.onlookers[0], self.line
        onlooker.match.state.take_up(self.starts[0].state)
        lines = [entry.line for entry in self.inputs] or [self.log.position.line]
        who = next((entry.who for entry in self.inputs if entry.line == line), None)
        disputed = kind in ("illegal", "legal")
        self.differences.append(
            Difference(
                file=self.log.file,
                line=line,
                text=self.log.lines[line].bare if line in self.log.lines else "",
                lines=(lines[0], lines[-1]),
                kind=kind,
                rule=rules[0] if rules else None,
                amendments=amendments_to(rules, *self.pair.books),
                chance=chance,
                before=found[0],
                after=found[1],
                note=note,
                weight=weight,
                position=onlooker.columns(),
                inputs=tuple(self.inputs),
                events=tuple(event for event in self.events if event[2] >= lines[0]),
                headlines=headlines,
                role=role_of(who, self.pair.books[0], onlooker.match) if who and disputed else "",
            )
        )

    @property
    def _other_dice(self) -> bool:
        """With no exact chances to go by, a changed die is taken to make a difference."""
        old, new = ([die.weights for die in b.program.dice.values()] for b in self.pair.books)
        return old != new

    @property
    def _apart(self) -> bool:
        """Whether the two stand in different states, though the record shows one."""
        return self.followers[0].drift != self.followers[1].drift

    @cached_property
    def _totals(self) -> Counter[str]:
        titled = filter(None, map(self.pair.titles.get, map(_kind, self.recording.events)))
        return Counter(chain.from_iterable(titled))


def _all(reruns: Iterable[T]) -> list[T]:
    if len(found := list(islice(reruns, MAX_RERUNS + 1))) > MAX_RERUNS:
        raise TooManyOutcomes
    return found


def _odds(
    ways: list[_Way], side: int, shown: Seen, varied: set[str]
) -> dict[str, dict[str, Fraction]]:
    """Of each fact that differs in some way, if it is not sure under this version."""
    odds = {}
    for name in filter(varied.__contains__, shown.facts):
        chances: dict[str, Fraction] = {}
        for way in ways:
            value = way.seen[side].facts.get(name, "none")
            chances[value] = chances.get(value, 0) + way.chance
        if len(chances) > 1:
            odds[name] = dict(sorted(chances.items(), key=lambda item: -item[1]))
    return odds


def _open_dice(reruns: _Reruns, *, unrolled: bool) -> str:
    """Tell of the rolls that nobody made, or of those whose face the record leaves open."""
    faces: dict[str, dict[str, None]] = {}
    for rerun in (rerun for pair in reruns for rerun in pair):
        for (who, purpose, _), guess in rerun.guesses.items():
            if guess.unrolled == unrolled:
                faces.setdefault(f"{purpose} ({who})", {})[guess.face] = None
    if unrolled:
        return f"Nobody rolled for: {', '.join(faces)}." if faces else ""
    return " ".join(
        f"The die for the {k} could have been {' or '.join(v)}." for k, v in faces.items()
    )


def _explained(obstacle: Exception) -> str:
    if isinstance(obstacle, Unstated):
        whose = f" of {obstacle.piece}" if obstacle.piece else ""
        return f"It would need the {obstacle.name}{whose}, which the position does not give."
    if isinstance(obstacle, RuleFault):
        place = f"{obstacle.file}:{obstacle.line}:{obstacle.column}"
        return f"The rule '{obstacle.rule}' failed at {place}: {obstacle.cause}."
    if isinstance(obstacle, Refused):
        return obstacle.reason
    return "The rolls that nobody made can fall in too many ways."
