"""Archives a release's rules, and saves what it writes: python tests/frozen/freeze.py NAME"""

import json
import shutil
import sys
from pathlib import Path

import cadsl

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))

from support import ROOT, run_cadsl, shipped  # noqa: E402
from surface import surface  # noqa: E402

SAMPLES = [
    "disputes/missed-interception.match",
    "d20-football/one-on-one.match",
    "counterstrike/overwatch-order.match",
]
HOUSE_RULE = """\
overlay house "Our house rules"

amend steal because "Dribbling is too safe.":
    param target = 9

rule pass.backheel "The backheel":
    text: A backheel goes {range} hexes and cannot be intercepted.
    param range = 3
    verb backheel(passer: Player, target: Hex) in actions:
        require may-play(passer, "first-time")
        require in-range(target, range)
        play-ball(passer, "kick")
        arrive(target, "pass")
"""
HOUSE_LOG = """\
game: counter-attack
rules: season-7{pin}
with: house
player H8 at 0,0 pace 5
player H9 at 0,-2
player A4 at 0,2 tackling 5
player A5 at 0,4
ball: H8
home movement
H8 move 0,1
A4 rolls 4
A4 backheel A5
claim holder A5
"""


def output(folder, *arguments):
    done = run_cadsl(*arguments, cwd=folder)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def hashes():
    """The hash of each version, and of each overlay on the default version."""
    found = []
    for game in shipped().library.games():
        default = shipped().load(game)
        for name, edition in default.editions.items():
            choice = (name, []) if edition.kind == "version" else (default.version, [name])
            if edition.kind != "draft":
                found.append([game, *choice, shipped().load(game, *choice).hash])
    return found


def freeze(folder):
    def write(name, text):
        (folder / name).write_text(text, "utf-8")

    league = folder / "league" / "counter-attack"
    league.mkdir(parents=True)
    (league / "house.cadsl").write_text(HOUSE_RULE, "utf-8")

    rules = ["--rules-folder", "league"]
    output(folder, "simulate", "--seed", 1, "--matches", 1, "--out", "logs")
    pin = cadsl.replay_text(HOUSE_LOG.format(pin=""), folders=[league]).hash
    write("logs/backheel.match", HOUSE_LOG.format(pin=f"@{pin}"))
    for sample in SAMPLES:
        shutil.copy(ROOT / "replays" / sample, folder / "logs")
    logs = sorted(f"logs/{path.name}" for path in (folder / "logs").iterdir())
    write("verdicts.jsonl", output(folder, "replay", "--json", *rules, *logs))

    store = ["--db", "store.db"]
    added = output(folder, "log", "add", "--json", *store, *rules, *logs).splitlines()
    disputed = json.loads(added[logs.index("logs/missed-interception.match")])["id"]
    output(folder, "log", "append", *store, disputed, 'ruling stands "Both played on."')
    write("stored.jsonl", output(folder, "log", "list", "--json", *store))
    write("export.match", output(folder, "log", "export", *store, disputed))
    write("export.jsonl", output(folder, "log", "export", "--json", *store, disputed))

    write("hashes.jsonl", "".join(json.dumps(each) + "\n" for each in hashes()))
    write("surface.txt", "".join(f"{line}\n" for line in sorted(surface())))


def archive(name):
    """A game that has not changed since its last release needs no new archive."""
    for game in shipped().library.games():
        print(output(ROOT, "release", "--as", name, "--game", game, "--rules-folder", "rules"))


if __name__ == "__main__":
    archive(sys.argv[1])
    freeze(HERE / f"release-{sys.argv[1]}")
