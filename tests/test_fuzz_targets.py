"""CI does not fuzz, so this keeps the fuzzers' seeds and targets in working order."""

import random
import runpy
from contextlib import suppress

import pytest

from cadsl import InputError
from support import ROOT


def borrow(name, module):
    return runpy.run_path(str(ROOT / "fuzz" / f"{module}.py"))[name]


TARGETS = borrow("TARGETS", "targets")


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_takes_its_seeds_and_survives_their_mutants(name):
    chance, samples = random.Random(1), borrow("seeds", "seeds")(name)
    mutator = borrow("Mutator", "mutation")(samples)
    TARGETS[name](samples[0].encode())
    for _ in range(20):
        with suppress(InputError):
            TARGETS[name](mutator.mutated(samples[0], chance).encode())
