"""Has bots play many matches of Counter Attack, over all its seasons and overlays.

Each log is then replayed from its file, in a process with another PYTHONHASHSEED. The exit status
is 1 if a match does not end, or if a replay gives other events or another hash of the rules.

    python benchmarks/soak.py --matches 1000
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cadsl.bots import Start, play_match
from cadsl.faults import InputError
from cadsl.files import read_text
from cadsl.judging.narration import statistics
from cadsl.judging.replay import open_log, play_through
from cadsl.language.rulebook import Rulebook
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl_engine.match import Match

GAME = "counter-attack"
LOADER = Loader(Library())


class Result(NamedTuple):
    goals: tuple[int, int]
    shots: tuple[int, int]
    lines: int
    seconds: float


def schedule(each_season: bool) -> list[tuple[Rulebook, str]]:
    """Every season with every fixture, and every overlay on the usual season or on them all."""
    usual = LOADER.load(GAME)
    seasons = [name for name, each in usual.editions.items() if each.kind == "version"]
    books = [LOADER.load(GAME, season) for season in seasons]
    for name, overlay in usual.editions.items():
        if overlay.kind == "overlay":
            able = seasons[seasons.index(overlay.after) :] if overlay.after else seasons
            books += [LOADER.load(GAME, s, [name]) for s in (able if each_season else able[-1:])]
    return [(book, each.title) for book in books for each in book.fixtures]


def digest(rulebook: Rulebook, match: Match) -> str:
    return f"{rulebook.hash} {hashlib.sha256(repr(match.events).encode()).hexdigest()}"


def replay_folder(folder: Path) -> None:
    digests = {}
    for path in sorted(folder.glob("*.match")):
        log, rulebook, _ = open_log(read_text(path), str(path), LOADER)
        play, finding, _ = play_through(log, rulebook)
        digests[path.name] = finding.reason if finding else digest(rulebook, play.match)
    print(json.dumps(digests))


def soak(options: argparse.Namespace, folder: Path) -> list[str]:
    plan, faults, digests = schedule(options.each_season), [], {}
    results: dict[str, list[Result]] = defaultdict(list)
    for seed in range(options.seed, options.seed + options.matches):
        rulebook, fixture = plan[seed % len(plan)]
        path, began = folder / f"{seed}.match", time.process_time()
        try:
            played = play_match(rulebook, seed, Start.fixture(rulebook, fixture), options.bot)
        except InputError as problem:
            faults.append(f"seed {seed}, {rulebook.label}, {fixture}: {problem}")
            continue
        seconds, counts = time.process_time() - began, statistics(played.match)
        path.write_text(played.text, encoding="utf-8")
        digests[path.name] = digest(rulebook, played.match)
        if played.stuck:
            faults.append(f"{path}: {played.stuck}")
        goals, shots = ((counts[k]["home"], counts[k]["away"]) for k in ("Goals", "Shots"))
        lines = len(list(filter(None, played.text.splitlines())))
        result = Result(goals, shots, lines, seconds)
        results[", ".join(rulebook.overlays) or rulebook.version].append(result)
        if not rulebook.overlays and fixture != "draft":
            results["equal squads"].append(result)
    salt = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    command = [sys.executable, __file__, "--replay", str(folder)]
    output = subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": salt})
    replayed = json.loads(output)
    faults += [f"{folder / n}: replays otherwise" for n in digests if replayed[n] != digests[n]]
    report(results)
    return faults


def report(results: dict[str, list[Result]]) -> None:
    equal = results.pop("equal squads", [])
    print(f"{'':18}matches  goals  shots  home goals  away goals")
    for name, rows in [*sorted(results.items()), *[("equal squads", equal)] * bool(equal)]:
        home, away = (mean(row.goals[side] for row in rows) for side in (0, 1))
        shots = mean(sum(row.shots) for row in rows)
        print(f"{name:18}{len(rows):7}{home + away:7.2f}{shots:7.1f}{home:12.2f}{away:12.2f}")
    if len(equal) > 1:
        leads = [row.goals[0] - row.goals[1] for row in equal]
        ends = Counter((lead > 0) - (lead < 0) for lead in leads)
        error = stdev(leads) / len(leads) ** 0.5
        print(
            f"Between equal squads: home ahead {ends[1]}, level {ends[0]}, away ahead {ends[-1]};"
        )
        print(
            f"home's mean lead is {mean(leads):+.2f} goals, with a standard error of {error:.2f}."
        )
    rows = [row for each in results.values() for row in each]
    lines, seconds = sum(row.lines for row in rows), sum(row.seconds for row in rows)
    print(f"{len(rows)} matches, {lines:,} lines, {lines / seconds:,.0f} lines a CPU second.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--bot", default="tactical")
    parser.add_argument("--each-season", action="store_true", help="overlays on every season")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the logs")
    parser.add_argument("--replay", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.replay:
        return replay_folder(options.replay)
    with TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        faults = soak(options, folder)
    print("\n".join([*faults, f"Faults: {len(faults)}."]))
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
