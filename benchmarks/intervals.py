"""Measures what exact chances in place of the dice do to the intervals of `propose --simulate`.

    python benchmarks/intervals.py [--pairs 200] [PROPOSAL]

Taking the luck out costs time, so the last column is the width for the same processor time.
"""

import argparse
import time

from cadsl.bots.simulation import Start
from cadsl.comparison.bot_matches import Plan, bots_play
from cadsl.comparison.request import Comparison, Editions, Workers
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader

WARM_UP = 4  # pairs, in which the quicker builds are made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proposal", nargs="?", default="no-jackpot")
    parser.add_argument("--pairs", type=int, default=200)
    asked, loader = parser.parse_args(), Loader(Library())
    editions = Editions(loader, loader.library.default_game(), [])
    comparison = Comparison.of_proposals(editions, [asked.proposal], [])
    comparison.simulate(Plan(WARM_UP), Workers(1))
    began = time.process_time()
    played = comparison.simulate(Plan(asked.pairs), Workers(1))
    evened = time.process_time()
    for book in comparison.books:
        for seed in range(1, WARM_UP + 1):
            bots_play(book, seed, Start.fixture(book))
    cost = (evened - began) / asked.pairs / ((time.process_time() - evened) / WARM_UP)
    print(f"{played.pairs} pairs of matches played by bots, at {cost:.1f} times the cost of play")
    for effect in played.effects:
        if (share := effect.narrowed) is not None:
            print(f"{effect.measure:28}{share:6.0%} as wide{share * cost**0.5:6.0%}")


if __name__ == "__main__":
    main()
