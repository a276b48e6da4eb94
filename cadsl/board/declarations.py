"""What a game declares, for a page that knows no game: its pieces, headers and verbs."""

import re
from collections import Counter
from collections.abc import Iterable

from cadsl.board import pictures
from cadsl.board.naming import verb_label
from cadsl.board.replies import Json
from cadsl.board.situations import set_up_questions, situations
from cadsl.drawing.scene import TABLE
from cadsl.files import data_folder
from cadsl.judging.words import Words
from cadsl.language.rulebook import Rulebook
from cadsl.league import lineup
from cadsl.logs.lines import read_lines
from cadsl.logs.reader import Log, read_log
from cadsl.publishing.markup import plain_text
from cadsl_engine.answers import usage
from cadsl_engine.inputs import Entrant
from cadsl_engine.program import Slot, Verb, Word
from cadsl_engine.rulings import is_hook


def summary(rulebook: Rulebook) -> Json:
    editions = rulebook.editions.values()
    listed = [
        {"name": e.name, "title": e.title, "kind": e.kind, "after": e.after, "begins": e.date}
        for e in editions
    ]
    return {
        "game": rulebook.game,
        "title": rulebook.title,
        "credits": plain_text(rulebook.text),
        "version": rulebook.version,
        "with": rulebook.overlays,
        "pinned": rulebook.pinned,
        "versions": [each for each in listed if each["kind"] in ("version", "draft")],
        "overlays": [each for each in listed if each["kind"] in ("overlay", "proposal")],
    }


def declarations(rulebook: Rulebook) -> Json:
    program, roster = rulebook.program, rulebook.program.roster
    words, fixtures = Words(rulebook), _fixture_pieces(rulebook)
    return summary(rulebook) | {
        "sides": roster.sides,
        "officials": roster.officials,
        "kinds": roster.kinds,
        "attributes": roster.attributes,
        "states": [
            _slot(f.slot) for f in program.fields.values() if f.given and f.owner == "piece"
        ],
        "headers": _headers(rulebook),
        "verbs": {
            name: _verb(words, verb) for name, verb in program.verbs.items() if not is_hook(verb)
        },
        "timers": program.timers,
        "fixtures": [rulebook.titled(each.title) for each in rulebook.fixtures],
        "drafts": [at for at, pieces in enumerate(fixtures) if not any(p.side for p in pieces)],
        "situations": situations(rulebook),
        "questions": set_up_questions(rulebook),
        "tray": _tray(rulebook),
        "board": pictures.board(program),
    }


def is_incident(log: Log, rulebook: Rulebook) -> bool:
    """Whether it begins in mid-play: it places a marker, or has fewer pieces than any fixture."""
    markers = {each.name for each in rulebook.program.drawing if each.style == "marker"}
    fewest = min(map(len, _fixture_pieces(rulebook)), default=0)
    placed = any(setting.header in markers for setting in log.position.settings)
    return placed or (not markers and len(log.position.entrants) < fewest)


def _fixture_pieces(rulebook: Rulebook) -> list[tuple[Entrant, ...]]:
    program = rulebook.program
    logs = (read_log(read_lines(each.log), each.place.file, program) for each in rulebook.fixtures)
    return [log.position.entrants for log in logs]


def _tray(rulebook: Rulebook) -> list[Json]:
    """What can be put on the board. The usual fixture shows how kinds are numbered and used."""
    program, roster = rulebook.program, rulebook.program.roster
    measured, tray = program.board.kind == TABLE, list[Json]()
    for side, mark in (*roster.sides.items(), (None, roster.neutral or "")):
        usual = lineup.places(rulebook.fixtures, program, side)
        for kind in roster.kinds:
            numbers = [int(each.id.removeprefix(mark)) for each in usual if each.kind == kind]
            # On a table, a piece with no side is scenery.
            if side or (measured and numbers):
                first = 1 if measured else min(numbers, default=1)
                tray.append({"kind": kind, "side": side, "mark": mark, "first": first, "svg": None})
    scenery = {each["kind"] for each in tray if not each["side"]}
    tray = [each for each in tray if not (each["side"] and each["kind"] in scenery)]
    drawn = pictures.specimens(program, [(each["side"], each["kind"]) for each in tray])
    for piece in drawn["pieces"]:
        each = tray[int(piece["id"])]
        each.update(svg=pictures.token(piece, each["mark"]), colour=piece["colour"])
    placed = [each for each in drawn["markers"] if each["name"] in program.headers]
    return tray + [{"marker": each["name"], "svg": pictures.marker(each)} for each in placed]


def _headers(rulebook: Rulebook) -> list[Json]:
    """Those that the sample incidents use most come first, and then those of the examples."""
    samples = (path.read_text("utf-8") for path in data_folder("replays").rglob("*.match"))
    named = re.compile(rf"^game: {re.escape(rulebook.game)}$", re.MULTILINE)
    incidents = _uses(log for log in samples if named.search(log) and "played-by:" not in log)
    examples = _uses(each.log for rule in rulebook.rules.values() for each in rule.examples)
    headers = sorted(
        rulebook.program.headers.values(), key=lambda h: (-incidents[h.name], -examples[h.name])
    )
    return [
        {"name": each.name, "written": _written(each.written)}
        | {"about": plain_text(rulebook.rules[each.rule].text)}
        for each in headers
    ]


def _uses(logs: Iterable[str]) -> Counter[str]:
    return Counter(re.findall(r"^([\w-]+):", "\n".join(logs), re.MULTILINE))


def _verb(words: Words, verb: Verb) -> Json:
    return {
        "label": verb_label(words, verb),
        "word": verb.word,
        "usage": usage(verb),
        "shape": verb.shape,
        "rule": verb.rule,
        "actor": verb.actor and _slot(verb.actor),
        "slots": list(map(_slot, verb.slots)),
    }


def _written(words: tuple[Word, ...]) -> list[list[str | Json]]:
    return [[part if isinstance(part, str) else _slot(part) for part in word] for word in words]


def _slot(slot: Slot) -> Json:
    return slot._asdict()
