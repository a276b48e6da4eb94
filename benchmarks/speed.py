"""Measures each speed beside its peer in the same run, the store's included.

    python benchmarks/speed.py [--matches 200]

Each pair is timed in turn, and the best round of each counts. Exits with 1 if a target is missed.
"""

import argparse
import gc
import io
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import chess
import chess.pgn

from cadsl.bots import play_match
from cadsl.cli import COLLECT_AFTER
from cadsl.files import data_folder
from cadsl.judging.replay import open_log, play_through
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader

CADSL = [sys.executable, "-m", "cadsl"]
SAMPLE = data_folder("replays") / "disputes" / "jackpot-winner.match"
PLIES = 200  # at most, in a random game of chess
MEMORY = (
    "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2][2])"
)


class Row(NamedTuple):
    work: str
    figures: str
    ratio: float
    target: float
    at_least: bool

    @property
    def met(self) -> bool:
        return self.ratio >= self.target if self.at_least else self.ratio <= self.target


def best(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    """The least time that each takes, in seconds."""

    def timed(work: Callable[[], object]) -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return [*map(min, zip(*([*map(timed, works)] for _ in range(rounds)), strict=True))]


def run(*command: object, **environment: str) -> None:
    variables = {**os.environ, **environment}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    subprocess.run([*map(str, command)], env=variables, check=True, stdout=subprocess.DEVNULL)


def chess_games(count: int) -> list[chess.Board]:
    chance, boards = random.Random(1), [chess.Board() for _ in range(count)]
    for board in boards:
        while board.ply() < PLIES and (moves := list(board.legal_moves)):
            board.push(chance.choice(moves))
    return boards


def in_process() -> Iterator[Row]:
    loader = Loader(Library())
    rulebook = loader.load("counter-attack")

    def matches() -> list[str]:
        return [play_match(rulebook, seed).text for seed in range(3)]

    def replay(texts: list[str]) -> None:
        for text in texts:
            assert play_through(*open_log(text, "bots", loader)[:2]).finding is None

    texts, boards = matches(), chess_games(60)
    games = [str(chess.pgn.Game.from_board(board)) for board in boards]
    lines = sum(len(open_log(text, "bots", loader)[0].lines) for text in texts)
    plies = sum(board.ply() for board in boards)
    pairs = (
        ("replaying", lambda: replay(texts), lambda: [read_game(game) for game in games], 2),
        ("bots playing", matches, lambda: chess_games(len(boards)), 0.3),
    )
    for work, ours, theirs, target in pairs:
        ours_took, theirs_took = best(ours, theirs)
        rate, peer = lines / ours_took, plies / theirs_took
        figures = f"{rate:,.0f} lines a second; python-chess {peer:,.0f} moves"
        yield Row(work, figures, rate / peer, target, at_least=True)

    head = "game: counter-attack\nplayer H8 at 0,0 pace 5\nplayer A4 at 9,0 pace 5\nball: H8\n"
    turns = "".join(f"home movement\nH8 move 0,{y}\nA4 move 9,{y}\n" for y in (1, 0))
    short, long = best(
        lambda: replay([head + turns * 400] * 10), lambda: replay([head + turns * 4000])
    )
    figures = f"{long:.2f} s for 24,000 lines"
    yield Row("a match ten times as long", figures, long / (short / 10), 11, at_least=False)


def read_game(text: str) -> object:
    return chess.pgn.read_game(io.StringIO(text))


def one_verdict(scratch: Path) -> Iterator[Row]:
    caches = (str(scratch / f"cache{number}") for number in range(100))
    (first,) = best(lambda: run(*CADSL, "replay", SAMPLE, CADSL_CACHE=next(caches)), rounds=3)
    yield Row("the first verdict, compiling", "in seconds", first, 3, at_least=False)
    ours, peer = best(
        lambda: run(*CADSL, "replay", SAMPLE),
        lambda: run(sys.executable, "-c", "import typer"),
        rounds=15,
    )
    figures = f"{ours * 1000:.0f} ms; importing Typer {peer * 1000:.0f} ms"
    yield Row("one verdict", figures, ours / peer, 2, at_least=False)


def many_matches(scratch: Path, count: int) -> Iterator[Row]:
    def simulate(jobs: int) -> Callable[[], None]:
        out = scratch / f"jobs{jobs}"
        return lambda: run(*CADSL, "simulate", "--matches", count, "--out", out, "--jobs", jobs)

    one, two = best(simulate(1), simulate(2), rounds=2)
    figures = f"{count} matches by bots: {one:.0f} s; {two:.0f} s"
    yield Row("two cores against one", figures, one / two, 1.7, at_least=True)

    files, peaks = sorted((scratch / "jobs1").glob("*.match")), []

    def replay(chosen: list[Path]) -> None:
        # A child's peak includes its parent's, so a small process stands between.
        command = [sys.executable, "-c", MEMORY, *CADSL, "replay", "--json", *map(str, chosen)]
        peaks.append(int(subprocess.check_output(command).split()[-1]) / 1024)

    few, many = best(lambda: replay(files[: count // 10]), lambda: replay(files), rounds=2)
    yield Row("a corpus ten times as large", f"{few:.1f} s; {many:.1f} s", many / few, 11, False)
    figures = f"{peaks[0]:.0f} MB; {peaks[1]:.0f} MB"
    yield Row("and its peak memory", figures, peaks[1] / peaks[0], 1.2, at_least=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matches", type=int, default=200, help="for the two-core and corpus rows")
    count = max(10, parser.parse_args().matches)
    gc.set_threshold(COLLECT_AFTER)  # as the commands do; the peer gains from it too
    missed = False
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        for rows in (in_process(), one_verdict(scratch), many_matches(scratch, count)):
            for row in rows:
                bound = f"{'at least' if row.at_least else 'at most'} {row.target}"
                flag = "" if row.met else "  MISSED"
                print(
                    f"{row.work:<30}{row.ratio:>6.2f}  ({bound})  {row.figures}{flag}", flush=True
                )
                missed |= not row.met
        match = min((scratch / "jobs1").glob("*.match"))
        store = subprocess.run([sys.executable, Path(__file__).with_name("store.py"), match])
    return int(missed or store.returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
