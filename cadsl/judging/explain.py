"""Explains one line of a log, by playing up to it again and noting all that bears on it."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from cadsl.drawing.incident import IncidentDrawing
from cadsl.drawing.scene import named_sides
from cadsl.drawing.text import to_text
from cadsl.faults import Place, error
from cadsl.judging import breaches, claims, narration
from cadsl.judging.answer import answer, cited_rule, claim_reason
from cadsl.judging.episode import Episode
from cadsl.judging.explanation import Cast, Cited, Entitled, Explanation
from cadsl.judging.incident import last_incident
from cadsl.judging.playthrough import Finding, Playthrough, reporting
from cadsl.judging.replay import MAX_RULINGS, judge
from cadsl.judging.trace import MISSED
from cadsl.judging.verdict import Grounds, Reading
from cadsl.judging.words import Words
from cadsl.language.prose import plain
from cadsl.language.rulebook import Rulebook
from cadsl.logs.play import Claim
from cadsl.logs.reader import Log
from cadsl_engine.answers import Opening
from cadsl_engine.events import ROLLED, RULED, SET, RawEvent
from cadsl_engine.inputs import Input
from cadsl_engine.rulings import REWINDS, RULING, STANDS, kind_of
from cadsl_engine.state import SIDE


def explain(
    log: Log,
    rulebook: Rulebook,
    notes: Sequence[str] = (),
    *,
    line: int | None = None,
    whole_board: bool = False,
) -> Explanation:
    """By default `line` is the verdict's, or else the last."""
    verdict = judge(log, rulebook, tuple(notes)) if line is None else None
    if verdict:
        line = verdict.line or max(log.lines)
        notes = (*notes, *(other.note for other in verdict.other_revisions))
    assert line is not None
    if line not in log.lines:
        nearest = min(log.lines, key=lambda number: abs(number - line))
        hint = f"The nearest that says something is line {nearest}."
        raise error(Place(log.file), f"Line {line} is blank, a comment or not in the log.", hint)
    with reporting(log, rulebook):
        inquiry = _Inquiry(log, rulebook, line)
        grounds = verdict.grounds if verdict else inquiry.grounds(notes)
        if verdict or inquiry.verdict != "legal":  # a legal line that is asked for has its own rule
            inquiry.rule = cited_rule(grounds, Words(rulebook)) or inquiry.rule
        found = inquiry.explanation(notes, whole_board, grounds)
        return found._replace(otherwise=verdict.otherwise) if verdict else found


