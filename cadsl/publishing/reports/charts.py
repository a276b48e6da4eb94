"""A proposal's one chart. Sizes and places are percentages, so that it fits any width."""

from typing import NamedTuple

from cadsl.comparison.gainers import HANDFUL
from cadsl.comparison.intervals import FEW
from cadsl.comparison.topics import Topic
from cadsl.comparison.totals import Impact
from cadsl.comparison.views.diff import signed
from cadsl.comparison.views.rates import notable

MAX_BARS = 6


class Bar(NamedTuple):
    """It runs from `left` for `width`, on an axis that has no change at 50.

    `tone` is gain, loss, neutral or unclear. An interval has its estimate at `middle`.
    """

    title: str
    shown: str
    tone: str
    left: float
    width: float
    middle: float | None = None


def chart(impact: Impact) -> list[Bar]:
    return _intervals(impact) if impact.led_by_bots else _shifts(impact.best_measured)


def _shifts(impact: Impact) -> list[Bar]:
    """The change in one match, of the weightiest measures that rest on enough cases."""
    cases = impact.recorded.expectations.cases
    changes = [
        (impact.topics[measure], change)
        for measure, change in notable(impact).items()
        if cases[measure] >= HANDFUL
    ][:MAX_BARS]
    scale = 50 / max((abs(change) for _, change in changes), default=1)
    return [
        _bar(topic, change, min(change, 0) * scale, abs(change) * scale)
        for topic, change in changes
    ]


def _intervals(impact: Impact) -> list[Bar]:
    """Those that every summary speaks of, and the proposal's own."""
    played, topics = impact.simulated, impact.topics
    if played is None or played.alike == played.pairs or played.pairs < FEW:
        return []
    wanted = [*topics.spoken, *impact.outline.statistics]
    spans = [
        (each, each.low, each.high)
        for each in sorted(played.effects, key=lambda each: topics[each.measure].rank)
        if each.low is not None and each.high is not None
        if each.measure in wanted or not wanted
    ][:MAX_BARS]
    scale = 50 / max((abs(end) for _, *ends in spans for end in ends), default=1)
    bars = []
    for effect, low, high in spans:
        bar = _bar(topics[effect.measure], effect.change, low * scale, (high - low) * scale)
        middle = round(50 + effect.change * scale, 1)
        bars.append(bar._replace(middle=middle, tone=bar.tone if effect.clear else "unclear"))
    return bars


def _bar(topic: Topic, change: float, start: float, width: float) -> Bar:
    tone = "neutral" if not topic.sign else "gain" if change * topic.sign > 0 else "loss"
    return Bar(topic.title, signed(change, 2), tone, round(50 + start, 1), round(width, 1))
