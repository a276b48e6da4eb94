"""Measures each speed beside release 0.1 or another peer in the same run, the store's included.

    python benchmarks/speed.py [--matches 1000] [--release FOLDER]

Release 0.1 is installed from git history. Times are processor seconds, but for the row on two
cores. Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cadsl.files import data_folder

RELEASE = "a70dbea"
SAMPLE = data_folder("replays") / "disputes" / "jackpot-winner.match"
CHESS = """
import io, random, time, chess, chess.pgn
chance, boards, began = random.Random(1), [chess.Board() for _ in range(200)], time.process_time()
for board in boards:
    while board.ply() < 200 and (moves := list(board.legal_moves)):
        board.push(chance.choice(moves))
playing, games = time.process_time() - began, [str(chess.pgn.Game.from_board(b)) for b in boards]
began, plies = time.process_time(), sum(board.ply() for board in boards)
for game in games:
    chess.pgn.read_game(io.StringIO(game))
print(plies / playing, plies / (time.process_time() - began))
"""
# A child's peak memory includes its parent's, so a small process stands between.
MEASURE = """
import os, sys
_, status, used = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


class Row(NamedTuple):
    work: str
    figures: str
    ratio: float
    target: float
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.ratio >= self.target if self.at_least else self.ratio <= self.target


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: list[str]


class Installation(NamedTuple):
    """A cadsl with a working folder of its own. With no `packages` it is today's."""

    folder: Path
    packages: Path | None = None

    def python(self, *arguments: object) -> Cost:
        self.folder.mkdir(exist_ok=True)
        variables = {**os.environ, "CADSL_CACHE": str(self.folder / "cache")}
        variables.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        variables |= {"PYTHONPATH": str(self.packages)} if self.packages else {}
        command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
        printed = subprocess.check_output(command, env=variables, cwd=self.folder, text=True)
        *output, last = printed.splitlines()
        status, seconds, megabytes = map(float, last.split())
        if status not in (0, 1):
            sys.exit(f"{arguments[:3]} ended with {status:.0f}.")
        return Cost(seconds, megabytes, output)

    def cadsl(self, *arguments: object) -> Cost:
        return self.python("-m", "cadsl", *arguments)


def install_release(scratch: Path) -> Path:
    source, packages = scratch / "release.tar", scratch / "packages"
    archive = ["git", "archive", "--prefix=cadsl/", "-o", str(source), RELEASE]
    subprocess.run(archive, cwd=Path(__file__).parents[1], check=True)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", str(packages)]
    subprocess.run([*pip, str(source)], check=True)
    return packages


def side_by_side(both: list[Installation], *arguments: object, ours: int = 1) -> list[Cost]:
    """At the same time, and on one core where that can be asked for, since cores drift apart.

    Today's runs so many times as `ours`, so that it lasts about as long, and the mean is taken.
    """

    def cost(installation: Installation, times: int) -> Cost:
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # of this thread alone
        runs = [installation.cadsl(*arguments) for _ in range(times)]
        return runs[0]._replace(seconds=sum(run.seconds for run in runs) / times)

    with ThreadPoolExecutor() as pool:
        return list(pool.map(cost, both, (ours, 1)))


def lines_in(logs: list[Path]) -> int:
    return sum(bool(line.strip()) for log in logs for line in log.read_text().splitlines())


def one_verdict(today: Installation) -> Iterator[Row]:
    today.cadsl("replay", SAMPLE)
    shutil.rmtree(today.folder / "cache")
    yield Row("the first verdict, compiling", "in seconds", today.cadsl("replay", SAMPLE)[0], 3)
    rounds = [
        (today.cadsl("replay", SAMPLE).seconds, today.python("-c", "import typer").seconds)
        for _ in range(15)
    ]
    ours, peer = map(min, zip(*rounds, strict=True))
    figures = f"{ours * 1000:.0f} ms; importing Typer {peer * 1000:.0f} ms"
    yield Row("one verdict", figures, ours / peer, 2.2)