class _Inquiry:
    def __init__(self, log: Log, rulebook: Rulebook, line: int) -> None:
        self.log, self.rulebook, self.line = log, rulebook, line
        self.entry = next((entry for entry in log.entries if entry.line == line), None)
        self.remarks: list[str] = []
        self.played = self._replay()
        self.play, finding = self.played.play, self.played.finding
        self.claimed: Grounds | None = None
        self.verdict, self.rule, self.reason = self._judge(finding)
        self.illegal = self.verdict == "illegal"
        self.pivot = self._pivot()
        openings = self._telling(self.play.openings())
        self.inputs = list(self.play.inputs)
        if self.illegal:  # it may have failed late, after the dice on the lines below it
            self.inputs += takewhile(
                lambda entry: entry.word != RULING,
                (e for e in log.entries if isinstance(e, Input) and e.line >= line),
            )
        episode = Episode(self.play, self.inputs, self.pivot, self.illegal)
        self.trace, self.incident = episode.trace, episode.incident
        self.lines = sorted(episode.lines | ({line} if isinstance(self.entry, Input) else set()))
        self.pending = openings if self.illegal or (episode.is_last and not finding) else ()
        if isinstance(self.entry, Claim):  # it is read with every open option declined
            self.pending = tuple(each for each in self.pending if each.required)

    def _replay(self) -> Playthrough:
        """A line of play is read in the light of later ones, but a claim or a position is not."""
        line, inputs = self.line, [e for e in self.log.entries if isinstance(e, Input)]
        end = max(self.log.lines) if isinstance(self.entry, Input) else line
        for entry in (entry for entry in inputs if entry.line > line):
            if kind_of(entry) == REWINDS and entry.shapes[REWINDS][1] < line:
                self.remarks.append(f"The ruling on line {entry.line} takes this line back.")
                end = min(end, entry.line - 1)
                break
        if isinstance(self.entry, Claim):  # a `stands` reaches back past claims
            after = next((entry for entry in inputs if entry.line > line), None)
            end = after.line if after and kind_of(after) == STANDS else end
        kept = tuple(entry for entry in inputs if entry.line <= end)
        replayed = Playthrough(self.log._replace(entries=kept), self.rulebook)
        if (finding := replayed.finding) and finding.line < line:
            cause = f"Play never gets here, as line {finding.line} is illegal. {finding.reason}"
            raise error(self.log.place(line), cause, f"Explain that with --line {finding.line}.")
        return replayed

    def _judge(self, finding: Finding | None) -> tuple[str, str | None, str | None]:
        if finding and finding.line == self.line:
            return finding.outcome, finding.rule, finding.reason
        if waiver := self.play.match.waivers.get(self.line):
            kept = f"It is illegal, but the ruling on line {waiver.ruling} lets it stand."
            return "stands", waiver.rule, f"{waiver.reason} {kept}"
        if not isinstance(claim := self.entry, Claim):
            return "legal", None, None
        final = not any(isinstance(e, Input) and e.line > self.line for e in self.log.entries)
        result = claims.assess(self.play, claim, final=final)
        found = self.claimed = claims.grounds_of(self.play, claim, result)
        return found.verdict, found.rule, claim_reason(found, Words(self.rulebook))

    def grounds(self, notes: Sequence[str]) -> Grounds:
        """Of this line's own incident, as its last line left it."""
        match, start = self.play.match, self.play.start.checkpoint.events
        end = max([self.line, *self.lines])
        events, then = [e for e in match.events[start:] if e[2] <= end], self.play.first_position()
        then.state.apply_all(events)
        found = self.claimed or Grounds(
            self.verdict,
            self.line,
            rule=self.rule,
            reason=self.reason,
            events=last_incident(match.program, events),
            facts=then.facts(),
            pending=self.pending,
            word=self.entry.word if isinstance(self.entry, Input) else None,
            played=bool(self.lines),
        )
        return found._replace(
            text=self.log.lines[self.line].bare,
            names=self.played.names,
            notes=(*notes, *self.remarks, *self._assumed()),
            relied=[*dict.fromkeys(r[1:] for r in self.trace.readings if r[0] in self.lines)],
        )

    def _pivot(self) -> int:
        """The line whose story is told: for a settled claim, where its rule last acted."""
        if isinstance(self.entry, Claim) and self.verdict != "undecided":
            acted = [line for _, rule, line, _ in self.play.match.events if rule == self.rule]
            if acted and acted[-1] > self.log.position.line:
                return acted[-1]
            # The board at the claim itself would lack anyone whom the incident took off it.
            told = self.claimed.events if self.claimed else ()
            if told and told[-1][2] > self.log.position.line:
                return told[-1][2]
        return self.line

    def explanation(
        self, remarks: Sequence[str], whole_board: bool, grounds: Grounds
    ) -> Explanation:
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
        applied += [rule for kind, rule, _, _ in events if kind not in (SET, RULED)]
        applied += [rule for rule, _ in readings]
        cited = [rulebook.rules[rule] for rule in dict.fromkeys(applied) if rule in rulebook.rules]
        story = narration.story(match, log, self.lines)
        entries = [entry for entry in self.inputs if entry.line in self.lines]
        worded, names = answer(grounds, rulebook), self.played.names
        said = " ".join([worded.headline, *worded.reasons])
        spoken_of = [
            each
            for each in match.state.columns[SIDE]
            if re.search(rf"(?<!\w){re.escape(names.get(each, each))}(?!\w)", said)
        ]
        close_up = self.incident.close_up(entries, self.pivot, self.illegal)
        scene = IncidentDrawing(match).scene(
            entries, self.pivot, self.illegal, whole_board, worded.rule or "", spoken_of
        )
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
            sums=tuple(Cast(at, by, *data[:7]) for kind, by, at, data in events if kind == ROLLED),
            declined=self._declined(),
            pending=self.pending,
            readings=tuple(
                Reading(rule, name, " ".join(plain(rulebook.rules[rule].readings[name]).split()))
                for rule, name in readings
                if name in rulebook.rules[rule].readings
            ),
            notes=(*remarks, *self.remarks, *self._assumed()),
            board_line=self.pivot,
            board=tuple(to_text(close_up)),
            scene=named_sides(scene, names),
            grounds=grounds,
            answer=worded,
        )

    def _assumed(self) -> list[str]:
        """What the rules have remarked on so far, and the rulings before the story."""
        until = max(self.line, self.log.position.line, *self.lines)
        first = min(self.lines, default=self.line)
        earlier = [each for each in breaches.rulings(self.play) if each.line < first]
        ruled = [f"Line {line}: {told}" for line, _, _, told in earlier[-MAX_RULINGS:]]
        if len(earlier) > MAX_RULINGS:
            ruled.insert(0, f"The latest of {len(earlier)} rulings so far follow.")
        return [*narration.notes(self.play.match, until), *ruled]

    def _own_rule(self, events: list[RawEvent]) -> str | None:
        """The rule under which a legal line was played."""
        if self.line in self.trace.taken:
            return self.trace.taken[self.line].rule
        rules = [rule for kind, rule, line, _ in events if line == self.line and kind != RULED]
        if isinstance(self.entry, Input) and self.entry.word != RULING:
            rules[:0] = [each.roll.rule for each in self.trace.asked if each.line == self.line]
        return next(iter(rules), None)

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
