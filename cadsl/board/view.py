"""A live match as JSON. Nothing here looks further back than the lines that it is asked for."""

from contextlib import suppress

from cadsl.board import pictures
from cadsl.board.live import LiveMatch
from cadsl.board.questions import open_now
from cadsl.board.replies import Json
from cadsl.judging import narration
from cadsl.judging.playthrough import Finding
from cadsl_engine.errors import Unstated
from cadsl_engine.events import SET
from cadsl_engine.inputs import ROLLS, Input
from cadsl_engine.match import Match
from cadsl_engine.rulings import REWINDS, STANDS, kind_of, reach
from cadsl_engine.state import KIND, NAME, SIDE

BY_A_BOT = "  # bot"


def describe(live: LiveMatch, since: int = 1) -> Json:
    match, stored, columns = live.play.match, live.stored, live.play.match.state.columns
    questions, settled = open_now(live)
    lines = _log(live, since, settled)
    return {
        **{key: getattr(stored, key) for key in ("id", "head", "name", "game", "version")},
        "overlays": stored.overlays,
        "sides": {side: columns[NAME][side] for side in live.program.roster.sides},
        "verdict": describe_finding(live, live.illegal or live.finding),
        "may_stand": _may_stand(live),
        "over": match.over,
        "facts": _facts(match),
        "pieces": {piece: _piece(match, piece) for piece in columns[SIDE]},
        "questions": questions,
        "undo": _undo(live),
        "clock": _clock(live),
        "log": {"from": since, "position": live.log.position.line, "lines": lines},
        "picture": pictures.standing(match),
    }


def describe_finding(live: LiveMatch, finding: Finding | None) -> Json:
    verdict, line, rule, reason = finding or ("legal", None, None, None)
    title = live.rulebook.rules[rule].title if rule else None
    return {"verdict": verdict, "line": line, "rule": rule, "title": title, "reason": reason}


def first_event(match: Match, line: int) -> int:
    """Where the events of this line and those after it begin."""
    at = len(match.events)
    while at and match.events[at - 1][2] >= line:
        at -= 1
    return at


def told(match: Match, start: int, end: int | None = None) -> dict[int, list[str]]:
    """These events in words, by line."""
    said: dict[int, list[str]] = {}
    for event in match.events[start:end]:
        if event[0] != SET:
            said.setdefault(event[2], []).append(narration.tell(match, event))
    return said


def _log(live: LiveMatch, since: int, settled: int) -> list[Json]:
    match = live.play.match
    said, unless = told(match, first_event(match, since), settled), told(match, settled)
    withdrawn = {entry.line for entry in live.play.withdrawn}
    return [
        {"text": text, "told": said.get(number, []), "unless": unless.get(number, [])}
        | {"withdrawn": number in withdrawn}
        for number, text in enumerate(live.lines[since - 1 :], since)
    ]


def _facts(match: Match) -> dict[str, str]:
    facts = {}
    for name, fact in match.program.facts.items():
        with suppress(Unstated):
            if not fact.per_piece:
                facts[name] = match.fact(name)
    return facts


def _piece(match: Match, piece: str) -> Json:
    columns = match.state.columns
    carried = match.program.roster.kinds[columns[KIND][piece]]
    attributes = {name: columns[name].get(piece) for name in carried}
    return {key: columns[key][piece] for key in (NAME, SIDE, KIND)} | {"attributes": attributes}


def _may_stand(live: LiveMatch) -> bool:
    """Whether a ruling written now would be about the illegal line."""
    if not live.illegal:
        return False
    later = [e for e in live.log.entries if e.line > live.illegal.line and isinstance(e, Input)]
    return all(entry.word == ROLLS for entry in later)


def _undo(live: LiveMatch) -> int | None:
    """The line to rewind to. Readings of the clock and a bot's lines go with the line before."""
    if live.illegal:
        return live.illegal.line - 1
    inputs, verbs, timers = live.play.inputs, live.program.verbs, live.program.timers
    readings = {verbs[name].word for name, seconds in timers.items() if seconds is None}
    last = None
    for at in range(len(inputs) - 1, max(-1, len(inputs) - 100), -1):
        entry = inputs[at]
        if kind_of(entry) == REWINDS or entry.word in readings:
            continue
        line = reach(inputs, at) if kind_of(entry) == STANDS else entry.line
        if not live.lines[entry.line - 1].endswith(BY_A_BOT):
            return line - 1
        last = last or line - 1
    return last


def _clock(live: LiveMatch) -> Json | None:
    """The rules say that a clock is stopped by refusing a later reading."""
    name = next((name for name, seconds in live.program.timers.items() if seconds is None), None)
    if name is None:
        return None
    verb, line = live.program.verbs[name], len(live.lines)
    reading = _facts(live.play.match).get(verb.word, "").split(":")
    minutes, seconds = (
        map(int, reading) if len(reading) == 2 and all(map(str.isdigit, reading)) else (0, 0)
    )
    now = 60 * minutes + seconds
    later = [Input(line + n, None, verb.word, {verb.shape: divmod(now + n, 60)}) for n in (1, 2)]
    stopped = bool(live.illegal or live.play.match.over or live.test(later).refusal)
    return {"verb": name, "seconds": now, "stopped": stopped}
