"""Whatever is played and ruled, the state is sound and does not depend on how it was fed in."""

import random
from dataclasses import replace
from functools import cache

import pytest

from cadsl.bots import play_match
from cadsl.judging.playthrough import Playthrough
from cadsl.judging.replay import open_log
from cadsl_engine import rulings
from cadsl_engine.events import fold
from cadsl_engine.observer import Observer
from cadsl_engine.play import Play
from support import shipped

OPENING = 160  # inputs of a match by bots that each test plays


@cache
def match_by_bots():
    rulebook = shipped().load("counter-attack")
    log = open_log(play_match(rulebook, 1).text, "bots.match", shipped())[0]
    return rulebook.program, log.position, log.entries[:OPENING]


def state_of(play):
    match = play.match
    columns = {name: dict(column) for name, column in match.state.columns.items() if column}
    assert fold(match.events) == columns
    return columns


def assert_sound(play):
    placed = {cell: piece for piece, cell in state_of(play)["at"].items() if cell}
    assert placed == play.match.state.occupants


def spoiled(entries, chance):
    """With lines left out, repeated and swapped, and numbered to leave room for rulings."""
    entries = list(entries)
    for _ in range(6):
        at, other = chance.randrange(30, len(entries)), chance.randrange(30, len(entries))
        entries[at : at + 1] = chance.choice([[], [entries[at]] * 2, [entries[other]]])
    return [replace(entry, line=1000 + 10 * n) for n, entry in enumerate(entries)]


def test_rewind_undoes_a_live_match_to_any_line():
    program, position, entries = match_by_bots()
    live, states = Play(program, position), {}
    for entry in entries:
        assert live.extend([entry]) is None
        states[entry.line] = state_of(live)
    for number, line in enumerate(random.Random(0).sample(sorted(states), 25)):
        assert live.extend([rulings.rewind(10_000 + number, line, "undo")]) is None
        assert state_of(live) == states[line]


@pytest.mark.parametrize("seed", range(6))
def test_rulings_one_at_a_time_give_what_the_whole_log_gives(seed):
    program, position, entries = match_by_bots()
    live, refusals = Play(program, position), 0
    for entry in spoiled(entries, random.Random(seed)):
        if live.extend([entry]):
            refusals += 1
            live.extend([rulings.stands(entry.line + 1, "played on")])
    whole = Play(program, position)
    assert refusals
    assert whole.extend(live.inputs) is None
    assert whole.match.events == live.match.events
    assert_sound(live)


@pytest.mark.parametrize("seed", range(6))
def test_keep_going_reaches_the_end_of_a_spoiled_log(seed):
    program, position, entries = match_by_bots()
    play, inputs = Play(program, position, keep_going=True), spoiled(entries, random.Random(seed))
    refusal = play.extend(inputs)
    assert refusal.unclear if refusal else play.inputs == inputs
    assert play.match.waivers
    assert_sound(play)


def test_going_past_many_breaches_does_not_play_the_earlier_ones_again_and_again():
    class Questions(Observer):
        asked = 0

        def question(self, choice, answer):
            self.asked += 1
            return answer(choice)

    def asked(breaches):
        head = "game: counter-attack\nplayer H9 at 0,0 pace 1\nplayer A4 at 9,9 pace 1\nball: H9\n"
        turn = "home movement\nH9 move 0,{}\naway done\n"
        text = head + "".join(turn.format(2 - 2 * (n % 2)) for n in range(breaches))
        log, rulebook, _ = open_log(text, "breaches.match", shipped())
        played = Playthrough(log, rulebook, keep_going=True, observer=(questions := Questions()))
        assert len(played.play.match.waivers) == breaches
        return questions.asked

    assert asked(30) < 4 * asked(10)
