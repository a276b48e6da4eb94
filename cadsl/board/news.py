"""What the page says above the board: the score, the headline, and the highlights so far."""

from collections.abc import Mapping, Sequence

from cadsl.board.live import LiveMatch
from cadsl.board.naming import roll_detail, words_of
from cadsl.board.replies import Json
from cadsl.board.standing import Standing
from cadsl.board.turn import leading
from cadsl.judging import narration, phrases
from cadsl.judging.answer import headline
from cadsl.judging.incident import last_incident
from cadsl.judging.verdict import Grounds
from cadsl_engine.answers import Opening
from cadsl_engine.events import SET, RawEvent
from cadsl_engine.inputs import ROLLS
from cadsl_engine.program import Program
from cadsl_engine.state import KIND

UNTOLD = ("none", "no", "0", "0-0")  # values of a fact that are not worth a sentence
MARKED = ("point", "highlight")  # the parts in a report that a timeline shows


def describe(live: LiveMatch, now: Standing, first_event: int) -> Json:
    match, roster, words = live.play.match, live.program.roster, words_of(live)
    everybody = [*roster.sides, *roster.officials, *match.state.columns[KIND]]
    return {
        "leading": leading(now.questions),
        "names": {key: words.name(key) for key in everybody},
        "score": score(live.program, now.facts),
        "headline": _headline(live, now),
        "facts": [words.fact(*each) for each in now.facts.items() if each[1] not in UNTOLD],
        "marks": marks(live, match.events[first_event : now.settled]),
    }


def score(program: Program, facts: Mapping[str, str]) -> str | None:
    return next((facts.get(r.names[0]) for r in program.reported if r.role == "score"), None)


def _headline(live: LiveMatch, now: Standing) -> str:
    match, words = live.play.match, words_of(live)
    latest = last_incident(words.rulebook.program, match.events, now.settled)
    events = [event for event in latest if event[2] > live.log.position.line]
    if found := live.illegal:
        return headline(Grounds("illegal", found.line, None, found.rule, found.reason), words)
    due = [
        Opening(each["rule"], True, (each["roll"]["who"],), ROLLS, roll_detail(each["roll"]))
        for each in now.questions
        if "roll" in each and each["required"] and events
    ]
    said = headline(
        Grounds(events=events, facts=now.facts, pending=due, played=bool(events)), words
    )
    # Where the wording has no headline, the last thing that happened says more than none.
    told = [text for event in events if (text := narration.tell(match, event))]
    return words.retell(told[-1]) if told and said == words.say(phrases.ALL_LEGAL) else said


def marks(live: LiveMatch, events: Sequence[RawEvent]) -> list[Json]:
    parts = {name: r for r in live.program.reported if r.role in MARKED for name in r.names}
    known = live.play.match.state.columns[KIND].keys() | live.program.roster.sides.keys()
    return [
        {
            "line": line,
            "title": live.rulebook.titled(parts[kind].title),
            "colour": parts[kind].colour,
        }
        | {"decisive": parts[kind].role == "point" or bool(parts[kind].colour)}
        | {"who": next((v for v in values if isinstance(v, str) and v in known), None)}
        for kind, _, line, values in events
        if kind != SET and kind in parts
    ]
