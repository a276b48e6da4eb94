"""What is fuzzed. Each target may raise `InputError`; anything else is a finding."""

import json
import re
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from cadsl.checking import trials
from cadsl.checking.aids import check_aids, read_block
from cadsl.checking.check import examples_of, run_example
from cadsl.faults import InputError
from cadsl.files import decode
from cadsl.judging.formatting import format_log
from cadsl.judging.opening import read_as_typed
from cadsl.judging.replay import judge, open_log
from cadsl.language import parser
from cadsl.language.formatter import format_rules
from cadsl.language.nodes import VERSIONS
from cadsl.league.cards import read_cards
from cadsl.league.lineup import TeamSheet
from cadsl.league.season import SeasonCount
from cadsl.logs.lines import read_lines
from cadsl.logs.links import link_to, log_in
from cadsl.logs.reader import read_log
from cadsl.versions.compiling import compile_sources, parse_game
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from tiny_game import BASE

_HEADING = re.compile(r"(?m)^(?=(?:chapter|tactics|guide|version|draft|overlay|proposal) )")
_FRAME = {
    "game.cadsl": 'game race "Race":\n    text: A race.\n    default first\n',
    "first.cadsl": 'version first "First"\n',
}


@cache
def _shipped() -> Loader:
    return Loader(Library())


def logs(content: bytes) -> None:
    """A log, through to the verdict; its clean form must get the same one."""
    text = decode(content, "fuzz.match")
    verdict = judge(*open_log(text, "fuzz.match", _shipped()), keep_going=True)
    json.dumps(verdict.as_json())
    try:
        clean = format_log(text, "fuzz.match", _shipped())
        again = judge(*open_log(clean, "fuzz.match", _shipped()), keep_going=True)
    except InputError as problem:
        raise AssertionError(f"A log that can be judged cannot be formatted: {problem}") from None
    assert (again.verdict, again.line, again.facts) == (
        verdict.verdict,
        verdict.line,
        verdict.facts,
    )


def rules(content: bytes) -> None:
    """A rule file, through the parser; one that parses must format, and then stay as it is."""
    parser.parse_file.cache_clear()
    text = decode(content, "fuzz.cadsl")
    if not parser.parse_file(text, "fuzz.cadsl").faults:
        try:
            clean = format_rules(text, "fuzz.cadsl")
            assert format_rules(clean, "fuzz.cadsl") == clean, "Formatting twice changes a file."
        except InputError as problem:
            raise AssertionError(f"A file that parses cannot be formatted: {problem}") from None


def checker(content: bytes) -> None:
    """A small game's files, cut at their headings. Each edition is compiled, checked and played.

    They add to the tiny game of the tests, unless they declare a board of their own.
    """
    if parser.parse_file.cache_info().currsize > 200:
        parser.parse_file.cache_clear()
    text = decode(content, "fuzz.cadsl")
    files = _FRAME | ({} if "\n    board " in text else {"base.cadsl": BASE})
    files |= {f"{n}.cadsl": part for n, part in enumerate(_HEADING.split(text)) if part.strip()}
    sources = {name: part.encode() for name, part in files.items()}
    for name, (heading, _) in list(parse_game("race", sources).editions.items())[:4]:
        needs = heading.after.text if heading.after else None
        version, overlays = (name, []) if heading.kind in VERSIONS else (needs, [name])
        rulebook = compile_sources("race", sources, version, overlays, {})
        for rule, example in examples_of(rulebook)[:4]:
            run_example(rulebook, rule, example)
            with suppress(InputError):  # as a player's log, it meets the phrases and the wording
                typed = read_as_typed(read_block(example.log, example.place), "x.match", rulebook)
                json.dumps(judge(typed.log, rulebook).as_json())
        check_aids(rulebook)
        for fixture in rulebook.fixtures[:2]:
            trials.fixture(fixture).faults(rulebook)


def cards(content: bytes) -> None:
    """A sheet of cards; the team that is written from it must be a log that can be read."""
    rulebook = _shipped().load(_shipped().library.default_game())
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        Path(file.name).write_bytes(content)
        found = read_cards(Path(file.name), rulebook.program)
    sheet = TeamSheet(rulebook)
    sheet.clear()
    sheet.add_team(next(iter(rulebook.program.roster.sides)), "Team", sheet.pieces(found), None)
    try:
        read_log(read_lines(sheet.text()), "fuzz.match", rulebook.program)
    except InputError as problem:
        raise AssertionError(f"The cards make a log that cannot be read: {problem}") from None


def links(content: bytes) -> None:
    """Any text comes back whole from a link to it; taken as a link itself, it may be refused."""
    text = content.decode(errors="replace")
    assert log_in(link_to(text)) == text, "A link does not give back its log."
    log_in(text)


def results(content: bytes) -> None:
    """A results sheet, through to its table, in which every goal scored was conceded."""
    count = SeasonCount(_shipped())
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "results.csv").write_bytes(content)
        count.add_sheet(Path(folder, "results.csv"))
    count.warnings()
    assert sum(row.figures["difference"] for row in count.series.table()) == 0, "Goals are lost."


TARGETS = {target.__name__: target for target in (logs, rules, checker, cards, links, results)}
