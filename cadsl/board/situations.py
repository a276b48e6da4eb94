"""The situations that a position may start from, and the questions that complete one."""

from cadsl.board.replies import Json
from cadsl.checking import board_aids
from cadsl.language.rulebook import Rulebook
from cadsl.logs.reader import Log
from cadsl_engine.inputs import Entrant
from cadsl_engine.state import AT, NAME
from cadsl_engine.values import show


def situations(rulebook: Rulebook) -> list[Json]:
    found = board_aids.fitting(rulebook, "situation", board_aids.situation)
    return [{"title": rulebook.titled(title), **_position(log)} for title, log in found]


def set_up_questions(rulebook: Rulebook) -> list[Json]:
    return [
        {
            "title": rulebook.titled(title),
            "answers": [
                {"title": rulebook.titled(said), "headers": headers} for said, headers in answers
            ],
        }
        for title, answers in board_aids.fitting(rulebook, "question", board_aids.question)
    ]


def _position(log: Log) -> Json:
    headers = {line.key: " ".join(line.tokens) for line in log.lines.values() if line.key}
    return {"headers": headers, "pieces": list(map(_piece, log.position.entrants))}


def _piece(entrant: Entrant) -> Json:
    values = {name: value is True or show(value) for name, value in entrant.values.items()}
    name, at = values.pop(NAME, entrant.id), values.pop(AT, None)
    return {
        "id": entrant.id,
        "mark": entrant.id.rstrip("0123456789"),
        "kind": entrant.kind,
        "at": at,
        "name": "" if name == entrant.id else name,
        "values": values,
    }
