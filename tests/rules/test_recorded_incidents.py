import pytest

import cadsl
from incidents import CASES, DISPUTES, bare, judged, marked_illegal

CONTESTED = {"level-or-offside": "false-claim", "shot-still-in-the-air": "undecided"}


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_case_gets_its_known_verdict(path):
    verdict = judged(bare(path))
    assert verdict.line == marked_illegal(path)
    assert verdict.verdict == ("illegal" if verdict.line else "legal")
    lines = [line.partition("#")[0].split() for line in path.read_text("utf-8").splitlines()]
    claimed = {line[1]: line[2] for line in lines if line[:1] == ["claim"]}
    assert {fact: verdict.facts[fact] for fact in claimed} == claimed
    assert claimed or verdict.citation.text


@pytest.mark.parametrize("path", DISPUTES, ids=lambda path: path.stem)
def test_a_sample_dispute_comes_out_as_it_says(path):
    verdict = cadsl.replay(path)
    if line := marked_illegal(path):
        assert (verdict.verdict, verdict.line) == ("illegal", line)
    else:
        assert verdict.verdict == CONTESTED.get(path.stem, "legal")
        assert verdict.claims
