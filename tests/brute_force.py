"""Checks the chances at each opportunity of a log against face-by-face odds."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from unittest.mock import patch

from cadsl.comparison.expectations import Forecaster
from cadsl.comparison.incidents import IncidentJudge
from cadsl.comparison.topics import handovers
from cadsl.odds.branches import TooManyOutcomes
from cadsl_engine.events import SET
from cadsl_engine.play import Play
from cadsl_engine.questions import OPTIONAL
from cadsl_engine.state import SIDE
from comparison_support import GAME, compare
from enumeration import enumerated

MOST = 3_000  # outcomes; an opportunity with more is passed over


class _Whistle(Exception):
    """Enumerated odds run on through a break in play, where ours end with the incident."""


def reckoned(first, second, text, game=GAME):
    """Each opportunity under `second`: its judge, the events before its incident, and more."""
    found, judged = [], []
    judge, forecast = IncidentJudge._judge_incident, Forecaster.expected

    def judging(self, *arguments, **options):
        judged.append((self, self.recorded.applied))
        return judge(self, *arguments, **options)

    def forecasting(self, start, script, opportunity, shared):
        result = forecast(self, start, script, opportunity, shared)
        if self is judged[-1][0].pair.forecasters[1]:
            expected = {key: Fraction(*chance) for key, *chance in result.expected.weighed()}
            found.append((*judged[-1], script, opportunity, +Counter(expected)))
        return result

    with (
        patch.object(IncidentJudge, "_judge_incident", judging),
        patch.object(Forecaster, "expected", forecasting),
    ):
        compare(first, second, text, odds=True, game=game)
    return found


def both_ways(first, second, text, game=GAME):
    """The log is of `second`, which is reckoned last and so leans most on what is shared."""
    play = None
    for judge, events, script, opportunity, ours in reckoned(first, second, text, game):
        inputs, forecaster = judge.recording.inputs, judge.pair.forecasters[1]
        known = [inputs.index(each.entry) + 1 for each in script.choices[: opportunity.chosen]]
        known += [each.cursor for n, each in enumerate(script.throws) if opportunity.fixed >> n & 1]
        # Enumerated odds decline an optional roll, where ours follow the player who took it.
        if not known or any(each.due == OPTIONAL and each.face for each in script.throws):
            continue
        play = play or Play(judge.pair.books[1].program, judge.log.position)
        assert play.extend(inputs[len(play.inputs) : max(known)]) is None
        with suppress(TooManyOutcomes, _Whistle):
            yield inputs[max(known) - 1].line, ours, _enumerated(play, events, forecaster)


def _enumerated(play, events, forecaster):
    """What is to be expected of an incident that began after so many events."""
    then = play.first_position()
    for kind, _, _, data in play.match.events[:events]:
        if kind == SET:
            then.state.apply(*data)
    periods = {"half", "status"} & then.program.facts.keys()
    held = {
        name: then.fact(name)
        for name, fact in then.program.facts.items()
        if fact.run in forecaster.facts.values()
    }
    statistics = play.match.program.statistics.items()
    titles = {kind: title for title, kinds in statistics for kind in kinds}

    def measures(match):
        if any(match.fact(name) != then.fact(name) for name in periods):
            raise _Whistle
        sides = match.state.columns[SIDE]
        found = [
            (titles[kind], sides.get(data[0], data[0]))
            for kind, _, _, data in match.events[events:]
            if kind in titles
        ]
        now = {name: match.fact(name) for name in held}
        since = match.events[events:]
        if handed := [at for at, each in enumerate(since) if each[0] in handovers(then.program)]:
            written = (data for kind, _, _, data in since[: handed[0]] if kind == SET)
            now = held | {key: str(value) for _, key, value in written if key in held}
        if "round" in then.program.facts and match.fact("round") != then.fact("round"):
            now["turn"] = held["turn"]  # the next round's first turn is no part of the incident
        found += [
            (f"Changes of {name} side", now[name]) for name in held if now[name] != held[name]
        ]
        return tuple(each for each in found if each[1] != "none")

    expected = Counter()
    for found, chance in enumerated(play, measures, MOST).items():
        for measure in found:
            expected[measure] += chance
    return expected
