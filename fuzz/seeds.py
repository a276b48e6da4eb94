"""The inputs that fuzzing starts from, all made from the project's samples, docs and tests."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent, indent

from cadsl.language.parser import parse_file
from cadsl.logs.links import link_to
from tiny_game import BASE

ROOT = Path(__file__).parent.parent

_MORE = 'chapter "More"\nrule extra "Extra":\n    text: More.\n'
_EXAMPLE = """
    example "Played":
        runner R1 at 0,0 speed 4
        runner B1 at 5,5
        R1 {line}
        R1 rolls 3
        B1 run 5,6
        claim tally 1
"""

_ADDITIONS = """\
    state Runner.tired: Bool = no until Rested given
    param gaits = ["walk"]
    event Jumped(runner: Runner, height: Int) says "{runner} jumps {height}."
    event Rested()
    reading low: Jumps are low.
    correction once: They were high.
    switch lenient against low:
        no: At most {track.stride}.
        yes: Any height.
    function bonus(runner: Runner) -> Sum = {"wind": 1, "tired": -1 if runner.tired}
    function rivals(runner: Runner) -> [Runner] = all-pieces() - [runner]
    condition fresh(runner: Runner): require not runner.tired else "Tired."
    procedure rest():
        emit Rested()
        go to start
    verb jump(runner: Runner, height: Int) in moves:
        require fresh(runner)
        rely on low
        emit Jumped(runner, height)
        if check by runner for "jump" with bonus(runner) needing total > count(rivals(runner)):
            tally = 1
        go to rest()
    add to jump: require height <= track.stride or lenient else "Too high."
    add to bonus: "spikes": 1 if runner.speed > 3
    drop from rivals: pieces("red")
    add to gaits: "trot"
    on Jumped(runner): runner.tired = yes
    asked "extra": how high; leap
    synonyms "Words": jump = leap, hop
    wording "Jumps":
        headline Jumped(runner, height): {runner} clears {height}.
        claim jump is Jumped(who): Nobody jumped.
        verb jump: jump
"""
_AMENDMENT = """
proposal idea "Idea"
amend extra "Leaps" because "Why not.":
    switch lenient = yes
    drop from jump: fresh if tally > 0
    drop from bonus: "wind"
    function bonus(runner: Runner) -> Sum = previous(runner) + {"crowd": 1}
    verb jump(runner: Runner, height: Int) in moves:
        require height > 0 else "Too low."
        previous(runner, height)
"""

# What the samples have little of.
EXTRA_LINES = {
    "logs": (
        'ruling stands "Agreed."',
        'ruling stands "Nobody saw it."',
        'ruling rewind 12 "Again."',
        'ruling rewind line 18 "Again."',
        'ruling set H8.at 2,0 "Knocked."',
        'ruling set ball 3,0 "Knocked."',
        'ruling set score 1-0 "Forgotten."',
        'ruling set holder A4 "Agreed."',
        "given A4 tackling 3",
        "given leniency 4",
        "A4 declines",
        "12. [19:04] h8 passes to (3, 0) -> 4,0",
        "9/3/24, 19:04 - Ada: Novak rolled a star",
        "claim score is 1 - 0",
        "```",
    ),
}


def _texts(*patterns: str) -> list[str]:
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    return [path.read_text(encoding="utf-8") for path in paths]


def _logs() -> list[str]:
    """Whole matches are cut short, to keep runs quick."""
    texts = _texts("replays/**/*.match", "tests/cases/**/*.match")
    return ["\n".join(text.split("\n")[:90]) for text in texts]


def _rules() -> list[str]:
    """Each item of the shipped games, under its file's heading."""
    files = [re.split(r"\n(?=rule |amend |repeal )", text) for text in _texts("rules/**/*.cadsl")]
    return [f"{head}\n{item}" for head, *items in files for item in items or [""]]


def _small_games() -> Iterator[str]:
    jump = _EXAMPLE.format(line="jump 2")
    yield _MORE + _ADDITIONS + jump + _AMENDMENT + jump.replace("Played", "Amended")
    yield BASE + _EXAMPLE.format(line="run 1,1")
    blocks = re.findall(r"```cadsl\n(.*?)```", *_texts("docs/tutorial.md"), re.DOTALL)
    yield "\n".join(block for block in blocks if not block.startswith(("game", "version")))
    # A string in the language's tests may be a verb's body, a rule's members, or a whole file.
    for source in _texts("tests/language/*.py", "tests/engine/*.py", "tests/judging/*.py"):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield from _settings(dedent(node.value).strip("\n"))


def _settings(code: str) -> Iterator[str]:
    if " " not in code:
        return
    verb = "    verb test(runner: Runner) in moves:\n"
    played = _EXAMPLE.format(line="test")
    for text in (
        _MORE + verb + indent(code, " " * 8) + played,
        _MORE + verb + f"        tally = count([{code}])" + played,
        _MORE + indent(code, " " * 4) + played,
        code,
        f'proposal idea "Idea"\n{code}',
    ):
        if not parse_file(text, "seed.cadsl").faults:
            yield text
            return


def _cards() -> list[str]:
    """Each sheet's first and last rows, with each separator."""
    sheets = [text.splitlines() for text in _texts("rules/*/cards/*.csv")]
    short = ["\n".join(dict.fromkeys([*rows[:4], *rows[-2:]])) for rows in sheets]
    return [text.replace(",", separator) for text in short for separator in ",;\t"]


def _results() -> list[str]:
    full = (
        "Round,Date,Home,Away,Score,Scorers,Cards,Injuries,Walkover,Deduction\n"
        "1,2027-01-31,Owls,Elms,2-1,Pell (Owls) 2,Moor (Elms) red,Pell 2,,\n"
        "2,2027-02-07,Elms,Rooks,,,,,Rooks: nobody came,Elms 3: too late\n"
        "3,2027-02-14,Rooks,Owls,,,,,,\n"
    )
    sheets = [full, "Winter cup\nHome,Away,Score\nOwls,Elms,2:1\nElms,Rooks,0 - 0\n"]
    return [text.replace(",", separator) for text in sheets for separator in ",;\t"]


def _links() -> list[str]:
    return [f"https://example.org/cup/{link_to(text)}" for text in _texts("replays/disputes/*")]


_MAKERS = {
    "logs": _logs,
    "rules": _rules,
    "checker": _small_games,
    "cards": _cards,
    "links": _links,
    "results": _results,
}


def seeds(target: str) -> list[str]:
    return list(dict.fromkeys(_MAKERS[target]()))
