"""How soon, and in how much memory, `cadsl replay` refuses input that is past each limit.

Run: python benchmarks/limits.py
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

HEAD = "game: counter-attack\nplayer H8 at 0,0 pace 5\nball: H8\n"
RULE = 'proposal p "P"\nrule p "P":\n    text: P.\n    setup p():\n'
ROUTE = "H8 move " + "1,0 " * 490

# Each gives a log, and an overlay to judge it with.
CASES: dict[str, Callable[[], tuple[str, str]]] = {
    "a legal log, for scale": lambda: (HEAD, ""),
    "a 5 MB file": lambda: (HEAD + "#" * 5_000_000, ""),
    "4,000,000 lines": lambda: (HEAD + "\n" * 4_000_000, ""),
    "a line of 4 MB": lambda: (HEAD + "H8 move" + " 1,0" * 1_000_000, ""),
    "90,000 pieces": lambda: (HEAD + "player H1 at 1,1 pace 1\n" * 90_000, ""),
    "90,000 claims": lambda: (HEAD + "claim ball 0,0\n" * 90_000, ""),
    "90,000 rulings": lambda: (HEAD + 'ruling rewind 3 "again"\n' * 90_000, ""),
    "1,800,000 dice": lambda: (HEAD + ("H8 rolls" + " 1" * 900 + "\n") * 2_000, ""),
    "4 MB of unreadable lines": lambda: (HEAD + f"{ROUTE}x\n" * 2_000, ""),
    "4 MB of brackets and quotes": lambda: (HEAD + ("H8 " + "( ' " * 490 + "\n") * 2_000, ""),
    "4 MB of unclosed quotes": lambda: (HEAD + ("H8 " + " 'a" * 650 + "\n") * 2_000, ""),
    "brackets 100,000 deep": lambda: (HEAD, f"{RULE}        x = {'(' * 100_000}1\n"),
    "an endless loop": lambda: (HEAD, f"{RULE}        while yes: x = 1\n"),
}


def measure(folder: Path, log: str, overlay: str) -> tuple[int, float, float, str]:
    """The exit status, CPU seconds, peak megabytes and first message of one run."""
    (folder / "x.match").write_text(log, encoding="utf-8")
    (folder / "x.cadsl").write_text(overlay, encoding="utf-8")
    command = [sys.executable, "-m", "cadsl", "replay", "x.match"]
    command += ["--with", "x.cadsl"] * bool(overlay)
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as child:
        said = child.stderr.read() if child.stderr else ""
        _, status, used = os.wait4(child.pid, 0)
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    seconds = used.ru_utime + used.ru_stime
    return os.waitstatus_to_exitcode(status), seconds, megabytes, said.partition("\n")[0]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), HEAD, "")  # fills the cache of compiled rules
        for name, make in CASES.items():
            status, seconds, megabytes, said = measure(Path(folder), *make())
            print(f"{name:30} exit {status} {seconds:5.2f} s {megabytes:4.0f} MB  {said[:90]}")


if __name__ == "__main__":
    main()
