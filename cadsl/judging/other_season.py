"""One dispute under its own rules and under others, as two answers side by side."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cadsl.faults import InputError
from cadsl.judging.answer import answer, headline
from cadsl.judging.opening import open_log
from cadsl.judging.playthrough import Playthrough, reporting
from cadsl.judging.rejudging import result_of
from cadsl.judging.verdict import Answer, Grounds
from cadsl.judging.words import Words
from cadsl.language.rulebook import Rulebook
from cadsl.logs.reader import Log
from cadsl.versions.loader import Choice, Loader
from cadsl_engine.inputs import ROLLS, Input


def two_answers(
    text: str,
    file: str,
    loader: Loader,
    version: Choice | None,
    overlays: Sequence[Choice] = (),
    translations: Mapping[str, str] = {},
) -> tuple[Answer, Answer]:
    """Where the two part, or else at the end. Claims play no part.

    Once dice have sent play another way, later lines lapse: they are not illegal. If the other
    rules need a value that the log lacks, their answer says what is certain, then asks for it.
    """
    log, ours, _ = open_log(text, file, loader)
    again, theirs, _ = open_log(text, file, loader, version, overlays)
    again = _with_plain_faces(again, ours, theirs)
    own, other = _grounds(log, ours), _grounds(again, theirs)
    if stop := other.line:
        before = _grounds(log, ours, stop), _grounds(again, theirs, stop)
        if headline(before[0], Words(ours)) != headline(before[1], Words(theirs)):
            own, other = before[0], before[1]._replace(notes=other.notes)
        elif other.verdict == "illegal":
            own = _grounds(log, ours, _next_choice(log, stop))
    return answer(own, ours, translations), answer(other, theirs, translations)


def _grounds(log: Log, rulebook: Rulebook, before: int | None = None) -> Grounds:
    inputs = [e for e in log.entries if isinstance(e, Input) and (not before or e.line < before)]
    try:
        return _played(log, rulebook, inputs)
    except InputError as problem:
        _, cause, hint = problem.faults[0]

    def fails(count: int) -> bool:
        try:
            _played(log, rulebook, inputs[:count])
        except InputError:
            return True
        return False

    sound = max(bisect_left(range(len(inputs)), True, key=fails) - 1, 0)
    certain = _played(log, rulebook, inputs[:sound])
    return certain._replace(line=inputs[sound].line, notes=(f"{cause} {hint}".strip(),))


def _played(log: Log, rulebook: Rulebook, inputs: list[Input]) -> Grounds:
    with reporting(log, rulebook):
        return result_of(Playthrough(log._replace(entries=tuple(inputs)), rulebook)).grounds


def _next_choice(log: Log, line: int) -> int | None:
    later = (e for e in log.entries if isinstance(e, Input) and e.line > line)
    return next((entry.line for entry in later if entry.word != ROLLS), None)


def _with_plain_faces(log: Log, ours: Rulebook, theirs: Rulebook) -> Log:
    """A marked face that the other dice lack is read as the number that it counts."""
    known = {face for die in theirs.program.dice.values() for face in die.values}
    counts = {
        (face,): (str(value),)
        for die in ours.program.dice.values()
        for face, value in die.values.items()
        if face not in known
    }
    entries = [
        replace(entry, shapes={ROLLS: counts[entry.shapes[ROLLS]]})
        if isinstance(entry, Input) and entry.shapes.get(ROLLS) in counts
        else entry
        for entry in log.entries
    ]
    return log._replace(entries=tuple(entries))