def against_release(today: Installation, release: Installation, count: int) -> Iterator[Row]:
    both, few = [today, release], max(10, count // 5)
    plays, reads = map(float, today.python("-c", CHESS).output[0].split())

    def faster(work: str, costs: list[Cost], lines: list[int], chess: float) -> Row:
        ours, theirs = (each / cost.seconds for each, cost in zip(lines, costs, strict=True))
        figures = f"{ours:,.0f} lines a second; 0.1 {theirs:,.0f}; python-chess {chess:,.0f} moves"
        return Row(work, figures, ours / theirs, 2, at_least=True)

    simulate = ("simulate", "--rules", "season-7", "--no-pin", "--jobs", 1, "--matches")
    side_by_side(both, *simulate, 5, "--out", "first")  # compiling is no part of any cost
    costs = side_by_side(both, *simulate, few, "--out", "logs", ours=2)
    played = [sorted((each.folder / "logs").iterdir()) for each in both]
    yield faster("simulate", costs, [*map(lines_in, played)], plays)

    # A match that only one of the two finds legal would be cut short by the other.
    rest = ("--seed", few + 1, "--matches", max(1, count - few), "--out", "logs", "--jobs", 2)
    release.cadsl(*simulate[:-3], *rest)
    logs = sorted((release.folder / "logs").iterdir())
    verdicts = map(json.loads, today.cadsl("replay", "--json", *logs[:few]).output)
    legal = [Path(each["file"]) for each in verdicts if each["verdict"] == "legal"]
    costs = side_by_side(both, "replay", "--json", *legal, ours=2)
    yield faster(f"replay --json, {len(legal)} matches", costs, [lines_in(legal)] * 2, reads)

    side_by_side(both, "propose", "no-jackpot", *logs[:10])
    propose = ("propose", "no-jackpot", *logs, "--json", "--jobs", 1)
    ours, theirs = side_by_side(both, *propose, ours=2)
    figures = f"{len(logs):,} matches: {ours.seconds:.0f} s; 0.1 {theirs.seconds:.0f} s"
    yield Row("propose no-jackpot", figures, ours.seconds / theirs.seconds, 0.5)
    yield Row("and its peak memory", f"in MB; 0.1 {theirs.megabytes:.0f}", ours.megabytes, 300)


def scaling(today: Installation) -> Iterator[Row]:
    logs = sorted((today.folder / "logs").iterdir())
    few, many = (today.cadsl("replay", "--json", *each) for each in (logs[::10], logs))
    figures = f"{few.seconds:.1f} s; {many.seconds:.1f} s"
    yield Row("a corpus ten times as large", figures, many.seconds / few.seconds, 11)
    figures = f"{few.megabytes:.0f} MB; {many.megabytes:.0f} MB"
    yield Row("and its peak memory", figures, many.megabytes / few.megabytes, 1.2)

    head = "game: counter-attack\nplayer H8 at 0,0 pace 5\nplayer A4 at 9,0 pace 5\nball: H8\n"
    turns = "".join(f"home movement\nH8 move 0,{y}\nA4 move 9,{y}\n" for y in (1, 0))
    for name, times in (("short", 400), ("long", 4000)):
        (today.folder / name).write_text(head + turns * times)
    short, long = today.cadsl("replay", *["short"] * 10), today.cadsl("replay", "long")
    figures = f"{long.seconds:.2f} s for 24,000 lines"
    yield Row("a match ten times as long", figures, long.seconds / (short.seconds / 10), 11)

    def took(jobs: int) -> float:
        began = time.perf_counter()
        today.cadsl("simulate", "--matches", len(logs), "--out", "again", "--jobs", jobs)
        return time.perf_counter() - began

    one, two = took(1), took(2)
    figures = f"{len(logs)} matches by bots: {one:.0f} s; {two:.0f} s"
    yield Row("two cores against one", figures, one / two, 1.7, at_least=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matches", type=int, default=1000, help="the other rows take a fifth")
    parser.add_argument("--release", type=Path, help="a folder in which 0.1 is already installed")
    asked, missed = parser.parse_args(), False
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        packages = asked.release.resolve() if asked.release else install_release(scratch)
        today, release = Installation(scratch / "today"), Installation(scratch / "0.1", packages)
        compared = against_release(today, release, asked.matches)
        for rows in (one_verdict(today), compared, scaling(today)):
            for row in rows:
                bound = f"{'at least' if row.at_least else 'at most'} {row.target}"
                flag = "" if row.met else "  MISSED"
                print(
                    f"{row.work:<30}{row.ratio:>6.2f}  ({bound})  {row.figures}{flag}", flush=True
                )
                missed |= not row.met
        match = min((today.folder / "logs").iterdir())
        store = subprocess.run([sys.executable, Path(__file__).with_name("store.py"), match])
    return int(missed or store.returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
