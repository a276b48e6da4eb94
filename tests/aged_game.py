"""A tiny game as if it shipped, with a release behind it and a league beside it."""

from textwrap import dedent

import cadsl
from support import run_cadsl
from tiny_game import BASE, LOG, write_game

THEN = BASE.replace("<= stride else", "<= reach(runner) else").replace(
    "    phase start:",
    """\
    function reach(runner: Runner) -> Int = stride + bonus(runner)
    function bonus(runner: Runner) -> Int = if runner.side == "red" then 0 else 1
    event Ran(runner: Runner) says "{runner} ran."
    example "Four squares are too far":
        runner R1 at 0,0
        R1 run 4,0  # illegal
    phase start:""",
)
# Red's bonus was wrong, and is mended.
MENDED = THEN.replace(
    """ -> Int = if runner.side == "red" then 0 else 1
""",
    """ -> Int:
        if runner.side == "blue": return 1
        rely on red-is-slow
        return -1
    correction red-is-slow: Red was let run a square too far.
""",
)


class AgedGame:
    def __init__(self, folder, monkeypatch):
        self.rules, self.league = folder / "rules", folder / "league"
        self.rules.mkdir()
        self.league.mkdir()
        monkeypatch.setattr("cadsl.versions.library.data_folder", lambda _: self.rules)
        self.ship(THEN, old='overlay old "Old"')
        done = run_cadsl("release", "--as", "0.1", "--rules-folder", self.rules)
        assert done.returncode == 0, done.stderr

    def ship(self, base, **files):
        write_game(self.rules, base=base, **files)

    def write(self, name, text):
        path = self.league / "race" / f"{name}.cadsl"
        path.parent.mkdir(exist_ok=True)
        path.write_text(dedent(text), "utf-8")
        return path

    def judge(self, play, headers="", **options):
        """The first line of play is line 5."""
        return cadsl.replay_text(f"{headers}\n{LOG}{play}", folders=[self.league], **options)

    def run(self, *arguments):
        return run_cadsl(*arguments, "--rules-folder", self.league)
