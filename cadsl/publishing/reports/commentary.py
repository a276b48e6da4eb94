"""Each step in words: its line, what came of it under which rule, and what was found on it."""

from collections.abc import Iterator
from typing import NamedTuple

from cadsl.files import split_lines
from cadsl.judging.narration import tell
from cadsl.judging.phrases import CLAIM_FALSE, CLAIM_OPEN, CLAIM_TRUE, LABELS
from cadsl.judging.words import Words
from cadsl.logs.lines import comment_of
from cadsl.publishing.reports.record import Record
from cadsl_engine.events import ROLLED, RULED, SET, WAIVED, Event
from cadsl_engine.state import SIDE


class Said(NamedTuple):
    text: str
    rule: str


class Remark(NamedTuple):
    """A breach, a claim or a ruling. `tone` is good, bad, warn or note."""

    line: int
    label: str
    tone: str
    text: str
    rule: str | None = None


class ToldLine(NamedTuple):
    """`above` holds the numbered lines since the last step, such as comments."""

    line: int
    text: str
    comment: str
    above: list[tuple[int, str]]
    said: list[Said]
    findings: list[Remark]
    lapsed: str  # why the line had no effect, if it was never played or was taken back


class Commentator:
    """Tells events in the rules' words. A player has his id too, by which the board shows him."""

    def __init__(self, record: Record) -> None:
        self.record, pieces = record, record.end.state.columns[SIDE]
        names = {
            k: f"{name} ({k})" if k in pieces else name for k, name in record.verdict.names.items()
        }
        self.words = Words(record.rulebook, names)
        self._cited = {
            name: each.title for each in record.declared("citation") for name in each.names
        }

    def tell(self, event: Event) -> str:
        return self.words.retell(tell(self.record.end, event))

    def rule(self, event: Event) -> str:
        """The rule that explains an event, which need not be the one that brought it about."""
        if event.kind not in self._cited:
            return event.rule
        named = (each for each in event.data if isinstance(each, str))
        return next(
            (each for each in named if each in self.record.rulebook.rules), self._cited[event.kind]
        )


def steps(record: Record, text: str) -> list[ToldLine]:
    written, commentator = split_lines(text.rstrip()), Commentator(record)
    found: dict[int, list[Remark]] = {}
    for finding in findings(record):
        found.setdefault(record.step_of(finding.line), []).append(finding)
    happenings, made, last = record.program.happenings, [], 0
    for number, (line, events) in enumerate(zip(record.lines, record.events, strict=True)):
        told = [e for e in events if e.kind not in (SET, RULED, WAIVED)]
        said = [
            Said(commentator.tell(event), commentator.rule(event))
            for event in told
            if event.kind == ROLLED or not happenings[event.kind].note
        ]
        lapsed = "Taken back by a ruling." * (line in record.withdrawn)
        if line in record.entries and line not in record.told:
            lapsed = "Not played."
        above = list(enumerate(written[last : line - bool(number)], last + 1))
        bare, comment = record.log.lines[line].bare, comment_of(written[line - 1])
        made.append(ToldLine(line, bare, comment, above, said, found.get(number, []), lapsed))
        last = line
    return made


def findings(record: Record) -> list[Remark]:
    return sorted(_findings(record), key=lambda finding: finding.line)


def _findings(record: Record) -> Iterator[Remark]:
    verdict, words = record.verdict, Words(record.rulebook, record.verdict.names)
    for breach in verdict.breaches:
        said = [breach.reason, breach.effect, _rests(breach.rests_on)]
        text = " ".join(map(words.retell, filter(None, said)))
        yield Remark(breach.line, LABELS["illegal"], "bad", text, breach.rule)
    for claim in verdict.claims:
        tone, label, text = {
            "true": ("good", LABELS["true-claim"], CLAIM_TRUE),
            "false": ("bad", LABELS["false-claim"], CLAIM_FALSE),
        }.get(claim.status, ("warn", LABELS["undecided"], CLAIM_OPEN))
        rule = None
        if claim.line == verdict.line:
            text, rule = verdict.headline, verdict.answer.rule
        elif claim.status != "undecided" and claim.fact.rpartition(".")[2] in record.program.facts:
            text = words.fact(claim.fact, claim.actual)
        yield Remark(claim.line, label, tone, f"{text} {_rests(claim.rests_on)}".strip(), rule)
    for ruling in verdict.rulings:
        yield Remark(ruling.line, "Ruling", "note", words.retell(ruling.text))


def _rests(line: int | None) -> str:
    return f"This rests on line {line}, which is illegal." if line else ""
