"""Judges a log again under other rules, and says whether it comes out differently."""

from collections.abc import Sequence
from typing import NamedTuple

from cadsl.faults import InputError
from cadsl.judging.playthrough import Playthrough, reporting
from cadsl.judging.verdict import Grounds
from cadsl.language.rulebook import Rulebook
from cadsl.logs.lines import Line
from cadsl.logs.reader import Log, read_log
from cadsl.versions.compiling import Request
from cadsl.versions.loader import Choice, Loader

UNREADABLE = "unreadable"


class OpenedFrom(NamedTuple):
    """What a log was opened from. If it is `pinned`, other rules can only be those of `today`."""

    lines: list[Line]
    loader: Loader
    request: Request
    pinned: bool = False
    today: Loader | None = None


class Result(NamedTuple):
    """How a log comes out. `due` holds who must act next, and with which verb.

    `passed` holds the rule, the name and the line of each `rely on` that play came by.
    """

    verdict: str
    line: int | None
    rule: str | None
    reason: str | None
    facts: dict[str, str]
    due: frozenset[tuple[str, str]]
    passed: frozenset[tuple[str, str, int]]
    grounds: Grounds

    def differences(self, other: "Result") -> tuple[str, ...]:
        """`verdict`; or else the facts that differ; or else `due`; or nothing."""
        if (self.verdict, self.line) != (other.verdict, other.line):
            return ("verdict",)
        facts = tuple(name for name, now in self.facts.items() if other.facts.get(name, now) != now)
        return facts or ("due",) * (self.due != other.due)


def result_of(played: Playthrough) -> Result:
    match, finding = played.play.match, played.finding
    facts, passed = played.facts, frozenset(match.passed)  # listing answers passes idle marks
    pending = tuple(dict.fromkeys(played.play.openings()))
    required = [each for each in pending if each.required]
    due = frozenset((who, each.verb) for each in required for who in each.who or ("",))
    grounds = played.grounds(facts, pending)
    if finding is None:
        return Result("legal", None, None, None, facts, due, passed, grounds)
    return Result(*finding, facts, due, passed, grounds)


def judge_again(log: Log, rulebook: Rulebook) -> Result:
    """The lines are read again too, since other rules may have other words."""
    origin = origin_of(log)
    try:
        again = read_log(
            origin.lines if origin else [*log.lines.values()], log.file, rulebook.program
        )
        if log.position.carried:
            carried = [each for each in log.position.carried if each[0] in rulebook.program.columns]
            again = again._replace(position=again.position._replace(carried=tuple(carried)))
        with reporting(again, rulebook):
            return result_of(Playthrough(again, rulebook))
    except InputError as problem:
        place, cause, _ = problem.faults[0]
        line = place.line if place.file == log.file else None
        grounds = Grounds(UNREADABLE, line, reason=cause)
        return Result(UNREADABLE, line, None, cause, {}, frozenset(), frozenset(), grounds)


def worded_like(rulebook: Rulebook, other: Rulebook) -> Rulebook:
    """Rules from before there were `wording` blocks borrow another revision's."""
    if rulebook.program.wording or not other.program.wording:
        return rulebook
    return rulebook._replace(program=rulebook.program._replace(wording=other.program.wording))


def origin_of(log: Log) -> OpenedFrom | None:
    """None for a log that was read with its rules already in hand, as an example is."""
    return log.origin if isinstance(log.origin, OpenedFrom) else None


def with_overlays(log: Log, rulebook: Rulebook, overlays: Sequence[Choice]) -> Rulebook | None:
    """The same revision and version, with these added to the overlays that the log has."""
    if (origin := origin_of(log)) is None:
        return None
    request = origin.request._replace(overlays=(*origin.request.overlays, *overlays))
    return origin.loader.compiled(request, rulebook.revision)
