"""Times a line on the board with one match in play and with many, and beside slow requests.

    python benchmarks/load.py [--matches N] [--lines N] [FILE]

Two real servers are played by turns: one has a single match, the other many, each with a stream
open. All are FILE, a whole match, from its middle on. A line's cost is the server's CPU time,
which includes that of its streams. Exits with 1 if a target is missed.
"""

import argparse
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import psutil
from samples import longest_sample

from cadsl.files import read_text

MOST_RATIO = 1.5
SLOW = ("differences?rules=season-5", "report")


class Server:
    def __init__(self, client: httpx.Client, process: psutil.Process, script: list[str]) -> None:
        self.client, self.process, self.script = client, process, script
        self.matches: list[tuple[str, str, int]] = []  # id, head, lines of the script played
        self.cpu, self.played = 0.0, 0

    def add(self, text: str) -> str:
        match = self.client.post("/matches", json={"text": text}).json()
        self.matches.append((match["id"], match["head"], 0))
        return str(match["id"])

    def line(self) -> float:
        """Plays the next line of the match that has waited longest, and gives how long it took."""
        id, head, done = self.matches.pop(0)
        before, began = sum(self.process.cpu_times()[:2]), time.perf_counter()
        body = {"head": head, "lines": [self.script[done]]}
        reply = self.client.post(f"/matches/{id}/lines", json=body).json()
        waited = time.perf_counter() - began
        self.cpu += sum(self.process.cpu_times()[:2]) - before
        self.played += 1
        self.matches.append((id, reply["match"]["head"], done + 1))
        return 1000 * waited

    def cost(self) -> float:
        """Milliseconds of CPU time a line, since it was last asked."""
        cost, self.cpu, self.played = 1000 * self.cpu / self.played, 0, 0
        return cost


@contextmanager
def serving(count: int, start: str, script: list[str]) -> Iterator[Server]:
    with ExitStack() as stack:
        db = f"{stack.enter_context(TemporaryDirectory())}/store.db"
        command = [sys.executable, "-m", "cadsl", "serve", "--port", "0", "--db", db]
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(process.terminate)
        assert process.stdout is not None
        address = process.stdout.readline().split()[-1] + "api/v1"
        limits = httpx.Limits(max_connections=None)
        client = httpx.Client(base_url=address, timeout=600, limits=limits, trust_env=False)
        server = Server(stack.enter_context(client), psutil.Process(process.pid), script)
        for number in range(count):
            id = server.add(f"{start}# table {number}\n")
            stack.enter_context(client.stream("GET", f"/matches/{id}/stream"))
        yield server


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", nargs="?", type=Path, default=longest_sample())
    parser.add_argument("--matches", type=int, default=50)
    parser.add_argument("--lines", type=int, default=8, help="for each of the many matches")
    options = parser.parse_args()
    lines = [line for line in read_text(options.file).splitlines() if line.strip()]
    cuts = [n for n, line in enumerate(lines) if re.fullmatch(r"\w+ movement", line)]
    cut = cuts[len(cuts) // 2]
    start, script = "".join(f"{line}\n" for line in lines[:cut]), lines[cut:]
    with serving(1, start, script) as one, serving(options.matches, start, script) as many:
        alone, among = measure(one, many, options.lines)
        print(f"CPU ms a line: {alone:.1f} with 1 match, {among:.1f} with {options.matches}")
        print(f"ratio {among / alone:.2f} (at most {MOST_RATIO})")
        sizes = [each.process.memory_info().rss / 2**20 for each in (one, many)]
        print(f"memory: {sizes[0]:.0f} MB and {sizes[1]:.0f} MB")
        quiet = median(many.line() for _ in range(options.matches))
        many.cost()
        print(f"a line's wait: {quiet:.0f} ms (median)")
        ratios = [among / alone]
        for route in SLOW:
            with ThreadPoolExecutor(1) as other:
                began = time.perf_counter()
                slow = other.submit(many.client.get, f"/matches/{many.matches[0][0]}/{route}")
                waits = [many.line()]
                while not slow.done():
                    waits.append(many.line())
                slow.result().raise_for_status()
            ratios.append((beside := many.cost()) / among)
            print(
                f"beside {route} ({time.perf_counter() - began:.1f} s): {beside:.1f} ms of CPU;"
                f" waits of {median(waits):.0f} ms (median) and {max(waits):.0f} at most"
            )
    return int(max(ratios) > MOST_RATIO)


def measure(one: Server, many: Server, lines: int) -> tuple[float, float]:
    """The single match is taken back after each run, so that both play the very same lines."""
    for _ in range(len(many.matches)):
        many.line()  # a match is replayed once, when it is first asked for
    one.line()
    many.cost(), one.cost()
    id, head, _ = one.matches[0]
    mark = len(one.client.get(f"/matches/{id}").json()["log"]["lines"])
    for _ in range(len(many.matches)):
        for _ in range(lines):
            one.line()
            many.line()
        body = {"head": one.matches[0][1], "line": mark}
        head = one.client.post(f"/matches/{id}/undo", json=body).json()["match"]["head"]
        one.matches[0] = id, head, 1
    return one.cost(), many.cost()


if __name__ == "__main__":
    sys.exit(main())
