"""A verdict as the board gives it, with what else `cadsl replay` would say of it."""

from collections.abc import Sequence
from contextlib import suppress

from cadsl.board.live import LiveMatch, once_a_head
from cadsl.board.naming import words_of
from cadsl.board.replies import Json
from cadsl.faults import InputError
from cadsl.judging.playthrough import Finding
from cadsl.judging.replay import judge
from cadsl.judging.verdict import Verdict

DISPUTE = 30  # inputs; a longer log that is legal is not replayed for its notes at every line


def describe_finding(live: LiveMatch, finding: Finding | None) -> Json:
    verdict, line, rule, reason = finding or ("legal", None, None, None)
    reason = reason and words_of(live).translated(reason)
    title = live.rulebook.rules[rule].title if rule else None
    return {"verdict": verdict, "line": line, "rule": rule, "title": title, "reason": reason}


@once_a_head
def verdict_of(live: LiveMatch) -> Json:
    finding = live.illegal or live.finding
    wanted = finding or len(live.play.inputs) <= DISPUTE
    return describe_finding(live, finding) | remarks(_judged(live) if wanted else None)


def describe_refusal(live: LiveMatch, finding: Finding, lines: Sequence[str]) -> Json:
    return describe_finding(live, finding) | remarks(_judged(live, lines))


def remarks(verdict: Verdict | None) -> Json:
    """`notes` says where another revision would differ, and `otherwise` where a source would."""
    if verdict is None:
        return {"notes": [], "otherwise": []}
    notes = [each.note for each in verdict.other_revisions]
    return {"notes": notes, "otherwise": [each.as_json() for each in verdict.otherwise]}


def _judged(live: LiveMatch, then: Sequence[str] = ()) -> Verdict | None:
    with suppress(InputError):  # a replay may need a value that play has not asked for yet
        return judge(*live.source(then).open(live.today))
    return None
