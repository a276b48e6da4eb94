"""Each game's samples, retyped loosely, and the logs in the notation's own pages."""

import re

import pytest

from cadsl.judging.formatting import format_log
from cadsl.judging.replay import judge, open_log
from support import ROOT, shipped

SAMPLES = sorted(
    path for path in (ROOT / "replays").rglob("*.match") if path.stat().st_size < 5_000
)


def outcome(text):
    verdict = judge(*open_log(text, "x", shipped()))
    return verdict.verdict, verdict.line, verdict.rule, verdict.facts


def retyped(text):
    names = dict(re.findall(r'(?m)^\w+ (?!C)([A-Z]\d+) "([^"]+)"', text))
    unique = {key: name for key, name in names.items() if list(names.values()).count(name) == 1}
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        line = re.sub(r"(?<![\w,-])(-?\d+),(-?\d+)", r"(\1, \2)", line.partition("#")[0])
        line = re.sub(r'"([^"]*)"', "\u201c\\1\u201d", line).replace(" rolls ", " rolled ")
        line = re.sub(r"^([A-Z]\d+ [a-z]+)-", r"\1 ", line)
        line = re.sub(r"^[A-Z]\d+", lambda found: unique.get(found[0], found[0]), line)
        lines.append(line and f"{number})\t{line.upper()}")
    return "\r\n".join(lines)


def test_every_game_has_samples():
    games = {re.search(r"game: (\S+)", path.read_text(encoding="utf-8"))[1] for path in SAMPLES}
    assert games == set(shipped().library.games())


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_retyped_gives_the_same_verdict_and_formats_cleanly(path):
    text = path.read_text(encoding="utf-8")
    clean = format_log(retyped(text), "x", shipped())
    assert outcome(retyped(text)) == outcome(clean) == outcome(text)
    assert format_log(clean, "x", shipped()) == clean
