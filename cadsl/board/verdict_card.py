"""A verdict's card: its answer, its text for a chat, and its incident's arrows."""

from cadsl.board.live_matches import LiveMatches
from cadsl.board.naming import presented
from cadsl.board.replies import Json
from cadsl.board.stepping import arrows
from cadsl.drawing.incident import IncidentDrawing
from cadsl.judging.chat import to_markdown
from cadsl.judging.explain import explain
from cadsl.judging.incident import last_incident
from cadsl.judging.replay import judge
from cadsl_engine.inputs import Input
from cadsl_engine.rulings import RULING


def get_card(matches: LiveMatches, id: str, line: int | None = None) -> Json:
    """Of one line; or else of the match, which is its first fault or its last incident."""
    with matches.open(id) as live:
        source, match = live.source(), live.play.match
        faulty = live.illegal.line if live.illegal else None
        end = line or (live.finding.line if live.finding else len(live.lines))
        events = [event for event in match.events if live.log.position.line < event[2] <= end]
        incident = last_incident(presented(live).program, events)
        first = incident[0][2] if incident and end != faulty else end
        played = [*live.play.inputs, *(e for e in live.log.entries if e.line == faulty)]
        entries = [
            entry
            for entry in played
            if isinstance(entry, Input) and entry.word != RULING and first <= entry.line <= end
        ]
        drawn = arrows(live, IncidentDrawing(match), entries, end == faulty)
    opened = source.open(matches.loader)
    answer = (explain(*opened, line=line) if line else judge(*opened)).answer
    return answer.as_json() | drawn | {"tone": answer.tone, "chat": to_markdown(answer), "at": end}
