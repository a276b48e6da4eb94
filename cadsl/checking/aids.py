"""A rulebook's aids: its glossary, its quick guide and its tables, read from the rule files.

Each reader raises `InputError` for an aid that does not fit the version.
"""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from cadsl.checking import board_aids
from cadsl.faults import Fault, InputError, Place, error, suggest
from cadsl.judging import claims
from cadsl.judging.replay import play_through, reporting
from cadsl.language import prose
from cadsl.language.nodes import Node
from cadsl.language.rulebook import AIDS, SEARCH_AIDS, Block, Example, Rulebook
from cadsl.logs.lines import Line, read_lines
from cadsl.logs.phrases import PHRASES, phrasebook_of
from cadsl.logs.play import Claim
from cadsl.logs.reader import read_log
from cadsl.odds.branches import TooManyOutcomes
from cadsl.odds.due_rolls import chances
from cadsl_engine.values import show

MAX_VALUES = 20  # along one side of a table of odds
PROSE_AIDS = (*SEARCH_AIDS, "define", "lesson")
CONTINUES = "..."  # the first line of a picture that goes on from the one before
TERM = re.compile(r"(?P<choice>[^=]+?) *= *\[(?P<name>[^\]]+)\]\((?P<rule>[^()\s]+)\)")

_VARIED = re.compile(r"\{([^{}\n]*)\}")
_AFTER = re.compile(r"#\s*after (\d{1,2}) di(?:e|ce)")
_RANGE = re.compile(r"(-?\d{1,9}) to (-?\d{1,9})")


class Sequence(NamedTuple):
    """For each situation, which of the `choices` are open. `rules` declare those lists.

    `terms` gives a choice's name, if it was given one, and the rule that explains it.
    """

    choices: tuple[str, ...]
    rows: dict[str, tuple[str, ...]]
    rules: tuple[str, ...]
    terms: dict[str, tuple[str, str]]


class Axis(NamedTuple):
    label: str
    values: tuple[str, ...]


class OddsTable(NamedTuple):
    """`cells` is keyed by a value of each axis. `rule` is the one that calls for the first roll."""

    axes: tuple[Axis, ...]
    cells: dict[tuple[str, ...], Fraction]
    rule: str | None
    log: str


class LessonPicture(NamedTuple):
    """A picture's log, with all that leads up to it. Its own lines begin at `since`."""

    example: Example
    since: int


def definition(rulebook: Rulebook, aid: Block) -> str:
    block = Node("block", (aid.text,), aid.place)
    if faults := list(prose.check(block, aid.rule, rulebook.params, rulebook.rules)):
        raise InputError(faults)
    return prose.fill(aid.text, aid.rule, prose.worded_params(rulebook.params, rulebook.program))


def named_rules(rulebook: Rulebook, aid: Block) -> list[str]:
    """The rules of a list of ids, but for those that have been repealed."""
    named = re.findall(r"[^\s,]+", aid.text)
    repealed = {change.rule for change in rulebook.repealed}
    for rule in named:
        if rule not in rulebook.rules and rule not in repealed:
            raise error(aid.place, f"There is no rule '{rule}'.", suggest(rule, rulebook.rules))
    return [rule for rule in named if rule in rulebook.rules]


def sequence(rulebook: Rulebook, aid: Block) -> Sequence:
    rows: dict[str, tuple[str, ...]] = {}
    rules: list[str] = []
    terms = {verb.word: ("", verb.rule) for verb in rulebook.program.verbs.values()}
    for place, line in _numbered(aid):
        if named := TERM.fullmatch(line.strip()):
            named_rules(rulebook, aid._replace(text=named["rule"], place=place))
            terms[named["choice"]] = named["name"], named["rule"]
            continue
        label, colon, listed = line.rpartition(":")
        if not colon:
            raise error(place, "This row has no colon.", "Write: SITUATION: CHOICE, {parameter}")
        choices: list[str] = []
        for word in filter(None, map(str.strip, listed.split(","))):
            if found := _VARIED.fullmatch(word):
                name = next(
                    (n for n in (f"{aid.rule}.{found[1]}", found[1]) if n in rulebook.params), ""
                )
                if not name:
                    hint = suggest(found[1], rulebook.params)
                    raise error(place, f"'{found[1]}' is no parameter.", hint)
                value = rulebook.params[name]
                choices += map(show, value if isinstance(value, list) else [value])
                rules.append(name.rpartition(".")[0])
            else:
                choices.append(word)
        rows[label.strip()] = tuple(choices)
    every = dict.fromkeys(choice for row in rows.values() for choice in row)
    explained = {c: terms[c] for c in every if c in terms and terms[c][1] in rulebook.rules}
    declaring = tuple(rule for rule in dict.fromkeys(rules) if rule in rulebook.rules)
    return Sequence(tuple(every), rows, declaring, explained)


def moment(rulebook: Rulebook, aid: Block) -> LessonPicture:
    example = _with_lead_up(rulebook, aid)
    log = read_log(read_block(example.log, example.place), aid.place.file, rulebook.program)
    if finding := play_through(log, rulebook).finding:
        raise error(log.place(finding.line), f"This line does not hold. {finding.reason}")
    return LessonPicture(example, aid.place.line)


