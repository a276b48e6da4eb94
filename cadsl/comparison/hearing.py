"""Takes a recorded match, incident by incident, before two versions of the rules."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from cadsl.comparison import outcomes
from cadsl.comparison.amendments import amendments_to
from cadsl.comparison.bench import Bench, Finding, Runs, Starts
from cadsl.comparison.chances import Unplayable
from cadsl.comparison.ledger import Ledger
from cadsl.comparison.recording import Recording
from cadsl.comparison.rehearsal import Run
from cadsl.comparison.results import Compared, Incident, Outcome, Refusal
from cadsl.comparison.script import Script, script_of
from cadsl.logs.reader import Log
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.events import RULED, SET, WAIVED, RawEvent
from cadsl_engine.inputs import Input
from cadsl_engine.odds import TooManyOutcomes
from cadsl_engine.rulings import SETS
from cadsl_engine.state import MATCH, PHASE, SIDE, State

_OBSTACLES = (Refused, RuleFault, Unstated, TooManyOutcomes)


class Hearing:
    def __init__(self, bench: Bench, log: Log, recording: Recording, logic: str) -> None:
        """`logic` is the hash of the rules under which the log was followed."""
        self.bench, self.log, self.recording = bench, log, recording
        self.shadows = bench.shadows
        self.foreign = [shadow.rules.hash != logic for shadow in self.shadows]
        self.recorded = State(recording.columns, ())
        self.recorded.restore(recording.start.state)
        self.applied = recording.start.events
        self.causes = self.shadows[0].watched.at_start  # of any drift between the two
        self.lines = log.position.line, log.position.line  # of the incident in hand
        self.inputs: Sequence[Input] = ()
        self.events: Sequence[RawEvent] = ()
        self.incidents: list[Incident] = []
        self.ledger = Ledger()
        self.in_play = self.unreckoned = 0

    def hear(self, *, odds: bool, thorough: bool = False) -> Compared:
        """`thorough` judges every incident again, and not only those that a change could touch."""
        recording, examined = self.recording, 0
        self._open()
        for scene, following in pairwise(recording.scenes):
            if scene.cursor == following.cursor:
                break
            examined += 1
            every = thorough or self.shadows[0].drift or self.shadows[1].drift
            if scene.touched or every:
                scene = scene if every else scene.brief()
                self._advance(scene.events)
                inputs = recording.inputs[scene.cursor : following.cursor]
                self.lines = inputs[0].line, inputs[-1].line
                self.inputs, self.events = inputs, recording.events[scene.events : following.events]
                script = script_of(scene, recording.inputs, following.cursor)
                self._hear(script, following.events, touched=scene.touched, odds=odds)
        return Compared(
            self.log.file,
            by_bots=self.log.by_bots,
            examined=examined,
            in_play=self.in_play,
            incidents=tuple(self.incidents),
            ledger=self.ledger,
            unreckoned=self.unreckoned,
            baseline=self.shadows[0].rules.label,
        )

    def _open(self) -> None:
        old, new = (shadow.open(self.log.position, self.recorded) for shadow in self.shadows)
        refusal = new or old
        if refusal is None or (old and new):
            return
        line = refusal.line or self.log.position.line
        before, after = (
            Outcome(
                shadow.rules,
                "The position is refused." if each else "The position stands.",
                *((), {}, {}, {}),
                Refusal(line, each.rule, each.reason) if each else None,
                shadow.columns(),
            )
            for shadow, each in zip(self.shadows, (old, new), strict=True)
        )
        rules = self.causes if self.causes and refusal.rule not in self.causes else (refusal.rule,)
        finding = Finding("illegal" if new else "legal", "", line, Fraction(1), before, after)
        self.in_play += 1
        self._report(finding, line, rules, self._stand())

    def _hear(self, script: Script, end: int, *, touched: bool, odds: bool) -> None:
        anytime = self.shadows[0].rehearsal.anytime_words
        chosen = (cue.entry.line for cue in script.cues if cue.entry.word not in anytime)
        line, events = next(chosen, self.lines[0]), self.recording.events[self.applied : end]
        if not (script.cues or script.throws or script.pending):
            return  # a ruling, and nothing else
        starts = self._stand()
        note = self._obstacle(events)
        self._advance(end)
        try:
            if not note:
                runs = list(self.bench.runs(starts, script))
                self._judge(runs, starts, line)
                self._reckon(runs[0], starts, script, odds=odds)
                self._follow(runs, events)
                return
        except _OBSTACLES as obstacle:
            note = _explained(obstacle)
        if touched:
            self.in_play += 1
            self.unreckoned += odds
            self._report(
                Finding("not-comparable", note), line, self._suspects(starts, script), starts
            )
        for shadow in self.shadows:
            shadow.realign()

    def _obstacle(self, events: list[RawEvent]) -> str:
        if any(kind == WAIVED or (kind, *data[:1]) == (RULED, SETS) for kind, _, _, data in events):
            return "A ruling set the rules aside here."
        phase = self.recorded.columns[MATCH][PHASE]
        for shadow in self.shadows if phase else ():
            if shadow.arities.get(phase[0]) != len(phase[1]):
                return f"It began in a phase, '{phase[0]}', that {shadow.rules.label} lacks."
        return ""

    def _judge(self, runs: Runs, starts: Starts, line: int) -> None:
        finding, rules = self.bench.judge(runs, starts)
        old, new = runs[0]
        self.in_play += bool(finding or old.opportunities or new.opportunities)
        if finding is not None:
            called = [call.watched.rules for call in (*old.calls, *new.calls)]
            likely = self.causes if self.bench.apart or not called else called[-1]
            self._report(finding, finding.line or line, rules or likely, starts)
        self.causes = rules or self.causes

    def _reckon(self, runs: tuple[Run, Run], starts: Starts, script: Script, *, odds: bool) -> None:
        opportunities = (runs[0].opportunities or runs[1].opportunities) if odds else []
        for number, opportunity in enumerate(opportunities):
            settled: Counter[tuple[str, str]] = Counter()
            if number:
                # What came before belongs to the first opportunity, and has to be common ground.
                line = script.cues[opportunity.cues - 1].entry.line
                one, other = ([event for event in run.events if event[2] < line] for run in runs)
                if outcomes.gist(one) != outcomes.gist(other):
                    return
                settled = outcomes.counts(one, self.recorded.columns[SIDE], self.bench.titles)
            try:
                before, after, rollers = self.bench.forecaster.chances(starts, script, opportunity)
            except (*_OBSTACLES, Unplayable):
                self.unreckoned += not number
                return
            for expected in (before, after):
                expected.update(
                    {key: expected.get(key, 0) - Fraction(n) for key, n in settled.items()}
                )
            self.ledger.enter(before, after, rollers)

    def _follow(self, runs: Runs, events: list[RawEvent]) -> None:
        for side, shadow in enumerate(self.shadows):
            if self.foreign[side]:
                run, *others = (pair[side] for pair in runs)
                sure = all(outcomes.written(each) == outcomes.written(run) for each in others)
                shadow.follow(run, sure, events, self.recorded)

    def _suspects(self, starts: Starts, script: Script) -> tuple[str, ...]:
        """With no two runs to compare: the changed rules that were last seen at work, if any."""
        for shadow, start in zip(self.shadows, starts, strict=True):
            if calls := shadow.rehearsal.calls_in(start, script):
                return calls[-1].watched.rules
        return self.causes

    def _report(self, finding: Finding, line: int, rules: tuple[str, ...], starts: Starts) -> None:
        self.shadows[0].match.state.restore(starts[0].state)
        # The rarer in this match the things that change, the more an incident tells.
        rarity = sum(moved / (1 + self._totals[title]) for title, moved in finding.stakes)
        facts = len(finding.before.facts) if finding.before else 0
        self.incidents.append(
            Incident(
                file=self.log.file,
                line=line,
                text=self.log.lines[line].bare if line in self.log.lines else "",
                lines=self.lines,
                kind=finding.kind,
                rule=rules[0] if rules else None,
                amendments=amendments_to(rules, *self.bench.books),
                chance=finding.chance,
                before=finding.before,
                after=finding.after,
                note=finding.note,
                weight=rarity + finding.chance * Fraction(1 + facts, 1000),
                position=self.shadows[0].columns(),
                inputs=tuple(self.inputs),
                events=tuple(event for event in self.events if event[2] >= self.lines[0]),
            )
        )

    @cached_property
    def _totals(self) -> Counter[str]:
        titles = self.bench.titles
        return Counter(title for e in self.recording.events for title in titles.get(e[0], ()))

    def _stand(self) -> Starts:
        return self.shadows[0].stand(self.recorded), self.shadows[1].stand(self.recorded)

    def _advance(self, events: int) -> None:
        apply = self.recorded.apply
        for kind, _, _, data in self.recording.events[self.applied : events]:
            if kind == SET:
                apply(*data)
        self.applied = events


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
