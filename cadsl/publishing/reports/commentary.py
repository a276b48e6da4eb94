"""Each step in words: its line, what came of it under which rule, and what was found on it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cadsl.files import split_lines
from cadsl.judging.narration import tell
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
    """Tells events as the rules do, with the names that the log gives."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self._pieces = record.end.state.columns[SIDE]

    def tell(self, event: Event) -> str:
        sentence, names = tell(self.record.end, event), self.record.verdict.names
        unnamed = {each for each in event.data if isinstance(each, str) and each in names}
        # A side's word may be an everyday one too, as in "heads it away".
        words = re.findall(r"\w[\w-]*", sentence.lower())
        unnamed -= {side for side in self.record.sides if words.count(side) != 1}

        def named(found: re.Match[str]) -> str:
            word = found[0] if found[0] in self._pieces else found[0].lower()
            if word not in unnamed:
                return found[0]
            unnamed.remove(word)
            return f"{names[word]} ({word})" if word in self._pieces else names[word]

        return re.sub(r"\w[\w-]*", named, sentence) if unnamed else sentence


def steps(record: Record, text: str) -> list[ToldLine]:
    written, commentator = split_lines(text.rstrip()), Commentator(record)
    found: dict[int, list[Remark]] = {}
    for finding in findings(record):
        found.setdefault(record.step_of(finding.line), []).append(finding)
    happenings, made, last = record.program.happenings, [], 0
    for number, (line, events) in enumerate(zip(record.lines, record.events, strict=True)):
        told = [e for e in events if e.kind not in (SET, RULED, WAIVED)]
        said = [
            Said(commentator.tell(event), event.rule)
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
    verdict = record.verdict
    for breach in verdict.breaches:
        text = " ".join(filter(None, [breach.reason, breach.effect, _rests(breach.rests_on)]))
        yield Remark(breach.line, "Illegal", "bad", text, breach.rule)
    for claim in verdict.claims:
        tone, text = {
            "true": ("good", f"{claim.fact} is {claim.claimed}."),
            "false": ("bad", f"{claim.fact} is {claim.actual}, not {claim.claimed}."),
        }.get(claim.status, ("warn", f"{claim.fact} may yet be {claim.claimed}: a roll is due."))
        rule = verdict.rule if claim.line == verdict.line else None
        text = f"{text} {_rests(claim.rests_on)}".strip()
        yield Remark(claim.line, f"{claim.status.capitalize()} claim", tone, text, rule)
    for ruling in verdict.rulings:
        yield Remark(ruling.line, "Ruling", "note", ruling.text[:1].upper() + ruling.text[1:])


def _rests(line: int | None) -> str:
    return f"This rests on line {line}, which is illegal." if line else ""
