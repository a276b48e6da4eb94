from hypothesis import assume, given, settings

from cadsl import fold
from cadsl.judging.replay import play_through
from incidents import CELL, judged, opened, varied

MIRRORED_DIRECTION = {"1": "1", "2": "6", "3": "5", "4": "4", "5": "3", "6": "2"}


def played(lines):
    log, rulebook, _ = opened(lines)
    return play_through(log, rulebook).play.match


def flipped(text):
    return CELL.sub(lambda cell: f"{-int(cell[1])},{cell[2]}", text)


def mirrored(lines, verdict):
    rolls = [event for event in verdict.events if event.kind == "rolled"]
    directions = {event.line for event in rolls if event.data[1] == "direction"}
    other = []
    for number, line in enumerate(lines, 1):
        words = flipped(line).split(" ")
        if number in directions:
            words[2] = MIRRORED_DIRECTION.get(words[2], "2")  # a star is a 6 here
        other.append("" if line.startswith("home-attacks:") else " ".join(words))
    # Each log opens with a comment, which leaves its first line free.
    return ["" if "home-attacks: left" in lines else "home-attacks: left", *other[1:]]


@given(varied())
def test_folding_the_events_gives_the_state(lines):
    assume(judged(lines))
    match = played(lines)
    assert fold(match.events) == {name: of for name, of in match.state.columns.items() if of}


@given(varied())
def test_a_refused_line_leaves_nothing_behind(lines):
    verdict = judged(lines)
    assume(verdict and verdict.verdict == "illegal")
    whole, cut = played(lines), played(lines[: verdict.line - 1])
    assert whole.events == cut.events
    assert whole.state.snapshot() == cut.state.snapshot()


@settings(max_examples=200)
@given(varied())
def test_a_mirrored_position_gets_the_mirrored_verdict(lines):
    verdict = judged(lines)
    assume(verdict)
    other = judged(mirrored(lines, verdict))
    assert (other.verdict, other.line, other.rule) == (verdict.verdict, verdict.line, verdict.rule)
    assert other.facts == {name: flipped(value) for name, value in verdict.facts.items()}
