"""Watching a match, and letting go of it."""

import gc
import weakref

import pytest

from cadsl.bots import play_match
from cadsl.judging.explain import explain
from cadsl.judging.replay import judge, open_log, play_through
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl_engine.events import ROLLED
from cadsl_engine.match import Match
from cadsl_engine.observer import Observer
from support import shipped
from tiny_game import LOG, race, with_verb

DICE = """
opening = roll plain by runner for "start"
tally = doubled(opening.die)
closing = roll coin by runner for "finish"
go to start()
"""
OTHERS = "die coin = 1 to 2\nfunction doubled(n: Int) -> Int = n * 2"
PLAY = "R1 test\nR1 rolls 3\nR1 rolls 1\n"


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return with_verb(tmp_path_factory.mktemp("dice"), DICE, OTHERS)


def played(game, observer):
    log, rulebook, _ = open_log(LOG + PLAY, "a.match", Loader(Library([game])))
    return play_through(log, rulebook, observer).play.match


class Listener(Observer):
    def __init__(self):
        self.heard = []

    def question(self, choice, ask):
        answer = ask(choice)
        self.heard.append(answer[1])
        return answer

    def roll(self, roll, throw):
        self.heard.append((roll.purpose, face := throw(roll)))
        return face

    def event(self, event):
        self.heard.append(event[0])


class Spy(Observer):
    def __init__(self):
        self.results = []

    def call(self, routine, run):
        def noting(*arguments):
            self.results.append((arguments, result := run(*arguments)))
            return result

        return noting


def test_questions_rolls_and_events_are_heard_in_order_on_the_plain_build(game):
    listener = Listener()
    assert played(game, listener).events == played(game, None).events
    assert listener.heard == [("R1",), ("start", "3"), ROLLED, ("finish", "1"), ROLLED]
    assert not listener.wants_calls


def test_an_observer_that_names_its_kinds_of_event_hears_no_others(game):
    listener = Listener()
    listener.kinds = frozenset()
    played(game, listener)
    assert listener.heard == [("R1",), ("start", "3"), ("finish", "1")]


def test_the_start_of_each_phase_is_told(game):
    class Timer(Listener):
        def phase(self):
            self.heard.append("phase")

    played(game, timer := Timer())
    last = ["phase", ("R1",), ("start", "3"), ROLLED, ("finish", "1"), ROLLED, "phase"]
    assert timer.heard[-len(last) :] == last


def test_calls_are_seen_even_of_the_smallest_function(game):
    spy = Spy()
    events = played(game, spy).events
    assert events == played(game, None).events
    assert ((3,), 6) in spy.results


def test_statements_are_told_by_where_they_were_written(game):
    class Follower(Observer):
        def statement(self, origin):
            seen.append(origin)

    seen = []
    origins = [*map(played(game, Follower()).program.origins.__getitem__, seen)]
    lines = dict.fromkeys(origin.line for origin in origins if origin.rule == "extra")
    assert [*lines] == [5, 6, 10, 7, 8]


def test_a_roll_names_its_die(game):
    first, second = (event.data for event in race(game, PLAY).events if event.kind == ROLLED)
    assert first == ("R1", "start", "3", 3, (), 3, None)
    assert (first.die_name, second.die_name) == ("plain", "coin")


def opened(play):
    position = "player H8 at 0,0 pace 4 dribbling 3\nplayer A4 at 0,2 pace 4 tackling 3\nball: H8\n"
    return open_log(f"game: counter-attack\n{position}home movement\n{play}", "a.match", shipped())


USES = {
    "legal": lambda: judge(*opened("H8 move 1,0")),
    "illegal": lambda: judge(*opened("H8 move 0,-9")),
    "out of turn": lambda: judge(*opened("A4 move 0,3"), keep_going=True),
    "ruled": lambda: judge(*opened('H8 move 0,-5\nruling stands "agreed"')),
    "undecided": lambda: judge(*opened("H8 move 0,1\nclaim holder A4")),
    "explained": lambda: explain(*opened("H8 move 0,1\nA4 rolls 2")),
    "observed": lambda: play_through(*opened("H8 move 1,0")[:2], Spy()).finding,
    "bots": lambda: play_match(shipped().load("d20-football"), 1).text,
}


@pytest.mark.parametrize("use", USES)
def test_a_finished_match_is_freed_without_a_collection(use, monkeypatch):
    made, make = [], Match.__init__
    monkeypatch.setattr(Match, "__init__", lambda *a: made.append(weakref.ref(a[0])) or make(*a))
    USES[use]()  # the first use loads modules and rules, which leaves cycles of its own
    made.clear()
    gc.collect()
    gc.disable()
    try:
        USES[use]()
        assert made
        assert [each() for each in made] == [None] * len(made)
        assert gc.collect() == 0  # nor is its code or its state left behind
    finally:
        gc.enable()
