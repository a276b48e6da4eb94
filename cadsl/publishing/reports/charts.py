"""A proposal's figures as charts. Sizes and places are percentages, so that they fit any width."""

from typing import NamedTuple

from cadsl.comparison.bot_matches import Effect, Simulated
from cadsl.comparison.totals import Totals


class Bar(NamedTuple):
    """It runs from `left` for `width`, on an axis that has no change at 50."""

    title: str
    shown: str
    left: float
    width: float
    middle: float = 0
    clear: bool = True


def shift_bars(tally: Totals) -> list[Bar]:
    """Each expected total's change, as a share of its present value."""
    shifts = {
        measure: (float(shift.change / (abs(shift.before) or abs(shift.after))), shift)
        for (measure, _), shift in tally.expectations.total.shifts.items()
        if shift.change
    }
    most = max((abs(share) for share, _ in shifts.values()), default=1)
    return [
        Bar(
            measure,
            _relative(float(shift.before), float(shift.change)),
            round(50 + 50 * min(share, 0) / most, 1),
            round(50 * abs(share) / most, 1),
        )
        for measure, (share, shift) in sorted(shifts.items(), key=lambda each: -each[1][0])
    ]


def interval_bars(simulated: Simulated) -> list[Bar]:
    """Each change's interval, as a share of the mean under the present rules."""
    spans: dict[Effect, list[float]] = {
        effect: [value / effect.before for value in (effect.low, effect.change, effect.high)]
        for effect in simulated.effects
        if effect.before and effect.low is not None and effect.high is not None
    }
    most = max((abs(value) for span in spans.values() for value in span), default=0) or 1
    return [
        Bar(
            effect.measure,
            _relative(effect.before, effect.change),
            round(50 + 50 * low / most, 1),
            round(50 * (high - low) / most, 1),
            round(50 + 50 * change / most, 1),
            effect.clear,
        )
        for effect, (low, change, high) in spans.items()
    ]


def _relative(before: float, change: float) -> str:
    return "0" if not change else f"{change / abs(before):+.1%}" if before else "from none"
