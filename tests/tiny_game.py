"""A game small enough to compile in an instant, for tests of the language."""

from textwrap import dedent, indent

import cadsl

BASE = """\
chapter "Racing"

rule track "The track":
    text: Runners go up to {stride} squares.
    param stride = 3
    board Square = squares from 0,0 to 9,9
    sides Runner = red "R", blue "B"
    attribute speed = 1 to 6
    piece runner carries speed
    die plain = 1 to 6
    choice Gait = "walk", "trot", "gallop"
    state gait: Gait = "walk"
    state tally: Int = 0
    fact tally = tally
    phase start:
        ask moves by all-pieces()
    verb run(runner: Runner, target: Square) in moves:
        require distance(runner.at, target) <= stride else "Too far."
        runner.at = target
"""
LOG = "game: race\nrunner R1 at 0,0 speed 4\nrunner B1 at 5,5\n"


def write_game(folder, **files):
    """Lay the game out, with any further files. Gives the game's folder."""
    game = folder / "race"
    game.mkdir(exist_ok=True)
    head = 'game race "Race":\n    text: A race.\n    default first\n'
    for name, text in {
        "game": head,
        "base": BASE,
        "first": 'version first "First"',
        **files,
    }.items():
        (game / f"{name}.cadsl").write_text(dedent(text), encoding="utf-8")
    return game


def with_rule(folder, members):
    """The game with one more rule, `extra`, whose members begin on line 4 of `more.cadsl`."""
    head = 'chapter "More"\nrule extra "Extra":\n    text: More.\n'
    return write_game(folder, more=head + indent(dedent(members).strip("\n"), "    "))


def with_verb(folder, body, others=""):
    """The game with a verb `test`, whose body begins on line 5 of `more.cadsl`."""
    verb = "verb test(runner: Runner) in moves:\n" + indent(dedent(body).strip("\n"), "    ")
    return with_rule(folder, f"{verb}\n{dedent(others)}")


def race(game, play, **options):
    return cadsl.replay_text(LOG + play, folders=[game], **options)
