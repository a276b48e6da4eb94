"""A report's map, board and citations, against what happened in the match."""

import re

import pytest

from cadsl.drawing import stage
from cadsl.judging.source import Source
from cadsl.publishing.match_pages import match_section
from cadsl.publishing.reports import figures, film
from cadsl.publishing.reports.commentary import steps
from cadsl.publishing.reports.moments import Course
from cadsl.publishing.sections import SiteInputs
from report_support import JACKPOT, REPLAYS, record_of
from support import shipped

LEAGUE = sorted((REPLAYS / "league").glob("*.match"))
HEADER = """\
game: counter-attack
player H2 at 14,10 high-pass 6
player H9 "Ada Novak" at 14,0 heading 5
player A4 at 14,1 heading 3
keeper A1 at 18,0 saving 3
ball: H2
H2 high-pass H9
H2 rolls 4
home header shot 19,1
home jump H9
away jump A4
"""


@pytest.mark.parametrize("path", LEAGUE, ids=lambda path: path.stem)
def test_the_map_has_every_shot_and_each_side_shoots_one_way(path, monkeypatch):
    monkeypatch.setattr(
        "cadsl.publishing.reports.moments.expected", lambda _, __, t: [None] * len(t)
    )
    record = record_of(path)
    chart = figures.attempt_map(record, Course(record), stage.scene(record.end))
    middle, shots = chart.size[0] // 2, record.verdict.statistics["Shots"]
    ends = [{x > middle for m, (x, _), _ in chart.spots if m.side == side} for side in shots]
    assert {side: sum(m.side == side for m, *_ in chart.spots) for side in shots} == shots
    assert all(len(each) <= 1 for each in ends)
    assert not ends[0] & ends[1]
    assert all(record.name(moment.pieces[0]) in moment.text for moment, *_ in chart.spots)


@pytest.mark.parametrize("rules", ["season-7", "season-7@0.1"])
def test_a_header_is_a_shot_only_if_it_is_won_and_has_one_chance_either_way(rules):
    log = HEADER.replace("\n", f"\nrules: {rules}\n", 1)
    won = Course(record_of(log + "H9 rolls 5\nA4 rolls 2\n"))
    lost = Course(record_of(log + "H9 rolls 2\nA4 rolls 6\n"))
    [shot], [call] = won.of("attempt", "call"), lost.of("attempt", "call")
    assert (shot.kind.role, shot.text) == ("attempt", "Ada Novak (H9) heads for goal.")
    assert (call.kind.role, call.chance) == ("call", shot.chance)
    assert 0 < shot.chance < 1


def test_the_step_of_a_goal_has_the_ball_in_the_net_and_the_next_has_the_kick_off():
    record = record_of(LEAGUE[1])
    scenes = [scene for scene, _ in film._scenes(record)]
    goals = [n for n, events in enumerate(record.events) if any(e.kind == "Goal" for e in events)]
    assert goals
    for step in goals:
        assert abs(scenes[step]["markers"][0]["at"][0]) == 19
        assert scenes[step]["paths"]
        assert scenes[step + 1]["markers"][0]["at"] in [(0, 0), None]


def test_a_sentence_cites_the_rule_that_explains_it():
    told = steps(record_of(LEAGUE[1]), LEAGUE[1].read_text("utf-8"))
    said = [each for step in told for each in step.said]
    for words, rule in [
        ("^Goal for", "goal"),
        ("has a kick-off", "kick-off"),
        ("has a goal kick", "goal-kick"),
        (r"has the ball on [-\d,]+\.$", "possession"),
        ("holds the ball", "keeper.hands"),
    ]:
        assert {each.rule for each in said if re.search(words, each.text)} == {rule}, words


def test_a_listing_has_matches_in_order_and_disputes_apart():
    text = "\n".join(LEAGUE[1].read_text("utf-8").split("\n")[:140]) + "\n"
    dated = [
        Source(f"{n}.match", text.replace("home:", f"date: 2026-03-0{n}\nround: {n}\nhome:", 1))
        for n in (2, 1)
    ]
    inputs = SiteInputs(shipped(), {}, matches=[Source(str(JACKPOT)), *dated], jobs=1)
    values = match_section(inputs).values
    listed = [(r.listing.date, r.listing.round, r.title) for _, r in values["matches"]]
    assert listed == [(f"2026-03-0{n}", f"Round {n}", "Bergen 0\u20130 Osaka") for n in (1, 2)]
    [(_, dispute)] = values["disputes"]
    assert dispute.listing.headline.startswith("Goal for Leith")