def _with_lead_up(rulebook: Rulebook, aid: Block) -> Example:
    """Every line keeps its number in the rule file."""
    if not aid.text.startswith(CONTINUES):
        return Example(aid.name, aid.text, aid.place, aid.version)
    earlier = [
        block
        for block in rulebook.blocks
        if (block.kind, block.rule, block.place.file) == (aid.kind, aid.rule, aid.place.file)
        and block.place.line < aid.place.line
    ]
    if not earlier:
        cause = "No picture of this rule comes before this one."
        raise error(aid.place, cause, f"Write a position in place of '{CONTINUES}'.")
    before = _with_lead_up(rulebook, max(earlier, key=lambda block: block.place.line))
    gap = aid.place.line - before.place.line - before.log.count("\n")
    log = before.log + "\n" * gap + aid.text.removeprefix(CONTINUES)
    return before._replace(title=aid.name, log=log)


def odds_table(rulebook: Rulebook, aid: Block) -> OddsTable:
    """The chance that a log's claims hold once the dice now due are rolled, as its numbers vary."""
    axes = [
        _axis(place, line, at) for place, line in _numbered(aid) for at in _VARIED.finditer(line)
    ]
    if len(axes) not in (1, 2):
        hint = "Write one or two, as in {1 to 6} or {5, 10, 15}."
        raise error(aid.place, f"This table has {len(axes)} values that vary.", hint)
    cells, rule = {}, None
    fixed = _VARIED.split(aid.text)[::2]
    for values in product(*(axis.values for axis in axes)):
        text = "".join(part + value for part, value in zip(fixed, (*values, ""), strict=True))
        cells[values], rule = _chance(rulebook, text, aid.place)
    return OddsTable(tuple(axes), cells, rule if rule in rulebook.rules else None, aid.text)


def odds_rule(rulebook: Rulebook, aid: Block) -> str | None:
    """A table's `rule`, for the price of one cell."""
    first = _VARIED.sub(lambda at: _axis(aid.place, "", at).values[0], aid.text)
    return _chance(rulebook, first, aid.place)[1]


def questions(rulebook: Rulebook, aid: Block) -> None:
    if aid.name not in (*rulebook.rules, *(change.rule for change in rulebook.repealed)):
        cause = f"These questions are for '{aid.name}', which is no rule."
        raise error(aid.place, cause, suggest(aid.name, rulebook.rules))


def synonyms(_: Rulebook, aid: Block) -> None:
    if any(group.count("=") != 1 for group in aid.text.split(";") if group.strip()):
        hint = "Write groups such as: piece = counter, token; cell = space"
        raise error(aid.place, "Each group of synonyms has one '='.", hint)


READERS: dict[str, Callable[[Rulebook, Block], Any]] = {
    "asked": questions,
    "synonyms": synonyms,
    "define": definition,
    "quick": named_rules,
    "sequence": sequence,
    "odds": odds_table,
    "lesson": definition,
    "picture": moment,
    "part": named_rules,
    "situation": board_aids.playable_situation,
    "question": board_aids.question,
    "seldom": board_aids.known_seldom,
}


def answers_for(rulebook: Rulebook, aid: Block) -> bool:
    """Whether an aid has to fit. One that is inherited and no longer does is only left out."""
    return aid.version == (rulebook.version, *rulebook.overlays)[-1]


def check_aids(rulebook: Rulebook) -> list[Fault]:
    faults: list[Fault] = []
    for aid in rulebook.blocks:
        try:
            if aid.kind in AIDS and answers_for(rulebook, aid):
                READERS[aid.kind](rulebook, aid)
            elif aid.kind == PHRASES:
                phrasebook_of(((aid.text, aid.place),), checking=True)
        except InputError as problem:
            faults += problem.faults
    return faults


def read_block(text: str, place: Place) -> list[Line]:
    """A log inside a rule file, numbered and indented as it is there."""
    indented = re.sub(r"(?m)^(?=.)", " " * (place.column - 1), text)
    return read_lines("\n" * (place.line - 1) + indented)


def _numbered(aid: Block) -> Iterator[tuple[Place, str]]:
    for number, line in enumerate(aid.text.split("\n"), aid.place.line):
        if line.strip():
            yield aid.place._replace(line=number), line


def _axis(place: Place, line: str, found: re.Match[str]) -> Axis:
    """It is named by the line's comment, or else by the word before it."""
    values = [value.strip() for value in found[1].split(",")]
    if span := _RANGE.fullmatch(found[1].strip()):
        values = [*map(str, range(int(span[1]), int(span[2]) + 1)[: MAX_VALUES + 1])]
    if not 0 < len(values) <= MAX_VALUES:
        raise error(place, f"A side of a table has 1 to {MAX_VALUES} values.", "Change the range.")
    alone = len(_VARIED.findall(line)) == 1
    label = (alone and line.partition("#")[2].strip()) or "".join(
        line[: found.start()].split()[-1:]
    )
    return Axis(label, tuple(dict.fromkeys(values)))


def _chance(rulebook: Rulebook, text: str, place: Place) -> tuple[Fraction, str | None]:
    log = read_log(read_block(text, place), place.file, rulebook.program)
    wanted = [entry for entry in log.entries if isinstance(entry, Claim)]
    if not wanted:
        raise error(
            place, "This table does not say what it is the chance of.", "End it with a claim."
        )
    played = log._replace(entries=tuple(e for e in log.entries if not isinstance(e, Claim)))
    play, finding, _ = play_through(played, rulebook)
    if finding:
        raise error(log.place(finding.line), f"This line is illegal. {finding.reason}")
    dice = int(after[1]) if (after := _AFTER.search(text)) else None
    with reporting(log, rulebook):
        try:
            found = chances(play, lambda m: all(claims.holds(m, c) for c in wanted), dice=dice)
        except TooManyOutcomes as limit:
            raise error(
                place, f"These odds are past the limit: {limit}.", "Write in a die."
            ) from None
        due = next((opening.rule for opening in play.openings() if opening.required), None)
    return found.get(True, Fraction(0)), due
