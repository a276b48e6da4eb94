"""Inputs that several benchmarks share."""

from pathlib import Path

from cadsl.files import data_folder, read_text


def longest_sample() -> Path:
    league = sorted((data_folder("replays") / "league").glob("*.match"))
    return max(league, key=lambda path: read_text(path).count("\n"))
