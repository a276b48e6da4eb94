"""The board at any line of a match, from its events alone, so that looking back replays nothing."""

from collections.abc import Sequence
from contextlib import suppress

from cadsl.board import pictures
from cadsl.board.live import LiveMatch
from cadsl.board.live_matches import LiveMatches
from cadsl.board.naming import words_of
from cadsl.board.news import marks, score
from cadsl.board.replies import Json
from cadsl.board.view import first_event, told
from cadsl.drawing.incident import IncidentDrawing
from cadsl.judging.answer import headline
from cadsl.judging.incident import last_incident
from cadsl.judging.verdict import Grounds
from cadsl_engine.errors import Unstated
from cadsl_engine.inputs import Input
from cadsl_engine.values import show


def get_position(matches: LiveMatches, id: str, line: int) -> Json:
    """As a line left it, with arrows for what that line moved."""
    with matches.open(id) as live:
        match, line = live.play.match, max(line, live.log.position.line)
        drawing = IncidentDrawing(match)
        moved = arrows(live, drawing, [each for each in live.play.inputs if each.line == line])
        then, facts = drawing.before(line + 1), {}
        for name in (each.names[0] for each in live.program.reported if each.role == "score"):
            with suppress(Unstated):
                facts[name] = then.fact(name)
        start, end, words = first_event(match, line), first_event(match, line + 1), words_of(live)
        story = words.retell(" ".join(told(match, start, end).get(line, [])))
        if marks(live, match.events[start:end]):
            events = last_incident(words.rulebook.program, match.events, end)
            story = headline(Grounds(events=events, facts=facts), words)
        return moved | {
            "picture": pictures.standing(then),
            "score": score(live.program, facts),
            "headline": story or None,
        }


def arrows(
    live: LiveMatch, drawing: IncidentDrawing, entries: Sequence[Input], illegal: bool = False
) -> Json:
    """What these lines move, as `paths` on the whole board, and the cells to keep in `focus`."""
    if not entries:
        return {"paths": "", "focus": [], "named": []}
    focus, paths, named = drawing.action(entries, entries[-1].line, illegal)
    cells = {"focus": focus, "named": named}
    spelled = {key: [show(tuple(cell)) for cell in found] for key, found in cells.items()}
    return {"paths": pictures.paths(live.program, paths), **spelled}
