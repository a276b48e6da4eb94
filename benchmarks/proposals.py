"""Measures `cadsl propose` beside a plain replay, and checks that `cadsl diff` invents nothing.

    python benchmarks/proposals.py [--matches 1000] [--logs FOLDER] [PROPOSAL...]

Times are processor seconds, summed over all workers; memory is the peak of the largest process.
Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

PROPOSALS = ["steal-on-nine", "persistent-fouling", "carrier-keeps-ties", "no-jackpot"]
UNCHANGED = 200  # matches
MAX_RATIO = 3
MAX_MEGABYTES = 300
REWORDED = """\
proposal reworded "Reworded"
amend tackle because "Shorter.":
    text:
        A defender may tackle.
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


def cadsl(*arguments: object) -> Cost:
    variables = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    with TemporaryFile() as output:
        command = [sys.executable, "-m", "cadsl", *map(str, arguments)]
        running = subprocess.Popen(command, stdout=output, env=variables)
        _, status, usage = os.wait4(running.pid, 0)
        running.returncode = os.waitstatus_to_exitcode(status)
        if running.returncode:
            sys.exit(f"cadsl {arguments[0]} ended with {running.returncode}.")
        output.seek(0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(usage.ru_utime + usage.ru_stime, megabytes, output.read(2**20))


def nothing_invented(logs: list[Path], scratch: Path) -> Iterator[tuple[str, bool]]:
    reworded = scratch / "reworded.cadsl"
    reworded.write_text(REWORDED, encoding="utf-8")
    for name, other in (("itself", "season-7"), ("a rewording", reworded)):
        report: dict[str, Any] = json.loads(
            cadsl("diff", "season-7", other, *logs, "--json").output
        )
        found, examined = len(report["incidents"]), report["examined"]
        figures = f"{found} of {examined:,} incidents differ in {report['matches']:,} matches"
        yield f"season-7 against {name}: {figures}", found == 0 < examined


def costs(logs: list[Path], proposals: list[str]) -> Iterator[tuple[str, bool]]:
    for proposal in proposals:
        cadsl("replay", logs[0])  # compiling is no part of either cost
        cadsl("propose", proposal, logs[0])
    with ThreadPoolExecutor() as pool:  # at the same time, so that all meet the same machine
        started = [pool.submit(cadsl, "propose", each, *logs, "--json") for each in proposals]
        replay = cadsl("replay", *logs)
    yield f"replay of {len(logs):,}: {replay.seconds:.1f} s, {replay.megabytes:.0f} MB", True
    for proposal, future in zip(proposals, started, strict=True):
        cost = future.result()
        report, ratio = json.loads(cost.output), cost.seconds / replay.seconds
        yield (
            f"{proposal}: {cost.seconds:.1f} s, {ratio:.1f} replays, {cost.megabytes:.0f} MB;"
            f" reached {report['reached']:,} times, {report['not_comparable']} not comparable",
            ratio <= MAX_RATIO and cost.megabytes < MAX_MEGABYTES,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proposals", nargs="*", default=PROPOSALS, metavar="PROPOSAL")
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--logs", type=Path, help="matches from cadsl simulate, to save playing")
    asked, missed = parser.parse_args(), False
    with TemporaryDirectory() as scratch:
        folder = asked.logs or Path(scratch, "matches")
        if asked.logs is None:
            cadsl("simulate", "--rules", "season-7", "--matches", asked.matches, "--out", folder)
        logs = sorted(folder.glob("*.match"))[: asked.matches]
        for rows in (
            nothing_invented(logs[:UNCHANGED], Path(scratch)),
            costs(logs, asked.proposals),
        ):
            for text, met in rows:
                print(text + "  MISSED" * (not met), flush=True)
                missed |= not met
    sys.exit(missed)


if __name__ == "__main__":
    main()
