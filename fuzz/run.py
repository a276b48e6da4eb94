"""Fuzzes one target with atheris, for so many seconds of CPU time. See docs/fuzzing.md."""

import argparse
import hashlib
import os
import random
import resource
import signal
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))

with atheris.instrument_imports(include=["cadsl", "cadsl_engine"], enable_loader_override=False):
    from mutation import Mutator
    from seeds import EXTRA_LINES, seeds
    from targets import TARGETS

    import cadsl.language.compiler  # noqa: F401  (the loader imports it too late to be watched)
    from cadsl.faults import InputError

MOST_SECONDS = 20  # of CPU time for one input; watched code runs several times slower
MOST_BYTES = 2 * 2**30
LONGEST_INPUT = 12_000


class Hang(BaseException):
    """No `except Exception` in the code under test can swallow this."""


def _hang(*_: object) -> None:
    raise Hang


class Session:
    """Goes on past a finding, and keeps the shortest input for each place that fails."""

    def __init__(self, target: Callable[[bytes], None], seconds: float, folder: Path) -> None:
        self.target, self.seconds, self.folder = target, seconds, folder
        self.started = time.process_time()
        self.inputs = self.accepted = 0
        self.sound: deque[bytes] = deque(maxlen=500)  # the latest inputs that were not refused
        self.findings: dict[str, int] = {}

    def feed(self, content: bytes) -> None:
        self.inputs += 1
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            with suppress(InputError):
                self.target(content)
                self.accepted += 1
                self.sound.append(content)
        except (Exception, Hang) as problem:
            self._keep(content, problem)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        if time.process_time() - self.started >= self.seconds:
            self._finish()

    def _keep(self, content: bytes, problem: BaseException) -> None:
        frame = traceback.extract_tb(problem.__traceback__)[-1]
        name = f"{type(problem).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
        if isinstance(problem, AssertionError):
            name += (
                "-" + "-".join(filter(str.isalpha, str(problem).rpartition(": ")[2].split()))[:16]
            )
        if len(content) < self.findings.get(name, sys.maxsize):
            self.findings[name] = len(content)
            (self.folder / f"{name}.input").write_bytes(content)
            told = "".join(traceback.format_exception(problem))
            (self.folder / f"{name}.txt").write_text(told, encoding="utf-8", errors="replace")

    def _finish(self) -> None:
        spent = time.process_time() - self.started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(
            f"{self.target.__name__}: {spent:.0f} CPU-seconds, {self.inputs} inputs, "
            f"{self.accepted} not refused, {peak} MB at most, {len(self.findings)} findings",
            *(self.folder / f"{name}.txt" for name in self.findings),
            sep="\n",
            flush=True,
        )
        os._exit(bool(self.findings))  # libFuzzer takes any other way out for a crash


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--out", type=Path, default=HERE / "out")
    given = parser.parse_args()

    corpus, findings = (given.out / given.target / part for part in ("corpus", "findings"))
    for folder in (corpus, findings):
        folder.mkdir(parents=True, exist_ok=True)
    os.environ["CADSL_CACHE"] = str(given.out / "cache")
    samples = seeds(given.target)
    for content in map(str.encode, samples):
        (corpus / hashlib.sha1(content).hexdigest()).write_bytes(content)
    mutator = Mutator(samples, EXTRA_LINES.get(given.target, ()))
    session = Session(TARGETS[given.target], given.seconds, findings)

    def mutate(content: bytes, most: int, seed: int) -> bytes:
        chance = random.Random(seed)
        # The corpus fills with ways of being refused, and mutating those seldom gets deep.
        # The first sample is the one that uses most of the notation.
        if (draw := chance.random()) < 0.4:
            content = chance.choice(samples[:1] if draw < 0.15 else samples).encode()
        elif draw < 0.7 and session.sound:
            content = chance.choice(session.sound)
        if chance.random() < 0.1:
            return atheris.Mutate(content[:most], most)
        return mutator.mutated(content.decode(errors="replace"), chance).encode()[:most]

    signal.signal(signal.SIGPROF, _hang)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES * 2, MOST_BYTES * 2))
    flags = [
        f"-max_len={LONGEST_INPUT}",
        "-len_control=0",
        "-mutate_depth=1",
        f"-rss_limit_mb={MOST_BYTES // 2**20}",
        f"-artifact_prefix={findings}/",
    ]
    atheris.Setup([sys.argv[0], *flags, str(corpus)], session.feed, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
