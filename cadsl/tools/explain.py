"""Explains one line of a log, by playing up to it again and noting all that bears on it."""

from collections.abc import Iterable, Sequence

from cadsl.drawing.incident import Incident
from cadsl.drawing.text import to_text
from cadsl.faults import Place, error
from cadsl.language.prose import plain
from cadsl.language.rulebook import Rulebook
from cadsl.logs.play import Claim
from cadsl.logs.reader import Log
from cadsl.tools import claims, narration
from cadsl.tools.explanation import Cast, Cited, Entitled, Explanation
from cadsl.tools.odds import chances
from cadsl.tools.replay import Finding, play_through, reporting
from cadsl.tools.trace import MISSED, Trace
from cadsl.tools.verdict import Reading
from cadsl_engine.answers import Opening
from cadsl_engine.errors import Refused, Unstated
from cadsl_engine.events import ROLLED, SET, RawEvent
from cadsl_engine.inputs import DECLINES, ROLLS, Input
from cadsl_engine.odds import TooManyOutcomes
from cadsl_engine.play import Play

LOOK_BACK = 6  # choices before a line that may belong with it
_DICE = (ROLLS, DECLINES)


def explain(
    log: Log,
    rulebook: Rulebook,
    notes: Sequence[str] = (),
    *,
    line: int | None = None,
    whole_board: bool = False,
) -> Explanation:
    """By default `line` is the verdict's, or else the last."""
    if line is None:
        finding = play_through(log, rulebook).finding
        line = finding.line if finding else max(log.lines)
    elif line not in log.lines:
        nearest = min(log.lines, key=lambda number: abs(number - line))
        hint = f"The nearest that says something is line {nearest}."
        raise error(Place(log.file), f"Line {line} is blank, a comment or not in the log.", hint)
    with reporting(log, rulebook):
        return _Inquiry(log, rulebook, line).explanation(notes, whole_board)


