"""What a game's rule files give the board: ready situations, set-up questions and rare options."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from cadsl.faults import InputError, Place, error, suggest
from cadsl.judging.replay import judge
from cadsl.language.rulebook import Block, Rulebook
from cadsl.logs.lines import read_lines
from cadsl.logs.reader import Log, read_log

T = TypeVar("T")


class SetUpAnswer(NamedTuple):
    """What a player may choose, and the headers that say it."""

    title: str
    headers: dict[str, str]


def situation(rulebook: Rulebook, aid: Block) -> Log:
    lines = read_lines("\n" * (aid.place.line - 1) + aid.text)
    log = read_log(lines, aid.place.file, rulebook.program)
    if log.entries:
        raise error(log.place(log.entries[0].line), "A situation has no play.", "Leave this out.")
    return log


def playable_situation(rulebook: Rulebook, aid: Block) -> Log:
    log = situation(rulebook, aid)
    judge(log, rulebook)
    return log


def question(rulebook: Rulebook, aid: Block) -> list[SetUpAnswer]:
    answers = []
    for number, row in enumerate(aid.text.split("\n"), aid.place.line):
        title, colon, stated = row.partition(":")
        lines = read_lines("\n" * (number - 1) + stated)
        if row.strip() and not (colon and all(line.key for line in lines)):
            hint = "Write its words, a colon, and any header: It is dark: light: night"
            raise error(Place(aid.place.file, number), "This answer cannot be read.", hint)
        if colon:
            read_log(lines, aid.place.file, rulebook.program)
            headers = {line.key: " ".join(line.tokens) for line in lines if line.key}
            answers.append(SetUpAnswer(title.strip(), headers))
    return answers


def seldom(aid: Block) -> list[str]:
    """Names of verbs and ids of rules."""
    return re.findall(r"[^\s,]+", aid.text)


def known_seldom(rulebook: Rulebook, aid: Block) -> list[str]:
    known = [*rulebook.program.verbs, *rulebook.rules]
    for name in seldom(aid):
        if name not in known:
            raise error(aid.place, f"'{name}' is neither a verb nor a rule.", suggest(name, known))
    return seldom(aid)


def fitting(
    rulebook: Rulebook, kind: str, read: Callable[[Rulebook, Block], T]
) -> Iterator[tuple[str, T]]:
    """Each aid of a kind, by its title. One that does not fit this version is left out."""
    for aid in (block for block in rulebook.blocks if block.kind == kind):
        try:
            yield aid.name, read(rulebook, aid)
        except InputError:
            continue
