"""What holds at every line of every match, tried on matches that erratic bots played."""

from functools import cache
from itertools import groupby, islice

from hypothesis import given, settings
from hypothesis import strategies as st

from bot_logs import bot_match, lines_of_play, replayed
from cadsl_engine.answers import write
from cadsl_engine.boards.hexes import Hexes
from cadsl_engine.events import SET
from cadsl_engine.log_source import LogSource
from cadsl_engine.play import run
from cadsl_engine.walker import legal_answers

SEEDS = st.integers(20, 23)


@cache
def match_of(seed):
    played = bot_match(seed, "erratic", "cup")
    return played, played.text.splitlines(), lines_of_play(played)


@st.composite
def moments(draw):
    """A match's lines, and the number of one of them."""
    _, lines, inputs = match_of(draw(SEEDS))
    return lines, draw(st.sampled_from(inputs))


def states(events):
    """The state after each line of play, folded from the events alone."""
    state = {}
    for _, group in groupby(events, key=lambda event: event[2]):
        for kind, _, _, data in group:
            if kind == SET:
                state.setdefault(data[0], {})[data[1]] = data[2]
        yield state


@given(SEEDS)
def test_no_two_players_share_a_hex(seed):
    for state in states(match_of(seed)[0].match.events):
        hexes = [at for at in state.get("at", {}).values() if at]
        assert len(hexes) == len(set(hexes))


@given(SEEDS)
def test_there_is_one_ball_and_its_holder_is_with_it(seed):
    held = 0
    for state in states(match_of(seed)[0].match.events):
        facts = state["match"]
        if facts["holder"] is not None:
            held += 1
            reach = 1 if facts["restart"] == "free-kick" else 0
            assert Hexes.distance(state["at"][facts["holder"]], facts["ball"]) <= reach
            assert state["side"][facts["holder"]] == facts["attacking"]
        assert facts["holder"] is not None or not facts["in-hands"]
    assert held > 100


class Lister(LogSource):
    """Notes some answers to the first choice that the log leaves open."""

    listed = None

    def choose(self, choice):
        if self.next is None and self.listed is None:
            self.listed = [
                write(option[0], answer)
                for option in choice.options
                for answer in islice(legal_answers(self.match, option), 0, 30, 15)
                if not option[0].anytime
            ]
        return super().choose(choice)


@settings(max_examples=30)
@given(moments(), st.randoms(use_true_random=False))
def test_every_listed_answer_is_accepted(moment, chance):
    lines, number = moment
    play = replayed(lines[: number - 1]).play
    openings = play.openings()
    assert openings
    source = Lister(play.match, play.inputs, play.bookmark)
    run(source)
    answers = (source.listed or []) + list(openings[0].answers)
    for answer in chance.sample(answers, min(3, len(answers))):
        assert replayed([*lines[: number - 1], answer]).finding is None, answer


def corrupted(line):
    """A line that can still be read, and that no position allows."""
    words = line.split()
    if words[0] == "clock":
        return "clock 200:61"
    if words[1] == "rolls":
        return f"{words[0]} rolls 7"
    if "," in words[-1]:
        return " ".join([*words[:-1], "19,12"])
    return "home sub A12 for A1"


@settings(max_examples=50)
@given(moments())
def test_a_corrupted_line_is_refused_at_that_line(moment):
    lines, number = moment
    finding = replayed(
        [*lines[: number - 1], corrupted(lines[number - 1]), *lines[number:]]
    ).finding
    assert (finding.outcome, finding.line) == ("illegal", number)
