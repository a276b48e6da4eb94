"""Times `cadsl site`, with an empty cache of compiled rules and then with a full one.

    python benchmarks/publishing.py [FILE...]

Any files are logs to report on. Only CPU time, which sums all the workers, ignores other programs.
Exits with 1 if a build takes longer than the limit.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

LIMIT = 20  # seconds


def build(out: Path, cache: Path, logs: list[str]) -> tuple[float, float]:
    command = [sys.executable, "-m", "cadsl", "site", "--out", str(out), *logs]
    variables = {**os.environ, "CADSL_CACHE": str(cache)}
    started, before = time.perf_counter(), os.times()
    subprocess.run(command, env=variables, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    cpu = after.children_user + after.children_system
    return time.perf_counter() - started, cpu - before.children_user - before.children_system


def content(folder: Path) -> dict[Path, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def main() -> int:
    with TemporaryDirectory() as name:
        scratch, slowest = Path(name), 0.0
        for state in ("cold", "warm"):
            wall, cpu = build(scratch / state, scratch / "cache", sys.argv[1:])
            print(f"{state}: {wall:.1f} s, {cpu:.1f} s of CPU", flush=True)
            slowest = max(slowest, wall)
        files = content(scratch / "cold")
        same = files == content(scratch / "warm")
    size = sum(map(len, files.values())) / 1e6
    print(
        f"{len(files):,} files, {size:.0f} MB; the two builds {'are equal' if same else 'DIFFER'}"
    )
    return int(slowest > LIMIT or not same)


if __name__ == "__main__":
    sys.exit(main())
