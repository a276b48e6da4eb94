"""Recorded incidents, and Hypothesis strategies that vary them."""

import re
from pathlib import Path

from hypothesis import strategies as st

from cadsl.faults import InputError
from cadsl.judging.replay import judge, open_log
from support import ROOT, shipped

CASES = sorted(Path(ROOT, "tests", "cases").rglob("*.match"))
SAMPLES = sorted(Path(ROOT, "replays").rglob("*.match"))
DISPUTES = sorted(Path(ROOT, "replays", "disputes").glob("*.match"))
CELL = re.compile(r"(-?\d+),(-?\d+)")
_DIE = re.compile(r"(?<=rolls )[1-6]")


def bare(path):
    """A log's lines with no comments or claims, each under its own number."""
    lines = [line.partition("#")[0].rstrip() for line in path.read_text("utf-8").splitlines()]
    return ["" if line.startswith("claim ") else line for line in lines]


def marked_illegal(path):
    lines = enumerate(path.read_text("utf-8").splitlines(), 1)
    return next((number for number, line in lines if re.search(r"\S\s*# illegal", line)), None)


def opened(lines):
    return open_log("\n".join(lines), "test.match", shipped())


def judged(lines):
    """The verdict, or None if the log is refused as unreadable."""
    try:
        return judge(*opened(lines))
    except InputError:
        return None


@st.composite
def varied(draw):
    """A recorded incident with some dice changed and some hexes nudged, and so often illegal."""
    lines = bare(draw(st.sampled_from([*CASES, *DISPUTES])))
    open_to_change = [n for n, line in enumerate(lines) if CELL.search(line) or _DIE.search(line)]
    nudge = st.integers(-1, 1)

    def moved(cell):
        return f"{int(cell[1]) + draw(nudge)},{int(cell[2]) + draw(nudge)}"

    for number in draw(st.lists(st.sampled_from(open_to_change), max_size=3, unique=True)):
        line = _DIE.sub(lambda _: str(draw(st.integers(1, 6))), lines[number])
        lines[number] = CELL.sub(moved, line)
    return lines
