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
        begins Jumped(runner): {runner} may jump.
        reason Roll("jump", who, total), no Rested(): {who} made {total}.
        then Jumped(runner, height), tally(count): That makes {count}.
        word walk: a walk
        fact tally: The tally is {value}.
    phrases "Jumps":
        filler high|over
        verb hop|vault = jump
        {who} leap|jump [by] {height} = {who} jump {height}
        {who} stay = "Say where to."
    example "Typed":
        runner R1 at 0,0 speed 4
        R1 leaps by 2
        R1 rolled a 3
        claim jump
"""
_DECLARATIONS = """\
    in logs: Write the weather first.
    officials judge
    die lucky = 1 to 5, "*" counts 6
    state wind: Int missing "Write 'wind: 2'."
    region lane(square) = square.y not in [0, 9]
    event Scored(runner: Runner) notes "{runner} scores."
    header wind(speed: Int) written "{speed}": wind = speed
    setup upright(runner: Runner): require runner.at != none else "Place {runner}."
    verb duck(runner: Runner) in moves
    verb dash(runner: Runner) in moves:
        thrown: Roll = roll lucky by runner for "dash" unless declined
        case gait:
            "walk", "trot": tally += 1
            else: tally += wind
        while tally < 3:
            offer:
                duck by all-pieces(): tally += 1
                else: break
        emit Scored(runner)
        bar dash by [runner] because "Not twice."
    statistic "Scores" counts Scored
    report "Score" as point from Scored
    draw lane as tint "#ffe45c" in track
    tactic dash(asked: [Runner]): propose(asked[1]) scoring 5
    define "Lane": Where [runners](track) go.
    quick "Racing": track, extra
    part "All": track, extra
    lesson "Running": Go up to {track.stride}.
    sequence "Next": At first: run, dash
    seldom "Rare": duck
    question "Is it windy?": Yes: wind: 3
    situation "Alone": runner R1 at 0,0
    fixture "Heat": runner R1 at 0,0 speed 4
    picture "Away":
        runner R1 at 0,0
        R1 run 1,1
    odds "A dash":
        runner R1 at 0,0 speed {1 to 2}
        R1 dash
        claim tally 1
"""
_SEASON = """
version second "Second" amends first from 2024-03
amend track because "Longer.":
    param stride = 4
    also: It was three.
amend extra because "Plainer.":
    drop statistic "Scores"
overlay bare "Bare" needs second
repeal extra because "Too much."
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
    texts = _texts("replays/**/*.match", "tests/cases/**/*.match", "tests/logs/saved/wh*.match")
    (typed,) = _texts("tests/logs/typed_disputes.txt")
    texts += [each.partition("\n")[2] for each in typed.split("\n== ")[1:]]
    return ["\n".join(text.split("\n")[:90]) for text in texts]


def _rules() -> list[str]:
    """Each item of the shipped games, under its file's heading."""
    files = [re.split(r"\n(?=rule |amend |repeal )", text) for text in _texts("rules/**/*.cadsl")]
    return [f"{head}\n{item}" for head, *items in files for item in items or [""]]


def _small_games() -> Iterator[str]:
    jump = _EXAMPLE.format(line="jump 2")
    yield _MORE + _ADDITIONS + jump + _AMENDMENT + jump.replace("Played", "Amended")
    yield _MORE + _DECLARATIONS + _EXAMPLE.format(line="dash") + _SEASON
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
    by_side = (
        "Home,Away,Score,Home scorers,Away scorers,Yellow cards,Red cards,Log\n"
        "Owls,Elms,2-1,Pell 12' (pen) 80',og,Moor (Elms),Pell (Owls),\n"
        "Elms,Rooks,P-P,,,,,\n"
    )
    sheets = [full, by_side, "Winter cup\nHome,Away,Score\nOwls,Elms,2:1\nElms,Rooks,0 - 0\n"]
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