class _Inquiry:
    def __init__(self, log: Log, rulebook: Rulebook, line: int) -> None:
        self.log, self.rulebook, self.line = log, rulebook, line
        self.entry = next((entry for entry in log.entries if entry.line == line), None)
        self.play, finding = self._replay()
        self.verdict, self.rule, self.reason = self._judge(finding)
        self.illegal = self.verdict == "illegal"
        self.inputs = list(self.play.inputs)
        if self.illegal:  # it may have failed late, after the dice on the lines below it
            self.inputs += [e for e in log.entries if isinstance(e, Input) and e.line >= line]
        # Dice, and whatever an official reports, belong with the choice before them.
        officials = rulebook.program.roster.officials
        choices = [e.line for e in self.inputs if e.word not in _DICE and e.who not in officials]
        self.pivot = pivot = self._pivot()
        following = min((number for number in choices if number > pivot), default=None)
        stops = self.illegal or (following is None and finding is None)
        self.pending = self._telling(self.play.openings() if stops else ())
        if isinstance(self.entry, Claim):  # it is read with every open option declined
            self.pending = tuple(each for each in self.pending if each.required)
        last = max(log.lines) if following is None or self.illegal else following - 1
        earlier = [number for number in choices if number <= pivot][-LOOK_BACK:]
        self.trace = Trace(self.play, self.inputs, earlier[0] if earlier else 0, last)
        self.incident = Incident(self.play.match)
        self.lines = self._lines(earlier, last)

    def _replay(self) -> tuple[Play, Finding | None]:
        """A line of play is read in the light of later ones, but a claim or a position is not."""
        line, whole = self.line, isinstance(self.entry, Input)
        kept = [e for e in self.log.entries if isinstance(e, Input) and (whole or e.line < line)]
        replayed = play_through(self.log._replace(entries=tuple(kept)), self.rulebook)
        if (finding := replayed.finding) and finding.line < line:
            cause = f"Play never gets here, as line {finding.line} is illegal. {finding.reason}"
            raise error(self.log.place(line), cause, f"Explain that with --line {finding.line}.")
        return replayed.play, finding

    def _judge(self, finding: Finding | None) -> tuple[str, str | None, str | None]:
        if finding and finding.line == self.line:
            return finding.outcome, finding.rule, finding.reason
        if not isinstance(claim := self.entry, Claim):
            return "legal", None, None
        result, rule = claims.assess(self.play, claim), claims.deciding_rule(self.play, claim)
        stands = f"{claim.fact} is {result.actual}"
        if result.status == "true":
            return "true-claim", rule, f"The claim is true: {stands}."
        if result.status == "false":
            return "false-claim", rule, f"The claim is false: {stands}, not {claim.value}."
        try:
            found = chances(self.play, lambda match: claims.holds(match, claim), merge=True)
            chance = f", with chance {found.get(True, 0)}"
        except (TooManyOutcomes, Unstated, Refused):
            chance = ""
        reason = f"So far {stands}, but the rolls to come could make it {claim.value}{chance}."
        return "undecided", self.play.openings()[-1].rule, reason

    def _pivot(self) -> int:
        """The line whose story is told: for a settled claim, where its rule last acted."""
        if isinstance(self.entry, Claim) and self.verdict != "undecided":
            acted = [line for _, rule, line, _ in self.play.match.events if rule == self.rule]
            if acted and acted[-1] > self.log.position.line:
                return acted[-1]
        return self.line

    def _lines(self, choices: list[int], last: int) -> list[int]:
        """The lines that belong with this one: a choice, and the dice that follow from it."""
        taken, played = self.trace.taken, self.inputs[: self.trace.cursor]
        if self.illegal and self.line not in taken:
            choices = [number for number in choices if number < self.line]
        first = choices[-1] if choices else 0
        # Something sent along a path is still on its way while options are taken up around it.
        leads = [number for number in choices if number in taken and taken[number].required]
        if leads and any(self.incident.has_path(e) for e in played if e.line == leads[-1]):
            first = leads[-1]
        lines = {entry.line for entry in played if first <= entry.line <= last}
        return sorted(lines | ({self.line} if isinstance(self.entry, Input) else set()))

    def explanation(self, remarks: Sequence[str], whole_board: bool) -> Explanation:
        log, rulebook, trace, match = self.log, self.rulebook, self.trace, self.play.match
        # An illegal line did nothing, unless it took the dice below it to show as much.
        undone = self.line if self.illegal and self.lines[-1] == self.line else None
        lines = {*self.lines} - {undone}
        events = [event for event in match.events if event[2] in lines]
        rolls = [
            Entitled(roll.who, roll.rule, roll.purpose, wording, roll.due, status)
            for line, roll, wording, status in trace.asked
            if line in lines or status == MISSED or (not lines and line == log.position.line)
        ]
        readings = dict.fromkeys(
            (rule, name) for line, rule, name in trace.readings if line in self.lines
        )
        applied = [self.rule or self._own_rule(events)]
        applied += [trace.taken[line].rule for line in self.lines if line in trace.taken]
        applied += [roll.rule for roll in rolls]
        applied += [rule for kind, rule, _, _ in events if kind != SET]
        applied += [rule for rule, _ in readings]
        cited = [rulebook.rules[rule] for rule in dict.fromkeys(applied) if rule in rulebook.rules]
        story = narration.story(match, log, self.lines)
        entries = [entry for entry in self.inputs if entry.line in self.lines]
        scene, close_up = self.incident.scenes(entries, self.pivot, self.illegal, whole_board)
        return Explanation(
            file=log.file,
            game=rulebook.game,
            version=rulebook.version,
            overlays=rulebook.overlays,
            hash=rulebook.hash,
            line=self.line,
            text=log.lines[self.line].bare,
            verdict=self.verdict,
            reason=self.reason,
            story=tuple(p._replace(sentences=()) if p.line == undone else p for p in story),
            rules=tuple(Cited(rule.id, rule.title, plain(rule.text)) for rule in cited),
            rolls=tuple(rolls),
            sums=tuple(Cast(at, by, *data) for kind, by, at, data in events if kind == ROLLED),
            declined=self._declined(),
            pending=self.pending,
            readings=tuple(
                Reading(rule, name, " ".join(plain(rulebook.rules[rule].readings[name]).split()))
                for rule, name in readings
            ),
            notes=(
                *remarks,
                *narration.notes(match, max(self.line, log.position.line, *self.lines)),
            ),
            board_line=self.pivot,
            board=tuple(to_text(close_up)),
            scene=scene,
        )

    def _own_rule(self, events: list[RawEvent]) -> str | None:
        """The rule under which a legal line was played."""
        if self.line in self.trace.taken:
            return self.trace.taken[self.line].rule
        asked = [each.roll.rule for each in self.trace.asked if each.line == self.line]
        return next(iter(asked or [event[1] for event in events if event[2] == self.line]), None)

    def _declined(self) -> tuple[Opening, ...]:
        lines = {*self.lines}
        return self._telling(
            opening
            for after, before, opening in self.trace.passed_over
            if (after in lines or before in lines or not lines) and opening not in self.pending
        )

    def _telling(self, openings: Iterable[Opening]) -> tuple[Opening, ...]:
        """Without a side's optional bare words, which only ever say "no more"."""
        sides = self.rulebook.program.roster.sides
        return tuple(
            each
            for each in dict.fromkeys(openings)
            if each.required or each.detail or not (each.who and each.who[0] in sides)
        )
